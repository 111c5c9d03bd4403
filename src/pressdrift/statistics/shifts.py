"""Summaries of Wevers's bias: z-scores, the words that moved, and the direction of trends."""

import numpy as np
import pandas as pd

from pressdrift.config.study import ALL_SOURCES
from pressdrift.tables import stack

LIST = ["comparison", "target"]


def standardise(values: pd.Series, keys: pd.DataFrame, real: pd.DataFrame) -> pd.Series:
    """Values as z-scores (ddof 1) of the real bias, per comparison and target."""
    scale = real.groupby(LIST)["bias"].agg(["mean", "std"])
    own = keys[LIST].join(scale, on=LIST)
    return (values - own["mean"]) / own["std"].where(own["std"] > 0)


def word_shifts(bias: pd.DataFrame) -> pd.DataFrame:
    """Each word's least-squares slope of `bias_z` on the period's index `x`, steepest first.

    Over all sources, a word has an intercept in each.
    """
    scored = bias.dropna(subset="bias_z")
    by_word = scored.groupby([*LIST, "source", "word"], sort=False)
    dx = scored["x"] - by_word["x"].transform("mean")
    terms = scored[[*LIST, "source", "word"]].assign(
        xy=dx * scored["bias_z"], xx=dx * dx, periods=1
    )
    terms = terms[by_word["x"].transform("size") > 1]
    sums = pd.concat([terms.assign(source=ALL_SOURCES), terms])
    sums = sums.groupby([*LIST, "source", "word"], as_index=False).sum()
    sums["slope"] = sums["xy"] / sums["xx"]
    sums["order"] = -sums["slope"].abs()
    ordered = sums.sort_values([*LIST, "source", "order", "word"])
    return stack([ordered], [*LIST, "source", "word", "slope", "periods"])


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
