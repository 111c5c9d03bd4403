"""Telling the user how many models, and how much time and disk, a study needs."""

from collections.abc import Sequence

from pressdrift.config.study import Config
from pressdrift.layout import Layout
from pressdrift.pipeline.batches import Plan
from pressdrift.pipeline.run import Run
from pressdrift.progress import amount, duration
from pressdrift.training import cost
from pressdrift.training.catalogue import REAL, periods_of

_BYTES_PER_TOKEN = 6


def _needs(config: Config, models: Sequence[tuple[bool, float, float]], cores: int) -> str:
    """From (is real, tokens, vocabulary) per model."""
    seconds = [cost.training_seconds(config.training, tokens) for _, tokens, _ in models]
    disk = sum(
        cost.model_bytes(config.training, size, control=not real) for real, _, size in models
    )
    real = sum(is_real for is_real, _, _ in models)
    return (
        f"{len(models)} models ({real} real, {len(models) - real} controls), roughly "
        f"{duration(max(sum(seconds) / cores, *seconds))} of training on {cores} "
        f"core{'s' * (cores > 1)} and {amount(disk, (' B', ' kB', ' MB', ' GB', ' TB'))} of disk"
    )


def describe_plan(config: Config, plan: Plan, cores: int) -> str | None:
    """What is left to train; None when nothing is."""
    trained = Layout(config.results).trained
    models = {model.key: model for model in plan.models if model.key}
    left = [m for key, m in models.items() if not (trained / key).exists()]
    if not left or config.vectors:
        return None
    sizes = [(m.variant == REAL, m.tokens or 0, m.vocabulary or 0) for m in left]
    kept = (
        f" Another {len(models) - len(left)} are trained already."
        if len(left) < len(models)
        else ""
    )
    return f"To train: {_needs(config, sizes, cores)}.{kept}"


def describe_run(run: Run, cores: int) -> str | None:
    """From the plan if it is current, and otherwise a guess from the size of the files."""
    config, controls = run.config, run.config.controls
    if run.is_current("plan"):
        return describe_plan(config, Plan.read(run.layout.plan), cores)
    if config.vectors:
        return None
    tokens = (
        sum(f.text_bytes for shard in run.shards.values() for f in shard.files) / _BYTES_PER_TOKEN
    )
    sources = len(
        {name for entry in config.corpus for name in entry.sources or [entry.source or ""]}
    )
    models = []

    def add(sources: int, years: int, real: bool, copies: int, share: float = 1) -> None:
        slices = sources * len(periods_of(config.years, years))
        size = tokens / slices * share
        models.extend(
            [(real, size, cost.guess_vocabulary(config.training, size))] * slices * copies
        )

    add(sources, config.periods.coarse.years, True, 1)
    add(sources, config.periods.coarse.years, False, controls.shuffles + controls.resamples)
    if fine := config.periods.fine:
        fine_sources = 1 if fine.pooled else sources
        add(fine_sources, fine.years, True, 1)
        add(fine_sources, fine.years, False, controls.resamples)
        add(fine_sources, fine.years, False, 2 * controls.halves, 0.5)
    return (
        f"Judging by its files (about {amount(tokens)} tokens, {sources} named "
        f"source{'s' * (sources > 1)}), this study has {_needs(config, models, cores)}. "
        "Models whose text and settings are unchanged are kept. Exact numbers follow once the "
        "text is read."
    )
