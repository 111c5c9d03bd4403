"""Ways back from a number to the text: a word's neighbours, and passages that contain it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pressdrift.arrays import bounds_of
from pressdrift.scores.vectors import present
from pressdrift.tokens.store import TokenStore

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

# A word is near another within this many words; a passage has this many on each side.
NEAR, CONTEXT = 8, 12


class Query(NamedTuple):
    word: str
    near: tuple[str, ...]


class Passage(NamedTuple):
    query: Query
    date: str
    file: str
    words: list[str]


def neighbours(model: KeyedVectors, words: Sequence[str], number: int) -> dict[str, list[str]]:
    """Each present word's nearest others by cosine, nearest first."""
    known = present(model, words)
    vectors = np.asarray(model.vectors)
    lengths = np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1e-12)
    rows = [model.key_to_index[word] for word in known]
    scores = vectors[rows] @ vectors.T / lengths
    scores[np.arange(len(rows)), rows] = -np.inf
    number = min(number, len(model) - 1)
    nearest = np.argpartition(-scores, number, axis=1)[:, :number]
    return {
        word: [model.index_to_key[i] for i in best[np.argsort(-own[best], kind="stable")]]
        for word, own, best in zip(known, scores, nearest, strict=True)
    }


class PassageFinder:
    def __init__(self, store: TokenStore, queries: Sequence[Query]) -> None:
        words = sorted({word for query in queries for word in (query.word, *query.near)})
        found = pc.index_in(pa.array(words, pa.string()), store.words).to_pylist()
        self._ids = {word: i for word, i in zip(words, found, strict=True) if i is not None}
        self._wanted = np.zeros(len(store.words), bool)
        self._wanted[list(self._ids.values())] = True
        self._store = store

    def find(
        self,
        documents: pd.DataFrame,
        queries: Sequence[Query],
        number: int,
        budget: int | None = None,
    ) -> Iterator[Passage]:
        """Up to `number` passages per query, at most one from a document.

        Documents are searched in an arbitrary but fixed order, until `budget` tokens are read.
        """
        documents = documents[~documents["phrases"]].sort_values("digest")
        if budget:
            documents = documents[bounds_of(documents["length"].to_numpy())[:-1] < budget]
        left, first = {query: number for query in queries if query.word in self._ids}, 0
        for ids, bounds in self._store.read(documents):
            hits = np.flatnonzero(self._wanted[ids])
            for query in left:
                for document, position in self._matches(query, hits, ids[hits], bounds)[
                    : left[query]
                ]:
                    start = max(position - CONTEXT, bounds[document])
                    span = ids[start : min(position + CONTEXT + 1, bounds[document + 1])]
                    origin = documents.iloc[first + document]
                    yield Passage(
                        query,
                        origin["date"],
                        origin["file"],
                        self._store.words.take(span).to_pylist(),
                    )
                    left[query] -= 1
            first += len(bounds) - 1
            if not (left := {query: n for query, n in left.items() if n}):
                return

    def _matches(
        self, query: Query, positions: np.ndarray, ids: np.ndarray, bounds: np.ndarray
    ) -> np.ndarray:
        """(document, position) of the word's first fitting occurrence in each document."""
        own = positions[ids == self._ids[query.word]]
        documents = np.searchsorted(bounds, own, "right") - 1
        if query.near:
            others = [self._ids[w] for w in query.near if w in self._ids and w != query.word]
            marks = positions[np.isin(ids, others)]
            low = np.maximum(own - NEAR, bounds[documents])
            high = np.minimum(own + NEAR + 1, bounds[documents + 1])
            close = marks.searchsorted(high) > marks.searchsorted(low)
            own, documents = own[close], documents[close]
        return np.c_[documents, own][np.unique(documents, return_index=True)[1]]
