"""Finding the passages that a source prints again in a later issue.

A table remembers where each run of five words was last seen. Where a run recurs, the two places
are compared word by word in both directions, stepping over OCR errors. So text that is merely
formulaic, and agrees with a different place in each phrase, is no reprint.
"""

from collections.abc import Callable, Iterable

import numba
import numpy as np
import pandas as pd

from pressdrift.arrays import Chunk, bounds_of
from pressdrift.compiling import kernel

REMEMBERED_WORDS = 2**26
_SLOT_BITS, _PLACE_BITS, _SEED = 24, 40, 5
# A passage scores 1 for each word that agrees and -1 for each that does not.
_LEAST_SCORE, _GIVE_UP, _LONGEST_ERROR = 16, 10, 6
_REPEATED = 2**31


@numba.njit
def _extend(
    ids: np.ndarray, at: int, room: int, recent: np.ndarray, earlier: int, step: np.int64
) -> tuple[int, int]:
    """The best score from `at` and `earlier` on, and the words that it takes, at most `room`."""

    def agree(here: int, there: int) -> bool:
        old = recent[(earlier + step * there) & (len(recent) - 1)] & (_REPEATED - 1)
        return here < room and ids[at + step * here] == old

    here = there = score = best = length = 0
    while score > best - _GIVE_UP:
        if agree(here, there):
            here, there, score = here + 1, there + 1, score + 1
            if score > best:
                best, length = score, here
            continue
        for error in range(1, _LONGEST_ERROR + 1):
            for shift in range(2 * min(error, 2) + 1):
                ours, theirs = error - shift % 2 * (shift + 1) // 2, error
                theirs -= (1 - shift % 2) * shift // 2
                if agree(here + ours, there + theirs) and agree(
                    here + ours + 1, there + theirs + 1
                ):
                    break
            else:
                continue
            here, there, score = here + ours, there + theirs, score - error
            break
        else:
            break
    return best, length


@kernel
def _match(
    ids: np.ndarray,
    bounds: np.ndarray,
    first: int,
    issue_starts: np.ndarray,
    source_starts: np.ndarray,
    hashes: np.ndarray,
    table: np.ndarray,
    recent: np.ndarray,
) -> np.ndarray:
    """(start, end, an earlier place) of each repeat. Places count the words read, from `first`."""
    found, number = np.empty((len(ids) // _LEAST_SCORE + 1, 3), np.int64), 0
    seen, mask = np.zeros(len(ids), np.int64), len(recent) - 1
    keys, forward = hashes[ids], np.int64(1)  # For literals, `_extend` would be compiled twice.
    for document in range(len(bounds) - 1):
        start, end = bounds[document], bounds[document + 1]
        for at in range(start, end):
            recent[(first + at) & mask] = ids[at]
        for at in range(start, end - _SEED + 1):
            key = np.uint64(0)
            for word in range(at, at + _SEED):
                key = (key + keys[word]) * np.uint64(0x9E3779B97F4A7C15)
            # Half of the runs, chosen by their words, are enough.
            if key >> np.uint64(15) & np.uint64(1):
                slot = key >> np.uint64(64 - _SLOT_BITS)
                mark = np.int64(key >> np.uint64(16) & np.uint64(2**23 - 1)) << _PLACE_BITS
                seen[at], table[slot] = table[slot] ^ mark, mark | (first + at)
        oldest, at, free = max(source_starts[document], first + end - len(recent)), start, start
        while at < end:
            earlier = seen[at]
            if oldest <= earlier < first + at and (
                earlier < issue_starts[document] or recent[earlier & mask] >= _REPEATED
            ):
                ahead, length = _extend(ids, at, end - at, recent, earlier, forward)
                room = min(at - free, earlier - oldest)
                behind, back = _extend(ids, at - 1, room, recent, earlier - 1, -forward)
                if length and ahead + behind >= _LEAST_SCORE:
                    # Numba takes seconds to compile the assignment of a whole row.
                    found[number, 0], found[number, 1] = first + at - back, first + at + length
                    found[number, 2] = earlier + (length - back) // 2
                    for place in range(at - back, at + length):
                        recent[(first + place) & mask] |= _REPEATED
                    number, free, at = number + 1, at + length, at + length - 1
            at += 1
    return found[:number]


def _passage_numbers(starts: np.ndarray, ends: np.ndarray, earlier: np.ndarray) -> np.ndarray:
    """Repeats that lead back to the same first one are copies of one passage."""
    own, inside = np.arange(len(starts)), np.maximum(starts.searchsorted(earlier, "right") - 1, 0)
    parent = np.where((starts[inside] <= earlier) & (earlier < ends[inside]), inside, own)
    for _ in range(len(own).bit_length()):
        parent = parent[parent]
    return np.unique(parent, return_inverse=True)[1]


def find_reprints(
    documents: pd.DataFrame, read: Callable[[pd.DataFrame], Iterable[Chunk]], hashes: np.ndarray
) -> pd.DataFrame:
    """The `offset`, `length` and `passage` of every copy but the first.

    `documents` are in the order of their sources and then of printing, and have `issue` numbers.
    """
    places = 1 + bounds_of(documents["length"].to_numpy())
    by_issue, by_source = (
        pd.Series(places[:-1]).groupby(pd.factorize(documents[key])[0]).transform("min").to_numpy()
        for key in ("issue", "source")
    )
    table, recent = np.zeros(2**_SLOT_BITS, np.int64), np.zeros(REMEMBERED_WORDS, np.uint32)
    parts, done = [np.empty((0, 3), np.int64)], 0
    for ids, bounds in read(documents):
        rows = slice(done, done := done + len(bounds) - 1)
        starts = (by_issue[rows].copy(), by_source[rows].copy())
        parts.append(_match(ids.copy(), bounds, places[rows.start], *starts, hashes, table, recent))
    starts, ends, earlier = np.concatenate(parts).T
    row = places.searchsorted(starts, "right") - 1
    spans = {
        "offset": documents["offset"].to_numpy()[row] + starts - places[row],
        "length": ends - starts,
        "passage": _passage_numbers(starts, ends, earlier),
    }
    return pd.DataFrame(spans).sort_values("offset", ignore_index=True)
