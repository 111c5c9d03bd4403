"""pressdrift: from dated text to bias tables, figures and a report. See README.md."""

from snakemake.utils import min_version

from pressdrift.config.load import load_config
from pressdrift.pipeline import lock
from pressdrift.pipeline.notices import Invocation
from pressdrift.pipeline.run import Run
from pressdrift.pipeline.runtime import user_errors

min_version("9.27")

# The files are read here and not by `configfile:`, so that a user's config replaces the demo's
# and words such as `no` stay words.
with user_errors():
    study = load_config(
        workflow.overwrite_configfiles or ["config/config.yaml"], workflow.config_settings.config
    )
    pipeline = Run(study)
invocation = Invocation(pipeline)
layout = pipeline.layout


include: "workflow/rules/common.smk"
include: "workflow/rules/stamps.smk"
include: "workflow/rules/tokens.smk"
include: "workflow/rules/models.smk"
include: "workflow/rules/tables.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    input:
        wanted("report"),


rule models:
    input:
        wanted("models"),


rule audit:
    input:
        wanted("audit"),


rule tables:
    input:
        wanted(*TABLE_STAGES),


rule figures:
    input:
        wanted(*FIGURE_STAGES),


rule report:
    input:
        wanted("report"),


onstart:
    with user_errors():
        lock.claim(layout.root)
        pipeline.set_aside_outdated()


onsuccess:
    invocation.finish()
