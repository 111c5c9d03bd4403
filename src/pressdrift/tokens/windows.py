"""Counting the words that stand near the labels."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from pressdrift.arrays import bounds_of, join_rows
from pressdrift.tokens.store import TokenStore
from pressdrift.tokens.terms import Terms, Uses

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
    is_phrase: np.ndarray
    """A phrase's words are in other rows too, so it is no part of all words."""


def count_nearby(
    store: TokenStore,
    parts: Sequence[pd.DataFrame],
    words: Sequence[str],
    labels: Mapping[str, int],
    comparisons: Mapping[str, Sides],
) -> Nearby:
    """`labels` has each one's column. Words that a filter drops hold their places, uncounted."""
    from pressdrift.tokens.pairs import add_pairs, take_cells
    from pressdrift.tokens.scanning import look_up

    marks, terms = Terms(store, [*labels]), Terms(store, words)
    column_of = np.array([*labels.values()])
    row_of = np.where(terms.row_of < 0, len(words), terms.row_of)
    row_of[~store.trained] = len(words) + 1
    widths = [column_of.max() + 1, *(2 * s.left_out.max() + 2 for s in comparisons.values())]
    firsts = bounds_of(np.array(widths))
    sides = np.array([*comparisons.values()], np.int64).reshape(len(comparisons), 2, widths[0])
    table, by_use = np.zeros((len(words) + 2, firsts[-1])), np.zeros((len(parts), len(words) + 2))
    cells: list[list[tuple]] = [[] for _ in widths]
    for documents, counts in zip(parts, by_use, strict=True):
        is_near = np.zeros(len(table), bool)
        totals = (table, counts, is_near)
        for ids, bounds, weights in store.sentences(documents.sort_values("offset")):
            found, places = marks.find(ids, bounds), np.arange(len(ids) + 1, dtype=np.int32)
            near = np.column_stack([found.starts, found.ends, column_of[found.rows]])
            every_word = Uses(places[:-1], places[1:], look_up(row_of, ids))
            for uses in (every_word, terms.phrases(ids, bounds)):
                add_pairs(*uses, near, bounds, weights, WINDOW, sides, firsts[1:], *totals)
        for kind, (first, end) in zip(cells, pairwise(firsts.tolist()), strict=True):
            kind.append(take_cells(table[:-1], np.flatnonzero(is_near[:-1]), first, end))
    pairs, *passages = (_side_by_side(cells.pop(0), width) for width in widths)
    return Nearby(
        sparse.csr_array(by_use[:, :-1].T),
        pairs,
        dict(zip(comparisons, passages, strict=True)),
        terms.is_phrase,
    )


def _side_by_side(parts: list[tuple], width: int) -> sparse.csr_array:
    """One table from each part's `take_cells`."""
    shape = (len(parts[0][0]), width * len(parts))
    for number, (*_, columns) in enumerate(parts):
        columns[:] = columns * len(parts) + number
    bounds, values, columns = join_rows(parts, float, np.int32)
    bounds = bounds.astype(sparse.get_index_dtype(maxval=bounds[-1]))
    return sparse.csr_array((values, columns, bounds), shape)
