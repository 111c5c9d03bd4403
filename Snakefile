"""pressdrift: from dated text to bias tables, figures and a report. See docs/architecture.md."""

from snakemake.utils import min_version

from pressdrift.config.load import load_config
from pressdrift.pipeline.run import Run
from pressdrift.pipeline.runtime import user_errors

min_version("9.27")

# The files are read here and not by `configfile:`, so that a user's config replaces the demo's
# and words such as `no` stay words.
config_files = workflow.overwrite_configfiles or ["config/config.yaml"]
with user_errors():
    study = load_config(config_files, workflow.config_settings.config)
    pipeline = Run(study, workflow)
lists, layout, settings = pipeline.lists, pipeline.layout, pipeline.settings


include: "workflow/rules/common.smk"
include: "workflow/rules/job.smk"
include: "workflow/rules/tokens.smk"
include: "workflow/rules/models.smk"
# The analyses, in the order of their sections in the report.
include: "workflow/rules/corpus.smk"
include: "workflow/rules/trends.smk"
include: "workflow/rules/bias.smk"
include: "workflow/rules/changes.smk"
include: "workflow/rules/traits.smk"
include: "workflow/rules/correlations.smk"
include: "workflow/rules/weat.smk"
include: "workflow/rules/measures.smk"
# These gather what the rules above make.
include: "workflow/rules/findings.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/targets.smk"


rule all:
    default_target: True
    input:
        rules.report.output,


onstart:
    pipeline.start()


onerror:
    pipeline.stop()


onsuccess:
    pipeline.finish()
