"""A document's text as it was printed, and what to cite it by."""

import re
from collections.abc import Iterator
from compression import zstd
from itertools import repeat
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import regex

from pressdrift.arrays import bounds_of
from pressdrift.corpus.fields import CITATION
from pressdrift.files import damaged, reading_stored
from pressdrift.parsing.cells import named
from pressdrift.parsing.spelling import normalise
from pressdrift.tokens.store import TokenStore

CITED = ["source", "date", "title", "page", "file", "link"]
_LETTER = r"[\p{L}〇]"
_LETTERS_IN = np.full(0x110000, -1, np.int8)


class Text(NamedTuple):
    """A document's stored word i stands at `text[starts[i]:ends[i]]`."""

    text: str
    starts: np.ndarray
    ends: np.ndarray


def _letters_before(text: str) -> np.ndarray:
    """For each character, how many letters the tokeniser has seen before it."""
    codes = np.frombuffer(text.encode("utf-32-le"), "<u4")
    for code in {*codes[_LETTERS_IN.take(codes) < 0].tolist()}:
        _LETTERS_IN[code] = len(regex.findall(_LETTER, normalise(chr(code))))
    return bounds_of(_LETTERS_IN.take(codes))


def _of_words(words: list[str]) -> Text:
    is_spaced = not any(regex.match(r"\p{Han}", word) for word in words[:20])
    lengths = np.array([*map(len, words)])
    starts = bounds_of(lengths + is_spaced)[:-1]
    return Text((" " * is_spaced).join(words), starts, starts + lengths)


def _citations(store: TokenStore, documents: pd.DataFrame, *columns: str) -> pa.Table:
    """A row for each of the documents."""
    offsets = pa.array(documents["offset"], pa.int64())
    with reading_stored(path := store.folder / "citations.parquet"):
        wanted = pc.field("offset").isin(offsets)
        table = pq.read_table(path, columns=["offset", *columns], filters=wanted)
    return table.take(pc.index_in(offsets, table["offset"]))


def _printed(store: TokenStore, documents: pd.DataFrame) -> Iterator[str]:
    places = _citations(store, documents, "text_offset", "text_size").select([1, 2])
    with (path := store.folder / "texts.zst").open("rb") as file:
        for offset, size in zip(*places.to_pydict().values(), strict=True):
            file.seek(offset)
            try:
                yield zstd.decompress(file.read(size)).decode()
            except zstd.ZstdError:
                raise damaged(path) from None


def texts_of(store: TokenStore, documents: pd.DataFrame) -> Iterator[Text]:
    """The stored words stand in where the store is of a release that kept no text."""
    printed = _printed(store, documents) if store.has_texts else repeat("")
    for ids, bounds in store.read(documents, as_spelt=True):
        distinct, inverse = np.unique(ids, return_inverse=True)
        words = store.words.take(distinct)
        letters = pc.count_substring_regex(words, _LETTER).to_numpy()
        for own, text in zip(np.split(inverse, bounds[1:-1]), printed, strict=False):
            before, edges = _letters_before(text), bounds_of(letters[own])
            if before[-1] != edges[-1]:
                yield _of_words(words.take(own).to_pylist())
            else:
                starts = before.searchsorted(edges[:-1], "right") - 1
                yield Text(text, starts, before.searchsorted(edges[1:]))


def cite(store: TokenStore, documents: pd.DataFrame) -> pd.DataFrame:
    """The columns `CITED`, a row for each document. `file` leads into an archive."""
    table = documents[["source", "date", "file"]].astype(str).reset_index(drop=True)
    if not store.has_texts or table.empty:
        return table.reindex(columns=CITED)
    _, members, records = _citations(store, documents, "member", "fields").to_pydict().values()
    table["file"] += [f"/{member}" * bool(member) for member in members]
    for name in ("title", "page", "link"):
        found = (
            [fields[key] for key in named(fields, CITATION[name])] for fields in map(dict, records)
        )
        usable = re.compile(r"https?://\S+" if name == "link" else r"(?s).*\S.*").fullmatch
        table[name] = [" ".join(next(filter(usable, cells), "").split()) or None for cells in found]
    return table[CITED]


def fields_of(store: TokenStore, documents: pd.DataFrame) -> dict[str, pd.Categorical]:
    """Each of the records' other fields, with a value for each document."""
    if not store.has_texts:
        return {}
    index, parts = pd.Index(documents["offset"]), dict[str, list]()
    with reading_stored(path := store.folder / "citations.parquet"):
        for rows in pq.ParquetFile(path).iter_batches(columns=["offset", "fields"]):
            fields, at = rows["fields"], index.get_indexer(rows["offset"].to_numpy())
            at, names = np.repeat(at, np.diff(fields.offsets)), pc.dictionary_encode(fields.keys)
            for number, name in enumerate(names.dictionary.to_pylist()):
                chosen = (names.indices.to_numpy() == number) & (at >= 0)
                values = pc.dictionary_encode(fields.items.filter(chosen))
                parts.setdefault(name, []).append((at[chosen], values))
    found = {}
    for name, pieces in sorted(parts.items()):
        values = pa.chunked_array([values for _, values in pieces]).to_pandas()
        codes = np.full(len(index), -1)
        codes[np.concatenate([at for at, _ in pieces])] = values.cat.codes
        found[name] = pd.Categorical.from_codes(codes, values.cat.categories)
    return found
