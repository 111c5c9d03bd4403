"""The size and quality of the corpus, and the audit of the word lists."""

if study.corpus:

    use rule job as describe_text with:
        input:
            store=STORE,
            settings=settings(
                "describe_text",
                word_filters=lambda w: pipeline.files.word_filters,
                periods=COARSE_PERIODS,
            ),
        output:
            names=f"{WORK}/names.parquet",
            **tables("text_quality", "reprints"),
        params:
            function="analyses.corpus.tables:describe_text",
        pathvars:
            job="describe_text",
        priority: 1

    use rule job as audit_lexicons with:
        input:
            store=STORE,
            names=f"{WORK}/names.parquet",
            settings=settings(
                "audit_lexicons",
                lists=lists,
                rules=lambda w: {l: SplitRules.of(study.for_language(l)) for l in study.languages},
                word_filters=lambda w: pipeline.files.word_filters,
                design=study.design,
            ),
        output:
            **tables("audit", "audit_warnings"),
        params:
            function="analyses.audit.tables:audit_lexicons",
        pathvars:
            job="audit_lexicons",
        priority: 1


use rule job as draw_corpus with:
    input:
        corpus=table("corpus"),
        settings=settings("draw_corpus", look=LOOK),
    output:
        figures=figures("corpus"),
    params:
        function="analyses.corpus.figures:draw_corpus",
        seconds=5,
    pathvars:
        job="draw_corpus",
