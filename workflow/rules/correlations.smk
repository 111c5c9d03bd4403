"""How alike a group's traits are from one fine period to another."""

if lists.traits and study.periods.fine:

    use rule job as correlations with:
        input:
            models=MODELS,
            settings=settings("correlations", lists=lists.only("traits")),
        output:
            **tables("correlations", "reliability"),
        params:
            function="analyses.correlations.tables:correlate_periods",
        pathvars:
            job="correlations",

    use rule job as stability_findings with:
        input:
            models=MODELS,
            vocabulary=VOCABULARY,
            settings=settings(
                "stability_findings",
                lists=lists.only("comparisons", "traits"),
                seed=study.training.seed,
            ),
        output:
            findings=findings("stability"),
        params:
            function="analyses.correlations.findings:stability_findings",
            in_parts=True,
            seconds=with_placebos,
        pathvars:
            job="stability_findings",
        priority: 4

    use rule job as draw_correlations with:
        input:
            correlations=table("correlations"),
            reliability=table("reliability"),
            settings=settings(
                "draw_correlations",
                events=study.events,
                periods=periods_of(study.years, study.periods.fine.in_months),
                look=LOOK,
            ),
        output:
            figures=figures("correlations"),
        params:
            function="analyses.correlations.figures:draw_correlations",
            seconds=5,
        pathvars:
            job="draw_correlations",
