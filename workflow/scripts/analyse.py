from pressdrift.pipeline.runtime import job

with job(snakemake.log[0]):
    from pressdrift.pipeline.analyse import Analyses

    params = snakemake.params
    Analyses(params.study, params.lists, snakemake.input, snakemake.threads).run(params.stage)
