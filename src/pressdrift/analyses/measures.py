"""The field's standard measures, for each source and coarse period."""

from __future__ import annotations

from math import isnan
from typing import TYPE_CHECKING

import pandas as pd

from pressdrift.analyses.context import PERIOD, Context, Tables, ordered
from pressdrift.controls.spread import noise_band, with_intervals
from pressdrift.scores.measures import MEASURES
from pressdrift.tables import from_rows, stack
from pressdrift.training.catalogue import COARSE

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

_NAMES = ["measure", "method", "comparison", "target"]
_VALUES = ["value", "effect_size", "p", "note"]


def analyse_measures(context: Context) -> Tables:
    lists = context.lists

    def row(model: KeyedVectors, name: str) -> dict:
        measure = context.config.measures[name]
        first, second = lists.compared(measure.comparison).values()
        targets = (lists.targets[measure.target], lists.targets.get(measure.contrast or "", []))
        result = MEASURES[measure.method](model, first, second, *targets, context.seed(name))
        note = "a word list has too few words in the model" if isnan(result.value) else None
        return {"measure": name, **measure.model_dump(), **result._asdict(), "note": note}

    def scorer(model: KeyedVectors) -> pd.DataFrame:
        return from_rows((row(model, name) for name in context.config.measures), _NAMES + _VALUES)

    keys = [*_NAMES, *PERIOD]
    scores = stack(
        context.score(scorer, COARSE, "shuffle", "resample"), ["variant", *keys, *_VALUES]
    )
    table = with_intervals(scores, keys, "value")
    table = table.merge(noise_band(scores, keys, "value"), on=keys, how="left")
    return {"measures": ordered(table, "measure")}
