"""The company that a list's words keep in each document, which is what a finding adds up."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from pressdrift.arrays import ratio
from pressdrift.tokens.scanning import add_counts, look_up
from pressdrift.tokens.store import TokenStore
from pressdrift.tokens.terms import Stretch, Terms, Uses, stretches
from pressdrift.tokens.windows import WINDOW
from pressdrift.training.fast.contexts import add_contexts


class Cells(NamedTuple):
    """A row for each term in each document that has it."""

    document: np.ndarray
    term: np.ndarray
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

    def cells(self, documents: pd.DataFrame) -> tuple[Cells, np.ndarray]:
        """By the documents' index; and the mean scores of all their words."""
        parts, counts = [], np.zeros(len(self._scores), np.int64)
        for stretch, uses, sums, rows in self._scored(documents):
            add_counts(counts, rows.view(np.uint32), stretch.bounds, stretch.weights)
            keys = stretch.locate(uses)[0] * len(self.terms) + uses.rows
            keys, cell = np.unique(keys, return_inverse=True)
            number = np.bincount(cell, stretch.weights[stretch.piece_of(uses)], len(keys))
            means = np.array([np.bincount(cell, column, len(keys)) for column in sums.T]) / number
            document, term = np.divmod(keys, len(self.terms))
            whole = (documents.index.to_numpy()[document], term)
            parts.append(
                [
                    *(column.astype(np.int32) for column in whole),
                    *(column.astype(np.float32) for column in (number, means.T)),
                ]
            )
        usual = ratio(counts @ self._scores, counts.sum())
        return Cells(*map(np.concatenate, zip(*parts, strict=True))), usual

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
