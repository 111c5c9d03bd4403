"""The company that a list's words keep in each document, which is what a finding adds up."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from pressdrift.arrays import join_rows, ratio
from pressdrift.tokens.scanning import add_counts, look_up
from pressdrift.tokens.store import TokenStore
from pressdrift.tokens.terms import Stretch, Terms, Uses, stretches
from pressdrift.tokens.windows import WINDOW
from pressdrift.training.fast.contexts import add_contexts


class Cells(NamedTuple):
    """A row for each term in each document that has it, in the order of the terms."""

    bounds: np.ndarray
    document: np.ndarray
    uses: np.ndarray
    scores: np.ndarray
    """The mean score of the words near its uses, a column for each kind of score."""


class Company:
    """`scores` has a row per word of the vocabulary. Other words score 0."""

    def __init__(
        self, store: TokenStore, terms: Sequence[str], words: Sequence[str], scores: np.ndarray
    ) -> None:
        self._store, self.terms = store, pd.Index([*dict.fromkeys(terms)], dtype=object)
        self._terms, self._words = Terms(store, [*self.terms]), Terms(store, words)
        self._scores = np.vstack([scores, np.zeros(scores.shape[1])]).astype(np.float32)
        self._row_of = np.where(self._words.row_of < 0, len(words), self._words.row_of)

    def _scored(
        self, documents: pd.DataFrame
    ) -> Iterator[tuple[Stretch, Uses, np.ndarray, np.ndarray]]:
        """With each use's scores, and each token's row."""
        for stretch in stretches(self._store, documents):
            ids, bounds = stretch[:2]
            uses, phrases = self._terms.find(ids, bounds), self._words.phrases(ids, bounds)
            rows = look_up(self._row_of, ids)
            rows[phrases.starts] = phrases.rows
            sums, number = (
                np.zeros((len(uses.rows), self._scores.shape[1]), np.float32),
                len(uses.rows),
            )
            each, text = uses._replace(rows=np.arange(number)), (rows, bounds, stretch.weights)
            add_contexts(each, text, self._scores, WINDOW, sums, np.zeros(number))
            yield stretch, uses, sums, rows

    def cells(self, parts: Iterable[pd.DataFrame]) -> tuple[Cells, np.ndarray]:
        """By the documents' index; and for each part, the mean scores of all its words."""
        pieces, usual = [], []
        for documents in parts:
            counts, index = (
                np.zeros(len(self._scores), np.int64),
                documents.index.to_numpy(np.int32),
            )
            for stretch, uses, sums, rows in self._scored(documents):
                add_counts(counts, rows.view(np.uint32), stretch.bounds, stretch.weights)
                piece = stretch.piece_of(uses)
                keys = uses.rows * np.int64(len(index)) + stretch.documents[piece]
                keys, cell = np.unique(keys, return_inverse=True)
                number = np.bincount(cell, stretch.weights[piece], len(keys))
                means = np.array([np.bincount(cell, s, len(keys)) for s in sums.T]) / number
                term, document = np.divmod(keys, len(index))
                found = (index[document], number.astype(np.float32), means.T.astype(np.float32))
                pieces.append((np.bincount(term, minlength=len(self.terms)), *found))
            usual.append(ratio(counts @ self._scores, float(counts.sum())))
        return Cells(*join_rows(pieces, np.int32, np.float32, np.float32)), np.array(usual)

    def uses(self, documents: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
        """Each single use in a few documents, and its scores."""
        tables, scores = [], []
        for stretch, uses, sums, _ in self._scored(documents):
            rows, places = stretch.locate(uses)
            columns = {"document": documents.index.to_numpy()[rows], "term": uses.rows}
            columns |= {"position": places, "words": uses.ends - uses.starts}
            tables.append(
                pd.DataFrame(columns).assign(legibility=stretch.legibility(self._store, uses))
            )
            scores.append(sums)
        return pd.concat(tables, ignore_index=True), np.concatenate(scores)
