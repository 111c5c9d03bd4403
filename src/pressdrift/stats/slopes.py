"""Slopes over the periods, and how they vary when dates are shuffled."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pressdrift.arrays import mean_of_finite, ratio
from pressdrift.periods import Period
from pressdrift.stats.evidence import FEWEST_PLACEBOS, Evidence
from pressdrift.stats.inference import ALPHA

_PLACEBOS_DF = 20


def slope_sums(
    values: np.ndarray, x: np.ndarray, weights: np.ndarray | float = 1
) -> tuple[np.ndarray, np.ndarray]:
    """sxy and sxx of least squares along the first axis, where NaN is missing.

    Added up over words, they give the slope with an intercept for each.
    """
    known = np.isfinite(values)
    weights, x = known * weights, x.reshape(-1, *[1] * (values.ndim - 1))
    distance = x - (weights * x).sum(axis=0) / np.maximum(weights.sum(axis=0), 1e-300)
    distance = np.where(np.abs(distance) > 1e-9, distance, 0)
    weighted = weights * distance
    return (weighted * np.where(known, values, 0)).sum(axis=0), (weighted * distance).sum(axis=0)


def spread(values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The mean, variance and number of the finite values along the first axis."""
    mean, number = mean_of_finite(values), np.isfinite(values).sum(axis=0)
    return mean, ratio(np.nansum((values - mean) ** 2, axis=0), number - 1), number


def pooled_variance(own: np.ndarray, placebos: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The variance of a slope over a few shuffles (rows), and its df.

    `placebos` is (placebo, shuffle, column). What they all share is known from the shuffles alone.
    For the rest, their mean variance counts as `_PLACEBOS_DF` degrees of freedom.
    """
    common = mean_of_finite(placebos)
    theirs = mean_of_finite(spread((placebos - common).swapaxes(0, 1))[1])
    (_, rest, number), shared = spread(own - common), spread(common)[1]
    df = np.maximum(number - 1, 1)
    rest = (df * rest + _PLACEBOS_DF * theirs) / (df + _PLACEBOS_DF)
    # Satterthwaite's squared shares would give too many small p where `shared` is the larger.
    return shared + rest, ratio(shared + rest, shared / df + rest / (df + _PLACEBOS_DF))


def slope_noise(
    sxy: np.ndarray, sxx: np.ndarray, placebos: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
    """The observed slope, its expectation, the variance of their difference, and its df.

    Row 0 is real and the others shuffled. Where the real words crowd into fewer periods than
    shuffled ones, their slope is noisier by the ratio of the two sxx. `placebos` has their slopes
    in the same shuffles, a row each.
    """
    slopes = ratio(sxy, sxx)
    mean, variance, number = spread(slopes[1:])
    df = max(float(number[0] - 1), 1)
    if placebos is not None and np.isfinite(placebos).all(axis=1).sum() >= FEWEST_PLACEBOS:
        variance, (df, *_) = pooled_variance(slopes[1:], placebos[..., None])
    crowding = np.maximum(ratio(mean_of_finite(sxx[1:]), sxx[0]), 1)
    variance = variance * (crowding + ratio(np.ones(1), number))
    return slopes[0], np.nan_to_num(mean), variance, float(np.fmax(df, 1))


def points_of(starts: Iterable[str], values: np.ndarray, weights: Any = 1) -> dict:
    """As `Evidence` takes them."""
    each = zip(starts, values.tolist(), np.broadcast_to(weights, len(values)).tolist(), strict=True)
    return {str(start): (v, w) for start, v, w in each if np.isfinite(v) and w > 0}


def with_curve(trend: Evidence, periods: Sequence[Period]) -> Evidence:
    """The change since the first period, as tested: the points are tilted to its slope, which is
    net of shuffled dates or other words."""
    x = np.array([i for i, period in enumerate(periods) if period.first_day in trend.points])
    if len(x) > 1:
        first, last = zip(*(periods[i] for i in x), strict=True)
        (values, weights), x = np.array([trend.points[day] for day in first]).T, x - x[0]
        estimate, low, *_ = (column[0] for column in trend.test)
        rest = values - np.polyval(np.polyfit(x, values, 1, w=np.sqrt(weights)), x)
        placebos = pd.Series(trend.placebos[:, 0]).quantile([ALPHA / 2, 1 - ALPHA / 2])
        slopes = dict(zip(("placebo_low", "placebo_high"), placebos, strict=True))
        slopes |= {"fit": estimate, "noise_low": low - estimate, "noise_high": estimate - low}
        trend.curve = {name: (slope * x).tolist() for name, slope in slopes.items()}
        trend.curve |= {
            "first_day": [*first],
            "last_day": [*last],
            "value": (estimate * x + rest).tolist(),
        }
    return trend
