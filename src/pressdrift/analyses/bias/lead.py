"""The lead: the share of a list's uses in passages about one group, less that about the other.

Log odds hardly move when the rarer group's few labels set their noise, or when passages name both
groups. The lead does. Arrays of passages are (group, period, ...).
"""

import numpy as np

from pressdrift.arrays import ratio
from pressdrift.stats.slopes import slope_sums


def leads(about: np.ndarray, uses: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """The lead less that of all words; and the same as if both groups were as common as the larger.

    `usual` is the share of all words' uses in passages about each group.
    """
    excess = ratio(about, uses) - usual
    plain, balanced = (shares[0] - shares[1] for shares in (excess, ratio(excess, usual)))
    return np.array([np.where(np.isnan(balanced), np.nan, plain), balanced * usual.max(axis=0)])


def lead_sums(about: np.ndarray, uses: np.ndarray, usual: np.ndarray, x: np.ndarray) -> np.ndarray:
    """sxy and sxx for each of the two `leads`. A period weighs by the list's uses."""
    return np.stack([slope_sums(lead, x, uses[0]) for lead in leads(about, uses, usual)], axis=1)


def smaller(plain: np.ndarray, balanced: np.ndarray) -> np.ndarray:
    """The slope that both leads show, which is none if they disagree.

    Words that come to stand near more labels, in the usual proportion, move only the plain lead.
    """
    return np.clip(plain, np.minimum(balanced, 0), np.maximum(balanced, 0))


def weaker(slopes: np.ndarray, variances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The `smaller` slope, with the variance that gives it the larger of the two p values."""
    slope = smaller(*slopes)
    return slope, (variances * np.where(slope == 0, 1, ratio(slope**2, slopes**2))).max(axis=0)
