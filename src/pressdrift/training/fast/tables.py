"""What the word counts decide: subsampling odds, the noise distribution and the Huffman tree.

Only operations that IEEE 754 rounds exactly are used: `pow` differs between processors.
"""

import math

import numpy as np

from pressdrift.training.fast.compiling import kernel

_ALWAYS = 2**32 - 1


def keep_thresholds(counts: np.ndarray, sample: float) -> np.ndarray:
    """A token stays when 32 random bits do not exceed its word's threshold."""
    ratio = (sample or 1.0) * float(counts.sum()) / counts
    return (np.minimum(np.sqrt(ratio) + ratio, 1.0) * _ALWAYS).astype(np.uint32)


def noise_table(counts: np.ndarray) -> np.ndarray:
    """Walker's alias table for `counts ** 0.75`.

    A draw picks a slot, and takes the slot's own word when 32 random bits do not exceed the lower
    half of its entry. Otherwise it takes the word in the upper half.
    """
    weights = np.sqrt(counts * np.sqrt(counts))
    shares = weights * (len(counts) / math.fsum(weights))
    aliases = np.arange(len(counts), dtype=np.uint64)
    _fill_slots(shares, aliases)
    return aliases << np.uint64(32) | (np.clip(shares, 0, 1) * _ALWAYS).astype(np.uint64)


@kernel
def _fill_slots(shares: np.ndarray, aliases: np.ndarray) -> None:
    """Top up each slot from a larger one. Shares descend, so the donors are at the front."""
    donor = 0
    while donor + 1 < len(shares) and shares[donor + 1] >= 1:
        donor += 1
    for slot in range(len(shares) - 1, donor, -1):
        aliases[slot] = donor
        shares[donor] -= 1 - shares[slot]
        while donor > 0 and shares[donor] < 1:
            aliases[donor] = donor - 1
            shares[donor - 1] -= 1 - shares[donor]
            donor -= 1


def huffman_paths(counts: np.ndarray) -> np.ndarray:
    """A row per word: the length of its path, then `2 * node + label` for each inner node on it.

    Ties break as in gensim, so the tree is the same.
    """
    size = len(counts)
    parents, depths = np.zeros(2 * size - 1, np.int32), np.zeros(2 * size - 1, np.int32)
    weights = np.concatenate([counts, np.zeros(size - 1, np.int64)])
    _merge(weights, np.argsort(counts, kind="stable"), parents, depths)
    paths = np.zeros((size, depths.max() + 1), np.int32)
    _trace(parents, depths, paths)
    return paths


@kernel
def _merge(
    weights: np.ndarray, leaves: np.ndarray, parents: np.ndarray, depths: np.ndarray
) -> None:
    """Join the two lightest nodes until one is left. Inner nodes follow the leaves, by weight."""
    size = len(leaves)
    leaf, inner = 0, size
    for parent in range(size, len(weights)):
        for label in (1, 0):
            if leaf < size and (inner == parent or weights[leaves[leaf]] <= weights[inner]):
                child, leaf = leaves[leaf], leaf + 1
            else:
                child, inner = inner, inner + 1
            weights[parent] += weights[child]
            parents[child] = 2 * (parent - size) + label
    for node in range(len(weights) - 2, -1, -1):
        depths[node] = depths[size + parents[node] // 2] + 1


@kernel
def _trace(parents: np.ndarray, depths: np.ndarray, paths: np.ndarray) -> None:
    for word in range(len(paths)):
        node = word
        paths[word, 0] = depths[word]
        for level in range(depths[word], 0, -1):
            paths[word, level] = parents[node]
            node = len(paths) + parents[node] // 2
