from pressdrift.pipeline.runtime import job

with job(snakemake.log[0]):
    from pressdrift.pipeline.finish import finish

    finish(snakemake.params.study, snakemake.params.lists, snakemake.params.input_files)
