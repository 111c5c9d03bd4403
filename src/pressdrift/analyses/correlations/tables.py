"""How alike a group's traits are from one fine period to another, and how reliable that is."""

from collections import defaultdict

import numpy as np
import pandas as pd

from pressdrift.lexicons.wordlists import WordLists
from pressdrift.scores.association import Cosines
from pressdrift.stats.spread import with_intervals
from pressdrift.tables import Tables, ordered, stack
from pressdrift.training.catalogue import FINE, HALVES, PERIOD, REAL, Catalogue, Kind
from pressdrift.vectors import Vectors

MIN_SHARED_TRAITS = 3
# Below this, dividing by the reliability mostly magnifies noise.
MIN_RELIABILITY = 0.2
_KEYS = ["group", "source", "first_day_a", "first_day_b"]
_TOO_FEW = f"no label, or under {MIN_SHARED_TRAITS} traits in both models"


def mac_profiles(model: Vectors, lists: WordLists) -> pd.DataFrame:
    """MAC with a row per trait and a column per group."""
    cosines = Cosines(model, lists.traits, lists.labels)
    return pd.DataFrame(cosines.mac([*lists.groups.values()]), cosines.words, [*lists.groups])


def correlations(profiles: pd.DataFrame) -> pd.DataFrame:
    """Pearson's r between the periods' (columns') MAC profiles, over the traits in both."""
    scored = profiles.notna().to_numpy(float)
    starts = profiles.columns.to_numpy()
    return pd.DataFrame(
        {
            "first_day_a": np.repeat(starts, len(starts)),
            "first_day_b": np.tile(starts, len(starts)),
            "r": profiles.corr(min_periods=MIN_SHARED_TRAITS).to_numpy().ravel(),
            "n_traits": (scored.T @ scored).ravel().astype(int),
        }
    )


def split_half_reliability(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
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
    product = correlations["first_day_a"].map(usable) * correlations["first_day_b"].map(usable)
    return (correlations["r"] / np.sqrt(product.astype(float))).clip(-1, 1)


def correlate_periods(models: Catalogue, lists: WordLists) -> Tables:
    matrices, reliabilities = [], []
    for source in models.sources(FINE):
        profiles: dict[str, dict[str, pd.DataFrame]] = defaultdict(dict)
        ends = {}
        for entry in models.select(FINE, Kind.HALF, Kind.RESAMPLE, source=source):
            profile = mac_profiles(models.load(entry), lists)
            profiles[entry.variant][entry.first_day] = profile.reindex(list(lists.traits))
            ends[entry.first_day] = entry.last_day
        for group in lists.groups:
            names, reliability = {"group": group, "source": source}, pd.Series(dtype=float)
            of_group = {
                variant: pd.DataFrame({start: frame[group] for start, frame in frames.items()})
                for variant, frames in profiles.items()
            }
            if halves := [of_group.pop(half) for half in HALVES if half in of_group]:
                # The reliability is that of the profile over the traits of the whole period.
                table = split_half_reliability(*(h.where(of_group[REAL].notna()) for h in halves))
                reliabilities.append(
                    table.assign(**names, first_day=table.index, last_day=pd.Series(ends))
                )
                reliability = table["reliability"]
            for variant, profile in of_group.items():
                matrix = correlations(profile).assign(**names, variant=variant)
                matrix = matrix.assign(
                    **{f"last_day_{x}": matrix[f"first_day_{x}"].map(ends) for x in "ab"}
                )
                matrices.append(matrix.assign(r_corrected=corrected(matrix, reliability)))
    columns = ["variant", *_KEYS, "r", "n_traits", "r_corrected", "last_day_a", "last_day_b"]
    pairs = with_intervals(stack(matrices, columns), _KEYS, "r")
    note = pd.Series("a period's reliability is low or unknown", pairs.index, str)
    pairs["note"] = note.where(pairs["r_corrected"].isna()).mask(pairs["r"].isna(), _TOO_FEW)
    periods = stack(reliabilities, ["group", *PERIOD, "r_halves", "reliability", "n_traits"])
    periods["note"] = pd.Series(_TOO_FEW, periods.index, str).where(periods["reliability"].isna())
    return {"correlations": ordered(pairs, "group"), "reliability": ordered(periods, "group")}
