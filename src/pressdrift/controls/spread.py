"""What the control models say about a table: noise bands, intervals and reliability."""

import numpy as np
import pandas as pd

from pressdrift.controls.inference import t_test
from pressdrift.statistics.traits import MIN_SHARED_TRAITS
from pressdrift.training.catalogue import REAL

# Below this, dividing by the reliability mostly magnifies noise.
MIN_RELIABILITY = 0.2


def real(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["variant"] == REAL].drop(columns="variant").reset_index(drop=True)


def _of_kind(
    table: pd.DataFrame, kind: str, keys: list[str], value: str
) -> pd.api.typing.SeriesGroupBy:
    return table[table["variant"].str.startswith(kind)].groupby(keys, dropna=False)[value]


def noise_band(table: pd.DataFrame, keys: list[str], value: str) -> pd.DataFrame:
    """Where 95% of values would fall if dates meant nothing: `noise_low` to `noise_high`."""
    null = _of_kind(table, "shuffle", keys, value).agg(["mean", "std", "count"])
    runs = null["count"].where(null["count"] > 1)
    band = t_test(null["mean"], null["std"] * np.sqrt(1 + 1 / runs), runs - 1)
    return pd.DataFrame({"noise_low": band.low, "noise_high": band.high}).reset_index()


def with_intervals(table: pd.DataFrame, keys: list[str], *values: str) -> pd.DataFrame:
    """The real rows. Resamples, if there are any, add `<value>_low` and `<value>_high`.

    The interval is the estimate plus or minus t times the resamples' standard deviation, which,
    unlike percentiles, needs no hundreds of retrainings.
    """
    rows = real(table)
    if not table["variant"].str.startswith("resample").any():
        return rows
    for value in values:
        spread = _of_kind(table, "resample", keys, value).agg(["std", "count"]).reset_index()
        own = rows[keys].merge(spread, on=keys, how="left")
        test = t_test(rows[value], own["std"], own["count"].where(own["count"] > 1) - 1)
        rows[f"{value}_low"], rows[f"{value}_high"] = test.low, test.high
    return rows


def reliability(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    """Per period (column), r between two halves' MAC profiles, and Spearman-Brown's 2r/(1+r)."""
    r = pd.Series({s: first[s].corr(second[s], min_periods=MIN_SHARED_TRAITS) for s in first})
    shared = (first.notna() & second.notna()).sum()
    positive = r.clip(lower=0)
    return pd.DataFrame(
        {"r_halves": r, "reliability": 2 * positive / (1 + positive), "n_traits": shared}
    )


def corrected(correlations: pd.DataFrame, reliabilities: pd.Series) -> pd.Series:
    """r / sqrt(reliability_a * reliability_b), within -1 and 1."""
    usable = reliabilities.where(reliabilities >= MIN_RELIABILITY)
    product = correlations["start_a"].map(usable) * correlations["start_b"].map(usable)
    return (correlations["r"] / np.sqrt(product.astype(float))).clip(-1, 1)
