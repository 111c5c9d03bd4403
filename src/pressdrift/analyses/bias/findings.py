"""The findings on bias: a target's trend and its level, per source and over all of them."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, product
from typing import Any

import numpy as np
import pandas as pd

from pressdrift.analyses.bias import LIST
from pressdrift.analyses.bias.counts import CountsPanel
from pressdrift.analyses.bias.panel import Usual, VectorsPanel, in_each, measure_usual
from pressdrift.analyses.bias.tally import sides_of
from pressdrift.config.study import ALL_SOURCES
from pressdrift.formatting import format_list
from pressdrift.lexicons.wordlists import WordLists
from pressdrift.scores.association import without
from pressdrift.stats.evidence import COUNTS, SECOND_TESTS, VECTORS, Evidence, Finding, pool, weigh
from pressdrift.stats.inference import Analysis
from pressdrift.stats.noise import NO_NOISE, Runs, Shuffles
from pressdrift.stats.panel import LabelSets, common_labels
from pressdrift.stats.placebos import PlaceboPool
from pressdrift.stats.slopes import with_curve
from pressdrift.tables import from_rows, join_notes, ordered, stack
from pressdrift.tokens.windows import count_nearby
from pressdrift.training.adjustments import without_reprinted
from pressdrift.training.catalogue import COARSE, PERIOD, Catalogue

_COOCCURRENCE = [
    *(*LIST, *PERIOD, "near_first", "near_second", "log_odds", "low", "high"),
    *("all_first", "all_second", "note", "uses", "about_first", "about_second", "lead"),
]
_REFERENCE_WORDS = 200
_NOTHING = {
    Analysis.TREND: "no target word is in two periods that have labels",
    Analysis.LEVEL: "no target word is in a period that has labels",
}


class _Measurements:
    """The evidence of each source, by (analysis, comparison, target) and then by measure."""

    def __init__(
        self,
        models: Catalogue,
        vocabulary: pd.DataFrame,
        lists: WordLists,
        distance: str,
        seed: int,
    ) -> None:
        self._models, self._lists, self._distance, self._seed = models, lists, distance, seed
        self.periods = models.periods
        self._pool = PlaceboPool.of(models, vocabulary, seed)
        self._placebos = {name: self._pool.for_targets(lists, name) for name in lists.comparisons}
        self.label_sets = {
            name: LabelSets.of(lists.compared(name), self._pool.counts)
            for name in lists.comparisons
        }
        self.evidence: dict[tuple, dict[str, dict[str, Evidence]]] = defaultdict(
            lambda: defaultdict(dict)
        )
        self.notes: dict[tuple[str, str], str | None] = {}
        self.has_shuffles: dict[str, bool] = {}
        self.net_bias: list[pd.DataFrame] = []
        self.cooccurrence: list[dict[str, Any]] = []

    def _targets(self, comparison: str) -> dict[str, list[str]]:
        labels = self._lists.labels_in(comparison)
        return {name: without(words, labels) for name, words in self._lists.targets.items()}

    def _keep(
        self, source: str, names: tuple[str, str], found: dict[tuple[str, Analysis], Evidence]
    ) -> None:
        for (measure, analysis), evidence in found.items():
            self.evidence[analysis, *names][measure][source] = evidence

    def _count_panels(self, runs: Runs, words: pd.Index) -> dict[str, CountsPanel]:
        models, sides = self._models, {name: sides_of(s) for name, s in self.label_sets.items()}
        assert models.store
        nearby = count_nearby(models.store, runs.documents, words.tolist(), sides, passages=True)
        return {
            name: CountsPanel(nearby, name, words, sets, runs, models.x, self._seed)
            for name, sets in self.label_sets.items()
        }

    def count(self, source: str, runs: Runs) -> dict[tuple[str, str], float]:
        """Gives each list's `likeness`."""
        models, alike = self._models, {}
        # In a notebook, the next list's words are probably among the common ones.
        listed = [*self._lists.target_words, *self._lists.labels]
        words = self._pool.followed_by(listed, common=models.memory is not None)
        panels = models.remember(
            ("counts", source),
            (words.tolist(), self.label_sets),
            lambda: self._count_panels(runs, words),
        )
        ends = {
            entry.first_day: entry.last_day
            for entry in models.entries
            if entry.resolution == COARSE
        }
        for comparison, panel in panels.items():
            for target, members in self._targets(comparison).items():
                placebos = self._placebos[comparison][target]
                found, alike[comparison, target] = panel.evidence(members, placebos)
                self._keep(source, (comparison, target), found)
                names = {"comparison": comparison, "target": target, "source": source}
                self.cooccurrence += [
                    names | row | {"last_day": ends[row["first_day"]]}
                    for row in panel.rows(members)
                ]
        return alike

    def embed(self, source: str, runs: Runs | None, alike: dict[tuple[str, str], float]) -> None:
        models, pool, labels = self._models, self._pool.words, self._lists.labels
        reference = pool[:: len(pool) // _REFERENCE_WORDS + 1]
        words = pd.Index(dict.fromkeys(self._lists.target_words), dtype=object)
        shuffles, panels = Shuffles(models, source, labels, runs, self._seed), {}
        self.has_shuffles[source] = shuffles.exist
        for comparison, sets in self.label_sets.items():
            starts, common, self.notes[comparison, source] = common_labels(shuffles.has_label, sets)
            if x := {start: models.x[start] for start in starts}:
                lists = (words, self._targets(comparison), sets.labels)
                panels[comparison] = VectorsPanel(shuffles, x, common, *lists, self._distance)
        usual = models.remember(
            ("usual", source), (labels, self.label_sets), list[dict[str, Usual]]
        )
        variants = chain([shuffles.real], shuffles.each([*reference], [*words])) if panels else ()
        for number, variant in enumerate(variants):
            if number == len(usual):
                others = pool if shuffles.are_retrained or not number else None
                usual.append(measure_usual(panels, variant, reference, others, labels))
            cosines = in_each(variant, words, labels)
            for comparison, panel in panels.items():
                panel.add(cosines, usual[number][comparison])
        for comparison, panel in panels.items():
            for target, placebos in self._placebos[comparison].items():
                found = panel.evidence(target, placebos, alike.get((comparison, target), 1))
                self._keep(source, (comparison, target), found)
            self.net_bias.append(panel.net_bias().assign(comparison=comparison, source=source))


def _caveats(
    source: str, measures: dict[str, dict[str, Evidence]], analysis: Analysis, has_shuffles: bool
) -> Iterator[str]:
    if not any(source in by_source for by_source in measures.values()):
        yield _NOTHING[analysis]
        return
    for name in without(measures, SECOND_TESTS):
        if source not in (by_source := measures[name]):
            yield f"the {name} give nothing"
        elif np.isnan(by_source[source].variance[0]):
            too_little = f"too little text to measure the noise of the {name}"
            yield too_little if has_shuffles or name == COUNTS else NO_NOISE


def _findings(found: _Measurements, names: tuple, sources: list[str]) -> Iterator[Finding]:
    """Over all sources, if there are several, and then in each."""
    analysis, comparison, _ = names
    measures = {
        name: found.evidence[names][name]
        for name in (VECTORS, COUNTS, *SECOND_TESTS)
        if found.evidence[names][name]
    }
    notes = {
        source: join_notes(
            *_caveats(source, measures, analysis, found.has_shuffles[source]),
            found.notes.get((comparison, source)),
        )
        for source in sources
    }
    scopes = {source: [source] for source in sources}
    if len(sources) > 1:
        scopes = {ALL_SOURCES: sources} | scopes
        by_note = defaultdict(list)
        for source in filter(notes.get, sources):
            by_note[notes[source]].append(source)
        notes[ALL_SOURCES] = join_notes(
            *(f"in {format_list(where, 999)}: {note}" for note, where in by_note.items())
        )
    for scope, members in scopes.items():
        row = dict(zip(["analysis", *LIST, "source"], (*names, scope), strict=True))
        row["note"] = notes[scope]
        parts = {name: [of[s] for s in members if s in of] for name, of in measures.items()}
        pooled = {
            name: with_curve(pool(each), found.periods) for name, each in parts.items() if each
        }
        yield weigh(row, pooled, found.label_sets[comparison].left_out) if pooled else Finding(row)


def bias_findings(
    models: Catalogue, vocabulary: pd.DataFrame, lists: WordLists, distance: str, seed: int
) -> dict[str, Any]:
    """The findings, the table of counts, and the net bias that the hierarchical model takes."""
    models = without_reprinted(models)
    found = _Measurements(models, vocabulary, lists, distance, seed)
    sources = models.sources(COARSE, with_model=False)
    for source in sources:
        runs = Runs.of(models, source) if models.store else None
        found.embed(source, runs, found.count(source, runs) if runs else {})
    questions = product(lists.comparisons, (Analysis.TREND, Analysis.LEVEL), lists.targets)
    return {
        "findings": [
            f for c, analysis, t in questions for f in _findings(found, (analysis, c, t), sources)
        ],
        "cooccurrence": ordered(from_rows(found.cooccurrence, _COOCCURRENCE), *LIST),
        "net_bias": stack(found.net_bias, ["comparison", "source", "first_day", "word", "bias"]),
    }
