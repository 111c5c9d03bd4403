from pressdrift.pipeline.runtime import job

with job(snakemake.log[0]):
    from pressdrift.pipeline.draw import draw

    draw(snakemake.params.study, snakemake.params.series, snakemake.output[0], snakemake.threads)
