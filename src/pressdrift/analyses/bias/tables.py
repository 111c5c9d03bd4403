"""Wevers's bias per word, its mean per period with the noise band, and the words that moved."""

import numpy as np
import pandas as pd

from pressdrift.analyses.bias import LIST
from pressdrift.analyses.bias.scores import bias_blocks, standardise, variance_table, word_shifts
from pressdrift.config.study import ALL_SOURCES
from pressdrift.lexicons.wordlists import WordLists
from pressdrift.stats.noise import with_controls
from pressdrift.stats.spread import noise_band, with_intervals
from pressdrift.tables import Tables, from_blocks, from_rows, ordered, stack, without_lone_total
from pressdrift.training.catalogue import COARSE, PERIOD, REAL, Catalogue, Kind, kind

_WORDS = [
    *("variant", *LIST, *PERIOD, "word", "count", "bias", "bias_z"),
    *("distance_first", "distance_second", "note"),
]
_NO_SPREAD = "the bias has no spread for a z-score"
_MEANS = ["variant", *LIST, *PERIOD]


def _means(sums: pd.DataFrame, bias: pd.DataFrame) -> pd.DataFrame:
    """The mean bias per source and period and over all sources, with the shuffles' band."""
    shuffled = sums.loc[sums["variant"].str.startswith(Kind.SHUFFLE), "source"].unique()
    # A source with no shuffles is the same in each of them.
    fixed = sums[(sums["variant"] == REAL) & ~sums["source"].isin(shuffled)]
    copies = [fixed.assign(variant=v) for v in sums["variant"].unique() if kind(v) == Kind.SHUFFLE]
    combined = pd.concat([sums, *copies]).assign(source=ALL_SOURCES)
    means = pd.concat([combined.groupby(_MEANS, as_index=False, sort=False).sum(), sums])
    means = means[means["n"] > 0].reset_index(drop=True)
    means["bias"] = means["total"] / means["n"]
    means["bias_z"] = standardise(means["bias"], means, bias)
    means["no_bias_z"] = standardise(0 * means["bias"], means, bias)
    keys = _MEANS[1:]
    table = with_intervals(means[[*_MEANS, "n", "bias", "bias_z", "no_bias_z"]], keys, "bias_z")
    table = table.merge(noise_band(means, keys, "bias_z"), on=keys, how="left")
    return ordered(table.sort_values("first_day", kind="stable"), *LIST, "source")


def score_bias(models: Catalogue, lists: WordLists, distance: str) -> Tables:
    words, sums, variances = [], [], []
    for entry, model in with_controls(models, lists):
        for block in (block | entry.place for block in bias_blocks(model, lists, distance)):
            if len(values := block["bias"]):
                totals = {"total": np.nansum(values), "n": np.isfinite(values).sum()}
                sums.append({name: block[name] for name in _MEANS} | totals)
            if kind(entry.variant) != Kind.SHUFFLE:
                words.append(block)
        if entry.variant == REAL:
            variances.append(variance_table(model, lists).assign(**entry.place))
    scores = from_blocks(words, _WORDS)
    bias = ordered(with_intervals(scores, [*LIST, *PERIOD, "word"], "bias"), *LIST)
    bias["bias_z"] = standardise(bias["bias"], bias, bias)
    no_spread = bias["bias_z"].isna() & bias["bias"].notna()
    bias["note"] = bias["note"].astype("str").mask(no_spread, _NO_SPREAD)
    variance = stack(variances, ["target", *PERIOD, "variance", "n", "note"])
    means = _means(from_rows(sums, [*_MEANS, "total", "n"]), bias)
    shifts = word_shifts(bias.assign(x=bias["first_day"].map(models.x)))
    return {
        "bias": bias,
        "bias_means": without_lone_total(means, models.sources(COARSE)),
        "word_shifts": without_lone_total(shifts, models.sources(COARSE)),
        "variance": ordered(variance, "target"),
    }
