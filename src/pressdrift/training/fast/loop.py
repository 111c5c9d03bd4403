"""The training loop over one chunk's tokens, compiled for one kind of model and one width."""

from collections.abc import Callable
from functools import cache

import numpy as np

from pressdrift.training.fast.compiling import kernel
from pressdrift.training.fast.examples import (
    LOOKAHEAD,
    MOST_INPUTS,
    add_noise,
    add_path,
    random_bits,
)
from pressdrift.training.fast.steps import step
from pressdrift.training.fast.vectors import LANES

FINAL_RATE = 0.0001
BATCH = 128


@cache
def training_loop(cbow: bool, hierarchical: bool, width: int) -> Callable[..., None]:
    M, L = MOST_INPUTS, LOOKAHEAD
    from pressdrift.training.fast.steps import SLOPE as S

    @kernel
    def train_chunk(
        vectors, outputs, table, negatives, window, tokens, key, seen, first_rate, decay
    ):
        words, places, before, after = tokens
        _ = S, L
        most_targets = table.shape[-1] if hierarchical else negatives + 1
        room = BATCH + 2 * window
        inputs = np.zeros(room * 2 * window, np.int32)
        targets = np.zeros(room * most_targets + LOOKAHEAD + LANES, np.int32)
        input_ends, target_ends = np.zeros(room + 1, np.int64), np.zeros(room + 1, np.int64)
        rates = np.zeros(room, np.float32)
        scratch = np.zeros(width + 112 * MOST_INPUTS, np.float32)
        centre = 0
        while centre < len(words):
            count = 0
            while centre < len(words) and count < BATCH:
                position = seen + places[centre]
                rate = max(FINAL_RATE, first_rate - decay * position)
                start, size = input_ends[count], np.int64(before[centre]) + after[centre]
                for i in range(size):
                    inputs[np.uint64(start + i)] = words[
                        np.uint64(centre - before[centre] + i + (i >= before[centre]))
                    ]
                parts = 1 if cbow else (size + M - 1) // M
                for part in range(parts):
                    if hierarchical:
                        end = add_path(words[centre], table, targets, target_ends[count])
                    else:
                        stream = random_bits(key, position * 256 + part)
                        end = add_noise(
                            words[centre], table, negatives, stream, targets, target_ends[count]
                        )
                    rates[count] = rate
                    count += 1
                    input_ends[count], target_ends[count] = start + size * (part + 1) // parts, end
                centre += 1
            for e in range(count):
                i, j = input_ends[e], target_ends[e]
                step(
                    cbow,
                    width,
                    (vectors, outputs, inputs, targets, scratch),
                    (i, input_ends[e + 1] - i, j, target_ends[e + 1] - j, rates[e]),
                )

    return train_chunk
