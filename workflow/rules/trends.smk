"""Wevers's Bayesian trends, and the hierarchical model across sources."""

if lists.targets:
    # Half of a fit's time is on one core, so chains share the cores only where others stay free.
    CHAINS_AT_ONCE = study.sampling.chains if WORD_LISTS > 10 and pipeline.cores != 2 else 1

    COMPILED = f"{WORK}/compiled.json"

    use rule job as compile_models with:
        input:
            plan=str(layout.plan),
            settings=settings("compile_models", families=study.families),
        output:
            compiled=COMPILED,
        params:
            function="analyses.trends.sources:compile_models",
        pathvars:
            job="compile_models",

    use rule job as trends with:
        input:
            models=MODELS,
            compiled=ancient(COMPILED),
            bias=table("bias"),
            settings=settings(
                "trends",
                lists=lists.only("comparisons", "targets"),
                sampling=study.sampling,
                seed=study.training.seed,
            ),
        output:
            posteriors=directory(f"{WORK}/posteriors/trends"),
            **tables("trends", "trend_lines", "model_comparison", "directions"),
        params:
            function="analyses.trends.tables:fit_trends",
            seconds=4 + WORD_LISTS,
        pathvars:
            job="trends",
        threads: CHAINS_AT_ONCE
        priority: 2

    use rule job as source_slopes with:
        input:
            models=MODELS,
            compiled=ancient(COMPILED),
            net_bias=f"{WORK}/net_bias.parquet",
            settings=settings(
                "source_slopes",
                lists=lists.only("comparisons", "targets"),
                families=study.families,
                sampling=study.sampling,
                seed=study.training.seed,
            ),
        output:
            posteriors=directory(f"{WORK}/posteriors/sources"),
            **tables("source_slopes"),
        params:
            function="analyses.trends.sources:fit_sources",
            seconds=4 + WORD_LISTS,
        pathvars:
            job="source_slopes",
        threads: CHAINS_AT_ONCE
        priority: 2

    use rule job as draw_trends with:
        input:
            bias_means=table("bias_means"),
            trend_lines=table("trend_lines"),
            source_slopes=table("source_slopes"),
            settings=settings(
                "draw_trends",
                comparisons=lists.comparisons,
                series=pipeline.series,
                period_years=study.periods.coarse.in_months / 12,
                look=LOOK,
            ),
        output:
            figures=figures("trends"),
        params:
            function="analyses.trends.figures:draw_trends",
            by_language=True,
            seconds=5,
        pathvars:
            job="draw_trends",
        threads: min(1 + WORD_LISTS // 10, 4)
