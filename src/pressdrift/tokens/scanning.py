"""Loops over every token, which are several times slower in NumPy."""

import numpy as np
from numba.extending import register_jitable

from pressdrift.compiling import kernel, prefetch


@register_jitable(forceinline=True)
def _id_at(place: int, ids: np.ndarray, table: np.ndarray) -> np.uint32:
    """It also sends for a later id's entry in the table, where rare words would miss the cache."""
    prefetch(table, ids[np.uint64(min(place + 256, len(ids) - 1))])
    return ids[np.uint64(place)]


def _checked(ids: np.ndarray, table: np.ndarray) -> np.ndarray:
    """The kernels check no bounds, and take one type."""
    if len(ids) and ids.max() >= len(table):
        raise IndexError("the token store has an id that is no word")
    return np.require(ids, np.uint32, ["C", "W"])


def look_up(table: np.ndarray, ids: np.ndarray) -> np.ndarray:
    """`table[ids]`, for a table of int32."""
    _look_up(table, _checked(ids, table), found := np.empty(len(ids), np.int32))
    return found


@kernel
def _look_up(table: np.ndarray, ids: np.ndarray, found: np.ndarray) -> None:
    for place in range(len(ids)):
        found[place] = table[_id_at(place, ids, table)]


def find_rows(table: np.ndarray, ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The places where `table[ids]` is not negative, and its values there."""
    places, rows = np.empty((2, len(ids)), np.int32)
    number = _find_rows(table, _checked(ids, table), places, rows)
    return places[:number], rows[:number]


@kernel
def _find_rows(table: np.ndarray, ids: np.ndarray, places: np.ndarray, rows: np.ndarray) -> int:
    number = 0
    for place in range(len(ids)):
        row = table[_id_at(place, ids, table)]
        if row >= 0:
            places[number], rows[number] = place, row
            number += 1
    return number


def add_counts(counts: np.ndarray, ids: np.ndarray, *sentences: np.ndarray) -> None:
    """Add the weight of each id's sentence to its count. `sentences` are bounds and weights."""
    _add_counts(counts, _checked(ids, counts), *sentences)


@kernel
def _add_counts(
    counts: np.ndarray, ids: np.ndarray, bounds: np.ndarray, weights: np.ndarray
) -> None:
    for sentence, weight in enumerate(weights):
        for place in range(bounds[sentence], bounds[sentence + 1]):
            counts[_id_at(place, ids, counts)] += weight
