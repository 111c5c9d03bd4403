"""Telling the user how many models, and how much time and disk, a study needs."""

from collections.abc import Sequence

from pressdrift.config.study import Config
from pressdrift.config.text import Training
from pressdrift.formatting import amount, duration
from pressdrift.layout import Layout
from pressdrift.periods import periods_of
from pressdrift.pipeline.batches import TrainingPlan
from pressdrift.training import cost
from pressdrift.training.catalogue import BASE, REAL, Kind, PlannedModel

BYTES_PER_TOKEN = 6


def seconds(training: Training, models: Sequence[PlannedModel]) -> float:
    return sum(cost.model_seconds(training, model) for model in models)


def _needs(training: Training, models: Sequence[PlannedModel], cores: int) -> str:
    """The base model comes before the shared vectors, on one core."""
    first = seconds(training, [model for model in models if model.variant == BASE])
    rest = [cost.model_seconds(training, model) for model in models if model.variant != BASE]
    disk = sum(
        cost.model_bytes(training, m.vocabulary or 0, control=m.variant != REAL) for m in models
    )
    real, shared = sum(m.variant == REAL for m in models), sum(bool(m.base) for m in models)
    derived = f", {shared} of them derived from one base model" if shared else ""
    return (
        f"{len(rest)} models ({real} real, {len(rest) - real} controls){derived}, roughly "
        f"{duration(first + max([sum(rest) / cores, *rest]))} of training on {cores} "
        f"core{'s' * (cores > 1)} and {amount(disk, (' B', ' kB', ' MB', ' GB', ' TB'))} of disk"
    )


def describe_plan(
    training: Training, plan: TrainingPlan, left: list[PlannedModel], cores: int
) -> str:
    kept = len(plan.distinct_models) - len(left)
    return (
        f"To train: {_needs(training, left, cores)}."
        + f" Another {kept} are trained already." * (kept > 0)
    )


def guess_models(config: Config, text_bytes: float) -> list[PlannedModel]:
    """From the size of the files, before they are read."""
    controls, tokens, models = config.controls, text_bytes / BYTES_PER_TOKEN, []
    sources = len(
        {name for entry in config.corpus for name in entry.sources or [entry.source or ""]}
    )

    def add(variant: str, copies: int, size: float, shared: bool = False) -> None:
        vocabulary = int(cost.guess_vocabulary(config.training, size))
        model = PlannedModel("", variant, "", "", "", None, tokens=int(size), vocabulary=vocabulary)
        models.extend([model._replace(base=BASE if shared else None)] * copies)

    resolutions = [
        (sources, config.periods.coarse.in_months, controls.number_of_shuffles(retrained=True), 0)
    ]
    if fine := config.periods.fine:
        resolutions.append((1 if fine.pooled else sources, fine.in_months, 0, 2 * controls.halves))
    for number, months, shuffles, halves in resolutions if config.corpus else ():
        slices = number * len(periods_of(config.years, months))
        shared = config.training.shares_vectors(tokens / slices)
        add(REAL, slices, tokens / slices, shared)
        add(
            Kind.SHUFFLE,
            slices * (shuffles * (not shared) + controls.resamples),
            tokens / slices,
            shared,
        )
        add(Kind.HALF, slices * halves, tokens / slices / 2, shared)
    add(BASE, any(model.base for model in models), min(tokens, cost.MOST_BASE_TOKENS))
    return models


def describe_guess(training: Training, models: list[PlannedModel], cores: int) -> str:
    return (
        f"Judging by its files, this study has {_needs(training, models, cores)}. Models whose "
        "text and settings are unchanged are kept."
    )


class Workload:
    """The training that these rules lead to: the guess, until the run has its plan."""

    def __init__(
        self, training: Training, guess: list[PlannedModel], layout: Layout, rules: set[str]
    ) -> None:
        self._layout, self._controls = layout, "catalogue" in rules
        self._seconds = seconds(
            training, [m for m in guess if m.variant in (BASE, REAL) or self._controls]
        )
        self._outdated = self._plan_time() if "plan" in rules else 0
        self._is_exact = "real_models" not in rules and not self._controls

    def _plan_time(self) -> int:
        return self._layout.plan.stat().st_mtime_ns if self._layout.plan.exists() else 0

    def training_seconds(self) -> float:
        if not self._is_exact and self._plan_time() not in (0, self._outdated):
            waiting = TrainingPlan.read(self._layout.plan).waiting(self._layout.batches)
            self._seconds = sum(batch.seconds for batch in waiting if batch.real or self._controls)
            self._is_exact = True
        return self._seconds
