"""Words' shared vectors in each run of issues. They are kept, so an edit adds only its own."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from pressdrift.files import read_json
from pressdrift.kept import keep, key_of, read_kept
from pressdrift.tokens.terms import Terms
from pressdrift.training.shared import SharedSpace
from pressdrift.training.variants import content_key


def _key(space: SharedSpace, runs: Sequence[pd.DataFrame]) -> str:
    store = read_json(space.store.folder / "store.json")
    return key_of(space.base.vectors, space.base.transform, store, [*map(content_key, runs)])


def sums_by_run(
    space: SharedSpace, runs: Sequence[pd.DataFrame], words: list[str], path: Path | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """By run and word, the vectors times their uses, and those uses.

    They are kept at `path` if they are smaller than the text, and so quicker to read. Other jobs'
    files of that name, in the folders beside its own, may have more of the words.
    """
    sums = np.empty((len(runs), len(words), space.base.vectors.shape[1]), np.float32)
    uses, is_new = np.empty(sums.shape[:2], np.float32), np.ones(len(words), bool)
    if not words:
        return sums, uses
    path = path if sums.size < sum(run["length"].sum() for run in runs) else None
    key, is_kept = _key(space, runs) if path else "", False
    for file in [path, *path.parents[1].glob(f"*/{path.name}")] if path else ():
        # The words alone are quick to read, and often show that the file has nothing new.
        known = read_kept(file, key, 1).get("words", np.array([], str))
        if is_new[np.isin(words, known)].any() and (kept := read_kept(file, key)):
            places = pd.Index(kept["words"]).get_indexer(pd.Index(words))
            for word in np.flatnonzero(is_new & (places >= 0)):
                sums[:, word], uses[:, word] = (kept[n][:, places[word]] for n in ("sums", "uses"))
            is_new &= places < 0
            is_kept = file == path and not is_new.any()
    if is_new.any():
        terms = Terms(space.store, np.array(words, object)[is_new].tolist())
        for row, run in enumerate(runs):
            sums[row, is_new], uses[row, is_new] = space.sums(run, terms)
    if path and not is_kept:
        keep(path, key, words=words, sums=sums, uses=uses)
    return sums, uses
