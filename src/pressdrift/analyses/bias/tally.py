"""Adding up the counts of single words, for lists and for each choice of labels."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from pressdrift.stats.panel import LabelSets
from pressdrift.tokens.windows import Sides

LARGEST_SHARE = 0.2


def sides_of(sets: LabelSets) -> Sides:
    """Labels of one group that are never left out share a column, so long lists cost no more."""
    first, second = ({*group[0]} for group in sets.groups)
    numbers = {label: number for number, label in enumerate(sets.left_out, 1)}
    roles = {w: ((w in first) - (w in second), numbers.get(w, 0)) for w in sets.labels}
    columns = {
        role: column for column, role in enumerate(dict.fromkeys(roles.values()) or [(0, 0)])
    }
    return Sides({label: columns[role] for label, role in roles.items()}, *np.array([*columns]).T)


class Tally(NamedTuple):
    counts: sparse.csr_array
    """One of the tables of `Nearby`."""
    columns: np.ndarray
    """Which of its columns count for a group under a label set: (group, label set, column)."""

    @classmethod
    def of_uses(cls, uses: np.ndarray) -> Tally:
        return cls(sparse.csr_array(uses), np.ones((1, 1, 1)))

    @classmethod
    def of_pairs(cls, pairs: sparse.csr_array, sets: LabelSets) -> Tally:
        _, sign, left_out = sides_of(sets)
        kept = (np.arange(len(sets.left_out) + 1)[:, None] != left_out) | (left_out == 0)
        return cls(pairs, np.array([kept & (sign >= 0), kept & (sign <= 0)], float))

    @classmethod
    def of_passages(cls, passages: sparse.csr_array, sets: LabelSets) -> Tally:
        changes = np.eye(len(sets.left_out) + 1)
        changes[:, 0] = 1
        return cls(passages, np.array([np.kron(changes, group) for group in np.eye(2)]))

    def by_word(self) -> np.ndarray:
        """With all the labels, and over all groups and runs."""
        used = self.columns[:, 0].sum(axis=0) > 0
        return self.counts @ np.repeat(used, self.counts.shape[1] // len(used))

    def by_list(self, weights: sparse.csr_array, parts: np.ndarray | None = None) -> np.ndarray:
        """(group, run, label set, list); or by the rows of `parts` in place of runs."""
        sums, columns = (weights @ self.counts).T, self.columns.shape[2]
        if parts is not None:
            sums = sparse.kron(sparse.eye_array(columns), parts, "csr") @ sums
        by_column = sums.toarray().reshape(columns, sums.shape[0] // columns, weights.shape[0])
        return np.tensordot(self.columns, by_column, 1).swapaxes(1, 2)


def capped(members: sparse.csr_array, totals: np.ndarray) -> sparse.csr_array:
    """Weights for the lists' (rows') words, so that none has much more than its share."""
    counts = members.multiply(totals).tocsr()
    counts.eliminate_zeros()
    sizes = np.diff(counts.indptr)
    rows = np.repeat(np.arange(len(sizes)), sizes)
    share, counted = np.maximum(LARGEST_SHARE, 2 / np.maximum(sizes, 1)), counts.data
    for _ in range(30):
        counted = np.minimum(counts.data, (share * np.bincount(rows, counted, len(sizes)))[rows])
    return sparse.csr_array((counted / counts.data, counts.indices, counts.indptr), members.shape)


def damped(members: sparse.csr_array, totals: np.ndarray) -> sparse.csr_array:
    """Weights for the lists' (rows') words: a word with its list's mean count counts half."""
    counts = members.multiply(totals).tocsr()
    counts.eliminate_zeros()
    sizes = np.diff(counts.indptr)
    mean = np.repeat(counts.sum(axis=1) / np.maximum(sizes, 1), sizes)
    counts.data = mean / (mean + counts.data)
    return counts
