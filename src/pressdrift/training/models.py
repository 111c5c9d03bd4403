"""Training one model, and keeping it.

A stored model is a folder, named by all that its vectors depend on:

    model.kv     gensim KeyedVectors with true counts; large vectors lie beside it in a .npy file
    model.json   the format version
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from gensim.models import KeyedVectors

from pressdrift.config.text import Training
from pressdrift.errors import UserError
from pressdrift.files import read_versioned, whole, write_json
from pressdrift.tokens.store import TokenStore
from pressdrift.training.feed import Feed
from pressdrift.training.versions import MIN_VOCABULARY, MODEL_FORMAT


def keyed_vectors(words: list[str], vectors: np.ndarray, counts: np.ndarray | None) -> KeyedVectors:
    model = KeyedVectors(vectors.shape[1])
    model.index_to_key, model.vectors = words, vectors
    model.key_to_index = {word: row for row, word in enumerate(words)}
    if counts is not None:
        model.expandos["count"] = counts
    return model


def train_model(
    store: TokenStore,
    documents: pd.DataFrame,
    settings: Training,
    progress: Callable[[int], None] = lambda tokens: None,
) -> KeyedVectors:
    """Train on the documents. With next to no vocabulary, the model is empty."""
    feed = Feed(store, documents, settings.min_count, settings.seed)
    if len(feed.words) < MIN_VOCABULARY:
        return keyed_vectors([], np.zeros((0, settings.dimensions), np.float32), feed.counts[:0])
    if settings.engine == "fast":
        from pressdrift.training.fast import train as train_fast

        vectors = train_fast(settings, feed.counts, feed, progress)
    else:
        from pressdrift.training.reference import train as train_gensim

        vectors = train_gensim(settings, feed.counts, feed, progress)
    if not np.isfinite(vectors.sum(dtype=np.float64)):
        raise UserError("training.learning_rate: training diverged; lower it")
    return keyed_vectors(feed.words, vectors, feed.counts)


def save_model(model: KeyedVectors, folder: Path, *, control: bool = False) -> None:
    """Store a model. A control is kept in half precision, in a file that loads without a copy."""
    model.vectors = np.ascontiguousarray(model.vectors, np.float16 if control else np.float32)
    model.lifecycle_events = None  # gensim would add the time and the path to the file.
    separately = ["vectors"] if control and len(model) else None
    with whole(folder, folder=True) as partial:
        model.save(str(partial / "model.kv"), separately=separately)
        write_json(partial / "model.json", {"format": MODEL_FORMAT})


def load_model(folder: Path) -> KeyedVectors:
    read_versioned(folder / "model.json", MODEL_FORMAT)
    return KeyedVectors.load(str(folder / "model.kv"), mmap="r")
