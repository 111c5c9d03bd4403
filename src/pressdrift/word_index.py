"""Finding words in a stored model without reading its vocabulary, which takes far longer."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import xxhash

INDEX_FILE = "index.npy"


def _hashes(words: Iterable[str]) -> np.ndarray:
    return np.fromiter(
        map(xxhash.xxh3_64_intdigest, map(str.encode, words, strict=False)), np.uint64
    )


def index_of(words: Sequence[str], columns: Mapping[str, np.ndarray]) -> np.ndarray:
    """Records of the words' sorted hashes, with their rows. `columns` keep the words' order."""
    rows = (hashes := _hashes(words)).argsort()
    fields = {"hash": hashes[rows], "row": rows, **columns}
    return np.rec.fromarrays([*fields.values()], names=[*fields])


class IndexedWords(Sequence[str]):
    """A model's words. They are `read` only if more than their rows is asked for."""

    def __init__(self, index: np.ndarray, read: Callable[[], Sequence[str]]) -> None:
        self._hashes, self._rows, self._read = index["hash"].copy(), index["row"], read

    def rows(self, words: Iterable[str]) -> np.ndarray:
        """Each word's, or -1."""
        places = self._hashes[:-1].searchsorted(hashes := _hashes(words))
        return np.where(self._hashes[places] == hashes, self._rows[places], -1)

    @cached_property
    def _words(self) -> Sequence[str]:
        return self._read()

    def __len__(self) -> int:
        return len(self._hashes)

    def __getitem__(self, rows: Any) -> Any:
        return self._words[rows]

    def __iter__(self) -> Iterator[str]:
        return iter(self._words)
