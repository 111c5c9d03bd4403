"""The verdicts on the findings of all analyses."""


use rule job as findings with:
    input:
        parts=made("findings/*.json"),
        models=MODELS,
        vocabulary=VOCABULARY,
        settings=settings(
            "findings",
            analyses=made("findings/*.json"),
            lists=lists,
            distance=study.scoring.distance,
            events=study.events,
            families=study.families,
        ),
    output:
        **tables("findings", "evidence", "curves", "influence", "word_influence"),
    params:
        function="analyses.findings.judge:judge",
        seconds=with_placebos,
        by_language=False,
    pathvars:
        job="findings",
    priority: 4


use rule job as draw_findings with:
    input:
        findings=table("findings"),
        evidence=table("evidence"),
        curves=table("curves"),
        settings=settings(
            "draw_findings",
            comparisons=lists.comparisons,
            events=study.events,
            look=LOOK,
        ),
    output:
        figures=figures("findings"),
    params:
        function="analyses.findings.figures:draw_findings",
        seconds=5,
    pathvars:
        job="draw_findings",
    threads: min(2 + WORD_LISTS // 10, 4)
    priority: 1
