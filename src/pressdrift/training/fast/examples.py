"""From sentences to examples: subsampling, windows and targets."""

import os
from typing import Any

import numpy as np
from numba.extending import register_jitable

from pressdrift.training.fast.compiling import kernel

MOST_INPUTS = int(os.environ.get("X_M", 6))
"""How many skip-gram context words share one list of targets."""
LOOKAHEAD = int(os.environ.get("X_L", 12))
"""How many targets ahead a row is prefetched."""


@register_jitable
def random_bits(key: Any, counter: Any) -> Any:
    """Output number `counter` of the SplitMix64 generator that starts at `key`."""
    z = key + np.uint64(counter) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@register_jitable
def below(limit: Any, bits: Any) -> Any:
    """A number in `range(limit)` from the upper half of 64 random bits."""
    return np.int64((bits >> np.uint64(32)) * np.uint64(limit) >> np.uint64(32))


@kernel
def subsample(
    ids: np.ndarray, offsets: np.ndarray, keep: np.ndarray, window: int, key: np.uint64, seen: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The tokens that stay: their words, places in the chunk, and context sizes on either side."""
    words, places = np.empty(len(ids), np.int32), np.empty(len(ids), np.int64)
    before, after = np.empty(len(ids), np.int8), np.empty(len(ids), np.int8)
    end = 0
    for sentence in range(len(offsets) - 1):
        start = end
        for place in range(offsets[sentence], offsets[sentence + 1]):
            word = ids[np.uint64(place)]
            words[np.uint64(end)], places[np.uint64(end)] = word, place
            end += np.uint32(random_bits(key, seen + place)) <= keep[np.uint32(word)]
        if end - start == 1:
            end = start
        for centre in range(start, end):
            reach = 1 + below(window, random_bits(key, seen + places[centre]))
            before[centre], after[centre] = min(reach, centre - start), min(reach, end - centre - 1)
    return words[:end], places[:end], before[:end], after[:end]


@register_jitable
def add_noise(word: Any, table: Any, negatives: int, key: Any, targets: Any, end: int) -> int:
    """Append the word and its noise words to the targets, and give their new end."""
    targets[end] = 2 * word + 1
    end += 1
    for draw in range(negatives):
        bits = random_bits(key, draw)
        slot = np.uint64(below(len(table), bits))
        alias = np.int64(table[slot] >> np.uint64(32))
        own = np.uint32(bits) <= np.uint32(table[slot])
        noise = alias + own * (np.int64(slot) - alias)
        targets[np.uint64(end)] = 2 * noise
        end += noise != word
    return end


@register_jitable
def add_path(word: Any, paths: Any, targets: Any, end: int) -> int:
    """Append the word's path through the Huffman tree to the targets, and give their new end."""
    for j in range(paths.shape[1] - 1):
        targets[np.uint64(end + j)] = paths[np.uint64(word), np.uint64(j + 1)]
    return end + paths[word, 0]
