# Each stage's stamp file covers its settings and code, so Snakemake need not track those.
rerun-triggers: [mtime, input]
rerun-incomplete: true
scheduler: greedy
# The workflow takes a lock of its own, which a killed run does not leave behind.
nolock: true
