"""Wevers's per-word scores in one model, as tables."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING

import pandas as pd

from pressdrift.scores.association import Cosines, without
from pressdrift.scores.vectors import unit_vectors
from pressdrift.scores.wordlists import WordLists
from pressdrift.tables import from_rows, stack

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

BIAS = [
    *("comparison", "target", "word", "count", "bias"),
    *("distance_first", "distance_second", "note"),
]


def bias_table(model: KeyedVectors, lists: WordLists, distance: str) -> pd.DataFrame:
    """A row per comparison and target word that the model has."""
    cosines = Cosines(model, lists.target_words, lists.labels)

    def parts() -> Iterator[pd.DataFrame]:
        for comparison in lists.comparisons:
            groups = lists.compared(comparison)
            first, second = groups.values()
            distances = cosines.distance([first, second], distance)
            scores = pd.DataFrame(
                {
                    "comparison": comparison,
                    "word": cosines.words,
                    "count": cosines.counts,
                    "bias": cosines.bias([first], [second], distance)[:, 0],
                    "distance_first": distances[:, 0],
                    "distance_second": distances[:, 1],
                    "note": cosines.missing(groups),
                }
            )
            for target, words in lists.targets.items():
                rows = cosines.words.get_indexer(pd.Index(without(words, chain(first, second))))
                yield scores.iloc[rows[rows >= 0]].assign(target=target)

    return stack(parts(), BIAS)


def variance_table(model: KeyedVectors, lists: WordLists) -> pd.DataFrame:
    """The variance of each target's unit vectors, averaged over the dimensions."""

    def row(target: str) -> dict:
        vectors = unit_vectors(model, lists.targets[target])
        if len(vectors) < 2:
            return {"target": target, "n": len(vectors), "note": "under two words in the model"}
        return {"target": target, "n": len(vectors), "variance": vectors.var(axis=0, ddof=1).mean()}

    return from_rows(map(row, lists.targets), ["target", "variance", "n", "note"])
