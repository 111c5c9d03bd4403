"""The token store: every word of a corpus as an id, read in place by every model.

tokens.u32         little-endian ids; a value of PHRASE + w starts a phrase of weight w
words.parquet      a row per id: the word, the filter that drops it, and the id that it counts as
documents.parquet  a row per document: where its ids lie, and where it came from
records.parquet    a row per input file: records read, used and skipped
store.json         the format version, what the store was made from, and the files' sizes

Earlier releases did not write these:

reprints.parquet   a row per repeat of a passage: where its ids lie
totals.npy         how often each id was read, reprints and all
texts.zst          each document's text as it was read, in a frame of its own
citations.parquet  a row per document: where that frame lies, and the record's other fields
"""

from collections.abc import Iterator, Sequence
from copy import copy
from functools import cached_property
from io import BufferedReader, FileIO
from itertools import batched, pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from pressdrift.arrays import Chunk, bounds_of, ranges, runs
from pressdrift.files import damaged, find_damage, read_versioned, reading_stored
from pressdrift.versions import STORE_FORMAT

PHRASE = 2**31
CHUNK_TOKENS, _CHUNKS_AT_ONCE = 1_000_000, 6
CITATIONS = {
    "text_size": pa.int64(),
    "member": pa.string(),
    "fields": pa.map_(pa.string(), pa.string()),
}
_PIECES = pd.Index(["offset", "length", "document"])
_NEVER = np.array([np.iinfo(np.int64).max])
_ONCE = {"tokens": "tokens_once", "digest": "digest_once"}


def split_phrases(ids: np.ndarray, bounds: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Stored ids as sentences: the ids without markers, the sentences' bounds, their weights."""
    markers = np.flatnonzero(ids >= PHRASE)
    if not len(markers):
        return ids, bounds, np.ones(len(bounds) - 1, np.int64)
    edges = np.union1d(bounds, markers)
    first = ids[edges[:-1]].astype(np.int64)
    weights = np.where(first >= PHRASE, first - PHRASE, 1)
    return ids[ids < PHRASE], edges - np.searchsorted(markers, edges), weights


def _read_block(path: Path, starts: np.ndarray, ends: np.ndarray) -> tuple[memoryview, np.ndarray]:
    """The ids of some ranges, and where each starts among them. Neighbours are read as one."""
    order = starts.argsort()
    reach = np.maximum.accumulate(ends[order])
    is_first = np.r_[True, starts[order][1:] > reach[:-1]]
    first, last = starts[order][is_first], reach[np.roll(is_first, -1)]
    edges = bounds_of(last - first)
    ids = np.empty(edges[-1], "<u4").data
    with BufferedReader(FileIO(path), 512) as file:
        for start, (a, b) in zip(first.tolist(), pairwise(edges.tolist()), strict=True):
            file.seek(4 * start)
            if file.readinto(ids[a:b]) != 4 * (b - a):
                raise damaged(path)
    joined = first.searchsorted(starts, "right") - 1
    return ids, edges[joined] + starts - first[joined]


def read_ranges(path: Path, documents: pd.DataFrame) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The documents' ids in the order given, as chunks of (ids, bounds)."""
    offsets, lengths = (documents[name].to_numpy(np.int64) for name in ("offset", "length"))
    for chunks in batched(runs(lengths, CHUNK_TOKENS), _CHUNKS_AT_ONCE, strict=False):
        block = slice(chunks[0].start, chunks[-1].stop)
        ids, places = _read_block(path, offsets[block], offsets[block] + lengths[block])
        for chunk in chunks:
            starts = places[chunk.start - block.start : chunk.stop - block.start]
            ends = starts + lengths[chunk]
            breaks = np.flatnonzero(starts[1:] != ends[:-1])
            spans = zip(
                starts[np.r_[0, breaks + 1]].tolist(), ends[np.r_[breaks, -1]].tolist(), strict=True
            )
            parts = [ids[start:end] for start, end in spans]
            yield np.frombuffer(bytearray().join(parts), "<u4"), bounds_of(lengths[chunk])


def is_year_only(documents: pd.DataFrame) -> np.ndarray:
    dates = documents["date"].cat
    return np.asarray(dates.categories.str.len() <= 4)[dates.codes]


def issue_numbers(documents: pd.DataFrame) -> np.ndarray:
    """An issue is a source's documents of one date, or a year's n-grams.

    A document dated by its year alone is an issue to itself.
    """
    alone = is_year_only(documents) & ~documents["phrases"]
    same_day = documents.groupby(["source", "date"]).ngroup().to_numpy()
    return np.unique(
        np.where(alone, -1 - np.arange(len(documents)), same_day), return_inverse=True
    )[1]


class TokenStore:
    """A repeated passage counts once, where it was first printed."""

    def __init__(self, folder: Path) -> None:
        description = read_versioned(folder / "store.json", STORE_FORMAT)
        self.has_texts = "texts.zst" in description.get("bytes", ())
        self.keeps_reprints = not self.has_texts
        self.languages = description.get("languages", [])
        """Listed where there are several. Each then has ids of its own."""
        self.language: str | None = None
        if file := find_damage(folder / "store.json"):
            raise damaged(file)
        self.folder = folder

    def of_language(self, language: str | None) -> TokenStore:
        """The store as if it had no other language's words and documents."""
        if language is None:
            return self
        part = TokenStore(self.folder)
        part.language, part.keeps_reprints = language, self.keeps_reprints
        return part

    def with_reprints(self, keep: bool = True) -> TokenStore:
        """The store with every copy of a passage, if `keep` says so."""
        if not keep:
            return self
        whole = copy(self)
        whole.keeps_reprints = True
        return whole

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
        if not len(words):
            return np.full(len(self.trained), -1, np.int32)
        found = pc.index_in(self.words, pa.array(words, pa.string())).fill_null(-1).to_numpy()
        return found.astype(np.int32)

    def dropped_by(self, word: str) -> str | None:
        """The `preprocess` key that keeps a word from training, if one does."""
        ids = np.flatnonzero(self.positions_in([word]) >= 0)
        return self._word_column("dropped_by")[ids[0]].as_py() if len(ids) else None

    def ids_of(self, words: Sequence[str]) -> np.ndarray:
        """For each of some distinct words, the id that it counts as, or -1."""
        positions, ids = self.positions_in(words), np.full(len(words), -1)
        found = np.flatnonzero(positions >= 0)
        ids[positions[found]] = found if self.counted_as is None else self.counted_as[found]
        return ids

    @cached_property
    def counted_as(self) -> np.ndarray | None:
        """For each id, that of its word's usual spelling; None with no `variants`."""
        if not self.has_texts or (usual := self._word_column("counted_as")).null_count == len(
            usual
        ):
            return None
        return pc.coalesce(usual, np.arange(len(usual), dtype=np.uint32)).to_numpy()

    @cached_property
    def totals(self) -> np.ndarray:
        """How often each id was read, as it was spelt and with every copy."""
        if not self.has_texts:
            return self.counts(self.documents(columns=["offset", "length"]))
        with reading_stored(path := self.folder / "totals.npy"):
            return np.load(path) * self._is_own

    @cached_property
    def is_common(self) -> np.ndarray:
        """Whether an id recurs in the corpus, as OCR's garbled words do not."""
        return self.totals >= max(3, self.totals.sum() / 2_000_000)

    @cached_property
    def reprints(self) -> pd.DataFrame:
        """Every copy of a `passage` but the first, by `offset`."""
        if not self.has_texts:
            return pd.DataFrame(columns=["offset", "length", "passage"], dtype=np.int64)
        with reading_stored(path := self.folder / "reprints.parquet"):
            return pd.read_parquet(path)

    @cached_property
    def _repeats(self) -> tuple[np.ndarray, np.ndarray]:
        """Where the text that counts breaks off, and where it starts or resumes."""
        offsets, lengths = self.reprints[["offset", "length"]].to_numpy().T
        return np.r_[offsets, _NEVER], np.r_[0, offsets + lengths]

    def _table(self, source: str | None, columns: list[str] | None) -> pd.DataFrame:
        wanted = {"source": source, "language": self.language}
        filters = [(name, "==", value) for name, value in wanted.items() if value] or None
        with reading_stored(path := self.folder / "documents.parquet"):
            return pd.read_parquet(path, columns=columns, filters=filters)

    def documents(
        self, source: str | None = None, columns: list[str] | None = None
    ) -> pd.DataFrame:
        """One source's documents or all. `tokens` counts trained words, `length` all ids."""
        if self.keeps_reprints:
            return self._table(source, columns)
        table = self._table(source, columns and [_ONCE.get(name, name) for name in columns])
        table = table.drop(columns=[*_ONCE], errors="ignore")
        return table.rename(columns={stored: name for name, stored in _ONCE.items()})

    def pieces(self, documents: pd.DataFrame) -> pd.DataFrame:
        """The stretches of the documents that count. `document` is each one's position."""
        start, length = documents["offset"].to_numpy(), documents["length"].to_numpy()
        cuts, resumes = (_NEVER, 0 * _NEVER) if self.keeps_reprints else self._repeats
        end = start + length
        first = resumes[1:].searchsorted(start, "right")
        number = np.maximum(cuts.searchsorted(end) - first, 0) + 1
        gaps, document = ranges(first, number), np.repeat(np.arange(len(start)), number)
        start, end = (
            np.maximum(resumes[gaps], start[document]),
            np.minimum(cuts[gaps], end[document]),
        )
        pieces = np.c_[start, end - start, document][end > start]
        return pd.DataFrame(pieces, columns=_PIECES)

    def repeated(self, documents: pd.DataFrame) -> int:
        """How many of the documents' ids do not count, as they repeat a passage."""
        return documents["length"].sum() - self.pieces(documents)["length"].sum()

    def read(self, documents: pd.DataFrame, *, as_spelt: bool = False) -> Iterator[Chunk]:
        """Whole documents, or any other ranges, with reprints and all."""
        usual = None if as_spelt else self.counted_as
        for ids, bounds in read_ranges(self.folder / "tokens.u32", documents):
            if usual is not None:
                ids = np.where(ids < PHRASE, usual.take(ids, mode="clip"), ids)
            yield ids, bounds

    def sentences(
        self, documents: pd.DataFrame, *, as_spelt: bool = False
    ) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """Chunks of (ids, bounds, weights). A piece of a document is one sentence of weight 1."""
        chunks = self.read(self.pieces(documents), as_spelt=as_spelt)
        return (split_phrases(ids, bounds) for ids, bounds in chunks)

    def counts(self, documents: pd.DataFrame, *, as_spelt: bool = False) -> np.ndarray:
        """How often each id occurs in the documents, dropped words included."""
        from pressdrift.tokens.scanning import add_counts

        counts = np.zeros(len(self.trained), np.int64)
        for sentences in self.sentences(documents.sort_values("offset"), as_spelt=as_spelt):
            add_counts(counts, *sentences)
        return counts
