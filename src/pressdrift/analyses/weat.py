"""The WEAT series of each group, and the paper's t-test of each event on it."""

from itertools import product

import pandas as pd

from pressdrift.analyses.context import PERIOD, Context, Tables, ordered
from pressdrift.controls.spread import with_intervals
from pressdrift.scores.trait_tables import weat_table
from pressdrift.statistics.events import event_t_test, sides
from pressdrift.tables import from_rows, stack
from pressdrift.training.catalogue import FINE

_EVENTS = [
    *("event", "group", "source", "t", "df", "p", "cohens_d"),
    *("mean_before", "mean_after", "n_before", "n_after", "note"),
]


def analyse_weat(context: Context) -> Tables:
    keys = ["group", *PERIOD, "label"]
    parts = context.score(lambda model: weat_table(model, context.lists), FINE, "resample")
    scores = stack(parts, ["variant", *keys, "weat", "note"]).astype({"label": "str"})
    return {"weat": ordered(with_intervals(scores, keys, "weat"), "group")}


def analyse_events(context: Context, weat: pd.DataFrame) -> Tables:
    scored = weat.dropna(subset="weat")

    def row(name: str, group: str, source: str) -> dict:
        own = scored[(scored["group"] == group) & (scored["source"] == source)]
        windows = sides(context.config.events[name], own["start"].to_numpy(), own["end"].to_numpy())
        before, after = (own["weat"].to_numpy()[window] for window in windows)
        return {"event": name, "group": group, "source": source, **event_t_test(before, after)}

    cases = product(context.config.events, context.lists.groups, context.catalogue.sources(FINE))
    return {"events": from_rows((row(*case) for case in cases), _EVENTS)}
