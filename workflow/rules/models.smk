"""Needs the token store, or vectors trained elsewhere. Makes the real and the control models.

Models are kept under trained/ by content, and are not declared as outputs: Snakemake would delete
the finished ones of an interrupted batch.
"""


checkpoint plan:
    input:
        inputs_of("plan"),
    output:
        outputs_of("plan"),
    log:
        str(layout.log("plan")),
    benchmark:
        str(layout.benchmark("plan"))
    threads: 1
    resources:
        mem_mb=memory(lambda w: needs.whole_corpus(pipeline)),
        runtime=minutes(lambda w: needs.whole_corpus(pipeline)),
    params:
        study=lambda w: study,
        vector_files=lambda w: pipeline.vector_files,
        cores=local_cores,
    group:
        "prepare"
    conda:
        ENVIRONMENT
    script:
        "../scripts/plan.py"


rule train:
    input:
        str(layout.plan),
    output:
        touch(str(layout.batch("{key}"))),
    log:
        str(layout.log("train/{key}")),
    benchmark:
        str(layout.benchmark("train/{key}"))
    threads: 1
    resources:
        mem_mb=memory(lambda w: needs.train(Plan.read(layout.plan).batches[w.key])),
        runtime=minutes(lambda w: needs.train(Plan.read(layout.plan).batches[w.key])),
    params:
        study=lambda w: study,
        vector_files=lambda w: pipeline.vector_files,
    conda:
        ENVIRONMENT
    script:
        "../scripts/train.py"


rule publish:
    input:
        inputs_of("models"),
        batches(real=True),
    output:
        outputs_of("models"),
    log:
        str(layout.log("publish")),
    threads: 1
    resources:
        mem_mb=memory(lambda w: needs.analyse(pipeline)),
        runtime=minutes(lambda w: needs.analyse(pipeline)),
    params:
        study=lambda w: study,
    group:
        "analyse"
    conda:
        ENVIRONMENT
    script:
        "../scripts/publish.py"


rule prune:
    """Delete the models of earlier configs."""
    localrule: True
    input:
        wanted("plan"),
    log:
        str(layout.log("prune")),
    threads: 1
    resources:
        mem_mb=500,
    params:
        study=lambda w: study,
    conda:
        ENVIRONMENT
    script:
        "../scripts/prune.py"
