"""Adding up the vectors of the words around each word."""

from collections.abc import Callable
from functools import cache

import numpy as np

from pressdrift.compiling import kernel, prefetch
from pressdrift.tokens.terms import Uses
from pressdrift.training.fast.rows import GROUP, SPARE, add_rows, in_strips

Text = tuple[np.ndarray, np.ndarray, np.ndarray]
DROPPED = -2
NARROW, _RING = 12, 128


class Contexts:
    """Words' vectors, to be added up within a window around other words."""

    def __init__(self, vectors: np.ndarray, window: int) -> None:
        self._is_narrow, self._window = vectors.shape[1] <= NARROW and window < _RING / 4, window
        self._vectors = vectors if self._is_narrow else in_strips(vectors)

    def add(self, uses: Uses, text: Text, sums: np.ndarray, counts: np.ndarray) -> None:
        """For each use of a term, add the mean of its neighbours' vectors to its row of the sums.

        `text` is (each token's row in the vectors or -1, the sentences' bounds, their weights). A
        neighbour with no vector holds its place. `counts` gains each use that has a mean.
        """
        vectors, window = self._vectors, self._window
        given = (*(np.require(column, np.int32, ["C", "W"]) for column in uses), *text)
        if self._is_narrow:
            _by_running_sums(sums.shape[1])(*given, vectors, window, sums, counts)
        else:
            add_rows(vectors, *_neighbours_by_term(*given, vectors.shape[1], window, counts), sums)


def without_dropped(uses: Uses, text: Text, is_phrase: np.ndarray) -> tuple[Uses, Text]:
    """The text without its `DROPPED` tokens, and the uses at their new places."""
    contexts, bounds, weights = text
    length, number = _close_up(*uses, contexts, bounds := bounds.copy(), is_phrase)
    return Uses(*(column[:number] for column in uses)), (contexts[:length], bounds, weights)


@kernel
def _close_up(
    starts: np.ndarray,
    ends: np.ndarray,
    rows: np.ndarray,
    contexts: np.ndarray,
    bounds: np.ndarray,
    is_phrase: np.ndarray,
) -> tuple[int, int]:
    """In place. Gives the numbers of tokens and of uses that are left."""
    places, length = np.empty(len(contexts) + 1, np.int32), 0
    for place in range(len(contexts)):
        places[place], contexts[length] = length, contexts[place]
        length += contexts[place] != DROPPED
    places[-1], number, sentence = length, 0, 0
    for use in range(len(rows)):
        while bounds[sentence + 1] <= starts[use]:
            sentence += 1
        start, end, row = places[starts[use]], places[ends[use]], rows[use]
        starts[number], ends[number], rows[number] = start, end, row
        # A phrase may be all dropped words; then it needs a place within its sentence.
        number += (start < end) | is_phrase[row] & (start < places[bounds[sentence + 1]])
    for sentence in range(len(bounds)):
        bounds[sentence] = places[bounds[sentence]]
    return length, number


@cache
def _by_running_sums(width: int) -> Callable[..., None]:
    @kernel
    def add(
        starts: np.ndarray,
        ends: np.ndarray,
        rows: np.ndarray,
        contexts: np.ndarray,
        bounds: np.ndarray,
        weights: np.ndarray,
        vectors: np.ndarray,
        window: int,
        sums: np.ndarray,
        uses: np.ndarray,
    ) -> None:
        """Only the latest sums are kept, and text that is far from every use is skipped."""
        before, sentence, done = np.zeros((_RING, width + 1)), np.uint64(0), np.uint64(0)
        one, last = np.uint64(1), np.uint64(_RING - 1)  # Signed indices are checked for their sign.
        for use in range(len(rows)):
            start, end, row = starts[use], ends[use], np.uint64(rows[use])
            while bounds[sentence + one] <= start:
                sentence += one
            low = np.uint64(max(start - window, bounds[sentence]))
            high = np.uint64(min(end + window, bounds[sentence + one]))
            done = max(done, low)
            while done < high:
                word, old, new = contexts[done], done & last, (done + one) & last
                known, at = np.float32(word >= 0), np.uint64(max(word, 0))
                before[new, width] = before[old, width] + known
                for k in range(width):
                    before[new, k] = before[old, k] + vectors[at, k] * known
                done += one
            a, b, c, d = low & last, np.uint64(start) & last, np.uint64(end) & last, high & last
            neighbours = before[b, width] - before[a, width] + before[d, width] - before[c, width]
            if neighbours > 0:
                uses[row] += weights[sentence]
                for k in range(width):
                    total = before[b, k] - before[a, k] + before[d, k] - before[c, k]
                    sums[row, k] += weights[sentence] / neighbours * total

    return add


@kernel
def _neighbours_by_term(
    starts: np.ndarray,
    ends: np.ndarray,
    rows: np.ndarray,
    contexts: np.ndarray,
    bounds: np.ndarray,
    weights: np.ndarray,
    words: int,
    window: int,
    uses: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each term's distinct neighbours, their weights and the terms' bounds, for `add_rows`."""
    known = np.zeros(len(contexts) + 1, np.int32)
    for place in range(len(contexts)):
        known[place + 1] = known[place] + (contexts[place] >= 0)
    edges = np.zeros(len(uses) + 2, np.int64)
    for row in rows:
        edges[row + 2] += 1
    for row in range(len(uses)):  # This compiles faster than `cumsum`.
        edges[row + 2] += edges[row + 1]
    spans, shares = np.empty((len(rows), 4), np.int32), np.empty(len(rows), np.float32)
    sentence = 0
    for use in range(len(rows)):
        start, end, at = starts[use], ends[use], edges[rows[use] + 1]
        while bounds[sentence + 1] <= start:
            sentence += 1
        low, high = max(start - window, bounds[sentence]), min(end + window, bounds[sentence + 1])
        neighbours = known[start] - known[low] + known[high] - known[end]
        spans[at, 0], spans[at, 1], spans[at, 2], spans[at, 3] = low, start, end, high
        shares[at] = weights[sentence] / max(neighbours, 1)
        uses[rows[use]] += weights[sentence] * (neighbours > 0)
        edges[rows[use] + 1] += 1

    # Entry 0 takes the neighbours that have no vector.
    share_of, limits = np.zeros(words + 1), np.zeros(len(uses) + 1, np.int64)
    room = 2 * window * len(rows) + GROUP * len(uses) + SPARE
    met, amounts, number = np.empty(room, np.int32), np.empty(room, np.float32), 0
    for row in range(len(uses)):
        share_of[0] = 1
        for at in range(edges[row], edges[row + 1]):
            prefetch(contexts, spans[min(at + 8, len(spans) - 1), 1])
            for side in (0, 2):
                for place in range(np.uint64(spans[at, side]), np.uint64(spans[at, side + 1])):
                    met[np.uint64(number)] = contexts[place]
                    word = np.uint64(contexts[place] + 1)
                    number += share_of[word] == 0
                    share_of[word] += shares[at]
        for found in range(np.uint64(limits[row]), np.uint64(number)):
            word = np.uint64(met[found] + 1)
            amounts[found], share_of[word] = share_of[word], 0
        while number % GROUP:
            met[number], amounts[number], number = 0, 0, number + 1
        limits[row + 1] = number
    return met, amounts, limits
