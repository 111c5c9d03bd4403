"""From the corpus files to the token store.

Shards and the store are kept by content, and are not declared as outputs: Snakemake would delete
the good ones when a neighbour fails. Small files stand for them.
"""

from pressdrift.tokens.rules import SplitRules

files = pipeline.files
read_as = lambda w: study.of_entry(study.corpus[files.shards[w.key].entry])

if study.corpus:

    # Only a shard that is missing is asked for.
    use rule job as tokenise with:
        input:
            settings=settings(
                "tokenise",
                redo=lambda changed: True,
                forced_by="tokenise",
                shard=lambda w: files.shards[w.key],
                entry=lambda w: study.corpus[files.shards[w.key].entry],
                default_source=study.name,
                years=study.years,
                language=lambda w: read_as(w).language,
                rules=lambda w: SplitRules.of(read_as(w)),
            ),
        output:
            done=touch(f"{WORK}/tokenised/{{key}}.done"),
        params:
            function="pipeline.prepare:tokenise",
            seconds=lambda w: 1 + files.shards[w.key].seconds,
        pathvars:
            job="tokenise/{key}",
        threads: lambda w: files.threads_of(w.key)
        resources:
            **needs.declare(lambda w: needs.for_shard(files.shards[w.key], files.threads_of(w.key))),
        group:
            "prepare"

    use rule job as store with:
        input:
            shards_read=lambda w: [f"{WORK}/tokenised/{key}.done" for key in pipeline.shards_to_read],
            settings=settings(
                "store",
                redo=pipeline.store_is_stale,
                forced_by="store tokenise",
                key=lambda w: files.store_key,
                corpus=study.corpus,
                shards=lambda w: files.shards,
                word_filters=lambda w: files.word_filters,
                entry_languages=[entry.language or study.language for entry in study.corpus],
            ),
        output:
            store=f"{WORK}/store.json",
            **tables("records"),
        params:
            function="pipeline.prepare:build_store",
        pathvars:
            job="store",
        resources:
            **needs.declare(lambda w: needs.for_corpus(pipeline)),
        group:
            "prepare"
