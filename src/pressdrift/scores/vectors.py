"""Looking words up in a model. A word with an all-zero vector counts as missing."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from gensim.models import KeyedVectors


def _rows(model: KeyedVectors, words: Iterable[str]) -> np.ndarray:
    index = model.key_to_index
    rows = np.array([index[word] for word in words if word in index], dtype=np.intp)
    # The first number nearly always settles it, which spares reading whole rows from disk.
    filled = model.vectors[rows, 0] != 0
    filled[~filled] = model.vectors[rows[~filled]].any(axis=1)
    return rows[filled]


def present(model: KeyedVectors, words: Iterable[str]) -> list[str]:
    """Those of the words that the model has a vector for, in order."""
    return [model.index_to_key[row] for row in _rows(model, words).tolist()]


def raw_vectors(model: KeyedVectors, words: Iterable[str]) -> np.ndarray:
    """The vectors of the words that are present, a row each."""
    return np.asarray(model.vectors[_rows(model, words)], dtype=np.float64)


def unit_vectors(model: KeyedVectors, words: Iterable[str]) -> np.ndarray:
    """The vectors of the words that are present, scaled to length 1."""
    vectors = raw_vectors(model, words)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def word_counts(model: KeyedVectors, words: Iterable[str]) -> np.ndarray:
    """How often each present word occurs in the model's text; NaN where that is not known."""
    rows = _rows(model, words)
    counts = model.expandos.get("count")
    return np.full(len(rows), np.nan) if counts is None else counts[rows].astype(np.float64)
