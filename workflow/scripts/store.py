from pressdrift.pipeline.runtime import job

with job(snakemake.log[0]):
    from pressdrift.pipeline.prepare import build_store

    build_store(snakemake.params.study, snakemake.params.shards)
