"""Counting the words that stand near the labels."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from pressdrift.arrays import bounds_of, join_rows, ranges
from pressdrift.tokens.store import TokenStore
from pressdrift.tokens.terms import Terms, Uses

WINDOW = 10


class Sides(NamedTuple):
    """A comparison's labels."""

    columns: dict[str, int]
    """Labels that play the same part may share one. The arrays have an entry per column."""
    sign: np.ndarray
    """1 for a label of the first group, -1 for one of the second, and 0 for one of both."""
    left_out: np.ndarray
    """The number of the label set that lacks it, or 0."""


class Nearby(NamedTuple):
    """A row per word, and a last one for all other words. Each column is repeated for each part."""

    uses: np.ndarray
    pairs: dict[str, sparse.csr_array]
    """By comparison, how often the labels of each column are within `WINDOW` words."""
    passages: dict[str, sparse.csr_array]
    """By comparison, the uses with more labels of one group near them than of the other. Columns
    go by label set and then by group. Those of a set that lacks a label hold what that changes."""
    is_phrase: np.ndarray
    """A phrase's words are in other rows too, so it is no part of all words."""


class _Labels:
    """All comparisons' labels, with their columns side by side. One label may be in several."""

    def __init__(self, store: TokenStore, comparisons: Sequence[Sides]) -> None:
        firsts = bounds_of(np.array([len(each.sign) for each in comparisons]))
        self.sides = np.zeros((len(comparisons), 2, firsts[-1]), np.int64)
        columns = defaultdict(list)
        for each, first, sides in zip(comparisons, firsts, self.sides, strict=False):
            sides[:, first : first + len(each.sign)] = each.sign, each.left_out
            for label, column in each.columns.items():
                columns[label].append(first + column)
        self._terms = Terms(store, [*columns])
        self._sizes = np.array([*map(len, columns.values())], int)
        self._starts, self._columns = (
            bounds_of(self._sizes),
            np.array([*chain(*columns.values())], int),
        )

    def find(self, ids: np.ndarray, bounds: np.ndarray) -> np.ndarray:
        """Rows of (start, end, column)."""
        starts, ends, labels = self._terms.find(ids, bounds)
        sizes = self._sizes[labels]
        columns = self._columns[ranges(self._starts[labels], sizes)]
        return np.column_stack([starts.repeat(sizes), ends.repeat(sizes), columns])


def count_nearby(
    store: TokenStore,
    parts: Sequence[pd.DataFrame],
    words: Sequence[str],
    comparisons: Mapping[str, Sides],
    *,
    passages: bool = False,
) -> Nearby:
    """Words that a filter drops hold their places, uncounted."""
    from pressdrift.tokens.pairs import add_pairs, take_cells
    from pressdrift.tokens.scanning import look_up

    labels, terms = _Labels(store, [*comparisons.values()]), Terms(store, words)
    row_of = np.where(terms.row_of < 0, len(words), terms.row_of)
    row_of[~store.trained] = len(words) + 1
    widths = [len(each.sign) for each in comparisons.values()]
    widths += [2 * each.left_out.max() + 2 for each in comparisons.values()] * passages
    firsts = bounds_of(np.array(widths))
    of_passages = labels.sides[: len(comparisons) * passages], firsts[len(comparisons) :]
    table, by_use = np.zeros((len(words) + 2, firsts[-1])), np.zeros((len(parts), len(words) + 2))
    cells: list[list[tuple]] = [[] for _ in widths]
    for documents, counts in zip(parts, by_use, strict=True):
        is_near = np.zeros(len(table), bool)
        totals = (table, counts, is_near)
        for ids, bounds, weights in store.sentences(documents.sort_values("offset")):
            near, places = labels.find(ids, bounds), np.arange(len(ids) + 1, dtype=np.int32)
            every_word = Uses(places[:-1], places[1:], look_up(row_of, ids))
            for uses in (every_word, terms.phrases(ids, bounds)):
                add_pairs(*uses, near, bounds, weights, WINDOW, *of_passages, *totals)
        rows = np.flatnonzero(is_near[:-1])
        for kind, (first, end) in zip(cells, pairwise(firsts.tolist()), strict=True):
            sizes, values, columns = take_cells(table[:-1], rows, first, end)
            # Half the memory, where that holds every count exactly.
            is_small = np.abs(values).max(initial=0) <= 2**24
            kind.append((sizes, values.astype(np.float32 if is_small else float), columns.copy()))
    tables = [_side_by_side(cells.pop(0), width) for width in widths]
    return Nearby(
        by_use.T[:-1],
        dict(zip(comparisons, tables, strict=False)),
        dict(zip(comparisons, tables[len(comparisons) :], strict=False)),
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
