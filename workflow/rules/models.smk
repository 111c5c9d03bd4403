"""From the token store, or vectors trained elsewhere, to the real and the control models.

Models are kept under trained/ by content, and are not declared as outputs: Snakemake would delete
the finished ones of an interrupted batch.
"""


checkpoint plan:
    input:
        store=STORE,
        settings=settings(
            "plan",
            redo=pipeline.plan_is_stale,
            forced_by="train",
            design=study.design,
            vector_files=lambda w: pipeline.files.vectors,
            config_files=pipeline.identify(config_files),
        ),
    output:
        plan=str(layout.plan),
    params:
        function="pipeline.prepare:plan_training",
        seconds=2,
        families=study.families,
        training_cores=lambda w: pipeline.cores,
    log:
        messages=f"{layout.root}/logs/plan.log",
        benchmark=f"{layout.root}/benchmarks/plan.tsv",
    resources:
        **needs.declare(lambda w: needs.for_corpus(pipeline)),
    group:
        "prepare"
    run:
        launch(rule, log, threads, wildcards, params, input, output)


use rule job as train with:
    input:
        plan=str(layout.plan),
        base=lambda w: [f"{layout.batches}/{key}.done" for key in [batch(w).after] if key],
        settings=settings(
            "train",
            training=study.training,
            vector_files=lambda w: pipeline.files.vectors,
        ),
    output:
        done=touch(f"{layout.batches}/{{key}}.done"),
    params:
        function="pipeline.train:train_batch",
        seconds=lambda w: batch(w).seconds,
        training_cores=lambda w: pipeline.cores,
    pathvars:
        job="train/{key}",
    resources:
        **needs.declare(lambda w: needs.for_batch(batch(w))),
    priority: 2
    group:
        lambda w: None


use rule job as real_models with:
    input:
        plan=str(layout.plan),
        batches=batches(real=True),
        settings=settings("real_models"),
    output:
        vocabulary=VOCABULARY,
        **tables("corpus"),
    params:
        function="pipeline.train:describe_models",
    pathvars:
        job="real_models",


# What every analysis starts from.
use rule job as catalogue with:
    input:
        plan=str(layout.plan),
        vocabulary=VOCABULARY,
        batches=batches(real=False),
        settings=settings(
            "catalogue",
            periods=COARSE_PERIODS,
            min_count=study.training.min_count,
            seed=study.training.seed,
            shuffles=study.controls.number_of_shuffles(retrained=False),
        ),
    output:
        catalogue=MODELS,
    params:
        function="pipeline.train:list_models",
    pathvars:
        job="catalogue",


use rule job as prune with:
    input:
        plan=str(layout.plan),
        settings=settings("prune", redo=lambda changed: True),
    params:
        function="pipeline.train:prune",
    pathvars:
        job="prune",
    localrule: True
