"""Holding words and labels the same over periods, so that vocabulary cannot pose as change."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from pressdrift.formatting import format_list
from pressdrift.scores.association import without
from pressdrift.tables import join_notes

MOST_LEFT_OUT = 25


class LabelSets(NamedTuple):
    """For each group, its labels, and then the same without each of `left_out` in turn."""

    names: list[str]
    groups: list[list[tuple[str, ...]]]
    left_out: list[str]

    @classmethod
    def of(cls, groups: Mapping[str, Sequence[str]], counts: pd.Series) -> LabelSets:
        """Only a group's most frequent labels are left out: in a long list the others are lost."""
        frequent = (
            counts.reindex([*labels]).dropna().nlargest(MOST_LEFT_OUT) for labels in groups.values()
        )
        left_out = list(dict.fromkeys(label for top in frequent for label in top.index))
        sets = [
            [tuple(without(labels, [out])) for out in ["", *left_out]] for labels in groups.values()
        ]
        return cls(list(groups), sets, left_out)

    @property
    def labels(self) -> list[str]:
        return list(dict.fromkeys(label for sets in self.groups for label in sets[0]))


def common_labels(
    has_label: pd.DataFrame, sets: LabelSets
) -> tuple[list[str], LabelSets, str | None]:
    """The coarse periods in which the groups have the same labels throughout, those, and a note.

    The periods with the fewest labels are given up until each group has a label in all the rest.
    """
    tables = [has_label.loc[list(group[0])] for group in sets.groups]
    scarcity = pd.concat([table.sum() for table in tables], axis=1).min(axis=1)
    starts = list(scarcity.sort_values(kind="stable").index)
    while starts and not all(table[starts].all(axis=1).any() for table in tables):
        starts.pop(0)
    kept = {label for table in tables for label in table.index[table[starts].all(axis=1)]}
    groups = [[tuple(w for w in chosen if w in kept) for chosen in group] for group in sets.groups]
    lost = [str(start).removesuffix("-01-01") for start in has_label.columns if start not in starts]
    used = ", ".join(
        f"{len(now[0])} of {len(before[0])} for {name}"
        for name, now, before in zip(sets.names, groups, sets.groups, strict=True)
    )
    note = join_notes(
        lost and f"a group has no label in the vectors of the periods from {format_list(lost)}",
        starts and len(kept) < len(sets.labels) and f"labels with vectors in every period: {used}",
    )
    return sorted(starts), sets._replace(groups=groups), note


class ColumnEffects(NamedTuple):
    effects: np.ndarray
    covariance: np.ndarray
    connected: np.ndarray


def column_effects(values: np.ndarray) -> ColumnEffects:
    """Least squares for value = row effect + column effect, where NaN is missing.

    Only differences between columns have meaning, and only among the `connected` ones: the largest
    set that is linked by shared rows. The others get NaN.
    """
    from scipy.sparse.csgraph import connected_components

    cells = np.isfinite(values).astype(float)
    linked = cells.T @ cells > 0
    component = np.zeros(len(linked), int) if linked.all() else connected_components(linked)[1]
    connected = component == np.bincount(component, cells.any(axis=0)).argmax()
    connected &= cells.any(axis=0)
    cells = cells * connected
    size = np.maximum(cells.sum(axis=1, keepdims=True), 1)
    filled = np.nan_to_num(values) * cells
    centred = (filled - filled.sum(axis=1, keepdims=True) / size) * cells
    information = np.diag(cells.sum(axis=0)) - cells.T @ (cells / size)
    # Its pseudo-inverse. It is singular only for a shift of all connected columns, and the others.
    free = np.outer(connected, connected) / max(connected.sum(), 1) + np.diag(~connected)
    inverse = np.linalg.inv(information + free) - free
    effects = inverse @ centred.sum(axis=0)
    df = cells.sum() - cells.any(axis=1).sum() - connected.sum() + 1
    variance = max((centred**2).sum() - effects @ centred.sum(axis=0), 0) / max(df, 1)
    return ColumnEffects(np.where(connected, effects, np.nan), variance * inverse, connected)
