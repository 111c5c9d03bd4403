"""Training one model, and keeping it.

A stored model is a folder, named by all that its vectors depend on:

    model.kv       gensim KeyedVectors with true counts; large vectors lie beside it in a .npy file
    index.npy      with such a file: hashes of the words, by which jobs find their rows
    transform.npy  only in the base of shared vectors
    model.json     the format version, the time of training and the files' sizes
"""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from pressdrift.config.text import Training
from pressdrift.errors import UserError
from pressdrift.files import read_versioned, reading_stored, write_stored
from pressdrift.tokens.store import TokenStore
from pressdrift.training.catalogue import BASE, FINE, Catalogue, PlannedModel
from pressdrift.training.feed import MIN_VOCABULARY, Feed
from pressdrift.training.shared import with_transform
from pressdrift.vectors import (
    Vectors,
    import_gensim,
    map_vectors,
    read_keyed_vectors,
    write_keyed_vectors,
)
from pressdrift.versions import MODEL_FORMAT
from pressdrift.word_index import INDEX_FILE, IndexedWords, index_of


def train_model(
    store: TokenStore,
    documents: pd.DataFrame,
    settings: Training,
    progress: Callable[[int], None] = lambda tokens: None,
    spare_core: bool = False,
) -> Vectors:
    """Train on the documents. With next to no vocabulary, the model is empty."""
    feed = Feed(store, documents, settings.min_count, settings.seed)
    if len(feed.words) < MIN_VOCABULARY:
        return Vectors([], np.zeros((0, settings.dimensions)), {"count": feed.counts[:0]})
    if settings.engine == "fast":
        from pressdrift.training import fast

        vectors = fast.train(settings, feed.counts, feed, progress, spare_core=spare_core)
    else:
        import_gensim("training.engine: gensim")
        from pressdrift.training.reference import train_with_gensim

        vectors = train_with_gensim(settings, feed.counts, feed, progress)
    if not np.isfinite(vectors.sum(dtype=np.float64)):
        raise UserError("training.learning_rate: training diverged; lower it")
    return Vectors(feed.words, vectors, {"count": feed.counts})


def make_model(
    models: Catalogue,
    entry: PlannedModel,
    documents: pd.DataFrame,
    settings: Training,
    progress: Callable[[int], None] = lambda tokens: None,
    spare_core: bool = False,
) -> Vectors:
    """Train the entry's vectors, or derive them from the catalogue's base model.

    Fine shared vectors are centred, since the profiles of traits would otherwise follow frequency.
    """
    assert models.store
    if entry.base:
        progress(entry.tokens or 0)
        return models.shared.embed(documents, settings.min_count, centre=entry.resolution == FINE)
    text = models.store.with_reprints(bool(entry.reprints))
    model = train_model(text, documents, settings, progress, spare_core)
    if entry.variant == BASE:
        return with_transform(models.store, model, documents, 1 + spare_core)
    return model


def save_model(model: Vectors, folder: Path, *, control: bool = False) -> None:
    """Store a model. A control is kept in half precision, in a file that loads without a copy."""
    vectors = np.ascontiguousarray(model.vectors, np.float16 if control else np.float32)
    with write_stored(folder / "model.json", format=MODEL_FORMAT) as partial:
        beside = control and len(model) > 0
        if write_keyed_vectors(
            replace(model, vectors=vectors), partial / "model.kv", beside=beside
        ):
            np.save(partial / INDEX_FILE, index_of(model.index_to_key, model.expandos))
        if model.transform is not None:
            np.save(partial / "transform.npy", model.transform)


def _by_index(path: Path) -> Vectors:
    with reading_stored(file := path.with_name(INDEX_FILE)):
        index = np.load(file)
    words = IndexedWords(index, lambda: read_keyed_vectors(path).index_to_key)
    return Vectors(words, map_vectors(path), {name: index[name] for name in index.dtype.names[2:]})


def load_model(folder: Path, *, lazily: bool = False) -> Vectors:
    """With `lazily`, its words may be `IndexedWords` in place of a list."""
    has_index = INDEX_FILE in read_versioned(folder / "model.json", MODEL_FORMAT).get("bytes", ())
    model = (_by_index if lazily and has_index else read_keyed_vectors)(folder / "model.kv")
    if (path := folder / "transform.npy").exists():
        with reading_stored(path):
            model.transform = np.load(path)
    return model
