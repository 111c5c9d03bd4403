"""Needs the tables. Makes a folder of PNG and PDF figures for each analysis."""

for stage in pipeline.active(*FIGURE_STAGES):

    rule:
        name:
            f"draw_{stage.removesuffix('_figures')}"
        input:
            inputs_of(stage),
        output:
            report(outputs_of(stage)[0], patterns=["{name}.png"], category=stage.replace("_", " ")),
        log:
            str(layout.log(stage)),
        threads: needs.drawing_threads(pipeline, stage)
        resources:
            mem_mb=memory(lambda w: needs.analyse(pipeline)),
            runtime=minutes(lambda w: needs.analyse(pipeline)),
        params:
            study=lambda w: study,
            series=lambda w: pipeline.series,
        group:
            "analyse"
        conda:
            ENVIRONMENT
        script:
            "../scripts/draw.py"
