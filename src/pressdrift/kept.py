"""What a job leaves for later ones. Losing it costs only time."""

import json
import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import xxhash
from pydantic_core import to_json

from pressdrift import __version__
from pressdrift.files import atomic_write, fingerprint

Arrays = dict[str, np.ndarray]
_INDEX, _ALIGNMENT = 1024, 64


def _digest(part: Any) -> Any:
    if isinstance(part, np.ndarray):
        return part.shape, part.dtype.str, _digest(part.ravel().view(np.uint8).data)
    return xxhash.xxh3_128_hexdigest(part) if isinstance(part, bytes | memoryview) else part


def key_of(*given: Any) -> str:
    """For all that the arrays are made from."""
    return fingerprint(__version__, *map(_digest, given))


def read_kept(path: Path, key: str, number: int | None = None) -> Arrays:
    """So many of the first, or all, read-only. None if the file is damaged or of another key."""
    # A damaged file raises errors of many kinds.
    with suppress(Exception):
        content, arrays = np.memmap(path, mode="r").data, {}
        for name, kind, shape, start, check in json.loads(bytes(content[:_INDEX]))[:number]:
            arrays[name] = np.frombuffer(content, kind, math.prod(shape), start).reshape(shape)
            if check != key_of(key, name, arrays[name]):
                return {}
        return arrays
    return {}


def keep(path: Path, key: str, **given: Any) -> None:
    """An index, and then the arrays' bytes. They are read with no copy, unlike a zip file's."""
    arrays, index, start = {n: np.ascontiguousarray(a) for n, a in given.items()}, [], _INDEX
    for name, array in arrays.items():
        start += -start % _ALIGNMENT
        index.append((name, array.dtype.str, array.shape, start, key_of(key, name, array)))
        start += array.nbytes
    # Another job that writes the same file may take this one's place.
    with suppress(FileNotFoundError), atomic_write(path) as partial, partial.open("wb") as file:
        file.write(json.dumps(index).encode().ljust(_INDEX))
        for array in arrays.values():
            file.write(bytes(-file.tell() % _ALIGNMENT))
            file.write(array.data)


def _as_text(value: Any) -> Arrays:
    """NaN stays NaN, as an `r_hat` may be."""
    text = to_json(value, inf_nan_mode="constants", fallback=lambda number: number.item())
    return {"text": np.frombuffer(text, np.uint8)}


class Kept:
    """What one job has worked out, by what it was made from. With no folder, nothing is kept."""

    def __init__(self, folder: Path | None = None, forced_at: float = 0) -> None:
        self._folder, self._forced_at, self._used = folder, forced_at, set[str]()

    def _each(
        self, make: Callable[[list[int]], Iterable[Arrays]], given: Sequence[tuple]
    ) -> list[Arrays]:
        if not self._folder:
            return [*make([*range(len(given))])]
        keys = [key_of(self._forced_at, *parts) for parts in given]
        self._used.update(keys)
        found = [read_kept(self._folder / key, key) for key in keys]
        if missing := [number for number, arrays in enumerate(found) if not arrays]:
            for number, arrays in zip(missing, make(missing), strict=True):
                keep(self._folder / keys[number], keys[number], **arrays)
                found[number] = arrays
        return found

    def arrays(self, make: Callable[[], Arrays], *given: Any) -> Arrays:
        """What `make` gives. `given` is all that this depends on."""
        return self._each(lambda _: [make()], [given])[0]

    def several(self, make: Callable[[list[int]], Iterable], given: Sequence[tuple]) -> list[Any]:
        """JSON values. `make` is told the numbers of all that are missing, and gives those."""
        found = self._each(lambda numbers: map(_as_text, make(numbers)), given)
        return [json.loads(arrays["text"].tobytes()) for arrays in found]

    def json(self, make: Callable[[], Any], *given: Any) -> Any:
        return self.several(lambda _: [make()], [given])[0]

    def drop_unused(self) -> None:
        for path in self._folder.glob("?" * len(key_of())) if self._folder else ():
            if path.name not in self._used:
                path.unlink()


NOT_KEPT = Kept()
