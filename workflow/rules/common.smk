"""The names of the files that rules pass on. All lie under work/, which users do not open."""

from pressdrift.pipeline import resources as needs
from pressdrift.pipeline.batches import TrainingPlan
from pressdrift.pipeline.launch import launch
from pressdrift.pipeline.publish import copies_differ
from pressdrift.periods import periods_of

WORK = layout.work
STORE = f"{WORK}/store.json" if study.corpus else []
MODELS = f"{WORK}/catalogue.json"
VOCABULARY = str(layout.vocabulary)
COARSE_PERIODS = periods_of(study.years, study.periods.coarse.in_months)
LOOK = {"figures": study.figures, "groups": [*study.groups]}
WORD_LISTS = len(lists.comparisons) * len(lists.targets)



def with_placebos(wildcards):
    """The weight, in the progress that is shown, of a job that tests lists against placebos."""
    return 4 + len(lists.comparisons) + pipeline.files.text_bytes / 1e8


wildcard_constraints:
    key="[0-9a-f]+",


def table(name):
    return f"{WORK}/tables/{name}.parquet"


def tables(*names):
    """As outputs: each table for later jobs, and as CSV for users."""
    return {n: table(n) for n in names} | {f"{n}_csv": f"{WORK}/tables/{n}.csv" for n in names}


def findings(name):
    return f"{WORK}/findings/{name}.json"


def figures(name):
    return report(directory(f"{WORK}/figures/{name}"), patterns=["{name}.png"], category=name)


def made(pattern):
    """The outputs of the rules so far that match."""
    return [str(path) for rule in workflow.rules for path in rule.output if Path(path).match(pattern)]


def batch(wildcards):
    return TrainingPlan.read(layout.plan).batches[wildcards.key]


def batches(real):
    def planned(wildcards):
        plan = TrainingPlan.read(Path(checkpoints.plan.get().output.plan))
        return [f"{layout.batches}/{key}.done" for key, b in plan.batches.items() if b.real == real]

    return planned


def to_publish(target, files, replaces):
    """A target's inputs. It also runs when one of its copies has been changed or deleted."""
    redo = lambda changed: copies_differ(layout, WORK / "receipts" / f"{target}.json")
    plan = [str(layout.plan)] if replaces else []
    return dict(files=files, plan=plan, settings=settings(target, redo, names=files, replaces=replaces))
