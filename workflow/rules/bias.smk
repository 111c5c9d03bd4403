"""Wevers's bias of each target word, and the findings on its trend and level."""

if lists.targets:

    use rule job as bias with:
        input:
            models=MODELS,
            settings=settings(
                "bias",
                lists=lists.only("comparisons", "targets"),
                distance=study.scoring.distance,
            ),
        output:
            **tables("bias", "bias_means", "word_shifts", "variance"),
        params:
            function="analyses.bias.tables:score_bias",
        pathvars:
            job="bias",
        priority: 3

    use rule job as bias_findings with:
        input:
            models=MODELS,
            vocabulary=VOCABULARY,
            settings=settings(
                "bias_findings",
                lists=lists.only("comparisons", "targets"),
                distance=study.scoring.distance,
                seed=study.training.seed,
            ),
        output:
            findings=findings("bias"),
            net_bias=f"{WORK}/net_bias.parquet",
            **tables("cooccurrence"),
        params:
            function="analyses.bias.findings:bias_findings",
            in_parts=True,
            seconds=with_placebos,
        pathvars:
            job="bias_findings",
        priority: 5

    use rule job as draw_bias with:
        input:
            bias=table("bias"),
            word_shifts=table("word_shifts"),
            variance=table("variance"),
            cooccurrence=table("cooccurrence"),
            settings=settings(
                "draw_bias",
                comparisons=lists.comparisons,
                labelled_words=study.figures.labelled_words,
                look=LOOK,
            ),
        output:
            figures=figures("bias"),
        params:
            function="analyses.bias.figures:draw_bias",
            by_language=True,
            seconds=5,
        pathvars:
            job="draw_bias",
        threads: min(1 + WORD_LISTS // 10, 4)
