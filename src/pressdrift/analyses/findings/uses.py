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
from pressdrift.training.fast.contexts import Contexts


class Cells(NamedTuple):
    """A row for each term in each document that has it, in the order of the terms."""

    bounds: np.ndarray
    document: np.ndarray
    uses: np.ndarray
    scores: np.ndarray
    """The mean score of the words near its uses, a column for each kind of score."""


class Text:
    """The stored text, with each token as its row in a vocabulary. Other words share a last row."""

    def __init__(self, store: TokenStore, words: Sequence[str]) -> None:
        self.store, self._words, self.rows = store, Terms(store, words), len(words) + 1
        self._row_of = np.where(self._words.row_of < 0, len(words), self._words.row_of)

    def read(self, documents: pd.DataFrame) -> Iterator[tuple[Stretch, np.ndarray]]:
        for stretch in stretches(self.store, documents):
            rows, phrases = look_up(self._row_of, stretch.ids), self._words.phrases(*stretch[:2])
            rows[phrases.starts] = phrases.rows
            yield stretch, rows


class Company:
    """`scores` has a row per word of the text's vocabulary. Other words score 0."""

    def __init__(self, text: Text, terms: Sequence[str], scores: np.ndarray) -> None:
        self._text, self.terms = text, pd.Index([*dict.fromkeys(terms)], dtype=object)
        self._terms = Terms(text.store, [*self.terms])
        self.scores = np.vstack([scores, np.zeros(scores.shape[1])]).astype(np.float32)
        self._contexts = Contexts(self.scores, WINDOW)

    def _scored(self, stretch: Stretch, rows: np.ndarray) -> tuple[Uses, np.ndarray]:
        uses = self._terms.find(stretch.ids, stretch.bounds)
        sums = np.zeros((number := len(uses.rows), self.scores.shape[1]), np.float32)
        each, text = uses._replace(rows=np.arange(number)), (rows, stretch.bounds, stretch.weights)
        self._contexts.add(each, text, sums, np.zeros(number))
        return uses, sums

    def cells_in(self, stretch: Stretch, rows: np.ndarray, index: np.ndarray) -> tuple:
        """As a part for `join_rows`. `index` has the numbers of the documents that were read."""
        uses, sums = self._scored(stretch, rows)
        piece = stretch.piece_of(uses)
        keys = uses.rows * np.int64(len(index)) + stretch.documents[piece]
        keys, cell = np.unique(keys, return_inverse=True)
        number = np.bincount(cell, stretch.weights[piece], len(keys))
        means = np.array([np.bincount(cell, s, len(keys)) for s in sums.T]) / number
        term, document = np.divmod(keys, len(index))
        found = (index[document], number.astype(np.float32), means.T.astype(np.float32))
        return np.bincount(term, minlength=len(self.terms)), *found

    def uses(self, documents: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
        """Each single use in a few documents, and its scores."""
        tables, scores = [], []
        for stretch, words in self._text.read(documents):
            uses, sums = self._scored(stretch, words)
            rows, places = stretch.locate(uses)
            columns = {"document": documents.index.to_numpy()[rows], "term": uses.rows}
            columns |= {"position": places, "words": uses.ends - uses.starts}
            columns["legibility"] = stretch.legibility(self._text.store, uses)
            tables.append(pd.DataFrame(columns))
            scores.append(sums)
        return pd.concat(tables, ignore_index=True), np.concatenate(scores)


def gather(
    text: Text, companies: Sequence[Company], parts: Iterable[pd.DataFrame]
) -> Iterator[tuple[Cells, np.ndarray]]:
    """In one pass, each company's cells, and in each part (row) the mean scores of all words."""
    pieces: list[list[tuple]] = [[] for _ in companies]
    usual: list[list[np.ndarray]] = [[] for _ in companies]
    for documents in parts:
        counts, index = np.zeros(text.rows, np.int64), documents.index.to_numpy(np.int32)
        for stretch, rows in text.read(documents):
            add_counts(counts, rows.view(np.uint32), stretch.bounds, stretch.weights)
            for company, found in zip(companies, pieces, strict=True):
                found.append(company.cells_in(stretch, rows, index))
        for company, means in zip(companies, usual, strict=True):
            means.append(ratio(counts @ company.scores, float(counts.sum())))
    for found, means in zip(pieces, usual, strict=True):
        yield Cells(*join_rows(found, np.int32, np.float32, np.float32)), np.array(means)
