"""The memory and time that each kind of job declares, from the size of its input."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from pressdrift.pipeline.batches import TrainingBatch
from pressdrift.pipeline.input_files import Shard
from pressdrift.pipeline.run import Run
from pressdrift.training.cost import JOB_MEGABYTES


class Need(NamedTuple):
    megabytes: float
    seconds: float
    # Jobs in a group add up their times, so each has little to spare.
    spare_minutes: int = 1


def declare(need: Callable[[Any], Need]) -> dict[str, Callable[[Any, int], int]]:
    """With room for a node four times slower than estimated. Each retry doubles both."""

    def minutes(wildcards: Any, attempt: int) -> int:
        _, seconds, spare_minutes = need(wildcards)
        return math.ceil((spare_minutes + 4 * seconds / 60) * 2 ** (attempt - 1))

    return {
        "mem_mb": lambda wildcards, attempt: math.ceil(
            need(wildcards).megabytes * 2 ** (attempt - 1)
        ),
        # A default of the site's would otherwise be asked for in place of `mem_mb`.
        "mem_mb_per_cpu": lambda wildcards, attempt: 0,
        "runtime": minutes,
    }


def for_shard(shard: Shard, threads: int) -> Need:
    return Need(JOB_MEGABYTES + 300 * threads + 30 * shard.seconds**0.7, shard.seconds)


def for_corpus(run: Run) -> Need:
    """For a job that holds the list of documents and the vocabulary, and streams the tokens."""
    size = run.files.text_bytes / 1e6
    return Need(JOB_MEGABYTES + 0.15 * size + 3 * size**0.7, size / 30, spare_minutes=5)


def for_batch(batch: TrainingBatch) -> Need:
    return Need(batch.megabytes, batch.seconds, spare_minutes=10)


def for_analysis(run: Run) -> Need:
    """For a job that opens the models in turn and holds a score per word and model."""
    config, size = run.config, run.files.text_bytes / 1e6
    words = len(run.lists.target_words) + len(run.lists.traits)
    scores = words * max(len(config.comparisons), 1) * (1 + config.controls.resamples)
    return Need(1500 + 8 * size**0.6 + scores / 50, 60 + size / 30 + 20 * len(run.lists.targets))
