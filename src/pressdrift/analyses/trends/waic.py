"""The WAIC comparison of the trend with the intercept-only model, on the deviance scale."""

import numpy as np
import pandas as pd
from scipy.interpolate import CubicSpline
from scipy.optimize import minimize_scalar

# An observation's terms are smooth in y, so beyond this many they are interpolated.
_KNOTS = 65


def _log_mean_exp(values: np.ndarray) -> float:
    """Single precision is far faster, and far finer than the error of sampling."""
    top = values.max()
    return top + np.log(np.exp(values - top, dtype=np.float32).mean(dtype=float))


def pointwise(x: np.ndarray, y: np.ndarray, draws: dict[str, np.ndarray]) -> np.ndarray:
    """Each observation's expected log predictive density and its penalty, as two columns."""
    intercept, slope, sigma = (draws[name].ravel() for name in ("intercept", "slope", "sigma"))
    terms = np.empty((len(y), 2))
    for value in np.unique(x):
        scores = y[x == value]
        knots = np.unique(scores)
        if many := len(knots) > _KNOTS:
            knots = np.linspace(knots[0], knots[-1], _KNOTS)
        # In each draw the log density is a quadratic in y, here around the mean prediction.
        predicted = intercept + slope * value
        shift, powers = (
            (predicted - predicted.mean()) / sigma,
            np.vander(knots - predicted.mean(), 3),
        )
        constant = -0.5 * shift**2 - np.log(sigma * np.sqrt(2 * np.pi))
        quadratic = np.array([-0.5 / sigma**2, shift / sigma, constant])
        penalty = np.vecdot(powers @ np.cov(quadratic, ddof=0), powers)
        mean = np.array([_log_mean_exp(row @ quadratic) for row in powers])
        exact = np.c_[mean - penalty, penalty]
        terms[x == value] = (
            CubicSpline(knots, exact)(scores) if many else exact[knots.searchsorted(scores)]
        )
    return terms


def _stacking_weight(first: np.ndarray, second: np.ndarray) -> float:
    """The share of the first model in the mixture that predicts best."""
    top = np.maximum(first, second)
    a, b = np.exp(first - top), np.exp(second - top)
    best = minimize_scalar(
        lambda w: -np.log(w * a + (1 - w) * b).sum(), bounds=(0, 1), options={"xatol": 1e-7}
    )
    return round(float(best.x), 5)


def compare(intercept: np.ndarray, time: np.ndarray) -> pd.DataFrame:
    """Wevers's Table 1, from the two models' `pointwise` terms."""
    deviance = -2 * np.c_[intercept[:, 0], time[:, 0]]
    excess = deviance - deviance[:, [deviance.sum(axis=0).argmin()]]
    weight = _stacking_weight(intercept[:, 0], time[:, 0])
    return pd.DataFrame(
        {
            "model": ["intercept", "time"],
            "waic": deviance.sum(axis=0),
            "p_waic": [intercept[:, 1].sum(), time[:, 1].sum()],
            "d_waic": excess.sum(axis=0),
            "weight": [weight, 1 - weight],
            "se": np.sqrt(len(deviance) * deviance.var(axis=0)),
            "d_se": np.sqrt(len(deviance) * excess.var(axis=0)),
        }
    )
