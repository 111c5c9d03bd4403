# Each stage's stamp file covers its settings and code, so Snakemake need not track those.
rerun-triggers: [mtime, input]
rerun-incomplete: true
scheduler: greedy
