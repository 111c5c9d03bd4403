"""The plan of a study: its models, and the jobs that train those not yet there."""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from pressdrift.config.text import Training
from pressdrift.files import fingerprint, read_json, write_json
from pressdrift.training import cost
from pressdrift.training.catalogue import REAL, PlannedModel

# A job takes about a second to start, and on a cluster should last minutes.
SHORTEST_SECONDS, USUAL_SECONDS = 3, 240


class Batch(NamedTuple):
    models: list[str]
    real: bool
    seconds: float
    megabytes: int


class Plan(NamedTuple):
    models: list[PlannedModel]
    batches: dict[str, Batch]

    def write(self, path: Path) -> None:
        batches = {key: batch._asdict() for key, batch in self.batches.items()}
        write_json(path, {"models": [model._asdict() for model in self.models], "batches": batches})

    @classmethod
    def read(cls, path: Path) -> Plan:
        plan = read_json(path)
        batches = {key: Batch(**batch) for key, batch in plan["batches"].items()}
        return cls([PlannedModel(**model) for model in plan["models"]], batches)


def _share_out(seconds: dict[str, float], cores: int) -> list[list[str]]:
    """Even shares, longest model first, in a number that keeps the cores busy to the end."""
    total = sum(seconds.values())
    full_rounds = math.ceil(total / USUAL_SECONDS / cores) * cores
    number = min(full_rounds, math.ceil(total / SHORTEST_SECONDS), len(seconds))
    shares: list[tuple[float, int, list[str]]] = [(0.0, i, []) for i in range(number)]
    for key in sorted(seconds, key=lambda key: (-seconds[key], key)):
        load, position, keys = shares[0]
        heapq.heapreplace(shares, (load + seconds[key], position, [*keys, key]))
    return [keys for _, _, keys in shares]


def make_batches(
    pending: Iterable[PlannedModel], settings: Training, cores: int, documents: int
) -> dict[str, Batch]:
    """Jobs for the real models, and others for the controls. `documents` is the corpus's total."""
    models = {str(model.key): model for model in pending}
    batches = {}
    for real in (True, False):
        seconds = {
            key: cost.training_seconds(settings, model.tokens or 0)
            for key, model in models.items()
            if (model.variant == REAL) == real
        }
        for keys in _share_out(seconds, cores):
            vocabulary = max(models[key].vocabulary or 0 for key in keys)
            megabytes = cost.training_megabytes(settings, vocabulary, documents)
            batches[fingerprint(keys)] = Batch(
                keys, real, sum(map(seconds.__getitem__, keys)), megabytes
            )
    return batches
