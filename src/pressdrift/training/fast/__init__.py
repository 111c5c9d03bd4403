"""The fast word2vec engine. `docs/trainer.md` explains it."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, cycle

import numpy as np

from pressdrift.arrays import Chunk
from pressdrift.config.text import Training
from pressdrift.training.fast.examples import (
    FINAL_RATE,
    MOST_TARGETS,
    Batch,
    Plan,
    batch_filler,
    subsample,
)
from pressdrift.training.fast.simd import aligned_zeros, padded
from pressdrift.training.fast.steps import learner
from pressdrift.training.fast.tables import huffman_paths, keep_thresholds, noise_table

ALGORITHM_VERSION: int = 3
"""Raised whenever the same settings and text give other bits. Stored models are keyed by it."""


def train(
    settings: Training,
    counts: np.ndarray,
    read_epoch: Callable[[int], Iterable[Chunk]],
    progress: Callable[[int], None] = lambda tokens: None,
    *,
    spare_core: bool = False,
) -> np.ndarray:
    """Train one model, and give its input vectors, a float32 row per word.

    `counts` are the words' true counts, descending. `read_epoch(e)` yields chunks `(ids, offsets)`,
    in which sentence i is `ids[offsets[i]:offsets[i + 1]]`, not yet subsampled. `progress` gets
    each chunk's number of tokens. With a `spare_core`, a second thread calls those two and makes
    the examples. The result depends neither on that nor on how sentences are put in chunks.
    """
    plan = make_plan(settings, counts)
    vectors = _initial_vectors(len(counts), settings.dimensions, settings.seed)
    outputs = aligned_zeros(*vectors.shape)
    learn = learner(settings.architecture == "cbow", vectors.shape[1])
    chunks = chain.from_iterable(map(read_epoch, range(settings.epochs)))
    batches = _batches(settings, plan, chunks, progress)
    for batch, examples in _one_ahead(batches) if spare_core else batches:
        learn(vectors, outputs, batch, examples)
    return vectors[:, : settings.dimensions]


def _batches(
    settings: Training, plan: Plan, chunks: Iterable[Chunk], progress: Callable[[int], None]
) -> Iterator[tuple[Batch, int]]:
    """Each with its number of examples. One stays whole while the next is made."""
    fill = batch_filler(settings.architecture == "cbow", settings.loss == "hierarchical")
    in_turn, words = cycle([Batch.empty(settings.window) for _ in range(2)]), len(plan.keep)
    seen = 0
    for chunk in chunks:
        ids, offsets = checked_chunk(chunk, words)
        tokens, centre = subsample(plan, ids, offsets, seen), 0
        # A vocabulary of one word has no Huffman path and no noise words to learn from.
        while centre < len(tokens.words) and words > 1:
            examples, centre = fill(plan, tokens, centre, batch := next(in_turn))
            yield batch, examples
        seen += len(ids)
        progress(len(ids))


def _one_ahead[T](items: Iterator[T]) -> Iterator[T]:
    """Another thread makes each item while the one before is in use."""
    with ThreadPoolExecutor(1) as helper:
        coming = helper.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = helper.submit(next, items, None)
            yield item


def make_plan(settings: Training, counts: np.ndarray) -> Plan:
    """Turn the settings and the word counts into what the kernels read."""
    counts = np.asarray(counts, np.int64)
    if len(counts) == 0 or counts[-1] < 1 or (np.diff(counts) > 0).any():
        raise ValueError("counts must be positive and descending, with at least one word")
    if settings.negatives >= MOST_TARGETS:
        raise ValueError(f"the fast engine takes fewer than {MOST_TARGETS} negatives")
    token_key, noise_key = np.random.SeedSequence([settings.seed, 1]).generate_state(2, np.uint64)
    return Plan(
        window=settings.window,
        negatives=settings.negatives,
        first_rate=float(settings.learning_rate),
        decay=max(0, settings.learning_rate - FINAL_RATE) / (int(counts.sum()) * settings.epochs),
        token_key=token_key,
        noise_key=noise_key,
        keep=keep_thresholds(counts, settings.sample),
        table=huffman_paths(counts) if settings.loss == "hierarchical" else noise_table(counts),
    )


def _initial_vectors(words: int, dimensions: int, seed: int) -> np.ndarray:
    """gensim's starting vectors, padded with zeros to whole cache lines. The padding stays zero."""
    vectors = aligned_zeros(words, padded(dimensions))
    generator = np.random.default_rng(seed)
    for start in range(0, words, 256):
        block = vectors[start : start + 256, :dimensions]
        block[:] = (generator.random(block.shape, np.float32) * 2 - 1) / dimensions
    return vectors


def checked_chunk(chunk: Chunk, words: int) -> Chunk:
    """The chunk in the types that the kernels take. They check no bounds, so this does."""
    ids, offsets = chunk
    if len(offsets) == 0 or (np.diff(offsets, prepend=0, append=len(ids)) < 0).any():
        raise ValueError("a chunk's offsets must ascend and lie within its ids")
    ids = ids[offsets[0] : offsets[-1]]
    if len(ids) and not 0 <= ids.min() <= ids.max() < words:
        raise ValueError("a chunk holds an id outside the vocabulary")
    ids = np.require(ids, np.int32, ["C_CONTIGUOUS", "ALIGNED", "ENSUREARRAY"]).view()
    ids.flags.writeable = False
    return ids, np.subtract(offsets, offsets[0], dtype=np.int64)
