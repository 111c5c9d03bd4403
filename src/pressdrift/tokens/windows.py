"""Counting the words that stand near the labels."""

from collections.abc import Mapping, Sequence
from functools import reduce
from operator import add
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from pressdrift.tokens.store import TokenStore

WINDOW = 10


class Sides(NamedTuple):
    """A comparison, with an entry per label."""

    sign: np.ndarray
    """1 for a label of the first group, -1 for one of the second, and otherwise 0."""
    left_out: np.ndarray
    """The number of the label set that lacks it, or 0."""


class Nearby(NamedTuple):
    """A row per word, and a last one for all other words. Each column is repeated for each part."""

    uses: sparse.csr_array
    pairs: sparse.csr_array
    """A column per label: how often it is within `WINDOW` words."""
    passages: dict[str, sparse.csr_array]
    """By comparison, the uses with more labels of one group near them than of the other. Columns
    go by label set and then by group. Those of a set that lacks a label hold what that changes."""


def _labels_near(label_of: np.ndarray, bounds: np.ndarray, labels: int) -> sparse.csr_array:
    """How often each label (column) is near each token (row) of the same sentence."""
    centres = np.flatnonzero(label_of >= 0)
    sentence = bounds.searchsorted(centres, "right") - 1
    places = centres[:, None] + np.r_[-WINDOW:0, 1 : WINDOW + 1]
    inside = (places >= bounds[sentence, None]) & (places < bounds[sentence + 1, None])
    cells = (places[inside], np.repeat(label_of[centres], inside.sum(axis=1)))
    return sparse.csr_array((np.ones(len(cells[0]), np.int8), cells), (len(label_of), labels))


def _about(near: sparse.csr_array, sides: Sides) -> sparse.coo_array:
    """The group that each token's (row's) passage is about, in the columns of `passages`."""
    lead, cells = near @ sides.sign, near.tocoo()
    before = np.sign(lead[cells.row])
    after = np.sign(lead[cells.row] - cells.data * sides.sign[cells.col])
    changed = (before != after) & (sides.left_out[cells.col] > 0)
    token, label_set = cells.row[changed], sides.left_out[cells.col[changed]]
    decided = np.flatnonzero(lead)
    side = np.r_[np.sign(lead[decided]), after[changed], before[changed]]
    sizes = (len(decided) + len(token), len(token))
    column = 2 * np.r_[0 * decided, label_set, label_set] + (side < 0)
    return sparse.coo_array(
        (np.repeat([1, -1], sizes) * np.abs(side), (np.r_[decided, token, token], column)),
        (len(lead), 2 * (sides.left_out.max() + 1)),
    )


def count_nearby(
    store: TokenStore,
    parts: Sequence[pd.DataFrame],
    words: Sequence[str],
    labels: Sequence[str],
    comparisons: Mapping[str, Sides],
) -> Nearby:
    """Words that a filter drops hold their places, and are not counted."""
    label_of, row_of = store.positions_in(labels), store.positions_in(words)
    row_of = np.where(row_of < 0, len(words), row_of)

    def count(ids: np.ndarray, bounds: np.ndarray, weights: np.ndarray) -> list[sparse.csr_array]:
        weights = np.repeat(weights, np.diff(bounds)) * store.trained[ids].astype(float)
        rows, near = row_of[ids], _labels_near(label_of[ids], bounds, len(labels))
        uses = sparse.csr_array(np.bincount(rows, weights, len(words) + 1)[:, None])
        by_token = [near.tocoo(), *(_about(near, sides) for sides in comparisons.values())]
        return [uses] + [
            sparse.csr_array(
                (t.data * weights[t.row], (rows[t.row], t.col)), (len(words) + 1, t.shape[1])
            )
            for t in by_token
        ]

    def join(tables: Sequence[sparse.csr_array]) -> sparse.csr_array:
        by_column = np.arange(len(parts) * tables[0].shape[1]).reshape(len(parts), -1).T.ravel()
        return sparse.hstack(tables, "csr")[:, by_column]

    totals = []
    for documents in parts:
        chunks = (count(*chunk) for chunk in store.sentences(documents))
        totals.append(reduce(lambda a, b: list(map(add, a, b)), chunks))
    uses, pairs, *passages = map(join, zip(*totals, strict=True))
    return Nearby(uses, pairs, dict(zip(comparisons, passages, strict=True)))
