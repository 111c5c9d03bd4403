"""Ma, Peng and Zhu's scores in one model, as tables."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pandas as pd

from pressdrift.scores.association import Cosines, listed, weat, without
from pressdrift.scores.vectors import present
from pressdrift.scores.wordlists import WordLists
from pressdrift.tables import join_notes, stack

if TYPE_CHECKING:
    from gensim.models import KeyedVectors


def association_table(model: KeyedVectors, lists: WordLists) -> pd.DataFrame:
    """MAC, and DiffMAC(G, w) = MAC(G, w) - MAC(C, w), for each group and trait in the model."""
    cosines = Cosines(model, lists.traits, lists.labels)

    def parts() -> Iterator[pd.DataFrame]:
        for group, comparison, other in lists.rivals():
            groups = {name: lists.groups[name] for name in (group, other) if name}
            own, rival = cosines.mac([lists.groups[group], groups.get(other or "", [])]).T
            note = join_notes(cosines.missing(groups), other is None and "in no comparison")
            scores = {"trait": cosines.words, "mac": own, "diff_mac": own - rival, "note": note}
            yield pd.DataFrame({"group": group, "comparison": comparison, **scores})

    return stack(parts(), ["group", "comparison", "trait", "mac", "diff_mac", "note"])


def mac_profiles(model: KeyedVectors, lists: WordLists) -> pd.DataFrame:
    """MAC with a row per trait and a column per group."""
    cosines = Cosines(model, lists.traits, lists.labels)
    return pd.DataFrame(cosines.mac([*lists.groups.values()]), cosines.words, [*lists.groups])


def weat_table(model: KeyedVectors, lists: WordLists) -> pd.DataFrame:
    """A row per label that the model has; one empty row for a group that has none."""
    scores = weat(model, lists.labels, lists.attributes["pleasant"], lists.attributes["unpleasant"])
    lacking = [name for name, words in lists.attributes.items() if not present(model, words)]
    reason = f"no {' or '.join(lacking)} word is in the model" if lacking else None

    def part(group: str) -> pd.DataFrame:
        labels = present(model, lists.groups[group])
        if not labels:
            return pd.DataFrame({"group": [group], "note": f"no label of {group} is in the model"})
        absent = without(lists.groups[group], labels)
        note = join_notes(reason, absent and f"{group} lacks {listed(absent)}")
        values = scores[labels].to_numpy()
        return pd.DataFrame({"group": group, "label": labels, "weat": values, "note": note})

    return stack(map(part, lists.groups), ["group", "label", "weat", "note"])
