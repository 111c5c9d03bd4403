from pressdrift.pipeline.runtime import job

with job(snakemake.log[0]):
    from pressdrift.pipeline.train import publish

    publish(snakemake.params.study)
