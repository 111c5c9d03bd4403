"""From sentences to examples: subsampling, windows, learning rates and targets.

Every random choice is a function of the token's position in the whole run, so results do not depend
on chunks or batches. Indices are cast to unsigned where that spares Numba's test for negative ones.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, Self

import numpy as np
from numba.extending import register_jitable

from pressdrift.compiling import kernel, prefetch
from pressdrift.training.fast.simd import LANES, copy_vector

FINAL_RATE = 0.0001
MOST_INPUTS = 6
"""How many skip-gram context words share one list of targets. Their pairs must fit in a vector."""
MOST_TARGETS = 96
"""The longest list of targets. Counts that sum to below 2**63 give no longer Huffman path."""
LOOKAHEAD = 12
"""How far ahead rows and paths are prefetched."""
_BATCH = 8192


class Plan(NamedTuple):
    """What decides the examples, apart from the text."""

    window: int
    negatives: int
    first_rate: float
    decay: float
    """How much the learning rate falls with each token."""
    token_key: np.uint64
    noise_key: np.uint64
    keep: np.ndarray
    """From `tables.keep_thresholds`."""
    table: np.ndarray
    """From `tables.noise_table` or `tables.huffman_paths`."""


class KeptTokens(NamedTuple):
    """The tokens of a chunk that subsampling keeps."""

    words: np.ndarray
    positions: np.ndarray
    before: np.ndarray
    """How many tokens to the left are context."""
    after: np.ndarray


class Batch(NamedTuple):
    """Examples. Number e has the inputs from `input_starts[e]` up to `input_starts[e + 1]`."""

    inputs: np.ndarray
    input_starts: np.ndarray
    targets: np.ndarray
    """Each is `2 * row + label`."""
    target_starts: np.ndarray
    rates: np.ndarray
    coming: np.ndarray
    """A word that will soon enter the window."""

    @classmethod
    def empty(cls, window: int) -> Self:
        """Room for a batch, whose last centre word may add several examples."""
        size = _BATCH + 2 * window
        return cls(
            np.zeros(size * 2 * window + LANES, np.int32),
            np.zeros(size + 1, np.int64),
            np.zeros(size * MOST_TARGETS + LOOKAHEAD + LANES, np.int32),
            np.zeros(size + 1, np.int64),
            np.zeros(size, np.float32),
            np.zeros(size, np.int32),
        )


@register_jitable
def _random_bits(key: Any, counter: Any) -> Any:
    """Output number `counter` of the SplitMix64 generator that starts at `key`."""
    z = key + np.uint64(counter) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@register_jitable
def _below(limit: Any, bits: Any) -> Any:
    """A number in `range(limit)`, from the upper half of 64 random bits."""
    return np.int64((bits >> np.uint64(32)) * np.uint64(limit) >> np.uint64(32))


def subsample(plan: Plan, ids: np.ndarray, offsets: np.ndarray, seen: int) -> KeptTokens:
    """Thin out a chunk that follows `seen` tokens, and draw a window for each token that stays."""
    tokens = KeptTokens(
        *(np.empty(len(ids) + LANES, kind) for kind in (np.int32, np.int64, np.int16, np.int16))
    )
    # `_append` reads whole vectors, so the words need spare room behind them.
    kept = _subsample(ids, offsets, seen, plan.keep, plan.token_key, plan.window, *tokens)
    return KeptTokens(*(array[:kept] for array in tokens))


@kernel
def _subsample(
    ids: np.ndarray,
    offsets: np.ndarray,
    seen: int,
    keep: np.ndarray,
    key: np.uint64,
    window: int,
    words: np.ndarray,
    positions: np.ndarray,
    before: np.ndarray,
    after: np.ndarray,
) -> int:
    end = 0
    for sentence in range(len(offsets) - 1):
        start = end
        for place in range(offsets[sentence], offsets[sentence + 1]):
            word = ids[np.uint64(place)]
            words[np.uint64(end)], positions[np.uint64(end)] = word, seen + place
            end += np.uint32(_random_bits(key, seen + place)) <= keep[np.uint32(word)]
        if end - start == 1:  # A word without context teaches nothing.
            end = start
        for centre in range(start, end):
            reach = 1 + _below(window, _random_bits(key, positions[centre]))
            before[centre], after[centre] = min(reach, centre - start), min(reach, end - centre - 1)
    return end


@register_jitable(forceinline=True)
def _append(source: Any, start: int, count: int, goal: Any, end: int) -> None:
    """Copy items to `goal[end:]` in whole vectors, which may overrun both ranges."""
    done = 0
    while done < count:
        copy_vector(source, start + done, goal, end + done)
        done += LANES


@register_jitable(forceinline=True)
def _add_noise(word: int, table: Any, negatives: int, key: Any, targets: Any, end: int) -> int:
    """Append the word and its noise words to the targets, and give their new end."""
    targets[np.uint64(end)] = 2 * word + 1
    end += 1
    for draw in range(negatives):
        bits = _random_bits(key, draw)
        slot = _below(len(table), bits)
        entry = table[np.uint64(slot)]
        alias = np.int64(entry >> np.uint64(32))
        noise = alias + (np.uint32(bits) <= np.uint32(entry)) * (slot - alias)
        targets[np.uint64(end)] = 2 * noise
        end += noise != word
    return end


@register_jitable(forceinline=True)
def _add_path(word: int, later: int, paths: Any, targets: Any, end: int) -> int:
    """Append the word's Huffman path to the targets, and give their new end."""
    size = paths.shape[1]
    for j in range(0, size, LANES):
        prefetch(paths, later * size + j)
    _append(paths, word * size + 1, size - 1, targets, end)
    return end + paths[np.uint64(word), 0]


@cache
def batch_filler(cbow: bool, hierarchical: bool) -> Callable[..., tuple[int, int]]:
    """The kernel that fills a batch with the examples of the tokens from `centre` on.

    It gives the number of examples, and the first token that is left for the next batch.
    """

    @kernel
    def fill(plan: Plan, tokens: KeptTokens, centre: int, batch: Batch) -> tuple[int, int]:
        words, last = tokens.words, len(tokens.words) - 1
        count = start = end = 0
        while centre <= last and count < _BATCH:
            word, position, before = words[centre], tokens.positions[centre], tokens.before[centre]
            size = before + tokens.after[centre]
            _append(words, centre - before, before, batch.inputs, start)
            _append(words, centre + 1, size - before, batch.inputs, start + before)
            parts = 1 if cbow else (size + MOST_INPUTS - 1) // MOST_INPUTS
            for part in range(parts):
                if hierarchical:
                    later = words[min(centre + LOOKAHEAD, last)]
                    end = _add_path(word, later, plan.table, batch.targets, end)
                else:
                    key = _random_bits(plan.noise_key + np.uint64(part), position)
                    end = _add_noise(word, plan.table, plan.negatives, key, batch.targets, end)
                batch.rates[count] = max(FINAL_RATE, plan.first_rate - plan.decay * position)
                batch.coming[count] = words[min(centre + plan.window + 2, last)]
                count += 1
                batch.input_starts[count] = start + min(size, (part + 1) * MOST_INPUTS)
                batch.target_starts[count] = end
            start += size
            batch.input_starts[count] = start
            centre += 1
        return count, centre

    return fill
