"""Needs the models and the lexicons. Makes the tables, with a rule for each analysis."""

SAMPLERS = ("trends", "sources")
# These start first, so that no core waits for them at the end.
LONGEST_CHAIN = ("bias", "bias_controls", *SAMPLERS)

for stage in pipeline.active(*ANALYSES):

    rule:
        name:
            f"analyse_{stage}"
        input:
            inputs_of(stage),
            batches(real=False) if "models" in pipeline.needs(stage) else [],
        output:
            outputs_of(stage),
        log:
            str(layout.log(stage)),
        benchmark:
            str(layout.benchmark(stage))
        priority: 1 if stage in LONGEST_CHAIN else 0
        threads: needs.sampler_threads(pipeline) if stage in SAMPLERS else 1
        resources:
            mem_mb=memory(lambda w: needs.analyse(pipeline)),
            runtime=minutes(lambda w: needs.analyse(pipeline)),
        params:
            stage=stage,
            study=lambda w: study,
            lists=lambda w: pipeline.lists,
        group:
            "analyse"
        conda:
            ENVIRONMENT
        script:
            "../scripts/analyse.py"
