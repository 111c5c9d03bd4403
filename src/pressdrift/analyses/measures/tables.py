"""The field's standard measures, for each source and coarse period."""

from math import isnan

from pressdrift.config.analysis import Measure
from pressdrift.files import derive_seed
from pressdrift.lexicons.wordlists import WordLists
from pressdrift.scores.measures import MEASURES
from pressdrift.stats.noise import with_controls
from pressdrift.stats.spread import noise_band, with_intervals
from pressdrift.tables import Tables, from_rows, ordered
from pressdrift.training.catalogue import PERIOD, REAL, Catalogue
from pressdrift.vectors import Vectors

_NAMES = ["measure", "method", "comparison", "target"]
_VALUES = ["value", "effect_size", "p", "note"]


def score_measures(
    models: Catalogue, lists: WordLists, measures: dict[str, Measure], seed: int
) -> Tables:
    def row(model: Vectors, name: str, is_real: bool) -> dict:
        measure = measures[name]
        first, second = lists.compared(measure.comparison).values()
        targets = (lists.targets[measure.target], lists.targets.get(measure.contrast or "", []))
        test_seed = derive_seed(seed, [name]) if is_real else None
        result = MEASURES[measure.method](model, first, second, *targets, test_seed)
        note = "a word list has too few words in the model" if isnan(result.value) else None
        if measure.method.endswith("weat") and isnan(result.effect_size):
            note = note or "an effect size and p need more than one word a side, and some spread"
        return {"measure": name, **measure.model_dump(), **result._asdict(), "note": note}

    keys = [*_NAMES, *PERIOD]
    rows = (
        entry.place | row(model, name, entry.variant == REAL)
        for entry, model in with_controls(models, lists)
        for name in measures
    )
    scores = from_rows(rows, ["variant", *keys, *_VALUES])
    table = with_intervals(scores, keys, "value")
    table = table.merge(noise_band(scores, keys, "value"), on=keys, how="left")
    return {"measures": ordered(table, "measure")}
