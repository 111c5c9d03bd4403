"""The findings on stability: a band of periods whose traits are unlike those of the others."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import batched, product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pressdrift.analyses.correlations.tables import MIN_SHARED_TRAITS
from pressdrift.arrays import in_blocks, mean_of_finite, ratio
from pressdrift.lexicons.wordlists import WordLists
from pressdrift.periods import as_year
from pressdrift.scores.association import Cosines
from pressdrift.scores.lookup import locate
from pressdrift.stats.evidence import FEWEST_PLACEBOS, VECTORS
from pressdrift.stats.inference import Analysis, Of
from pressdrift.stats.panel import LabelSets
from pressdrift.stats.placebos import PlaceboPool, Placebos, group_macs
from pressdrift.stats.series import Series
from pressdrift.stats.turn import find_turn
from pressdrift.training.adjustments import without_reprinted
from pressdrift.training.catalogue import FINE, Catalogue, PlannedModel

# They share the opening of each model. A group's profiles take 50 MB for 70 periods.
_GROUPS_AT_ONCE = 5
_COLUMNS_AT_ONCE = 4


def likeness_to_others(profiles: np.ndarray, time: np.ndarray) -> np.ndarray:
    """Each period's (row's) mean r with the others, net of their distance in time.

    `profiles` is (column, period, trait), with NaN where a model lacks the trait or all of a
    column's labels.
    """
    known = np.isfinite(profiles).any(axis=0).astype(np.float32)
    is_left_out = (known @ known.T < MIN_SHARED_TRAITS) | np.eye(len(time), dtype=bool)

    def of(columns: np.ndarray) -> np.ndarray:
        centred = columns.astype(np.float32)
        centred -= mean_of_finite(centred, axis=2)[..., None].astype(np.float32)
        centred[np.isnan(centred)] = 0
        squares = centred**2 @ known.T
        r = ratio(centred @ centred.swapaxes(1, 2), np.sqrt(squares * squares.swapaxes(1, 2)))
        r[:, is_left_out] = np.nan
        apart = np.where(np.isfinite(r), np.abs(np.subtract.outer(time, time)), np.nan)
        apart -= mean_of_finite(apart.reshape(len(r), -1), axis=1)[:, None, None]
        slope = ratio(np.nansum(apart * r, axis=(1, 2)), np.nansum(apart**2, axis=(1, 2)))
        return mean_of_finite(r - np.nan_to_num(slope)[:, None, None] * apart, axis=2).T

    return np.hstack([*map(of, in_blocks(profiles, _COLUMNS_AT_ONCE))])


def weighted(series: Series) -> Series:
    """A period counts for less where the placebos scatter more, as they do in thin text."""
    others = np.where(series.weights > 0, series.values - series.mean, np.nan)[:, series.sets :]
    if not len(others) or np.isfinite(others).sum(axis=1).min() < FEWEST_PLACEBOS:
        return series
    scatter = (
        np.nanmean((others - np.nanmedian(others, axis=1, keepdims=True)) ** 2, axis=1) + 1e-12
    )
    return replace(series, weights=series.weights * (np.median(scatter) / scatter)[:, None])


class _Group(NamedTuple):
    name: str
    sets: LabelSets
    placebos: Placebos


def _profiles(
    models: Catalogue,
    entries: Sequence[PlannedModel],
    groups: Sequence[_Group],
    pool: pd.Index,
    traits: pd.Index,
) -> list[np.ndarray]:
    """For each group, the traits' MAC by (label set or placebo, period, trait)."""
    drawn = np.unique(np.concatenate([group.placebos.members.indices for group in groups]))
    words, members = pool[drawn], [group.placebos.members[:, drawn] for group in groups]
    labels = [label for group in groups for label in group.sets.labels]
    columns = (len(group.sets.groups[0]) + len(group.placebos.stretch) for group in groups)
    profiles = [np.full((n, len(entries), len(traits)), np.nan, np.float32) for n in columns]
    for period, model in enumerate(map(models.load, entries)):
        known, others = locate(model, words, np.float32)
        cosines, (_, scored) = Cosines(model, traits, labels), locate(model, traits, np.float32)
        for group, of_group, found in zip(groups, members, profiles, strict=True):
            own = cosines.mac(group.sets.groups[0])
            theirs = group_macs(of_group[:, known], others, scored)
            found[:, period, cosines.known] = np.hstack([own, theirs], dtype=np.float32).T
    return profiles


def stability_findings(
    models: Catalogue, vocabulary: pd.DataFrame, lists: WordLists, seed: int
) -> dict[str, Any]:
    models = without_reprinted(models)
    pool, traits, findings = PlaceboPool(models, vocabulary, seed), pd.Index([*lists.traits]), {}
    groups = (
        _Group(name, LabelSets.of({name: labels}, pool.counts), pool.for_group(lists, name, traits))
        for name, labels in lists.groups.items()
    )
    sources = models.sources(FINE)
    for some, source in product(batched(groups, _GROUPS_AT_ONCE, strict=False), sources):
        entries = models.select(FINE, source=source)
        time = np.array([as_year(entry.first_day) for entry in entries])
        profiles = _profiles(models, entries, some, pool.words, traits)
        for group, by_period in zip(some, profiles, strict=True):
            values = likeness_to_others(by_period, time)
            series = weighted(Series.of_entries(entries, values, group.placebos))
            row = {"analysis": Analysis.TURN, "series": Of.STABILITY, "group": group.name}
            findings[group.name, source] = find_turn(
                row | {"source": source}, {VECTORS: series}, group.sets.left_out
            )
    return {"findings": [findings[key] for key in product(lists.groups, sources)]}
