"""Each group's top traits, and the findings on their valence."""

if lists.traits:

    use rule job as traits with:
        input:
            models=MODELS,
            settings=settings(
                "traits",
                lists=lists.only("comparisons", "traits"),
                scoring=study.scoring,
                years=study.years,
                resamples=study.controls.resamples,
            ),
        output:
            **tables("associations", "top_traits", "valence"),
        params:
            function="analyses.traits.tables:score_traits",
        pathvars:
            job="traits",
        priority: 1

    use rule job as valence_findings with:
        input:
            models=MODELS,
            vocabulary=VOCABULARY,
            settings=settings(
                "valence_findings",
                lists=lists.only("comparisons", "traits"),
                scoring=study.scoring,
                seed=study.training.seed,
            ),
        output:
            findings=findings("valence"),
        params:
            function="analyses.traits.findings:valence_findings",
            in_parts=True,
            seconds=with_placebos,
        pathvars:
            job="valence_findings",
        priority: 4

    use rule job as draw_traits with:
        input:
            top_traits=table("top_traits"),
            valence=table("valence"),
            settings=settings(
                "draw_traits",
                comparisons=lists.comparisons,
                look=LOOK,
            ),
        output:
            figures=figures("traits"),
        params:
            function="analyses.traits.figures:draw_traits",
            seconds=5,
        pathvars:
            job="draw_traits",
