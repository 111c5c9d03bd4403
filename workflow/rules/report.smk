"""The report, its passages, the LaTeX tables and the manifest."""


use rule job as write_report with:
    input:
        models=MODELS,
        tables=made("tables/*.parquet"),
        figures=made("figures/*"),
        settings=settings(
            "write_report",
            config=study,
            lists=lists,
            input_files=lambda w: pipeline.files.listing(),
        ),
    output:
        report=f"{WORK}/report.html",
        passages=f"{WORK}/passages.html",
        manifest=f"{WORK}/manifest.json",
        latex=directory(f"{WORK}/latex"),
        summary=str(layout.summary),
    params:
        function="report.write:write_report",
        seconds=5,
        by_language=False,
    pathvars:
        job="write_report",
    threads: 2
