"""Needs nothing. Makes the empty files whose names say what each stage was made from."""


rule stamp:
    """Mark a stage's new key, and forget its earlier ones."""
    localrule: True
    output:
        str(layout.stamp("{stage}", "{key}")),
    log:
        str(layout.log("stamps/{stage}-{key}")),
    priority: 2
    threads: 1
    resources:
        mem_mb=50,
    conda:
        ENVIRONMENT
    shell:
        'rm -f "$(dirname {output:q})"/* 2> {log:q} && touch {output:q}'
