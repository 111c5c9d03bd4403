"""Wevers's Bayesian trends, combined and per source, and his comparison of models."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from pressdrift.analyses.context import Context, Tables
from pressdrift.config.study import ALL_SOURCES
from pressdrift.files import safe_name
from pressdrift.statistics import bayes, waic
from pressdrift.statistics.shifts import LIST, directions
from pressdrift.statistics.trend import PARAMETERS, Fit, fit_trend, why_no_trend
from pressdrift.tables import from_rows, join_notes, stack
from pressdrift.training.catalogue import COARSE

_TRENDS = [
    *(*LIST, "source", "parameter", "mean", "sd", "hdi_low", "hdi_high"),
    *("ess", "r_hat", "n", "note"),
]
_COMPARISON = [*LIST, "model", "waic", "p_waic", "d_waic", "weight", "se", "d_se", "note"]
_LINES = [*LIST, "source", "x", "mean", "hdi_low", "hdi_high"]


def _line(fit: Fit, x: np.ndarray) -> Iterator[dict]:
    """The regression line and its band, at enough points to draw."""
    for value in np.linspace(x.min(), x.max(), 13):
        yield {"x": value, **bayes.interval(fit.draws["intercept"] + fit.draws["slope"] * value)}


def _compare(x: np.ndarray, y: np.ndarray, flat: Fit, time: Fit) -> pd.DataFrame:
    table = waic.compare(waic.pointwise(0 * x, y, flat.draws), waic.pointwise(x, y, time.draws))
    return table.assign(note=join_notes(flat.note, time.note))


def analyse_trends(context: Context, bias: pd.DataFrame, posteriors: Path, cores: int) -> Tables:
    """Fit each trend, and save its posterior as `<comparison>/<target>/<source>.nc`."""
    scored = bias.dropna(subset="bias_z")
    by_list = dict(iter(scored.assign(x=scored["start"].map(context.x)).groupby(LIST)))
    settings, sources = context.config.sampling, context.catalogue.sources(COARSE)
    trends, lines, comparisons = [], [], []
    for comparison, target in product(context.lists.comparisons, context.lists.targets):
        rows = by_list.get((comparison, target), scored.iloc[:0].assign(x=0))
        for source in [ALL_SOURCES, *sources]:
            names = {"comparison": comparison, "target": target, "source": source}
            own = rows if source == ALL_SOURCES else rows[rows["source"] == source]
            x, y = own["x"].to_numpy(float), own["bias_z"].to_numpy(float)
            if reason := why_no_trend(x, y):
                trends += [
                    names | {"parameter": p, "n": len(y), "note": reason} for p in PARAMETERS
                ]
                if source == ALL_SOURCES:
                    models = pd.DataFrame({"model": ["intercept", "time"]})
                    comparisons.append(models.assign(**names, note=reason))
                continue
            # A source that has all the rows shares the combined fit.
            if source == ALL_SOURCES or len(own) < len(rows):
                fit = fit_trend(x, y, settings, context.seed(*names.values()), cores)
            if source == ALL_SOURCES:
                flat = fit_trend(0 * x, y, settings, context.seed(comparison, target), cores)
                comparisons.append(_compare(x, y, flat, fit).assign(**names))
            for parameter, summary in fit.summary.items():
                trends.append(
                    names | summary | {"parameter": parameter, "n": len(y), "note": fit.note}
                )
            lines += [names | point for point in _line(fit, x)]
            folder = posteriors / safe_name(comparison) / safe_name(target)
            bayes.save_posterior(fit.draws, folder / f"{safe_name(source)}.nc")
    table = from_rows(trends, _TRENDS)
    return {
        "trends": table,
        "trend_lines": from_rows(lines, _LINES),
        "model_comparison": stack(comparisons, _COMPARISON),
        "directions": directions(table),
    }
