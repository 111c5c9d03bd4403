"""The WEAT series of each group, its steps and its turn."""

if lists.attributes and study.periods.fine:

    use rule job as weat with:
        input:
            models=MODELS,
            settings=settings("weat", lists=lists.only("attributes")),
        output:
            **tables("weat"),
        params:
            function="analyses.weat.tables:score_weat",
        pathvars:
            job="weat",

    use rule job as weat_findings with:
        input:
            models=MODELS,
            vocabulary=VOCABULARY,
            settings=settings(
                "weat_findings",
                lists=lists.only("comparisons", "attributes"),
                events=study.events,
                seed=study.training.seed,
            ),
        output:
            findings=findings("weat"),
        params:
            function="analyses.weat.findings:weat_findings",
            in_parts=True,
            seconds=with_placebos,
        pathvars:
            job="weat_findings",
        priority: 4

    use rule job as draw_weat with:
        input:
            weat=table("weat"),
            t_tests=table("events") if study.events else [],
            settings=settings("draw_weat", events=study.events, look=LOOK),
        output:
            figures=figures("weat"),
        params:
            function="analyses.weat.figures:draw_weat",
            seconds=5,
        pathvars:
            job="draw_weat",


if study.events and lists.attributes and study.periods.fine:

    use rule job as events with:
        input:
            weat=table("weat"),
            settings=settings("events", events=study.events),
        output:
            **tables("events"),
        params:
            function="analyses.weat.tables:compare_events",
        pathvars:
            job="events",
