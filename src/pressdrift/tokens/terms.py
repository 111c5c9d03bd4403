"""Finding a list's words and phrases in the stored text.

A phrase is found where it stands, and its words still count for themselves. So a phrase in one
list changes no other list's result.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import regex

from pressdrift.arrays import bounds_of
from pressdrift.tokens.rules import is_spelt_in_letters
from pressdrift.tokens.store import PHRASE, TokenStore, split_phrases

_PART = regex.compile(r"\p{Han}|[[\p{L}\p{M}]--\p{Han}]+", regex.V1)
_MOST_PARTS = 12


class Uses(NamedTuple):
    """Term `rows[i]` stands at `ids[starts[i]:ends[i]]`. They are in the order of the text."""

    starts: np.ndarray
    ends: np.ndarray
    rows: np.ndarray

    def where(self, chosen: np.ndarray) -> Uses:
        return Uses(*(column[chosen] for column in self))


class Stretch(NamedTuple):
    """Some pieces of documents, with each one's document (by position) and its place in that."""

    ids: np.ndarray
    bounds: np.ndarray
    weights: np.ndarray
    documents: np.ndarray
    places: np.ndarray

    def piece_of(self, uses: Uses) -> np.ndarray:
        return self.bounds.searchsorted(uses.starts, "right") - 1

    def locate(self, uses: Uses) -> tuple[np.ndarray, np.ndarray]:
        """Each use's document, and in running text its place in that."""
        piece = self.piece_of(uses)
        return self.documents[piece], self.places[piece] + uses.starts - self.bounds[piece]

    def legibility(self, store: TokenStore, uses: Uses) -> np.ndarray:
        """The share of common words around each use."""
        near = self.ids.take(uses.starts[:, None] + np.arange(-20, 21), mode="clip")
        return store.is_common.take(near).mean(axis=1)


def stretches(store: TokenStore, documents: pd.DataFrame) -> Iterator[Stretch]:
    """What counts of some documents, in their order."""
    pieces, done = store.pieces(documents), 0
    rows = pieces["document"].to_numpy()
    places = pieces["offset"].to_numpy() - documents["offset"].to_numpy()[rows]
    for stored, edges in store.read(pieces):
        ids, bounds, weights = split_phrases(stored, edges)
        kept = edges if len(ids) == len(stored) else bounds_of(stored < PHRASE)[edges]
        part = done + kept[:-1].searchsorted(bounds[:-1], "right") - 1
        yield Stretch(ids, bounds, weights, rows[part], places[part])
        done += len(edges) - 1


def may_be_phrase(term: str) -> bool:
    """It is one unless the store has it as a word."""
    return 1 < len(_PART.findall(term)) <= _MOST_PARTS and is_spelt_in_letters(term)


def _pieces(term: str) -> dict[tuple[int, int], str]:
    """Each run of the term's parts, by its first part and the one after its last."""
    spans = [match.span() for match in _PART.finditer(term)]
    runs = ((a, b) for a in range(len(spans)) for b in range(a + 1, len(spans) + 1))
    return {(a, b): term[spans[a][0] : spans[b - 1][1]] for a, b in runs}


def _readings(
    pieces: dict[tuple[int, int], str], ids: Mapping[str, int], first: int = 0
) -> Iterator[tuple[int, ...]]:
    """The ways to spell it in stored words. Chinese, or a kept phrase within it, gives several."""
    following = [(end, piece) for (start, end), piece in pieces.items() if start == first]
    if not following:
        yield ()
    for end, piece in following:
        if ids[piece] >= 0:
            yield from ((ids[piece], *rest) for rest in _readings(pieces, ids, end))


class Terms:
    """Distinct words and phrases. A term that the store has as one word is no phrase."""

    def __init__(self, store: TokenStore, terms: Sequence[str]) -> None:
        self.row_of = store.positions_in(terms)
        """For each id, its term or -1."""
        missing = np.setdiff1d(np.arange(len(terms)), self.row_of[self.row_of >= 0]).tolist()
        pieces = {row: _pieces(terms[row]) for row in missing if may_be_phrase(terms[row])}
        wanted = sorted({piece for parts in pieces.values() for piece in parts.values()})
        ids = dict(zip(wanted, store.ids_of(wanted).tolist(), strict=True)) if wanted else {}
        spelt = {(reading, row) for row, of in pieces.items() for reading in _readings(of, ids)}
        self.is_phrase = np.isin(np.arange(len(terms)), [*pieces])
        # A tree of the readings, whose steps are looked up by node * words + id.
        steps: dict[int, int] = {}
        ends = []
        for reading, row in sorted(spelt):
            node = 0
            for word in reading:
                node = steps.setdefault(node * len(self.row_of) + word, len(steps) + 1)
            ends.append((node, row))
        self._steps, self._nodes = np.array(sorted(steps.items()), np.int64).reshape(-1, 2).T
        self._ends, self._rows = np.array(sorted(ends), np.int64).reshape(-1, 2).T
        self._opens = np.zeros(len(self.row_of) * bool(steps), bool)
        self._opens[self._steps[self._steps < len(self.row_of)]] = True

    @classmethod
    def of_ids(cls, store: TokenStore, ids: np.ndarray) -> Terms:
        """Words that need no looking up."""
        terms = cls(store, [])
        terms.row_of[ids], terms.is_phrase = np.arange(len(ids)), np.zeros(len(ids), bool)
        return terms

    def phrases(self, ids: np.ndarray, bounds: np.ndarray) -> Uses:
        """Their uses in sentences of stored words."""
        starts = np.flatnonzero(self._opens[ids]) if len(self._steps) else np.empty(0, np.int64)
        limits, nodes = bounds[bounds.searchsorted(starts, "right")], 0 * starts
        found, length = [np.empty((3, 0), np.int64)], 0
        while len(starts):
            keys = nodes * len(self.row_of) + ids[starts + length]
            at = np.minimum(self._steps.searchsorted(keys), len(self._steps) - 1)
            nodes, length = np.where(self._steps[at] == keys, self._nodes[at], -1), length + 1
            first, last = (self._ends.searchsorted(nodes, side) for side in ("left", "right"))
            # `ex-wife` and `ex wife` end at one node.
            for twin in range((last - first).max()):
                done = first + twin < last
                rows = self._rows[first[done] + twin]
                found.append(np.array([starts[done], starts[done] + length, rows]))
            going = (nodes >= 0) & (starts + length < limits)
            starts, limits, nodes = starts[going], limits[going], nodes[going]
        uses = Uses(*np.concatenate(found, axis=1, dtype=np.int32))
        return uses.where(uses.starts.argsort(kind="stable"))

    def find(self, ids: np.ndarray, bounds: np.ndarray) -> Uses:
        """The uses of words and phrases alike."""
        from pressdrift.tokens.scanning import find_rows

        starts, rows = find_rows(self.row_of, ids)
        words = Uses(starts, starts + 1, rows)
        if not len((phrases := self.phrases(ids, bounds)).starts):
            return words
        uses = Uses(*map(np.concatenate, zip(words, phrases, strict=True)))
        return uses.where(uses.starts.argsort(kind="stable"))

    def counts(self, sentences: Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]) -> np.ndarray:
        """Each term's uses in what `TokenStore.sentences` gives."""
        counts = np.zeros(len(self.is_phrase), np.int64)
        for ids, bounds, weights in sentences:
            uses = self.find(ids, bounds)
            np.add.at(counts, uses.rows, weights[bounds.searchsorted(uses.starts, "right") - 1])
        return counts
