"""Wevers's Bayesian trends, combined and per source, and his comparison of models."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from pressdrift.analyses.bias import LIST
from pressdrift.analyses.trends import waic
from pressdrift.analyses.trends.model import PARAMETERS, Fit, fit_trend, why_no_trend
from pressdrift.config.analysis import Sampling
from pressdrift.config.study import ALL_SOURCES
from pressdrift.files import derive_seed, safe_name
from pressdrift.kept import NOT_KEPT, Kept
from pressdrift.lexicons.wordlists import WordLists
from pressdrift.stats import bayes
from pressdrift.tables import Tables, from_rows, join_notes, stack, without_lone_total
from pressdrift.training.catalogue import COARSE, Catalogue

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


def directions(trends: pd.DataFrame) -> pd.DataFrame:
    """The shares of targets whose slope's HDI lies above zero, below it, or across it."""
    slopes = trends[trends["parameter"] == "slope"]
    fitted = slopes["mean"].notna()
    up, down = slopes["hdi_low"] > 0, slopes["hdi_high"] < 0
    moves = pd.DataFrame({"toward_first": up, "toward_second": down, "unchanged": ~(up | down)})
    moves = moves.astype(float).where(fitted, np.nan, axis=0)
    groups = moves.groupby([slopes["comparison"], slopes["source"]], sort=False)
    shares = groups.mean().assign(targets=groups["unchanged"].count()).reset_index()
    return shares.assign(note=np.where(shares["targets"] > 0, "", "no trend could be fitted"))


def fit_trends(
    models: Catalogue,
    bias: pd.DataFrame,
    lists: WordLists,
    sampling: Sampling,
    seed: int,
    posteriors: Path,
    cores: int,
    kept: Kept = NOT_KEPT,
) -> Tables:
    """Fit each trend, and save its posterior as `<comparison>/<target>/<source>.nc`."""

    def fitted(x: np.ndarray, y: np.ndarray, name: list[str]) -> Fit:
        return fit_trend(x, y, sampling, derive_seed(seed, name), cores, kept)

    scored = bias.dropna(subset="bias_z")
    by_list = dict(iter(scored.assign(x=scored["first_day"].map(models.x)).groupby(LIST)))
    sources = models.sources(COARSE)
    trends, lines, comparisons = [], [], []
    for comparison, target in product(lists.comparisons, lists.targets):
        rows = by_list.get((comparison, target), scored.iloc[:0].assign(x=0))
        for source in [ALL_SOURCES, *sources]:
            names = {"comparison": comparison, "target": target, "source": source}
            of_source = rows if source == ALL_SOURCES else rows[rows["source"] == source]
            x, y = of_source["x"].to_numpy(float), of_source["bias_z"].to_numpy(float)
            row: dict = names | {"n": len(y)}
            if reason := why_no_trend(x, y):
                trends += [row | {"parameter": p, "note": reason} for p in PARAMETERS]
                if source == ALL_SOURCES:
                    both = pd.DataFrame({"model": ["intercept", "time"]})
                    comparisons.append(both.assign(**names, note=reason))
                continue
            # A source that has all the rows shares the combined fit.
            if source == ALL_SOURCES or len(of_source) < len(rows):
                fit = fitted(x, y, [*names.values()])
            if source == ALL_SOURCES:
                flat = fitted(0 * x, y, [comparison, target])
                comparisons.append(_compare(x, y, flat, fit).assign(**names))
            for parameter, summary in fit.summary.items():
                trends.append(row | summary | {"parameter": parameter, "note": fit.note})
            lines += [names | point for point in _line(fit, x)]
            if source != ALL_SOURCES or len(sources) > 1:
                folder = posteriors / safe_name(comparison) / safe_name(target)
                bayes.save_posterior(fit.draws, folder / f"{safe_name(source)}.nc")
    table = without_lone_total(from_rows(trends, _TRENDS), sources)
    return {
        "trends": table,
        "trend_lines": without_lone_total(from_rows(lines, _LINES), sources),
        "model_comparison": stack(comparisons, _COMPARISON),
        "directions": directions(table),
    }
