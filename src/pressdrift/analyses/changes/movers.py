"""The words of the whole vocabulary whose association with the groups changed most."""

import numpy as np
import pandas as pd
from scipy import stats

from pressdrift.analyses.changes.timeline import Measures, log_odds_by_run
from pressdrift.arrays import in_blocks, ratio
from pressdrift.periods import as_year
from pressdrift.stats.inference import ALPHA, Test, t_test
from pressdrift.stats.panel import LabelSets

LISTED, FEWEST_USES, FEWEST_RUNS = 100, 20, 8
MOVERS = ["word", "estimate", "low", "high", "p", "q", "toward", "log_odds", "uses"]


def _slopes(values: np.ndarray, weights: np.ndarray, x: np.ndarray) -> Test:
    """For each column, with the larger of the usual error and one that allows for bursts."""
    runs = (weights > 0).sum(axis=0)
    weights = np.nan_to_num(ratio(weights, weights + ratio(weights.sum(axis=0), runs)))
    x, y = (v - ratio((weights * v).sum(axis=0), weights.sum(axis=0)) for v in (x[:, None], values))
    sxx = (weights * x**2).sum(axis=0)
    slope = ratio((weights * x * y).sum(axis=0), sxx)
    rest = np.sqrt(weights) * (y - slope * x)
    squares = (rest**2).sum(axis=0)
    leverage = ratio(weights, weights.sum(axis=0)) + ratio(weights * x**2, sxx)
    robust = ratio(ratio(weights * (x * rest) ** 2, (1 - leverage) ** 2).sum(axis=0), sxx**2)
    rho = np.clip(ratio((rest[1:] * rest[:-1]).sum(axis=0), squares), 0, 0.8)
    variance = np.maximum(ratio(squares, sxx * (runs - 2)), robust) * (1 + rho) / (1 - rho)
    return t_test(
        slope, np.where(runs >= FEWEST_RUNS, np.sqrt(variance), np.nan), np.maximum(runs - 2, 1)
    )


def movers(measures: Measures, sets: LabelSets, period_years: float) -> pd.DataFrame:
    """Slopes per coarse period. Those beyond noise come first, the largest of them at the top."""
    timeline = measures.timeline
    chosen = (timeline.uses.sum(axis=1) >= FEWEST_USES) & ~timeline.words.isin(sets.labels)
    member = (np.unique(timeline.runs)[:, None] == timeline.runs).astype(np.float32)
    time = np.array(
        [(as_year(a) + as_year(b, True)) / 2 for a, b in zip(*timeline.days, strict=True)]
    )
    x = member @ time / member.sum(axis=1) / period_years
    everyone = member @ measures.everyone[..., :1]

    def of(rows: np.ndarray) -> pd.DataFrame:
        uses, company = (member @ by_word[rows].T for by_word in (timeline.uses, measures.company))
        vectors = _slopes(np.nan_to_num(ratio(company, uses)), uses, x)
        near = member @ measures.near[:, rows].swapaxes(1, 2)
        counts = _slopes(*log_odds_by_run(near, everyone), x)
        is_clearer = counts.p < np.nan_to_num(vectors.p, nan=1)
        return pd.DataFrame(
            vectors._asdict()
            | {
                "word": timeline.words[rows],
                "p": np.minimum(2 * np.fmin(vectors.p, counts.p), 1),
                "toward": np.where(
                    np.where(is_clearer, counts.estimate, vectors.estimate) > 0, *sets.names
                ),
                "log_odds": counts.estimate,
                "uses": uses.sum(axis=0).round(),
            }
        )

    table = pd.concat(map(of, in_blocks(np.flatnonzero(chosen)))).dropna(subset="p")
    table["q"] = stats.false_discovery_control(table["p"]) if len(table) else []
    order = np.where(table["q"] < ALPHA, -table["estimate"].abs(), table["p"])
    return table.assign(order=order).sort_values(["order", "word"]).head(LISTED)[MOVERS]
