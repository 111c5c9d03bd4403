"""Each group's traits and their valence (Ma, Peng and Zhu, analyses 1 and 2)."""

import pandas as pd

from pressdrift.analyses.context import PERIOD, Context, Tables, ordered
from pressdrift.controls.spread import noise_band, real, with_intervals
from pressdrift.scores.trait_tables import association_table
from pressdrift.statistics.traits import top_traits
from pressdrift.tables import from_rows, stack
from pressdrift.training.catalogue import COARSE

_KEYS = ["group", "comparison", *PERIOD]
_TOP = [*_KEYS, "scope", "rank", "trait", "score", "valence", "mean_valence"]


def _valence(context: Context, top: pd.DataFrame) -> pd.DataFrame:
    """A row for every group and model, also where no trait is eligible."""
    grid = from_rows(
        (
            {"group": group, "comparison": comparison, **entry.place}
            for group, comparison, _ in context.lists.rivals()
            for entry in context.catalogue.select(COARSE, "shuffle", "resample")
        ),
        ["variant", *_KEYS],
    ).astype({"comparison": "str"})
    periods = top[top["scope"] == "period"].groupby(["variant", *_KEYS], as_index=False)["valence"]
    curves = grid.merge(periods.agg(valence="mean", n_traits="count"), how="left")
    table = with_intervals(curves, _KEYS, "valence")
    table = table.merge(noise_band(curves, _KEYS, "valence"), on=_KEYS, how="left")
    note = pd.Series("no rated trait is eligible, or a group has no label", table.index)
    note = note.mask(table["comparison"].isna(), "the group is in no comparison")
    return table.assign(note=note.where(table["valence"].isna()))


def _with_stability(top: pd.DataFrame, resamples: int) -> pd.DataFrame:
    """The real lists, with the share of resamples in which each trait is on its list too."""
    rows, keys = real(top)[_TOP], [*_KEYS, "scope", "trait"]
    again = top[top["variant"].str.startswith("resample")]
    if again.empty:
        return rows
    shares = (again.groupby(keys).size() / resamples).reset_index(name="stability")
    return rows.merge(shares, on=keys, how="left").fillna({"stability": 0})


def analyse_traits(context: Context) -> Tables:
    config, lists = context.config, context.lists
    parts = context.score(lambda m: association_table(m, lists), COARSE, "shuffle", "resample")
    scores = stack(parts, ["variant", *_KEYS, "trait", "mac", "diff_mac", "note"])
    scores = scores.astype({"comparison": "str"})
    top = top_traits(scores, lists.traits, config.scoring, config.years)
    associations = with_intervals(scores, [*_KEYS, "trait"], "mac", "diff_mac")
    return {
        "associations": ordered(associations, "group", "comparison"),
        "top_traits": _with_stability(top, config.controls.resamples),
        "valence": _valence(context, top),
    }
