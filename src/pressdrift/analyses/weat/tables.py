"""The WEAT series of each group, and the paper's t-test of each event on it."""

from itertools import chain, product

import pandas as pd

from pressdrift.analyses.weat.events import event_t_test
from pressdrift.config.analysis import Event
from pressdrift.formatting import format_list
from pressdrift.lexicons.wordlists import WordLists
from pressdrift.scores.association import label_weat, without
from pressdrift.scores.lookup import present
from pressdrift.stats.spread import with_intervals
from pressdrift.stats.step import sides
from pressdrift.tables import Tables, from_rows, join_notes, ordered, where
from pressdrift.training.catalogue import FINE, PERIOD, Catalogue, Kind
from pressdrift.vectors import Vectors

_EVENTS = [
    *("event", "group", "source", "t", "df", "p", "cohens_d"),
    *("mean_before", "mean_after", "n_before", "n_after", "note"),
]


def weat_rows(model: Vectors, lists: WordLists) -> list[dict]:
    """A row per label that the model has; one empty row for a group that has none."""
    scores = label_weat(
        model, lists.labels, lists.attributes["pleasant"], lists.attributes["unpleasant"]
    ).to_dict()
    lacking = [name for name, words in lists.attributes.items() if not present(model, words)]
    reason = f"no {' or '.join(lacking)} word is in the model" if lacking else None

    def rows(group: str) -> list[dict]:
        labels = [label for label in lists.groups[group] if label in scores]
        if not labels:
            return [{"group": group, "note": f"no label of {group} is in the model"}]
        absent = without(lists.groups[group], labels)
        note = join_notes(reason, absent and f"{group} lacks {format_list(absent)}")
        return [{"group": group, "label": w, "weat": scores[w], "note": note} for w in labels]

    return [*chain(*map(rows, lists.groups))]


def score_weat(models: Catalogue, lists: WordLists) -> Tables:
    keys = ["group", *PERIOD, "label"]
    each = models.each(FINE, Kind.RESAMPLE)
    rows = (row | entry.place for entry, model in each for row in weat_rows(model, lists))
    scores = from_rows(rows, ["variant", *keys, "weat", "note"]).astype({"label": "str"})
    return {"weat": ordered(with_intervals(scores, keys, "weat"), "group")}


def compare_events(weat: pd.DataFrame, events: dict[str, Event]) -> Tables:
    scored = weat.dropna(subset="weat")

    def row(name: str, group: str, source: str) -> dict:
        rows = where(scored, group=group, source=source)
        windows = sides(events[name], rows["first_day"], rows["last_day"])
        before, after = (rows["weat"].to_numpy()[window] for window in windows)
        return {"event": name, "group": group, "source": source, **event_t_test(before, after)}

    cases = product(events, weat["group"].unique(), weat["source"].unique())
    return {"events": from_rows((row(*case) for case in cases), _EVENTS)}
