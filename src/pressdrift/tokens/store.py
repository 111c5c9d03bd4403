"""The token store: every word of a corpus as an id, read in place by every model.

tokens.u32         little-endian ids; a value of PHRASE + w starts a phrase of weight w
words.parquet      a row per id: the word, the filter that drops it, and maybe its language
documents.parquet  a row per document: where its ids lie, and where it came from
records.parquet    a row per input file: records read, used and skipped
store.json         the format version, what the store was made from, and the files' sizes
"""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from pressdrift.arrays import bounds_of, runs
from pressdrift.files import damaged, find_damage, read_versioned, reading_stored
from pressdrift.versions import STORE_FORMAT

PHRASE = 2**31
CHUNK_TOKENS = 1_000_000


def split_phrases(ids: np.ndarray, bounds: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Stored ids as sentences: the ids without markers, the sentences' bounds, their weights."""
    markers = np.flatnonzero(ids >= PHRASE)
    if not len(markers):
        return ids, bounds, np.ones(len(bounds) - 1, np.int64)
    edges = np.union1d(bounds, markers)
    first = ids[edges[:-1]].astype(np.int64)
    weights = np.where(first >= PHRASE, first - PHRASE, 1)
    return ids[ids < PHRASE], edges - np.searchsorted(markers, edges), weights


def read_ranges(path: Path, documents: pd.DataFrame) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The documents' ids in the order given, as chunks of (ids, bounds)."""
    offsets, lengths = documents["offset"].to_numpy(), documents["length"].to_numpy()
    with path.open("rb", buffering=0) as file:
        descriptor = file.fileno()
        for run in runs(lengths, CHUNK_TOKENS):
            spans = zip((offsets[run] * 4).tolist(), (lengths[run] * 4).tolist(), strict=True)
            data = b"".join([os.pread(descriptor, size, start) for start, size in spans])
            if len(data) != 4 * lengths[run].sum():
                raise damaged(path)
            yield np.frombuffer(data, "<u4"), bounds_of(lengths[run])


def is_year_only(documents: pd.DataFrame) -> np.ndarray:
    dates = documents["date"].cat
    return np.asarray(dates.categories.str.len() <= 4)[dates.codes]


class TokenStore:
    def __init__(self, folder: Path) -> None:
        self.languages = read_versioned(folder / "store.json", STORE_FORMAT).get("languages", [])
        """Listed where there are several. Each then has ids of its own."""
        self.language: str | None = None
        if file := find_damage(folder / "store.json"):
            raise damaged(file)
        self.folder = folder

    def of_language(self, language: str | None) -> "TokenStore":
        """The store as if it had no other language's words and documents."""
        if language is None:
            return self
        part = TokenStore(self.folder)
        part.language = language
        return part

    def _word_column(self, name: str) -> pa.ChunkedArray:
        with reading_stored(path := self.folder / "words.parquet"):
            return pq.read_table(path, columns=[name])[name]

    @cached_property
    def words(self) -> pa.ChunkedArray:
        words = self._word_column("word")
        if self.language is None:
            return words
        return pc.if_else(pc.equal(self._word_column("language"), self.language), words, None)

    @cached_property
    def trained(self) -> np.ndarray:
        """For each id, whether the filters let it through."""
        return self._word_column("dropped_by").is_null().to_numpy() & self._is_own

    @property
    def _is_own(self) -> np.ndarray | bool:
        return self.language is None or self.words.is_valid().to_numpy()

    def positions_in(self, words: Sequence[str]) -> np.ndarray:
        """For each id, its word's position among the words, or -1."""
        found = pc.index_in(self.words, pa.array(words, pa.string())).fill_null(-1).to_numpy()
        return found.astype(np.int32)

    def documents(
        self, source: str | None = None, columns: list[str] | None = None
    ) -> pd.DataFrame:
        """One source's documents or all. `tokens` counts trained words, `length` all ids."""
        wanted = {"source": source, "language": self.language}
        filters = [(name, "==", value) for name, value in wanted.items() if value] or None
        with reading_stored(path := self.folder / "documents.parquet"):
            return pd.read_parquet(path, columns=columns, filters=filters)

    def read(self, documents: pd.DataFrame) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        return read_ranges(self.folder / "tokens.u32", documents)

    def sentences(
        self, documents: pd.DataFrame
    ) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """Chunks of (ids, bounds, weights). A document is one sentence of weight 1."""
        return (split_phrases(ids, bounds) for ids, bounds in self.read(documents))

    def counts(self, documents: pd.DataFrame) -> np.ndarray:
        """How often each id occurs in the documents, dropped words included."""
        counts = np.zeros(len(self.trained), np.int64)
        for ids, bounds, weights in self.sentences(documents.sort_values("offset")):
            np.add.at(counts, ids, np.repeat(weights, np.diff(bounds)))
        return counts
