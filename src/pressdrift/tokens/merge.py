"""Merging shards into the token store, with an account of every record."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import count, pairwise
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import xxhash

from pressdrift.arrays import bounds_of
from pressdrift.errors import UserError
from pressdrift.files import read_json, write_stored
from pressdrift.tokens.checks import check_overlap, check_sources, require_records
from pressdrift.tokens.rules import WordFilter
from pressdrift.tokens.store import PHRASE, is_year_only, read_ranges, split_phrases
from pressdrift.versions import STORE_FORMAT

_NAMES = ["source", "date", "file"]

Names = Mapping[str, str]
"""The path to show for each of a shard's files, by the name that it has in the shard."""


def _copy_shard(
    shard: Path, names: Names, index: dict[str, int], word_filter: WordFilter, out: BinaryIO
) -> pa.Table:
    """Append a shard's tokens under the store's ids, and describe its documents."""
    words = pq.read_table(shard / "words.parquet")["word"].to_pylist()
    # A last entry stands for the phrase markers.
    to_store = np.array([*map(index.__getitem__, words), 0], np.uint32)
    trained = np.array([*(word_filter.dropped_by(word) is None for word in words), False])
    hashes = np.array([*(xxhash.xxh3_64_intdigest(word.encode()) for word in words), 0], "<u8")
    table = pq.read_table(shard / "documents.parquet", read_dictionary=_NAMES)
    files = table["file"].combine_chunks()
    renamed = pa.array([names[name] for name in files.dictionary.to_pylist()], pa.string())
    table = table.drop_columns("file").add_column(
        3, "file", type(files).from_arrays(files.indices, renamed)
    )
    lengths = table["length"].to_numpy()
    offsets = bounds_of(lengths)[:-1]
    table = table.append_column("offset", pa.array(offsets + out.tell() // 4))
    tokens, digests = [np.empty(0, np.int64)], []
    spans = pd.DataFrame({"offset": offsets, "length": lengths})
    for ids, bounds in read_ranges(shard / "tokens.u32", spans):
        local = np.minimum(ids, len(words)).astype(np.intp)
        new_ids, counted, content = (column.take(local) for column in (to_store, trained, hashes))
        markers = np.flatnonzero(ids >= PHRASE)
        new_ids[markers] = content[markers] = ids[markers]
        out.write(new_ids.astype("<u4", copy=False).data)
        weights = _weights(ids, bounds, markers) * counted if len(markers) else counted
        tokens.append(np.diff(bounds_of(weights)[bounds]))
        counted[markers] = True
        content, edges = content[counted], bounds_of(counted)[bounds].tolist()
        digests += [xxhash.xxh3_64_intdigest(content[a:b].data) for a, b in pairwise(edges)]
    table = table.append_column("tokens", pa.array(np.concatenate(tokens)))
    return table.append_column("digest", pa.array(digests, pa.uint64()))


def _weights(ids: np.ndarray, bounds: np.ndarray, markers: np.ndarray) -> np.ndarray:
    """The weight of each position's phrase; 1 in a document."""
    edges = np.union1d(bounds, markers)
    return np.repeat(split_phrases(ids, bounds)[2], np.diff(edges))


def _account(tallies: list[tuple[str, dict[str, Any]]], dropped: pd.DataFrame) -> pd.DataFrame:
    """A row per input file: records read, used and skipped, with the reasons."""
    read: Counter[str] = Counter()
    skipped: dict[str, Counter[str]] = defaultdict(Counter)
    for file, tally in tallies:
        read[file] += tally["read"]
        skipped[file].update(tally["skipped"])
    for file, reason, records in dropped.itertuples(index=False):
        skipped[file][reason] += records
    rows = [
        (
            file,
            read[file],
            read[file] - skipped[file].total(),
            skipped[file].total(),
            "; ".join(f"{reason}: {n}" for reason, n in sorted(skipped[file].items()) if n),
        )
        for file in sorted(read)
    ]
    return pd.DataFrame(rows, columns=["file", "read", "used", "skipped", "reasons"])


def _words(indexes: Mapping[str, dict[str, int]], filters: Mapping[str, WordFilter]) -> pa.Table:
    """A row per id."""
    tables = []
    for language, index in indexes.items():
        columns = {"word": [*index], "dropped_by": [*map(filters[language].dropped_by, index)]}
        columns |= {"language": [language] * len(index)} if len(indexes) > 1 else {}
        tables.append(pa.table(columns, pa.schema(dict.fromkeys(columns, pa.string()))))
    ids = np.concatenate([np.fromiter(index.values(), int) for index in indexes.values()])
    return pa.concat_tables(tables).take(ids.argsort())


def write_store(
    folder: Path,
    entries: Sequence[tuple[str, Mapping[Path, Names]]],
    word_filters: Mapping[str, WordFilter],
    languages: Sequence[str] = (),
    **origin: object,
) -> None:
    """Build the store from each corpus entry's (name, shards), and record its `origin`.

    `word_filters` is by language, and `languages` has each entry's where there are several.
    A document's `digest` covers its trained words alone, so the models built from it depend
    neither on ids nor on the order of the files.
    """
    tallies = []
    for name, shards in entries:
        of_entry = [
            (names[file], tally)
            for shard, names in shards.items()
            for file, tally in read_json(shard / "tallies.json").items()
        ]
        require_records(name, of_entry)
        tallies += of_entry
    languages, next_id = languages or [*word_filters] * len(entries), count().__next__
    indexes: dict[str, dict[str, int]] = {name: defaultdict(next_id) for name in word_filters}
    listed = {"languages": [*word_filters]} if len(word_filters) > 1 else {}
    with write_stored(folder / "store.json", format=STORE_FORMAT, **listed, **origin) as store:
        with (store / "tokens.u32").open("wb") as out:
            parts = [(n, part) for n, (_, of) in enumerate(entries) for part in of.items()]
            tables = [
                _copy_shard(*part, indexes[languages[n]], word_filters[languages[n]], out)
                for n, part in parts
            ]
        documents = pa.concat_tables(tables).to_pandas()
        entry = np.repeat([n for n, _ in parts], [*map(len, tables)])
        del tables
        check_overlap(documents, entry)
        if listed:
            documents["language"] = pd.Categorical(np.array(languages)).take(entry)
        for column in _NAMES:
            names = documents[column].cat
            documents[column] = names.reorder_categories(sorted(names.categories))
        documents = documents.sort_values(["source", "year", "digest", "date", "file"])
        empty = documents["length"] == 0
        repeat = documents.duplicated(["source", "date", "text_hash"]) & ~empty
        dropped = pd.concat(
            documents[chosen].groupby("file").size().reset_index(name="n").assign(reason=reason)
            for reason, chosen in (("no words", empty), ("exact repeat", repeat))
        )
        documents = documents[~(empty | repeat)].drop(columns="text_hash")
        if not documents["tokens"].any():
            raise UserError("corpus: no word is left to train; check `preprocess` and `fields`")
        check_sources(documents, tallies)
        documents.to_parquet(store / "documents.parquet", index=False, row_group_size=200_000)
        pq.write_table(_words(indexes, word_filters), store / "words.parquet")
        by_file = documents.loc[is_year_only(documents), "file"].value_counts()
        account = _account(tallies, dropped[["file", "reason", "n"]])
        account["year_only"] = by_file.reindex(account["file"], fill_value=0).to_numpy()
        account.to_parquet(store / "records.parquet")
