"""What the rules inherit. Each names its `job`, and the library `function` that does the work."""


rule job:
    log:
        messages=f"{layout.root}/logs/<job>.log",
        benchmark=f"{layout.root}/benchmarks/<job>.tsv",
    pathvars:
        job="job",
    threads: 1
    resources:
        **needs.declare(lambda w: needs.for_analysis(pipeline)),
    params:
        # Its weight in the progress that is shown.
        seconds=lambda w: 2 + pipeline.files.text_bytes / 5e8,
        languages=study.languages,
    group:
        "analyse"
    run:
        launch(rule, log, threads, wildcards, params, input, output)
