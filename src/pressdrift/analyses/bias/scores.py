"""Wevers's scores per word: in one model, as z-scores, and their shift over the periods."""

from collections.abc import Iterator
from itertools import chain

import numpy as np
import pandas as pd

from pressdrift.analyses.bias import LIST
from pressdrift.config.study import ALL_SOURCES
from pressdrift.lexicons.wordlists import WordLists
from pressdrift.scores.association import Cosines, without
from pressdrift.scores.lookup import unit_vectors
from pressdrift.stats.inference import t_test
from pressdrift.tables import Block, from_rows, stack
from pressdrift.vectors import Vectors


def bias_blocks(model: Vectors, lists: WordLists, distance: str) -> Iterator[Block]:
    """For each comparison and target, a row per word that the model has."""
    cosines = Cosines(model, lists.target_words, lists.labels)
    for comparison in lists.comparisons:
        groups = lists.compared(comparison)
        first, second = groups.values()
        to_first, to_second = cosines.distance([first, second], distance).T
        scores = {
            "word": cosines.words.to_numpy(),
            "count": cosines.counts,
            "bias": cosines.bias([first], [second], distance)[:, 0],
            "distance_first": to_first,
            "distance_second": to_second,
        }
        same = {"comparison": comparison, "note": cosines.missing(groups)}
        for target, words in lists.targets.items():
            rows = cosines.words.get_indexer(pd.Index(without(words, chain(first, second))))
            yield same | {"target": target} | {k: v[rows[rows >= 0]] for k, v in scores.items()}


def variance_table(model: Vectors, lists: WordLists) -> pd.DataFrame:
    """The variance of each target's unit vectors, averaged over the dimensions."""

    def row(target: str) -> dict:
        vectors = unit_vectors(model, lists.targets[target])
        if len(vectors) < 2:
            return {"target": target, "n": len(vectors), "note": "under two words in the model"}
        return {"target": target, "n": len(vectors), "variance": vectors.var(axis=0, ddof=1).mean()}

    return from_rows(map(row, lists.targets), ["target", "variance", "n", "note"])


def standardise(values: pd.Series, keys: pd.DataFrame, real: pd.DataFrame) -> pd.Series:
    """Values as z-scores (ddof 1) of the real bias, per comparison and target."""
    scale = real.groupby(LIST)["bias"].agg(["mean", "std"])
    row_scale = keys[LIST].join(scale, on=LIST)
    return (values - row_scale["mean"]) / row_scale["std"].where(row_scale["std"] > 0)


def word_shifts(bias: pd.DataFrame) -> pd.DataFrame:
    """Each word's least-squares slope of `bias_z` on the period's index `x`, steepest first.

    Over all sources, a word has an intercept in each. The interval is from its periods' scatter.
    """
    scored = bias.dropna(subset="bias_z")
    by_word = scored.groupby([*LIST, "source", "word"], sort=False)
    dx = scored["x"] - by_word["x"].transform("mean")
    dy, size = (
        scored["bias_z"] - by_word["bias_z"].transform("mean"),
        by_word["x"].transform("size"),
    )
    terms = scored[[*LIST, "source", "word", "count"]].assign(
        xy=dx * dy, xx=dx * dx, yy=dy * dy, periods=1, df=1 - 1 / size
    )
    terms = terms[size > 1]
    sums = pd.concat([terms.assign(source=ALL_SOURCES), terms])
    sums = sums.groupby([*LIST, "source", "word"], as_index=False).sum(min_count=1)
    sums["slope"], df = sums["xy"] / sums["xx"], (sums["df"].round() - 1).where(lambda df: df > 0)
    squares = (sums["yy"] - sums["slope"] * sums["xy"]).clip(lower=0)
    _, sums["low"], sums["high"], _ = t_test(sums["slope"], np.sqrt(squares / df / sums["xx"]), df)
    sums["order"] = -sums["slope"].abs()
    ordered = sums.sort_values([*LIST, "source", "order", "word"])
    return stack([ordered], [*LIST, "source", "word", "slope", "periods", "low", "high", "count"])
