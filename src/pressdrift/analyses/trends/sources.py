"""Slopes across sources, from the hierarchical model."""

from collections import Counter
from collections.abc import Iterable
from itertools import product
from pathlib import Path

import pandas as pd

from pressdrift.analyses.bias import LIST
from pressdrift.config.analysis import Sampling
from pressdrift.files import derive_seed, read_json, safe_name
from pressdrift.kept import NOT_KEPT, Kept
from pressdrift.lexicons.wordlists import WordLists
from pressdrift.tables import Tables, from_rows, where
from pressdrift.training.catalogue import (
    COARSE,
    REAL,
    Catalogue,
    PlannedModel,
)

_COLUMNS = [*LIST, "kind", "name", "other", "mean", "sd", "hdi_low", "hdi_high", "note"]
_NO_FIT = {"kind": "press", "name": "all", "note": "under two sources have scores in two periods"}


def _slots(entries: Iterable[PlannedModel]) -> int:
    """How many sources could have a slope."""
    real = (e.source for e in entries if e.key and (e.resolution, e.variant) == (COARSE, REAL))
    return sum(periods > 1 for periods in Counter(real).values())


def compile_models(plan: Path, families: dict[str, list[str]]) -> dict[str, list[int]]:
    """Those that the fits will need, while the word vectors are still being trained."""
    from pressdrift.analyses.trends import hierarchy, model

    model.compiled()
    entries = [PlannedModel(**entry) for entry in read_json(plan)["models"]]
    languages = {entry.language for entry in entries}
    sizes = sorted(
        {_slots(e for e in entries if e.language == each) for each in languages} - {0, 1}
    )
    for slots in sizes:
        hierarchy.compiled(slots, len(families))
    return {"compiled": sizes}


def fit_sources(
    models: Catalogue,
    net_bias: pd.DataFrame,
    lists: WordLists,
    families: dict[str, list[str]],
    sampling: Sampling,
    seed: int,
    posteriors: Path,
    cores: int,
    kept: Kept = NOT_KEPT,
) -> Tables:
    """Fit each target's net bias, and save the posterior as `<comparison>/<target>.nc`."""
    pairs = list(product(lists.comparisons, lists.targets))
    rows = {pair: [_NO_FIT] * (len(models.sources(COARSE)) > 1) for pair in pairs}
    if (slots := _slots(models.entries)) > 1:
        # Loading the sampler takes seconds, which a study of one source is spared.
        from pressdrift.analyses.trends.hierarchy import fit_hierarchy, slope_rows
        from pressdrift.stats.bayes import save_posterior

        net = net_bias.assign(x=net_bias["first_day"].map(models.x))
        for comparison, target in pairs:
            cells = where(net[net["word"].isin(lists.targets[target])], comparison=comparison)
            fit_seed = derive_seed(seed, ["sources", comparison, target])
            if fit := fit_hierarchy(cells, slots, families, sampling, fit_seed, cores, kept):
                rows[comparison, target] = slope_rows(fit, families)
                path = posteriors / safe_name(comparison) / f"{safe_name(target)}.nc"
                save_posterior(fit.draws, path, {"slope": fit.sources})
    named = (dict(zip(LIST, pair, strict=True)) | row for pair in pairs for row in rows[pair])
    return {"source_slopes": from_rows(named, _COLUMNS)}
