"""Needs the corpus files. Makes the token store and the account of the records."""


rule tokenise:
    """The key covers the files' checksums, so a touched or moved file is not read again."""
    output:
        directory(str(layout.shard("{key}"))),
    log:
        str(layout.log("tokenise/{key}")),
    benchmark:
        str(layout.benchmark("tokenise/{key}"))
    threads: lambda w: needs.tokenise_threads(pipeline, w.key)
    resources:
        mem_mb=memory(lambda w: needs.tokenise(pipeline, w.key)),
        runtime=minutes(lambda w: needs.tokenise(pipeline, w.key)),
    params:
        study=lambda w: study,
        shard=lambda w: pipeline.shards[w.key],
    group:
        "prepare"
    conda:
        ENVIRONMENT
    script:
        "../scripts/tokenise.py"


rule store:
    input:
        inputs_of("store"),
        lambda w: [str(layout.shard(key)) for key in pipeline.shards],
    output:
        outputs_of("store"),
    log:
        str(layout.log("store")),
    benchmark:
        str(layout.benchmark("store"))
    threads: 1
    resources:
        mem_mb=memory(lambda w: needs.whole_corpus(pipeline)),
        runtime=minutes(lambda w: needs.whole_corpus(pipeline)),
    params:
        study=lambda w: study,
        shards=lambda w: {key: shard.entry for key, shard in pipeline.shards.items()},
    group:
        "prepare"
    conda:
        ENVIRONMENT
    script:
        "../scripts/store.py"
