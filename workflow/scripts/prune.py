from pressdrift.pipeline.runtime import job

with job(snakemake.log[0]):
    from pressdrift.pipeline.train import prune

    prune(snakemake.params.study)
