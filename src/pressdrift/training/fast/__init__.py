"""The fast word2vec engine. `docs/trainer.md` explains it."""

from collections.abc import Callable, Iterable

import numpy as np

from pressdrift.config.text import Training
from pressdrift.training.fast.examples import subsample
from pressdrift.training.fast.loop import FINAL_RATE, training_loop
from pressdrift.training.fast.tables import huffman_paths, keep_thresholds, noise_table
from pressdrift.training.fast.vectors import LANES

ALGORITHM_VERSION: int = 1
"""Raised whenever the same settings and text give other bits. Stored models are keyed by it."""

Chunk = tuple[np.ndarray, np.ndarray]


def train(
    settings: Training,
    counts: np.ndarray,
    read_epoch: Callable[[int], Iterable[Chunk]],
    progress: Callable[[int], None] = lambda tokens: None,
) -> np.ndarray:
    """Train one model on one thread, and give its input vectors, a float32 row per word.

    `counts` are the words' true counts, descending. `read_epoch(e)` yields chunks `(ids, offsets)`,
    in which sentence i is `ids[offsets[i]:offsets[i + 1]]`, not yet subsampled. `progress` gets each
    chunk's number of tokens. The result does not depend on how sentences are grouped into chunks.
    """
    counts = np.ascontiguousarray(counts, np.int64)
    if len(counts) == 0 or counts[-1] < 1 or (np.diff(counts) > 0).any():
        raise ValueError("counts must be positive and descending, with at least one word")
    vectors = _initial_vectors(len(counts), settings.dimensions, settings.seed)
    outputs = _aligned_zeros(*vectors.shape)
    hierarchical = settings.loss == "hierarchical"
    table = huffman_paths(counts) if hierarchical else noise_table(counts)
    keep = keep_thresholds(counts, settings.sample)
    train_chunk = training_loop(settings.architecture == "cbow", hierarchical, vectors.shape[1])
    token_key, noise_key = np.random.SeedSequence([settings.seed, 1]).generate_state(2, np.uint64)
    decay = (settings.learning_rate - FINAL_RATE) / (int(counts.sum()) * settings.epochs)

    seen = 0
    for epoch in range(settings.epochs):
        for chunk in read_epoch(epoch):
            ids, offsets = _checked(chunk, len(counts))
            # A lone word has an empty Huffman path and no noise words: there is nothing to learn.
            if len(counts) > 1:
                tokens = subsample(ids, offsets, keep, settings.window, token_key, seen)
                train_chunk(
                    vectors,
                    outputs,
                    table,
                    settings.negatives,
                    settings.window,
                    tokens,
                    noise_key,
                    seen,
                    float(settings.learning_rate),
                    decay,
                )
            seen += len(ids)
            progress(len(ids))
    return vectors[:, : settings.dimensions]


def _aligned_zeros(rows: int, width: int) -> np.ndarray:
    """A matrix whose rows start on cache lines."""
    memory = np.zeros(rows * width + LANES, np.float32)
    start = -memory.ctypes.data // memory.itemsize % LANES
    return memory[start : start + rows * width].reshape(rows, width)


def _initial_vectors(words: int, dimensions: int, seed: int) -> np.ndarray:
    """gensim's starting vectors, padded with zeros to whole cache lines. The padding stays zero."""
    vectors = _aligned_zeros(words, -(-dimensions // LANES) * LANES)
    generator = np.random.default_rng(seed)
    for start in range(0, words, 256):
        block = vectors[start : start + 256, :dimensions]
        block[:] = (generator.random(block.shape, np.float32) * 2 - 1) / dimensions
    return vectors


def _checked(chunk: Chunk, words: int) -> Chunk:
    """The chunk's tokens as read-only arrays, once it is sure that no index is out of bounds."""
    ids, offsets = chunk
    if (
        len(offsets) == 0
        or offsets[0] < 0
        or offsets[-1] > len(ids)
        or (np.diff(offsets) < 0).any()
    ):
        raise ValueError("a chunk's offsets must ascend and lie within its ids")
    ids = ids[offsets[0] : offsets[-1]]
    if len(ids) and not 0 <= ids.min() <= ids.max() < words:
        raise ValueError("a chunk holds an id outside the vocabulary")
    ids = np.ascontiguousarray(ids, np.int32).view()
    ids.flags.writeable = False
    return ids, np.subtract(offsets, offsets[0], dtype=np.int64)
