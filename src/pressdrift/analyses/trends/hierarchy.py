"""The hierarchical model of one target's bias across sources.

    bias = word effect + source intercept + source slope * x + model effect + residual
    source slope ~ Normal(common slope + family effect, slope_spread)
    model effect ~ Normal(0, model_noise)

The model effect is the noise that all words of one trained model share. Word and model effects are
integrated out, so NUTS samples a few parameters per source however long the word list is.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.linalg import null_space

from pressdrift.config.analysis import Sampling
from pressdrift.config.study import ALL_SOURCES
from pressdrift.kept import NOT_KEPT, Kept
from pressdrift.stats import bayes
from pressdrift.stats.compiled import compile_model
from pressdrift.stats.panel import column_effects

# Priors, in standard deviations of the bias.
SLOPE_SD, SLOPE_SPREAD_SD, MODEL_NOISE_SD = 1.0, 0.5, 0.5
MOST_SOURCES_IN_PAIRS = 12


class Hierarchy(NamedTuple):
    """Draws of each source's slope (chain, draw, source), in bias per period."""

    sources: list[str]
    draws: bayes.Draws
    note: str | None


def _model(sources: int, families: int) -> Any:
    """The models' means, rotated so that their errors are independent."""
    import pymc as pm

    with pm.Model() as model:
        y, error = pm.Data("y", np.zeros(2)), pm.Data("error", np.ones(2))
        design = pm.Data("design", np.zeros((2, sources)), shape=(None, sources))
        common = pm.Normal("common_slope", 0, SLOPE_SD)
        spread = pm.HalfNormal("slope_spread", SLOPE_SPREAD_SD)
        noise = pm.HalfNormal("model_noise", MODEL_NOISE_SD)
        # No matrix products: their code finds BLAS in a way that works in one process only.
        slopes = spread * pm.Normal("z", shape=sources)
        if families:
            # A few families cannot show their own spread, so their prior is fixed and wide.
            member = pm.Data("member", np.zeros((sources, families)), shape=(sources, families))
            slopes += (member * pm.Normal("family_effect", 0, SLOPE_SD, shape=families)).sum(axis=1)
        # The design's row sums are given as data, which compiles faster.
        mean = common * pm.Data("total", np.zeros(2)) + (design * slopes).sum(axis=1)
        pm.Deterministic("slope", common + slopes)
        variance = error + noise**2
        misfit = (y - mean) ** 2 / variance
        pm.Potential("likelihood", -0.5 * (misfit + pm.math.log(variance)).sum())
    return model


def compiled(sources: int, families: int) -> Any:
    return compile_model(_model, sources, families)


def fit_hierarchy(
    cells: pd.DataFrame,
    slots: int,
    families: Mapping[str, Sequence[str]],
    settings: Sampling,
    seed: int,
    cores: int = 1,
    kept: Kept = NOT_KEPT,
) -> Hierarchy | None:
    """Fit rows of (source, x, word, bias); None when under two sources have two periods.

    `slots` is at least the number of sources; fits that share it share one compilation.
    """
    cells = cells[cells.groupby("source")["x"].transform("nunique") > 1]
    scale = cells["bias"].std()
    if cells["source"].nunique() < 2 or not scale > 0:
        return None
    wide = cells.pivot(index="word", columns=["source", "x"], values="bias").sort_index(axis=1)
    means, covariance, linked = column_effects(wide.to_numpy() / scale)
    models = wide.columns[linked].to_frame(index=False)
    keep = np.flatnonzero(linked)[models.groupby("source")["x"].transform("size") > 1]
    models = wide.columns[keep].to_frame(index=False)
    member = pd.get_dummies(models["source"], dtype=float)
    if member.shape[1] < 2:
        return None
    # Contrasts within sources remove the intercepts, and eigenvectors the errors' correlation.
    contrasts = null_space(member.to_numpy().T)
    error, basis = np.linalg.eigh(contrasts.T @ covariance[np.ix_(keep, keep)] @ contrasts)
    rotate = (contrasts @ basis).T
    design = np.zeros((len(rotate), slots))
    design[:, : member.shape[1]] = rotate @ (member.to_numpy() * models[["x"]].to_numpy(float))
    data = {"y": rotate @ means[keep], "error": np.maximum(error, 1e-12), "design": design}
    data["total"] = design.sum(axis=1)
    if families:
        data["member"] = np.zeros((slots, len(families)))
        data["member"][: member.shape[1]] = np.transpose(
            [member.columns.isin(m) for m in families.values()]
        )
    model, names = partial(compiled, slots, len(families)), ("slope", "slope_spread", "model_noise")
    draws, checks, divergences = bayes.sample(model, data, names, settings, seed, cores, kept, 0.97)
    draws = {name: values * scale for name, values in draws.items()}
    draws["slope"] = draws["slope"][:, :, : member.shape[1]]
    used = [check for name in names for check in checks[name][: member.shape[1]]]
    note = bayes.convergence_note(used, divergences, draws["model_noise"].size)
    return Hierarchy(list(member.columns), draws, note)


def slope_rows(fit: Hierarchy, families: Mapping[str, Sequence[str]]) -> list[dict[str, Any]]:
    """The slope of the press, of each family and source, and the differences between them."""

    def mean_of(sources: Sequence[str]) -> np.ndarray:
        return fit.draws["slope"][:, :, np.isin(fit.sources, sources)].mean(axis=2)

    by_source = {source: mean_of([source]) for source in fit.sources}
    by_family = {
        name: mean_of(members) for name, members in families.items() if {*members} & {*fit.sources}
    }
    rows: list[tuple[str, str, str | None, np.ndarray]]
    rows = [("press", ALL_SOURCES, None, mean_of(fit.sources))]
    for kind, slopes in (("family", by_family), ("source", by_source)):
        rows += [(kind, name, None, draws) for name, draws in slopes.items()]
        if kind == "family" or len(slopes) <= MOST_SOURCES_IN_PAIRS:
            pairs = combinations(slopes, 2)
            rows += [(f"{kind} difference", a, b, slopes[a] - slopes[b]) for a, b in pairs]
    return [
        {"kind": kind, "name": name, "other": other, **bayes.interval(draws), "note": fit.note}
        for kind, name, other, draws in rows
    ]
