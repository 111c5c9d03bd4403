"""Ragged data in flat arrays, and means with missing values."""

from collections.abc import Iterator
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np

Chunk = tuple[np.ndarray, np.ndarray]
"""Sentences as (ids, bounds): sentence i is `ids[bounds[i]:bounds[i + 1]]`."""


def bounds_of(lengths: np.ndarray) -> np.ndarray:
    """Where runs of these lengths start when laid end to end, and where the last one ends."""
    bounds = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=bounds[1:])
    return bounds


def ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The concatenation of `arange(start, start + length)` over the pairs."""
    bounds = bounds_of(lengths)
    positions = np.repeat(starts - bounds[:-1], lengths)
    positions += np.arange(bounds[-1])
    return positions


def join_rows(parts: list[tuple], *kinds: Any) -> tuple[np.ndarray, ...]:
    """Join ragged arrays row by row: the rows' bounds, and then an array of each kind.

    A part is its rows' lengths and its arrays. The list is emptied, to free their memory.
    """
    bounds = bounds_of(reduce(np.add, (lengths for lengths, *_ in parts)))
    shapes = (array.shape[1:] for array in parts[0][1:])
    joined = [np.empty((bounds[-1], *s), kind) for s, kind in zip(shapes, kinds, strict=True)]
    free = bounds[:-1].copy()
    while parts:
        lengths, *arrays = parts.pop(0)
        places = ranges(free, lengths)
        for whole, array in zip(joined, arrays, strict=True):
            whole[places] = array
        free += lengths
    return bounds, *joined


def runs(lengths: np.ndarray, size: int) -> Iterator[slice]:
    """Consecutive items in groups whose lengths add up to about `size`."""
    groups = bounds_of(lengths)[:-1] // size
    starts = np.flatnonzero(np.diff(groups, prepend=-1))
    return (slice(start, end) for start, end in pairwise([*starts.tolist(), len(lengths)]))


def in_blocks(words: Any, size: int = 2000) -> list[Any]:
    """At least one slice of them. What is worked out for one fits in the processor's cache."""
    return [words[first : first + size] for first in range(0, max(len(words), 1), size)]


def ratio(sums: np.ndarray, weights: np.ndarray | float) -> np.ndarray:
    """NaN where there is no weight."""
    return sums / np.where(weights > 0, weights, np.nan)


def mean_of_finite(values: np.ndarray, axis: int = 0) -> np.ndarray:
    known = np.isfinite(values)
    return ratio(np.where(known, values, 0).sum(axis=axis), known.sum(axis=axis))
