"""The memory and time that each kind of job declares, from the size of its input."""

import math
from typing import NamedTuple

from pressdrift.pipeline.batches import Batch
from pressdrift.pipeline.run import Run
from pressdrift.pipeline.survey import SHARD_SECONDS
from pressdrift.training.cost import BASE_MEGABYTES


class Need(NamedTuple):
    megabytes: float
    seconds: float
    # Jobs in a group add up their times, so each has little to spare.
    spare_minutes: int = 1


def megabytes(need: Need, attempt: int) -> int:
    return math.ceil(need.megabytes * 2 ** (attempt - 1))


def minutes(need: Need, attempt: int) -> int:
    """With room for a node four times slower than the estimates assume."""
    return math.ceil((need.spare_minutes + 4 * need.seconds / 60) * 2 ** (attempt - 1))


def _text_megabytes(run: Run) -> float:
    return sum(file.text_bytes for shard in run.shards.values() for file in shard.files) / 1e6


def tokenise_threads(run: Run, key: str) -> int:
    return min(1 + int(run.shards[key].seconds / SHARD_SECONDS), 8)


def tokenise(run: Run, key: str) -> Need:
    seconds = run.shards[key].seconds
    return Need(BASE_MEGABYTES + 300 * tokenise_threads(run, key) + 30 * seconds**0.7, seconds)


def whole_corpus(run: Run) -> Need:
    """For a job that holds the list of documents and the vocabulary, and streams the tokens."""
    size = _text_megabytes(run)
    return Need(BASE_MEGABYTES + 0.15 * size + 3 * size**0.7, size / 30, spare_minutes=5)


def train(batch: Batch) -> Need:
    return Need(batch.megabytes, batch.seconds, spare_minutes=10)


def analyse(run: Run) -> Need:
    """For a job that opens the models in turn and holds a score per word and model."""
    config = run.config
    size = sum(file.text_bytes for file in run.input_files) / 1e6
    words = len(run.lists.target_words) + len(run.lists.traits)
    scores = words * max(len(config.comparisons), 1) * (1 + config.controls.resamples)
    return Need(1500 + 8 * size**0.6 + scores / 50, 60 + size / 30 + 20 * len(run.lists.targets))


def sampler_threads(run: Run) -> int:
    """A chain per core when there are many fits; with few, compiling takes most of the time."""
    fits = len(run.lists.comparisons) * len(run.lists.targets)
    return run.config.sampling.chains if fits > 10 else 1


def drawing_threads(run: Run, stage: str) -> int:
    """More than one where there are dozens of figures."""
    per_target = stage in ("bias_figures", "trends_figures")
    return (
        min(1 + len(run.lists.comparisons) * len(run.lists.targets) // 10, 4) if per_target else 1
    )
