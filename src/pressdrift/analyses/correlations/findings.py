"""The findings on stability: a band of periods whose traits are unlike those of the others."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import batched, product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pressdrift.analyses.correlations.tables import MIN_SHARED_TRAITS
from pressdrift.arrays import mean_of_finite, ratio
from pressdrift.lexicons.wordlists import WordLists
from pressdrift.periods import as_year
from pressdrift.scores.association import Cosines
from pressdrift.scores.lookup import locate, unit_vectors
from pressdrift.stats.evidence import FEWEST_PLACEBOS, VECTORS
from pressdrift.stats.inference import Analysis, Of
from pressdrift.stats.panel import LabelSets
from pressdrift.stats.placebos import PlaceboPool, Placebos, group_macs
from pressdrift.stats.series import Series
from pressdrift.stats.turn import find_turn
from pressdrift.training.adjustments import without_reprinted
from pressdrift.training.catalogue import FINE, Catalogue
from pressdrift.vectors import Vectors

# They share the opening of each model. A group's profiles take 50 MB for 70 periods.
_GROUPS_AT_ONCE = 5


def likeness_to_others(profiles: np.ndarray, time: np.ndarray) -> np.ndarray:
    """Each period's (row's) mean r with the others, net of their distance in time.

    `profiles` is (column, period, trait), with NaN where a model lacks the trait or all of a
    column's labels.
    """
    known = np.isfinite(profiles).any(axis=0).astype(np.float32)
    centred = profiles.astype(np.float32)
    centred -= mean_of_finite(centred, axis=2)[..., None]
    centred[np.isnan(centred)] = 0
    squares, shared = centred**2 @ known.T, known @ known.T
    r = ratio(centred @ centred.swapaxes(1, 2), np.sqrt(squares * squares.swapaxes(1, 2)))
    r[:, (shared < MIN_SHARED_TRAITS) | np.eye(len(time), dtype=bool)] = np.nan
    apart = np.abs(np.subtract.outer(time, time))
    apart = np.where(np.isfinite(r), apart, np.nan)
    apart -= mean_of_finite(apart.reshape(len(r), -1), axis=1)[:, None, None]
    slope = ratio(np.nansum(apart * r, axis=(1, 2)), np.nansum(apart**2, axis=(1, 2)))
    return mean_of_finite(r - np.nan_to_num(slope)[:, None, None] * apart, axis=2).T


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
    periods: Iterable[Vectors], groups: Sequence[_Group], pool: pd.Index, traits: pd.Index
) -> list[list[np.ndarray]]:
    """For each group and period, the traits' MAC with each label set (row) and placebo."""
    drawn = np.unique(np.concatenate([group.placebos.members.indices for group in groups]))
    words, members = pool[drawn], [group.placebos.members[:, drawn] for group in groups]
    labels = [label for group in groups for label in group.sets.labels]
    profiles: list[list[np.ndarray]] = [[] for _ in groups]
    for model in periods:
        known, others = locate(model, words, np.float32)
        cosines, scored = Cosines(model, traits, labels), unit_vectors(model, traits)
        for group, of_group, found in zip(groups, members, profiles, strict=True):
            theirs = group_macs(of_group[:, known], others, scored)
            macs = np.c_[cosines.mac(group.sets.groups[0]), theirs]
            found.append(np.full((macs.shape[1], len(traits)), np.nan, np.float32))
            found[-1][:, cosines.known] = macs.T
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
        profiles = _profiles(map(models.load, entries), some, pool.words, traits)
        for group, by_period in zip(some, profiles, strict=True):
            values = likeness_to_others(np.stack(by_period, axis=1), time)
            series = weighted(Series.of_entries(entries, values, group.placebos))
            row = {"analysis": Analysis.TURN, "series": Of.STABILITY, "group": group.name}
            findings[group.name, source] = find_turn(
                row | {"source": source}, {VECTORS: series}, group.sets.left_out
            )
    return {"findings": [findings[key] for key in product(lists.groups, sources)]}
