"""The verdicts on the findings of all analyses."""


use rule job as findings with:
    input:
        parts=made("findings/*.json"),
        settings=settings("findings", analyses=made("findings/*.json"), comparisons=lists.comparisons),
    output:
        **tables("findings", "evidence", "curves"),
    params:
        function="analyses.findings.tables:judge",
    pathvars:
        job="findings",


use rule job as draw_findings with:
    input:
        findings=table("findings"),
        evidence=table("evidence"),
        curves=table("curves"),
        settings=settings(
            "draw_findings",
            comparisons=lists.comparisons,
            events=study.events,
            dpi=study.figures.dpi,
        ),
    output:
        figures=figures("findings"),
    params:
        function="analyses.findings.figures:draw_findings",
        seconds=5,
    pathvars:
        job="draw_findings",
    threads: min(2 + WORD_LISTS // 10, 4)
