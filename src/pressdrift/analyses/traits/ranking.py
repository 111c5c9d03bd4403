"""Ma, Peng and Zhu's top traits and their valence."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from pressdrift.arrays import ratio
from pressdrift.config.analysis import Scoring
from pressdrift.periods import Period
from pressdrift.tables import stack

SERIES = ["variant", "group", "comparison", "source"]


def agg_diff_mac(eligible: pd.DataFrame, min_periods: int) -> pd.DataFrame:
    """AggDiffMAC: a trait's mean DiffMAC over the periods in which it is eligible."""
    by_trait = eligible.groupby([*SERIES, "trait"], as_index=False, sort=False)
    scores = by_trait.agg(diff_mac=("diff_mac", "mean"), size=("diff_mac", "size"))
    return scores[scores["size"] >= min_periods]


def top_traits(
    associations: pd.DataFrame,
    valence: Mapping[str, float],
    settings: Scoring,
    years: tuple[int, int],
) -> pd.DataFrame:
    """The top traits overall (Table 1) and per period (Table 2). Ties break by word."""
    eligible = associations[associations["mac"] >= settings.mac_threshold].dropna(subset="diff_mac")
    overall = agg_diff_mac(eligible, settings.min_periods).assign(
        **Period.of_years(*years)._asdict()
    )
    keys = [*SERIES, "scope", "first_day", "last_day"]
    scores = stack(
        [overall.assign(scope="overall"), eligible.assign(scope="period")],
        [*keys, "trait", "diff_mac"],
    ).rename(columns={"diff_mac": "score"})
    scores = scores.sort_values(
        [*keys, "score", "trait"], ascending=[True] * len(keys) + [False, True]
    )
    top = scores.assign(rank=scores.groupby(keys).cumcount() + 1)
    top = top[top["rank"] <= settings.top].reset_index(drop=True)
    top["valence"] = top["trait"].map(valence).astype(float)
    return top.assign(mean_valence=top.groupby(keys)["valence"].transform("mean"))


def top_valence(
    mac: np.ndarray, diff_mac: np.ndarray, valence: np.ndarray, settings: Scoring
) -> np.ndarray:
    """The mean valence of the top traits, for each column of scores. Rows are in word order."""
    eligible = (mac >= settings.mac_threshold) & np.isfinite(diff_mac)
    scores = np.where(eligible, diff_mac, -np.inf).T.copy()
    best = np.sort(scores)[:, -settings.top :]
    above, tied = scores > best[:, :1], scores == best[:, :1]
    room = (best == best[:, :1]).sum(axis=1, keepdims=True)
    rated = (above | tied & (tied.cumsum(axis=1) <= room)) & eligible.T & np.isfinite(valence)
    return ratio(np.where(rated, valence, 0).sum(axis=1), rated.sum(axis=1))
