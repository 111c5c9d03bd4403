from pressdrift.pipeline.runtime import job

with job(snakemake.log[0]):
    from pressdrift.pipeline.prepare import tokenise

    tokenise(
        snakemake.params.study, snakemake.params.shard, snakemake.wildcards.key, snakemake.threads
    )
