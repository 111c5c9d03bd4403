"""Looking words up in a model. A word with an all-zero vector counts as missing."""

from collections.abc import Iterable, Sequence
from itertools import compress, repeat

import numpy as np
import pandas as pd

from pressdrift.vectors import Vectors
from pressdrift.word_index import IndexedWords


def find(model: Vectors, words: Iterable[str]) -> np.ndarray:
    """Each word's row, or -1."""
    listed = words.tolist() if isinstance(words, pd.Index) else words
    if isinstance(model.index_to_key, IndexedWords):
        rows = model.index_to_key.rows(listed)
    else:
        rows = np.fromiter(map(model.key_to_index.get, listed, repeat(-1), strict=False), np.intp)
    places, vectors = np.flatnonzero(rows >= 0), np.asarray(model.vectors)
    # The first number nearly always settles it, which spares reading whole rows from disk.
    if len(places := places[vectors[rows[places], 0] == 0]):
        rows[places[~vectors[rows[places]].any(axis=1)]] = -1
    return rows


def rows_of(model: Vectors, words: Iterable[str]) -> np.ndarray:
    """Those of the words that the model has a vector for, in order."""
    return (rows := find(model, words))[rows >= 0]


def locate(
    model: Vectors, words: Iterable[str], kind: type = np.float64
) -> tuple[np.ndarray, np.ndarray]:
    """Whether each word is present, and the unit vectors of those that are."""
    known = (rows := find(model, words)) >= 0
    return known, unit_rows(model, rows[known], kind)


def present(model: Vectors, words: Iterable[str]) -> list[str]:
    """Those of the words that the model has a vector for, in order."""
    listed = words.tolist() if isinstance(words, pd.Index) else [*words]
    return [*compress(listed, (find(model, listed) >= 0).tolist())]


def raw_vectors(model: Vectors, words: Iterable[str]) -> np.ndarray:
    """The vectors of the words that are present, a row each."""
    return np.asarray(model.vectors[rows_of(model, words)], dtype=np.float64)


def unit_vectors(model: Vectors, words: Iterable[str]) -> np.ndarray:
    """The vectors of the words that are present, scaled to length 1."""
    return unit_rows(model, rows_of(model, words))


def unit_rows(model: Vectors, rows: np.ndarray, kind: type = np.float64) -> np.ndarray:
    vectors: np.ndarray = np.asarray(model.vectors)[rows].astype(kind, copy=False)
    vectors *= 1 / np.sqrt(np.vecdot(vectors, vectors))[:, None]
    return vectors


def word_counts(model: Vectors, words: Iterable[str]) -> np.ndarray:
    """How often each present word occurs in the model's text; NaN where that is not known."""
    return counts_of(model, rows_of(model, words))


def counts_of(model: Vectors, rows: np.ndarray) -> np.ndarray:
    counts = model.expandos.get("count")
    return np.full(len(rows), np.nan) if counts is None else counts[rows].astype(np.float64)


def neighbours(
    model: Vectors, words: Sequence[str], number: int, among: int = 10**9
) -> dict[str, list[str]]:
    """Each present word's nearest others by cosine, nearest first, `among` the model's first."""
    found = present(model, words)
    vectors = np.asarray(model.vectors[:among])
    lengths = np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1e-12)
    rows = find(model, found)
    scores = model.vectors[rows] @ vectors.T / lengths
    scores[rows < among, rows[rows < among]] = -np.inf
    number = min(number, len(vectors) - 1)
    nearest = np.argpartition(-scores, number, axis=1)[:, :number]
    return {
        word: [model.index_to_key[i] for i in best[np.argsort(-row[best], kind="stable")]]
        for word, row, best in zip(found, scores, nearest, strict=True)
    }
