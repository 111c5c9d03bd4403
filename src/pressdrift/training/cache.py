"""The folder of every model trained so far, and the record of which config uses which."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from pressdrift.errors import UserError
from pressdrift.files import find_damage, is_whole, read_cache, write_json
from pressdrift.progress import console
from pressdrift.vectors import read_keyed_vectors
from pressdrift.word_index import INDEX_FILE

_FILES = ("model.kv", "model.kv.vectors.npy", "transform.npy")


class ModelCache:
    def __init__(self, folder: Path) -> None:
        self.folder, self._record = folder, folder / "configs.json"

    def has(self, key: str, since: float = 0) -> bool:
        return is_whole(self.folder / key / "model.json", since)

    def files(self, key: str) -> list[Path]:
        return [file for name in _FILES if (file := self.folder / key / name).exists()]

    def verify(self, key: str) -> None:
        """Say when a model is damaged. One with no record of its sizes is read, and gets one."""
        description = self.folder / key / "model.json"
        if (facts := read_cache(description)) and "bytes" not in facts:
            sizes = {file.name: file.stat().st_size for file in self.files(key)}
            try:
                read_keyed_vectors(description.with_name(_FILES[0]))
            except UserError:
                sizes[_FILES[0]] = -1
            write_json(description, facts | {"bytes": sizes})
        if description.parent.exists() and (file := find_damage(description)):
            console.info("%s is damaged or missing, so its model is trained again.", file)

    def record_use(self, config: list[str], keys: Iterable[str]) -> None:
        """Note the models of a config, given as its overrides' fingerprint and then its files."""
        record, name = read_cache(self._record), "\n".join(config)
        earlier = sorted({*record.get("", []), *record.get(name, [])})
        write_json(self._record, record | {"": earlier, name: sorted(keys)})

    def prune(self) -> int:
        """Delete the models that a config once used and none uses now. Gives their number."""
        record = read_cache(self._record)
        live = {
            name: keys
            for name, keys in record.items()
            if name and all(Path(file).exists() for file in name.split("\n")[1:])
        }
        unused = set().union(*record.values()).difference(*live.values())
        folders = [folder for folder in self.folder.iterdir() if folder.name in unused]
        for folder in folders:
            for name in ("model.json", INDEX_FILE, *_FILES):
                (folder / name).unlink(missing_ok=True)
            with suppress(OSError):
                folder.rmdir()
        write_json(self._record, live)
        return len(folders)
