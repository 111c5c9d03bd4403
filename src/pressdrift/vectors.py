"""Word vectors in memory, and gensim's files of them."""

import pickle
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from pressdrift.errors import UserError
from pressdrift.files import damaged, reading_stored

_LARGE = 10 * 2**20
"""The size of an array that gensim saves in a file of its own."""


def import_gensim(purpose: str) -> Any:
    try:
        import gensim
    except ModuleNotFoundError:
        raise UserError(
            f"{purpose} needs gensim, which is not installed; see docs/installation.md"
        ) from None
    return gensim


@dataclass
class Vectors:
    """The part of gensim's `KeyedVectors` that scores use, so that they accept either."""

    index_to_key: Sequence[str]
    vectors: np.ndarray
    expandos: dict[str, np.ndarray]
    """Holds `count`, each word's frequency, where that is known.

    It may hold `is_rare`, for words that serve as labels but get no score."""
    transform: np.ndarray | None = None
    """In the base of shared vectors, the matrix from a word's mean context to its vector."""

    @cached_property
    def key_to_index(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.index_to_key)}

    def __len__(self) -> int:
        return len(self.index_to_key)

    def to_gensim(self) -> Any:
        model = import_gensim("a model as `KeyedVectors`").models.KeyedVectors(
            self.vectors.shape[1]
        )
        model.index_to_key, model.key_to_index = self.index_to_key, self.key_to_index
        model.vectors, model.expandos = self.vectors, self.expandos
        return model


class _Inert:
    """Takes the place of every class and function that a pickle names, and keeps their data."""

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments

    def __setstate__(self, state: Any) -> None:
        self.state = state

    def array(self) -> np.ndarray:
        _, shape, dtype, fortran, data = self.state
        flat = np.frombuffer(data, dtype.state[1] + dtype.arguments[0])
        return flat.reshape(shape, order="F" if fortran else "C")


class _DataUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> type:
        return _Inert


def write_keyed_vectors(model: Vectors, path: Path, *, beside: bool = False) -> bool:
    """A file for `KeyedVectors.load`. Large vectors, or any with `beside`, get their own file.

    Gives whether they did.
    """
    beside = beside or model.vectors.size >= _LARGE
    state = {
        "vector_size": model.vectors.shape[1],
        "index_to_key": model.index_to_key,
        "next_index": 0,
        "key_to_index": model.key_to_index,
        "norms": None,
        "expandos": model.expandos,
        "mapfile_path": None,
        "lifecycle_events": None,
        "__numpys": ["vectors"] * beside,
        **{name: [] for name in ("__scipys", "__ignoreds", "__recursive_saveloads")},
    }
    if beside:
        np.save(path.with_name(f"{path.name}.vectors.npy"), model.vectors)
    else:
        state["vectors"] = model.vectors
    # `pickle` names only classes that it can import, so the empty object is spelt out here.
    empty = b"gensim.models.keyedvectors\nKeyedVectors\n" + pickle.EMPTY_TUPLE + pickle.NEWOBJ
    pickled = pickle.dumps(state, protocol=4)
    path.write_bytes(
        pickled[:2] + pickle.GLOBAL + empty + pickled[2:-1] + pickle.BUILD + pickle.STOP
    )
    return beside


def map_vectors(path: Path) -> np.ndarray:
    """Those beside a file of `KeyedVectors`."""
    with reading_stored(beside := path.with_name(f"{path.name}.vectors.npy")):
        return np.lib.format.open_memmap(beside, "r")


def read_keyed_vectors(path: Path) -> Vectors:
    """A file of `KeyedVectors.save`, read as data: nothing in it is run."""
    with reading_stored(path), path.open("rb") as file:
        try:
            state = _DataUnpickler(file).load().state
            words = list(state["index_to_key"])
            expandos = {name: values.array() for name, values in state["expandos"].items()}
            index = dict(state["key_to_index"])
            vectors = state["vectors"].array() if "vectors" in state else None
        except pickle.UnpicklingError, EOFError, AttributeError, LookupError, TypeError:
            raise damaged(path) from None
    model = Vectors(words, map_vectors(path) if vectors is None else vectors, expandos)
    model.key_to_index = index
    return model
