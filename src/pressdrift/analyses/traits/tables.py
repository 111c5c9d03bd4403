"""The traits' scores, the top traits and their valence."""

from collections.abc import Iterator

import pandas as pd

from pressdrift.analyses.traits.ranking import top_traits
from pressdrift.config.analysis import Scoring
from pressdrift.lexicons.wordlists import WordLists
from pressdrift.scores.association import Cosines
from pressdrift.stats.noise import with_controls
from pressdrift.stats.spread import noise_band, real, with_intervals
from pressdrift.tables import Block, Tables, from_blocks, from_rows, join_notes, ordered
from pressdrift.training.catalogue import PERIOD, Catalogue, Kind
from pressdrift.vectors import Vectors

_KEYS = ["group", "comparison", *PERIOD]
_TOP = [*_KEYS, "scope", "rank", "trait", "score", "valence", "mean_valence"]


def association_blocks(model: Vectors, lists: WordLists) -> Iterator[Block]:
    """MAC, and DiffMAC(G, w) = MAC(G, w) - MAC(C, w), for each group and trait in the model."""
    cosines = Cosines(model, lists.traits, lists.labels)
    for group, comparison, other in lists.rivals():
        groups = {name: lists.groups[name] for name in (group, other) if name}
        mac, rival = cosines.mac([lists.groups[group], groups.get(other or "", [])]).T
        note = join_notes(cosines.missing(groups), other is None and "in no comparison")
        scores = {"trait": cosines.words, "mac": mac, "diff_mac": mac - rival, "note": note}
        yield {"group": group, "comparison": comparison, **scores}


def _valence(places: list[dict], lists: WordLists, top: pd.DataFrame) -> pd.DataFrame:
    """A row for every group and model, also where no trait is eligible."""
    grid = from_rows(
        (
            {"group": group, "comparison": comparison, **place}
            for group, comparison, _ in lists.rivals()
            for place in places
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
    again = top[top["variant"].str.startswith(Kind.RESAMPLE)]
    if again.empty:
        return rows
    shares = (again.groupby(keys).size() / resamples).reset_index(name="stability")
    return rows.merge(shares, on=keys, how="left").fillna({"stability": 0})


def score_traits(
    models: Catalogue, lists: WordLists, scoring: Scoring, years: tuple[int, int], resamples: int
) -> Tables:
    places, parts = [], []
    for entry, model in with_controls(models, lists):
        places.append(entry.place)
        parts += [block | entry.place for block in association_blocks(model, lists)]
    scores = from_blocks(parts, ["variant", *_KEYS, "trait", "mac", "diff_mac", "note"])
    scores = scores.astype({"comparison": "str"})
    top = top_traits(scores, lists.traits, scoring, years)
    associations = with_intervals(scores, [*_KEYS, "trait"], "mac", "diff_mac")
    return {
        "associations": ordered(associations, "group", "comparison"),
        "top_traits": _with_stability(top, resamples),
        "valence": _valence(places, lists, top),
    }
