"""One pass over the text for the steps, turns, gaps, movers and outside series."""

from collections.abc import Collection, Mapping
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from pressdrift.analyses.bias import LIST
from pressdrift.analyses.changes.findings import BySource, Questions, with_total
from pressdrift.analyses.changes.gaps import rivals
from pressdrift.analyses.changes.movers import MOVERS, movers
from pressdrift.analyses.changes.timeline import Leanings, Timeline, centre_all
from pressdrift.analyses.outside.correlations import CORRELATIONS, POINTS, by_year
from pressdrift.config.analysis import Event
from pressdrift.lexicons.wordlists import WordLists
from pressdrift.periods import as_year
from pressdrift.scores.association import without
from pressdrift.stats.evidence import Finding
from pressdrift.stats.inference import Analysis
from pressdrift.stats.panel import LabelSets
from pressdrift.stats.placebos import PlaceboPool
from pressdrift.tables import from_rows, stack
from pressdrift.training.catalogue import COARSE, Catalogue

_GAPS = [*LIST, "source", "other", "measure", "first_day", "last_day", "gap", "low", "high", "p"]


def _merged(pieces: BySource, runs: Mapping[str, np.ndarray]) -> BySource:
    return {s: {m: each.merged(runs[s]) for m, each in of.items()} for s, of in pieces.items()}


def _without_text(models: Catalogue, lists: WordLists, events: Collection[str]) -> list[Finding]:
    keys = [*LIST, "event", "source"]
    cases = product(lists.comparisons, lists.targets, events, models.sources(COARSE))
    rows = (dict(zip(keys, case, strict=True)) | {"analysis": Analysis.STEP} for case in cases)
    return [
        Finding.untested(row, "a step needs the text, and not only its vectors") for row in rows
    ]


def _timelines(
    models: Catalogue, leanings: Leanings, events: dict[str, Event]
) -> dict[str, Timeline]:
    sources = models.sources(COARSE, with_model=False)
    timelines = {source: Timeline(models, source, leanings, events) for source in sources}
    centre_all([*timelines.values()], leanings)
    return timelines


def find_changes(
    models: Catalogue,
    vocabulary: pd.DataFrame,
    lists: WordLists,
    distance: str,
    events: dict[str, Event],
    families: dict[str, list[str]],
    series: dict[str, dict[int, float]],
    seed: int,
) -> dict[str, Any]:
    """`series` has the outside values by year."""
    findings, gaps, moved, correlations, points = [], [], [], [], []
    if not models.store:
        findings = _without_text(models, lists, events)
    else:
        pool, periods = PlaceboPool.of(models, vocabulary, seed), models.periods
        words = pool.followed_by(lists.target_words, common=True)
        label_sets = {c: LabelSets.of(lists.compared(c), pool.counts) for c in lists.comparisons}
        timelines = models.remember(
            "timelines",
            ([*words], label_sets, events),
            lambda: _timelines(models, Leanings.of(models, words, label_sets, distance), events),
        )
        years = as_year(periods[0].last_day, ended=True) - as_year(periods[0].first_day)
        for comparison, sets in label_sets.items():
            measures = {s: t.measures(comparison) for s, t in timelines.items()}
            placebos = pool.for_targets(lists, comparison)
            moved += [
                movers(each, sets, years).assign(comparison=comparison, source=source)
                for source, each in measures.items()
            ]
            for target, listed in lists.targets.items():
                chosen, names = (
                    without(listed, sets.labels),
                    {"comparison": comparison, "target": target},
                )
                pieces = {s: each.series(chosen, placebos[target]) for s, each in measures.items()}
                runs = _merged(pieces, {s: t.runs for s, t in timelines.items()})
                questions = Questions(names, sets.left_out, runs)
                for event in events:
                    around = _merged(pieces, {s: t.event_runs[event] for s, t in timelines.items()})
                    uses = {s: t.fewest_uses(chosen, events[event]) for s, t in timelines.items()}
                    findings += questions.steps(event, events, around, uses)
                findings += questions.turns()
                findings += questions.between([*rivals([*timelines], families)], periods)
                gaps += questions.gaps
                for name, (source, each) in product(
                    series, with_total(runs).items() if series else ()
                ):
                    rows, pairs = by_year(
                        names | {"series": name, "source": source}, each, series[name]
                    )
                    correlations += rows
                    points += pairs
    return {
        "findings": findings,
        "gaps": from_rows(gaps, _GAPS),
        "movers": stack(moved, ["comparison", "source", *MOVERS]),
        "by_year": from_rows(correlations, CORRELATIONS),
        "yearly_points": from_rows(points, POINTS),
    }
