"""Error rates of the event test and the hierarchical model, on data with a known truth."""

import numpy as np
import pandas as pd
from scipy import signal, stats

from pressdrift.analyses.trends.hierarchy import fit_hierarchy, slope_rows
from pressdrift.config.analysis import Sampling
from pressdrift.stats.step import step_design, step_test

YEARS = np.arange(70)
TRENDS = {"none": 0 * YEARS, "linear": 0.1 * YEARS, "S-shaped": 4 / (1 + np.exp(5 - YEARS / 7))}


def event_rates(
    rho: float, trend: str, step: float, runs: int, seed: int = 0
) -> tuple[float, float]:
    """The share of series with p < 0.05, by our test and by a five-plus-five t-test.

    The noise has standard deviation 1. Events fall at year 16 and at year 35, half each.
    """
    rng, ours, plain = np.random.default_rng([seed, int(100 * rho)]), [], []
    for year in (16, 35):
        shocks = rng.normal(size=(200 + len(YEARS), runs // 2)) * np.sqrt(1 - rho**2)
        series = signal.lfilter([1], [1, -rho], shocks, axis=0)[200:]
        series += (TRENDS[trend] + step * (year <= YEARS))[:, None]
        before, after = (year - 5 <= YEARS) & (year > YEARS), (year <= YEARS) & (year + 5 > YEARS)
        ours.append(step_test(YEARS, step_design(YEARS, before, after), series).p)
        plain.append(stats.ttest_ind(series[after], series[before]).pvalue)
    return float(np.mean(np.array(ours) < 0.05)), float(np.mean(np.array(plain) < 0.05))


def hierarchy_coverage(runs: int, sampling: Sampling, seed: int = 0) -> pd.Series:
    """The share of 95% intervals that hold the truth, by kind of slope.

    Six sources in two families, four periods and 100 words, of which each model lacks a fifth.
    The first family's slopes are 0.3 higher.
    """
    rng, sources, rows = np.random.default_rng(seed), list("abcdef"), []
    families = {"first": sources[:3], "second": sources[3:]}
    source, x, word = (grid.ravel() for grid in np.indices((6, 4, 100)))
    for run in range(runs):
        slopes = rng.normal(rng.normal(0, 0.3), abs(rng.normal(0, 0.3)), 6)
        # Half of the runs have sources that differ only by their family.
        slopes = (slopes if run % 2 else np.full(6, slopes[0])) + np.repeat([0.3, 0], 3)
        models = rng.normal(0, abs(rng.normal(0, 0.3)), (6, 4))
        bias = rng.normal(0, 0.6, 100)[word] + rng.normal(0, 0.3, 6)[source] + models[source, x]
        bias += slopes[source] * (x - 1.5) + rng.normal(0, 0.5, len(bias))
        cells = pd.DataFrame(
            {"source": np.array(sources)[source], "x": x, "word": word, "bias": bias}
        )
        fit = fit_hierarchy(cells[rng.random(len(cells)) < 0.8], 6, families, sampling, run)
        truth = dict(zip(sources, slopes, strict=True)) | {None: 0, "all": slopes.mean()}
        truth |= {"first": slopes[:3].mean(), "second": slopes[3:].mean()}
        for row in slope_rows(fit, families):
            value = truth[row["name"]] - truth[row["other"]]
            rows.append((row["kind"], row["hdi_low"] <= value <= row["hdi_high"]))
    return pd.DataFrame(rows, columns=["kind", "covered"]).groupby("kind")["covered"].mean()
