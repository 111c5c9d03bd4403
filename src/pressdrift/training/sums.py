"""Words' shared vectors in each run of issues. They are kept, so an edit adds only its own."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import pandas as pd
import xxhash

from pressdrift import __version__
from pressdrift.files import atomic_write, fingerprint, read_json
from pressdrift.tokens.terms import Terms
from pressdrift.training.shared import SharedSpace
from pressdrift.training.variants import content_key


def _key(space: SharedSpace, runs: Sequence[pd.DataFrame]) -> str:
    arrays = (space.base.vectors, space.base.transform)
    model = [xxhash.xxh3_128_hexdigest(np.ascontiguousarray(a).data) for a in arrays]
    store = read_json(space.store.folder / "store.json")
    return fingerprint(__version__, model, store, [*map(content_key, runs)])


def sums_by_run(
    space: SharedSpace, runs: Sequence[pd.DataFrame], words: list[str], path: Path | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """By run and word, the vectors times their uses, and those uses.

    They are kept at `path` if they are smaller than the text, and so quicker to read.
    """
    sums = np.empty((len(runs), len(words), space.base.vectors.shape[1]), np.float32)
    uses, is_new = np.empty(sums.shape[:2], np.float32), np.ones(len(words), bool)
    if not words:
        return sums, uses
    path = path if sums.size < sum(run["length"].sum() for run in runs) else None
    key = _key(space, runs) if path else ""
    with suppress(OSError, EOFError, ValueError, BadZipFile):
        if path and (kept := dict(np.load(path)))["key"] == key:
            places = pd.Index(kept["words"]).get_indexer(pd.Index(words))
            sums, uses, is_new = kept["sums"][:, places], kept["uses"][:, places], places < 0
    if is_new.any():
        terms = Terms(space.store, np.array(words, object)[is_new].tolist())
        for row, run in enumerate(runs):
            sums[row, is_new], uses[row, is_new] = space.sums(run, terms)
        if path:
            with atomic_write(path) as partial, partial.open("wb") as file:
                np.savez(file, key=key, words=words, sums=sums, uses=uses)
    return np.ascontiguousarray(sums), np.ascontiguousarray(uses)
