"""Needs all tables and figures. Makes the report, its passages, LaTeX tables and the manifest."""


rule write_report:
    input:
        inputs_of("report"),
    output:
        outputs_of("report"),
    log:
        str(layout.log("report")),
    benchmark:
        str(layout.benchmark("report"))
    threads: 1
    resources:
        mem_mb=memory(lambda w: needs.analyse(pipeline)),
        runtime=minutes(lambda w: needs.analyse(pipeline)),
    params:
        study=lambda w: study,
        lists=lambda w: pipeline.lists,
        input_files=lambda w: pipeline.inputs(),
    group:
        "analyse"
    conda:
        ENVIRONMENT
    script:
        "../scripts/write_report.py"
