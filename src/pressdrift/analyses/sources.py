"""Slopes across sources, from the hierarchical model."""

from itertools import product
from pathlib import Path

import pandas as pd

from pressdrift.analyses.context import Context, Tables
from pressdrift.files import safe_name
from pressdrift.statistics.shifts import LIST
from pressdrift.tables import from_rows

_COLUMNS = [*LIST, "kind", "name", "other", "mean", "sd", "hdi_low", "hdi_high", "note"]
_NO_FIT = {"kind": "press", "name": "all", "note": "under two sources have scores in two periods"}


def analyse_sources(context: Context, net: pd.DataFrame, posteriors: Path, cores: int) -> Tables:
    """Fit each target's net bias, and save the posterior as `<comparison>/<target>.nc`."""
    pairs = list(product(context.lists.comparisons, context.lists.targets))
    rows = {pair: [_NO_FIT] for pair in pairs}
    slots = int((net.groupby("source")["start"].nunique() > 1).sum())
    if slots > 1:
        # Loading PyMC takes seconds, which a study of one source is spared.
        from pressdrift.controls.hierarchy import fit_hierarchy, slope_rows
        from pressdrift.statistics.bayes import save_posterior

        net = net.assign(x=net["start"].map(context.x))
        for comparison, target in pairs:
            own = (net["comparison"] == comparison) & net["word"].isin(
                context.lists.targets[target]
            )
            seed = context.seed("sources", comparison, target)
            if fit := fit_hierarchy(net[own], slots, context.config.sampling, seed, cores):
                rows[comparison, target] = slope_rows(fit, context.config.families)
                path = posteriors / safe_name(comparison) / f"{safe_name(target)}.nc"
                save_posterior(fit.draws, path, {"slope": fit.sources})
    named = (dict(zip(LIST, pair, strict=True)) | row for pair in pairs for row in rows[pair])
    return {"source_slopes": from_rows(named, _COLUMNS)}
