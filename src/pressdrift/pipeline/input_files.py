"""The input files: their checksums, and how they are shared out among tokenising jobs."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import xxhash
from pydantic import TypeAdapter

from pressdrift.config.corpus import CorpusEntry
from pressdrift.config.study import Config
from pressdrift.corpus import files_read_with, list_files
from pressdrift.errors import UserError
from pressdrift.files import (
    find_damage,
    fingerprint,
    is_whole,
    read_cache,
    read_versioned,
    write_json,
)
from pressdrift.inputs.files import name_within
from pressdrift.inputs.vector_files import VectorFile, list_vectors
from pressdrift.layout import Layout
from pressdrift.lexicons.wordlists import lexicon_paths
from pressdrift.pipeline.runtime import user_errors
from pressdrift.tokens.rules import SplitRules, WordFilter
from pressdrift.versions import READER_VERSION, STORE_FORMAT

SHARD_SECONDS = 6
_PACKED = {".gz", ".tgz", ".bz2", ".xz", ".zst", ".zip", ".parquet", ".xlsx"}
_EXPANSION = 3.5


class Checksums:
    """XXH3-128 of files, remembered by all but the folder, so that a file is read once."""

    def __init__(self, cache: Path) -> None:
        self._cache, self._remembered = cache, read_cache(cache)
        self._seen: dict[str, str] = {}

    def __call__(self, path: Path) -> tuple[int, str]:
        """The file's size and checksum."""
        try:
            stat = path.stat()
            state = (
                f"{path.name}/{stat.st_ino}/{stat.st_size}/{stat.st_mtime_ns}/{stat.st_ctime_ns}"
            )
            if state not in self._remembered:
                with path.open("rb") as file:
                    self._remembered[state] = hashlib.file_digest(file, xxhash.xxh3_128).hexdigest()
        except OSError as error:
            raise UserError(f"{path}: {error.strerror}; correct the path or its rights") from None
        return stat.st_size, self._seen.setdefault(state, self._remembered[state])

    def save(self) -> None:
        # While a corpus is unplugged its files go unseen, and must not be forgotten.
        bloated = len(self._remembered) > 3 * len(self._seen) + 100_000
        write_json(self._cache, self._seen if bloated else self._remembered)


class InputFile(NamedTuple):
    name: str
    path: Path
    identity: str
    """All of its path that a reader can see. A move of the corpus leaves it as it is."""
    size: int
    checksum: str

    @property
    def text_bytes(self) -> float:
        return self.size * (_EXPANSION if self.path.suffix.lower() in _PACKED else 1)


class Shard(NamedTuple):
    entry: int
    files: list[InputFile]
    seconds: float

    @property
    def threads(self) -> int:
        return min(1 + int(self.seconds / SHARD_SECONDS), 8)


def _identity(entry: CorpusEntry, path: Path) -> str:
    """The name of the entry's own folder counts only where it can hold a date or a source."""
    name = name_within(entry.path, path)
    top, _, rest = name.partition("/")
    in_pattern = entry.path_pattern and (
        "**" in entry.path_pattern or entry.path_pattern.count("/") >= name.count("/")
    )
    is_tested = any(test.lower().startswith("file ") for test in entry.filters)
    return rest if rest and not (in_pattern or is_tested or re.search(r"\d\d", top)) else name


def _partition(files: Iterable[InputFile], bytes_per_second: float) -> Iterator[list[InputFile]]:
    """Runs of files. Whether a run ends at a file depends on that file alone, so adding or
    removing one leaves the other runs as they are."""
    run: list[InputFile] = []
    for file in files:
        share = file.text_bytes / bytes_per_second / SHARD_SECONDS
        if share >= 1 and run:
            yield run
            run = []
        run.append(file)
        if xxhash.xxh3_64_intdigest(file.identity.encode(errors="replace")) < share * 2**64:
            yield run
            run = []
    if run:
        yield run


class InputFiles:
    """Every file that a study's results depend on."""

    def __init__(self, config: Config, layout: Layout) -> None:
        self._config, self._layout, self._store = config, layout, layout.store / "store.json"
        self.checksums = Checksums(layout.work / "checksums.json")
        self.unplugged: dict[int, UserError] = {}
        """The corpus entries whose files are all gone, but were read into the token store."""

    def _describe(self, parts: list[Path], identity: str = "") -> InputFile:
        """A file, together with the others that are read with it."""
        sizes, digests = zip(*map(self.checksums, parts), strict=True)
        checksum = digests[0] if len(parts) == 1 else fingerprint(digests)
        return InputFile(str(parts[0]), parts[0], identity, sum(sizes), checksum)

    def _entry_files(self, number: int, entry: CorpusEntry) -> list[InputFile]:
        def describe(path: Path) -> InputFile:
            parts = [path, *files_read_with(entry, path)]
            if entry.format == "sotu":
                return self._describe(parts)._replace(name="sotu")
            return self._describe(parts, _identity(entry, path))

        try:
            return [*map(describe, list_files(entry))]
        except UserError as error:
            stored = read_cache(self._store).get("inputs", {}).get(entry.path, {})
            files = TypeAdapter(list[InputFile]).validate_python([*stored.values()])
            if not files or any(file.path.exists() for file in files):
                raise
            self.unplugged[number] = error
            return files

    @cached_property
    @user_errors()
    def shards(self) -> dict[str, Shard]:
        """By a key made of all that a shard's tokens depend on."""
        config, shards = self._config, {}
        for number, entry in enumerate(config.corpus):
            own = config.of_entry(entry)
            speed = 12e6 if own.segmenter else 40e6
            settings = (READER_VERSION, SplitRules.of(own), config.name, config.years, own.language)
            for files in _partition(self._entry_files(number, entry), speed):
                contents = [(file.identity, file.checksum) for file in files]
                key = fingerprint(settings, entry.model_dump(exclude={"path"}), contents)
                key = fingerprint(key, number) if key in shards else key
                shards[key] = Shard(number, files, sum(file.text_bytes for file in files) / speed)
        return shards

    def threads_of(self, key: str) -> int:
        """Nothing else runs beside a study's only shard."""
        shard = self.shards[key]
        return max(shard.threads, 1 + (len(self.shards) == 1 and shard.seconds > 1))

    def has_shard(self, key: str) -> bool:
        return is_whole(self._layout.shards / key / "shard.json")

    @cached_property
    def word_filters(self) -> dict[str, dict[str, object]]:
        each = map(self._config.for_language, self._config.languages)
        return {config.language: WordFilter.of(config).settings() for config in each}

    @cached_property
    def store_key(self) -> str:
        names = {key: [file.name for file in shard.files] for key, shard in self.shards.items()}
        return fingerprint(names, self.word_filters)

    @cached_property
    def store_damage(self) -> Path | None:
        return (
            find_damage(self._store)
            if (self._layout.store / "tokens.u32").exists() or self._store.exists()
            else None
        )

    @cached_property
    def store_is_current(self) -> bool:
        if not read_cache(self._store) or self.store_damage:
            return False
        return read_versioned(self._store, STORE_FORMAT).get("key") == self.store_key

    @cached_property
    @user_errors()
    def vectors(self) -> dict[str, VectorFile]:
        """The models trained elsewhere, by key."""
        files = [
            f for entry in self._config.vectors for f in list_vectors(entry, self._config.name)
        ]
        return {
            fingerprint(self._describe(f.files).checksum, f._replace(files=[])): f for f in files
        }

    @cached_property
    def _large(self) -> list[InputFile]:
        texts = [file for shard in self.shards.values() for file in shard.files]
        return texts + [self._describe(file.files) for file in self.vectors.values()]

    @cached_property
    def text_bytes(self) -> float:
        return sum(file.text_bytes for file in self._large)

    def listing(self) -> list[dict[str, object]]:
        """As in the manifest."""
        config = self._config
        others = [
            config.preprocess.stopwords,
            config.preprocess.dictionary,
            config.preprocess.variants,
            *(table.path for table in config.series.values()),
        ]
        paths = [
            *lexicon_paths(config),
            *(Path(o).expanduser() for o in others if isinstance(o, str)),
        ]
        files = self._large + [self._describe([path]) for path in dict.fromkeys(paths)]
        return [{"file": f.name, "bytes": f.size, "xxh3_128": f.checksum} for f in files]
