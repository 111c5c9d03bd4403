"""What a job leaves for later ones. Losing it costs only time."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import xxhash

from pressdrift import __version__
from pressdrift.files import atomic_write, fingerprint

Arrays = dict[str, np.ndarray]


def key_of(*given: Any) -> str:
    """For all that the arrays are made from."""
    parts = (
        (part.shape, xxhash.xxh3_128_hexdigest(part.ravel().view(np.uint8).data))
        if isinstance(part, np.ndarray)
        else part
        for part in given
    )
    return fingerprint(__version__, *parts)


def read_kept(path: Path, key: str, *names: str) -> Arrays:
    """The named ones, or all. None if the file is missing, damaged or of another key."""
    # A damaged archive raises errors of many kinds.
    with suppress(Exception), path.open("rb") as file:
        if (arrays := np.load(file))["key"] == key:
            return {name: arrays[name] for name in names or arrays if name != "key"}
    return {}


def keep(path: Path, key: str, **arrays: Any) -> None:
    # Another job that writes the same file may take this one's place.
    with suppress(FileNotFoundError), atomic_write(path) as partial, partial.open("wb") as file:
        np.savez(file, **arrays, key=key)


class Kept:
    """What one job has worked out, by what it was made from. With no folder, nothing is kept."""

    def __init__(self, folder: Path | None = None, forced_at: float = 0) -> None:
        self._folder, self._forced_at, self._used = folder, forced_at, set[str]()

    def arrays(self, make: Callable[[], Arrays], *given: Any) -> Arrays:
        """What `make` gives. `given` is all that this depends on."""
        if not self._folder:
            return make()
        self._used.add(key := key_of(self._forced_at, *given))
        if not (arrays := read_kept(self._folder / key, key)):
            keep(self._folder / key, key, **(arrays := make()))
        return arrays

    def json(self, make: Callable[[], Any], *given: Any) -> Any:
        """NaN stays NaN, as an `r_hat` may be. orjson would make it None."""
        arrays = self.arrays(
            lambda: {"text": np.frombuffer(json.dumps(make()).encode(), np.uint8)}, *given
        )
        return json.loads(arrays["text"].tobytes())

    def drop_unused(self) -> None:
        for path in self._folder.glob("?" * len(key_of())) if self._folder else ():
            if path.name not in self._used:
                path.unlink()


NOT_KEPT = Kept()
