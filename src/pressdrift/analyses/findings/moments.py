"""The inner loops of a finding's effect, over the cells of its terms.

`facts` has each document's contrast (NaN if it plays no part), time and part.
"""

from typing import Any

import numpy as np
from numba.extending import register_jitable

from pressdrift.analyses.findings.uses import Cells
from pressdrift.compiling import kernel, prefetch

USES, Z, TIME, VALUE, ZZ, Z_TIME, TIME_TIME, Z_VALUE, TIME_VALUE, SCORES = range(10)
AMOUNT, WEIGHT, WEIGHTED_VALUE, LARGEST, LARGEST_TERM, PER_SCORE = range(6)


@register_jitable(forceinline=True)
def _send_for(table: np.ndarray, documents: np.ndarray, cell: int) -> None:
    """The row of a later cell's document, which would miss the cache."""
    later = documents[np.uint64(min(cell + 16, len(documents) - 1))]
    prefetch(table, later * table.shape[1])
    prefetch(table, (later + 1) * table.shape[1] - 1)


@register_jitable(forceinline=True)
def value_of(scores: np.ndarray, cell: Any, used: np.ndarray, mix: np.ndarray, part: int) -> Any:
    """The `used` scores of one cell or several, times their part's `mix`, less its last entry."""
    value = -mix[part, -1]
    for k in used:
        value += scores[cell, k] * mix[part, k]
    return value


@kernel
def add_moments(
    cells: Cells, terms: np.ndarray, facts: np.ndarray, used: np.ndarray, mix: np.ndarray
) -> np.ndarray:
    """By term and part, the uses and their sums of `Z` (the contrast), `TIME` and so on."""
    moments = np.zeros((len(terms), len(mix), SCORES + 1))
    for row, term in enumerate(terms):
        for cell in range(cells.bounds[term], cells.bounds[term + 1]):
            _send_for(facts, cells.document, cell)
            at = cells.document[cell]
            z, time, part = facts[at, 0], facts[at, 1], int(facts[at, 2])
            if np.isnan(z):
                continue
            value, scores = value_of(cells.scores, cell, used, mix, part), 0.0
            for k in used:
                scores += cells.scores[cell, k]
            each = (1.0, z, time, value, z * z, z * time, time**2, z * value, time * value, scores)
            for k in range(len(each)):
                moments[row, part, k] += cells.uses[cell] * each[k]
    return moments


@kernel
def add_amounts(
    cells: Cells,
    terms: np.ndarray,
    facts: np.ndarray,
    used: np.ndarray,
    mix: np.ndarray,
    weights: np.ndarray,
    centres: np.ndarray,
    slope: float,
) -> tuple[np.ndarray, np.ndarray]:
    """The effect by document, as `AMOUNT` and so on, and its amount by term.

    `weights` are signed, and `centres` is (term, part, `Z` to `VALUE`). `slope` is that of the
    values over time, which is no part of the effect.
    """
    by_document, by_term = np.zeros((len(facts), PER_SCORE + 1)), np.zeros(len(terms))
    by_document[:, LARGEST] = -np.inf
    for row, term in enumerate(terms):
        for cell in range(cells.bounds[term], cells.bounds[term + 1]):
            _send_for(facts, cells.document, cell)
            _send_for(by_document, cells.document, cell)
            at = cells.document[cell]
            z, time, part = facts[at, 0], facts[at, 1], int(facts[at, 2])
            if np.isnan(z):
                continue
            value = value_of(cells.scores, cell, used, mix, part)
            weight = weights[row] * cells.uses[cell]
            per_score = weight * (z - centres[row, part, Z])
            rest = value - centres[row, part, VALUE] - slope * (time - centres[row, part, TIME])
            by_term[row] += per_score * rest
            by_document[at, AMOUNT] += per_score * rest
            by_document[at, WEIGHT] += abs(weight)
            by_document[at, WEIGHTED_VALUE] += weight * value
            if per_score * rest > by_document[at, LARGEST]:
                by_document[at, LARGEST], by_document[at, LARGEST_TERM] = per_score * rest, term
                by_document[at, PER_SCORE] = per_score
    return by_document, by_term
