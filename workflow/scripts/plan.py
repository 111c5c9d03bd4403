from pressdrift.pipeline.runtime import job

with job(snakemake.log[0]):
    from pressdrift.pipeline.prepare import plan

    plan(snakemake.params.study, snakemake.params.vector_files, snakemake.params.cores)
