"""The findings on bias: a target's trend and its level, per source and over all of them."""

from functools import reduce
from operator import add
from typing import Any

import numpy as np
import pandas as pd

from pressdrift.config.study import ALL_SOURCES
from pressdrift.controls.bias_panel import BiasPanel, measure_source
from pressdrift.controls.inference import NO_SHUFFLES, Finding, against_shuffles
from pressdrift.controls.matching import (
    NEIGHBOURS,
    Matches,
    against_matched_lists,
    reference_words,
)
from pressdrift.scores.wordlists import WordLists
from pressdrift.tables import stack
from pressdrift.training.catalogue import COARSE, REAL, Catalogue


def _trend(row: dict[str, Any], panels: list[BiasPanel]) -> Finding:
    slopes = [slope for panel in panels if (slope := panel.slopes[row["target"]]).spread]
    if not slopes:
        return Finding.untested(row, "no target word is in two periods that have labels")
    variants = max(len(slope.products) for slope in slopes)
    slope = reduce(add, (slope for slope in slopes if len(slope.products) == variants))
    observed = slope.products[REAL] / slope.spread
    row = row | {"observed": observed[0], "n": len(slope.words), "periods": len(slope.starts)}
    if variants == 1:
        return Finding.untested(row, NO_SHUFFLES)
    shuffled = np.array([v for name, v in slope.products.items() if name != REAL]) / slope.spread
    contrast = against_shuffles(observed[0] - observed[-1], shuffled[:, 0] - shuffled[:, -1])
    row |= {f"matched_{name}": float(value) for name, value in contrast._asdict().items()}
    return Finding.of(row, against_shuffles(observed[:-1], shuffled[:, :-1]), panels[0].held.labels)


def _level(row: dict[str, Any], panels: list[BiasPanel]) -> Finding:
    sums = reduce(add, (panel.levels for panel in panels))
    seen, in_target = sums[:, 0] > 0, panels[0].in_target[row["target"]]
    own, others = in_target & seen, panels[0].in_reference & seen & ~in_target
    if not panels[0].in_reference.any():
        return Finding.untested(row, "the models have no word counts to match on")
    if not own.any():
        return Finding.untested(row, "no target word is in a period that has labels")
    if others.sum() < NEIGHBOURS:
        return Finding.untested(row, f"under {NEIGHBOURS} other words to match")
    means = sums[:, 1:] / np.maximum(sums[:, :1], 1)
    frequency, bias = means[:, 0], means[:, 1:]
    test = against_matched_lists(
        bias[own], bias[others], Matches(frequency[own], frequency[others])
    )
    periods = len({start for panel in panels for start in panel.held.starts})
    return Finding.of(row | {"n": own.sum(), "periods": periods}, test, panels[0].held.labels)


def bias_findings(
    catalogue: Catalogue, lists: WordLists, counts: pd.Series, x: pd.Series, distance: str
) -> tuple[list[Finding], pd.DataFrame]:
    """The findings, and the net bias per word and model that the hierarchical model takes.

    `counts` has each word's frequency in the study, and `x` each period's index by its start.
    """
    reference = reference_words(counts)
    by_source = {
        source: measure_source(catalogue, source, lists, reference, x, distance)
        for source in catalogue.sources(COARSE)
    }
    findings = []
    for comparison in lists.comparisons:
        scopes = {source: [panels[comparison]] for source, panels in by_source.items()}
        scopes = {ALL_SOURCES: [panels[comparison] for panels in by_source.values()]} | scopes
        for analysis, judge in (("trend", _trend), ("level", _level)):
            for target in lists.targets:
                for source, panels in scopes.items():
                    note = panels[0].held.note if len(panels) == 1 else None
                    row = {"comparison": comparison, "target": target, "source": source}
                    findings.append(judge(row | {"analysis": analysis, "note": note}, panels))
    net = (
        panel.net_bias().assign(comparison=comparison, source=source)
        for source, panels in by_source.items()
        for comparison, panel in panels.items()
    )
    return findings, stack(net, ["comparison", "source", "start", "word", "bias"])
