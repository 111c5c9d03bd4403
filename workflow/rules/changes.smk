"""Each target's steps, turn and gaps, the vocabulary's movers, and the correlations with outside tables."""

if lists.targets:

    use rule job as changes with:
        input:
            models=MODELS,
            vocabulary=VOCABULARY,
            settings=settings(
                "changes",
                lists=lists.only("comparisons", "targets"),
                distance=study.scoring.distance,
                events=study.events,
                families=study.families,
                series=pipeline.series,
                seed=study.training.seed,
            ),
        output:
            findings=findings("changes"),
            by_year=f"{WORK}/by_year.parquet",
            yearly_points=f"{WORK}/yearly_points.parquet",
            **tables("gaps", "movers"),
        params:
            function="analyses.changes.tables:find_changes",
            in_parts=True,
            seconds=with_placebos,
        pathvars:
            job="changes",
        priority: 4

    use rule job as draw_changes with:
        input:
            gaps=table("gaps"),
            movers=table("movers"),
            settings=settings("draw_changes", comparisons=lists.comparisons, look=LOOK),
        output:
            figures=figures("changes"),
        params:
            function="analyses.changes.figures:draw_changes",
            seconds=5,
        pathvars:
            job="draw_changes",
        threads: min(1 + WORD_LISTS // 10, 4)



if lists.targets and study.series:

    use rule job as series_correlations with:
        input:
            by_year=f"{WORK}/by_year.parquet",
            yearly_points=f"{WORK}/yearly_points.parquet",
            bias=table("bias"),
            settings=settings("series_correlations", by_word=pipeline.series_by_word),
        output:
            **tables("series_correlations", "series_points"),
        params:
            function="analyses.outside.correlations:correlate_series",
        pathvars:
            job="series_correlations",

    use rule job as draw_outside with:
        input:
            series_correlations=table("series_correlations"),
            series_points=table("series_points"),
            settings=settings("draw_outside", comparisons=lists.comparisons, look=LOOK),
        output:
            figures=figures("outside"),
        params:
            function="analyses.outside.figures:draw_outside",
            seconds=5,
        pathvars:
            job="draw_outside",
