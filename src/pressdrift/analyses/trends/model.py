"""Wevers's linear model of bias over time."""

from typing import Any, NamedTuple

import numpy as np

from pressdrift.config.analysis import Sampling
from pressdrift.kept import NOT_KEPT, Kept
from pressdrift.stats import bayes
from pressdrift.stats.compiled import compile_model

PARAMETERS = ("intercept", "slope", "sigma")


class Fit(NamedTuple):
    draws: bayes.Draws
    summary: dict[str, dict[str, float]]
    note: str | None


def _model() -> Any:
    """y ~ Normal(intercept + slope * x, sigma).

    The likelihood depends on the data through six numbers, so a fit costs the same at any size.
    """
    import pymc as pm

    with pm.Model() as model:
        sums = pm.Data("sums", np.ones(6))
        n, x_mean, y_mean, sxx, best_slope, residual = (sums[i] for i in range(6))
        slope = pm.Normal("slope", 0, 2)
        # The intercept's prior is Normal(0, 2). At the mean of x, it is independent of the slope.
        level = pm.Normal("level", slope * x_mean, 2)
        pm.Deterministic("intercept", level - slope * x_mean)
        sigma = pm.HalfCauchy("sigma", 1)
        squares = residual + n * (y_mean - level) ** 2 + sxx * (slope - best_slope) ** 2
        pm.Potential("likelihood", -n * pm.math.log(sigma) - squares / (2 * sigma**2))
    return model


def compiled() -> Any:
    return compile_model(_model)


def _sums(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    dx, dy = x - x.mean(), y - y.mean()
    sxx = np.sum(dx * dx)
    slope = np.sum(dx * dy) / sxx if sxx else 0.0
    return np.array([len(y), x.mean(), y.mean(), sxx, slope, np.sum((dy - slope * dx) ** 2)])


def why_no_trend(x: np.ndarray, y: np.ndarray) -> str | None:
    if len(np.unique(x)) < 2:
        return "scores in under two periods"
    if len(y) < 4 or _sums(x, y)[-1] < 1e-12:
        return "too few distinct scores"
    return None


def fit_trend(
    x: np.ndarray,
    y: np.ndarray,
    settings: Sampling,
    seed: int,
    cores: int = 1,
    kept: Kept = NOT_KEPT,
) -> Fit:
    """Wevers's model B. With x all zero the slope drops out of the likelihood: his model A."""
    data = {"sums": _sums(x, y)}
    draws, checks, divergences = bayes.sample(
        compiled, data, PARAMETERS, settings, seed, cores, kept
    )
    summary = {name: bayes.interval(d) | checks[name][0] for name, d in draws.items()}
    return Fit(
        draws,
        summary,
        bayes.convergence_note([*summary.values()], divergences, draws["slope"].size),
    )
