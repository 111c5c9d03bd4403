from pressdrift.pipeline.runtime import job

with job(snakemake.log[0]):
    from pressdrift.pipeline.train import train

    train(snakemake.params.study, snakemake.wildcards.key, snakemake.params.vector_files)
