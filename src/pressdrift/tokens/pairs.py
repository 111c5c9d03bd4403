"""The inner loop of counting the words near labels."""

import numba
import numpy as np

from pressdrift.compiling import kernel, prefetch


@numba.njit
def _list_changes(
    near: np.ndarray, sides: np.ndarray, firsts: np.ndarray, changes: np.ndarray
) -> int:
    """Fill in (column, amount) for a use with these labels near it, and give their number."""
    number = 0
    for label in near:
        changes[number, 0], changes[number, 1] = label, 1
        number += 1
    for comparison in range(len(sides)):
        column, lead = firsts[comparison], 0
        for label in near:
            lead += sides[comparison, 0, label]
        changes[number, 0], changes[number, 1] = column + (lead < 0), 1
        number += lead != 0
        for i in range(len(near)):
            sign, left_out = sides[comparison, 0, near[i]], sides[comparison, 1, near[i]]
            rest, is_first = lead, left_out > 0
            for j in range(len(near) * is_first):
                if near[j] == near[i]:
                    rest, is_first = rest - sign, is_first and j >= i
            if is_first and np.sign(rest) != np.sign(lead):
                for side, amount in ((rest, 1), (lead, -1)):
                    changes[number, 0] = column + 2 * left_out + (side < 0)
                    changes[number, 1] = amount
                    number += side != 0
    return number


@kernel
def add_pairs(
    starts: np.ndarray,
    ends: np.ndarray,
    rows: np.ndarray,
    labels: np.ndarray,
    bounds: np.ndarray,
    weights: np.ndarray,
    window: int,
    sides: np.ndarray,
    firsts: np.ndarray,
    table: np.ndarray,
    uses: np.ndarray,
    is_near: np.ndarray,
) -> None:
    """Add each use of a term to its `uses`, and to its row of the pairs and passages of `Nearby`.

    `labels` has their (start, end, number) in the order of the text. `sides` is (comparison, sign
    and label set, label), and `firsts` has each comparison's first column. `is_near` marks the rows
    of the table that gain anything.
    """
    longest = 0  # A loop compiles faster than `max` of an array.
    for at in range(len(labels)):
        longest = max(longest, labels[at, 1] - labels[at, 0])
    near = np.empty(len(labels) + 1, np.int64)
    changes = np.empty((len(near) * (1 + 2 * len(sides)), 2), np.int64)
    # The labels near a word stay the same up to the place `until`.
    sentence = first = number = until = weight = 0
    for use in range(len(rows)):
        start, end, row = starts[use], ends[use], np.uint64(rows[use])
        if start >= until or end - start > 1:
            while bounds[sentence + 1] <= start:
                sentence += 1
            weight, until, number = weights[sentence], bounds[sentence + 1], 0
            low, high = max(start - window, bounds[sentence]), min(end + window, until)
            while first < len(labels) and labels[first, 0] + longest <= low:
                first += 1
            at = first
            while at < len(labels) and labels[at, 0] < high:
                if low < labels[at, 1] <= start:
                    near[number], number = labels[at, 2], number + 1
                    until = min(until, labels[at, 1] + window)
                elif start < labels[at, 1]:
                    near[number], number = labels[at, 2], number + (end <= labels[at, 0])
                    until = min(until, labels[at, 0])
                at += 1
            if at < len(labels):
                until = min(until, labels[at, 0] - window)
            until *= end - start == 1
            number = _list_changes(near[:number], sides, firsts, changes) if number else 0
        uses[row] += weight
        is_near[row] |= number > 0
        coming = np.int64(rows[min(use + 6, len(rows) - 1)]) * table.shape[1]
        for change in range(number):
            prefetch(table, coming + changes[change, 0])  # Probably near the same labels.
            table[row, np.uint64(changes[change, 0])] += weight * changes[change, 1]


@kernel
def take_cells(
    table: np.ndarray, rows: np.ndarray, first: int, end: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Empty part of the table. Gives how many values in each row were not 0, those, and where."""
    most, number = len(rows) * (end - first) + 1, 0
    values, columns = np.empty(most), np.empty(most, np.int32)
    sizes = np.zeros(len(table), np.int32)
    for row in rows:
        before = number
        for column in range(first, end):
            values[number], columns[number] = table[row, column], column - first
            number += table[row, column] != 0
            table[row, column] = 0
        sizes[row] = number - before
    return sizes, values[:number], columns[:number]
