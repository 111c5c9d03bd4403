"""The audit of the word lists, and the size of the corpus."""

if study.corpus:

    use rule job as audit_lexicons with:
        input:
            store=STORE,
            settings=settings(
                "audit_lexicons",
                lists=lists,
                rules=lambda w: {l: SplitRules.of(study.for_language(l)) for l in study.languages},
                word_filters=lambda w: pipeline.files.word_filters,
                periods=COARSE_PERIODS,
                min_count=study.training.min_count,
            ),
        output:
            **tables("audit", "audit_warnings", "text_quality"),
        params:
            function="analyses.audit.tables:audit_lexicons",
        pathvars:
            job="audit_lexicons",
        priority: 2


use rule job as draw_corpus with:
    input:
        corpus=table("corpus"),
        settings=settings("draw_corpus", dpi=study.figures.dpi),
    output:
        figures=figures("corpus"),
    params:
        function="analyses.corpus.figures:draw_corpus",
        seconds=5,
    pathvars:
        job="draw_corpus",
