"""The permutation test for a difference between two means."""

from collections.abc import Iterator
from math import comb
from typing import Literal

import numpy as np

Alternative = Literal["two-sided", "greater", "less"]

RESAMPLES = 10_000
EXACT_LIMIT = 200_000  # Two lists of ten words have 184,756 splits.
_BATCH_VALUES = 1_000_000  # 8 MB


def permutation_p(
    first: np.ndarray,
    second: np.ndarray,
    *,
    alternative: Alternative = "two-sided",
    resamples: int = RESAMPLES,
    exact_limit: int = EXACT_LIMIT,
    seed: int = 0,
) -> float:
    """The share of splits of the pooled values whose `mean(first) - mean(second)` is as extreme.

    Up to `exact_limit` splits are all enumerated. Beyond it, `resamples` are drawn with the seed.
    The observed split always counts, so p is never 0. The order of the values does not matter.
    NaN when a side is empty or a value is not finite.
    """
    if alternative not in ("two-sided", "greater", "less"):
        raise ValueError(f"alternative is two-sided, greater or less, not {alternative!r}")
    if resamples < 1:
        raise ValueError(f"resamples must be at least 1, not {resamples}")
    pool = np.sort(np.concatenate([first, second]).astype(np.float64))
    size = min(len(first), len(second))
    if size == 0 or not np.isfinite(pool).all():
        return float("nan")

    # Once centred, the sum of one side is proportional to the difference of the means, and the
    # other side's sum is its negative. So only the smaller side is ever added up.
    centred = (pool - pool.mean()) * (1 if size == len(first) else -1)
    observed = np.sum(first, dtype=np.float64) - len(first) * pool.mean()
    # Sums that are equal but for rounding are ties.
    tolerance = 1e-13 * np.abs(pool).sum()

    def count_extreme(sums: np.ndarray) -> int:
        if alternative == "two-sided":
            excess = np.abs(sums) - abs(observed)
        else:
            excess = sums - observed if alternative == "greater" else observed - sums
        return int(np.count_nonzero(excess >= -tolerance))

    splits = comb(len(pool), size)
    if splits <= exact_limit:
        return count_extreme(_all_sums(centred, size)) / splits
    extreme = sum(map(count_extreme, _random_sums(centred, size, resamples, seed)))
    return (extreme + 1) / (resamples + 1)


def _all_sums(values: np.ndarray, size: int) -> np.ndarray:
    """The sum of every subset of that size."""
    # Subsets stay ordered by their last member, so those drawn from values[:i] come first.
    sums = np.zeros(1)
    for members in range(size):
        sums = np.concatenate([sums[: comb(i, members)] + value for i, value in enumerate(values)])
    return sums


def _random_sums(values: np.ndarray, size: int, resamples: int, seed: int) -> Iterator[np.ndarray]:
    """The sums of random subsets of that size, in batches that bound the memory."""
    rng = np.random.default_rng(seed)
    batch = max(1, _BATCH_VALUES // len(values))
    for done in range(0, resamples, batch):
        rows = np.tile(values, (min(batch, resamples - done), 1))
        yield rng.permuted(rows, axis=1, out=rows)[:, :size].sum(axis=1)
