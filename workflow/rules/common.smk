"""What the rules share: each stage's stamp, inputs, outputs and resources."""

from pressdrift.pipeline import resources as needs
from pressdrift.pipeline.batches import Plan

ENVIRONMENT = "../../envs/environment.yaml"
TABLE_STAGES = [name for name, stage in pipeline.stages.items() if stage.tables]
FIGURE_STAGES = [name for name in pipeline.stages if name.endswith("_figures")]
ANALYSES = [s for s in pipeline.stages if s not in ("store", "plan", "models", "report", *FIGURE_STAGES)]


wildcard_constraints:
    key="[0-9a-f]+",
    stage="[a-z_]+",


def local_cores(wildcards):
    """The cores that training is shared among. On a cluster, jobs are sized by time alone."""
    on_cluster = workflow.remote_exec or workflow.non_local_exec
    return 1 if on_cluster else workflow.resource_settings.cores or 1


def wanted(*stages):
    return lambda w: [str(path) for path in invocation.ask_for(stages, local_cores(w))]


def inputs_of(stage):
    """The stage's stamp and the outputs of the stages that it needs."""
    earlier = [path for name in pipeline.needs(stage) for path in pipeline.outputs(name)]
    return lambda wildcards: [str(path) for path in (pipeline.stamp(stage), *earlier)]


def outputs_of(stage):
    return [str(p) if p.suffix else directory(str(p)) for p in pipeline.outputs(stage)]


def planned():
    """The plan, once the checkpoint has made it."""
    checkpoints.plan.get()
    return Plan.read(layout.plan)


def batches(real):
    return lambda wildcards: [
        str(layout.batch(key)) for key, batch in planned().batches.items() if batch.real == real
    ]


def memory(estimate):
    """Megabytes from a function of the wildcards. Each retry doubles them."""
    return lambda wildcards, attempt: needs.megabytes(estimate(wildcards), attempt)


def minutes(estimate):
    return lambda wildcards, attempt: needs.minutes(estimate(wildcards), attempt)
