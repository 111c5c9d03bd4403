"""The input files: their checksums, and how they are shared out among tokenising jobs."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import xxhash

from pressdrift.config.corpus import CorpusEntry
from pressdrift.config.study import Config
from pressdrift.corpus import delpher, list_files
from pressdrift.errors import UserError
from pressdrift.files import fingerprint, read_json, write_json

SHARD_SECONDS = 6
_PACKED = {".gz", ".tgz", ".bz2", ".xz", ".zst", ".zip", ".parquet", ".xlsx"}
_EXPANSION = 3.5


class Checksums:
    """XXH3-128 of files, remembered by size and time so that an unchanged file is read once."""

    def __init__(self, cache: Path) -> None:
        self._cache = cache
        self._known: dict[str, list] = read_json(cache) if cache.exists() else {}
        self.seen: dict[str, list] = {}

    def __call__(self, path: Path) -> tuple[int, str]:
        """The file's size and checksum."""
        try:
            status = path.stat()
            state = [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
            entry = self._known.get(str(path))
            if entry is None or entry[:3] != state:
                digest = xxhash.xxh3_128()
                with path.open("rb") as file:
                    while block := file.read(1 << 20):
                        digest.update(block)
                entry = [*state, digest.hexdigest()]
        except OSError as error:
            raise UserError(f"{path}: {error.strerror}; correct the path or its rights") from None
        self.seen[str(path)] = entry
        return entry[0], entry[3]

    def save(self) -> None:
        if self.seen != self._known:
            # It is only a cache, and several jobs may write it at once.
            with suppress(OSError):
                write_json(self._cache, self.seen)


class InputFile(NamedTuple):
    name: str
    path: Path
    size: int
    checksum: str

    @property
    def text_bytes(self) -> float:
        return self.size * (_EXPANSION if self.path.suffix.lower() in _PACKED else 1)


class Shard(NamedTuple):
    entry: int
    files: list[InputFile]
    seconds: float


def describe(name: str, parts: list[Path], checksums: Checksums) -> InputFile:
    """A file, together with the others that are read with it."""
    sizes, digests = zip(*map(checksums, parts), strict=True)
    checksum = digests[0] if len(parts) == 1 else fingerprint(digests)
    return InputFile(name, parts[0], sum(sizes), checksum)


def _entry_files(entry: CorpusEntry, checksums: Checksums) -> Iterator[InputFile]:
    for path in list_files(entry):
        if entry.format == "sotu":
            yield describe("sotu", [path, *sorted(path.parent.rglob("*.txt"))], checksums)
        elif delpher.is_didl(str(path)):
            articles = sorted(path.parent.glob("*articletext*"))
            yield describe(str(path), [path, *articles], checksums)
        else:
            yield describe(str(path), [path], checksums)


def _share_out(files: Iterable[InputFile], bytes_per_second: float) -> Iterator[list[InputFile]]:
    """Runs of files. Whether a run ends at a file depends on that file alone, so adding or
    removing one leaves the other runs as they are."""
    run: list[InputFile] = []
    for file in files:
        share = file.text_bytes / bytes_per_second / SHARD_SECONDS
        if share >= 1 and run:
            yield run
            run = []
        run.append(file)
        if xxhash.xxh3_64_intdigest(file.name.encode(errors="replace")) < share * 2**64:
            yield run
            run = []
    if run:
        yield run


def find_shards(config: Config, checksums: Checksums, settings: object) -> dict[str, Shard]:
    """The shards by key. `settings` is whatever else their tokens depend on."""
    speed = 12e6 if config.language == "zh" else 40e6
    shards = {}
    for number, entry in enumerate(config.corpus):
        for files in _share_out(_entry_files(entry, checksums), speed):
            key = fingerprint(settings, entry, [(file.name, file.checksum) for file in files])
            shards[key] = Shard(number, files, sum(file.text_bytes for file in files) / speed)
    return shards
