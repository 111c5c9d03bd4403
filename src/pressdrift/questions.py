"""Putting one question to a finished study, with a new word list."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from pressdrift.analyses.bias.findings import bias_findings
from pressdrift.analyses.changes.tables import find_changes
from pressdrift.analyses.correlations.findings import stability_findings
from pressdrift.analyses.findings.influence import DOCUMENTS
from pressdrift.analyses.findings.judge import tables_of
from pressdrift.analyses.findings.tables import KEYS, curves_table, evidence_table
from pressdrift.analyses.languages import analyse_each
from pressdrift.analyses.outside.correlations import correlate_series
from pressdrift.analyses.traits.findings import valence_findings
from pressdrift.analyses.weat.findings import weat_findings
from pressdrift.config.analysis import Event
from pressdrift.config.study import Config
from pressdrift.errors import UserError
from pressdrift.lexicons.series import Value, by_kind
from pressdrift.lexicons.wordlists import WordLists
from pressdrift.stats.inference import Analysis
from pressdrift.tables import stack, with_years
from pressdrift.training.adjustments import with_phrases
from pressdrift.training.catalogue import Catalogue

SERIES = "series"
QUESTIONS = [*map(str, Analysis), SERIES]
ON_GROUPS = (Analysis.VALENCE, Analysis.VALENCE_GAP, Analysis.EVENT)


class Answer(NamedTuple):
    """Rows as in the tables of a run. `q` allows for these findings alone."""

    findings: pd.DataFrame
    evidence: pd.DataFrame
    details: pd.DataFrame
    """The series behind them: the rows of `cooccurrence`, `curves`, `gaps` or `series_points`."""
    influence: pd.DataFrame

    @property
    def verdict(self) -> str:
        """The first finding's, which is the one over all sources where there is one."""
        return str(self.findings["verdict"].iloc[0])

    def __repr__(self) -> str:
        keys = ["target", "group", "event", "source", "other", "series", "kind", "verdict"]
        more = [
            "toward",
            "estimate",
            "r",
            "q",
            "placebo_rank",
            "date",
            "until",
            "change",
            "rests_on",
            "note",
        ]
        return self.findings.filter(keys + more).dropna(axis=1, how="all").to_string(index=False)


class Asker(NamedTuple):
    config: Config
    models: Catalogue
    vocabulary: pd.DataFrame
    lists: WordLists

    def _run(self, function: Any, *sections: str, **settings: Any) -> dict[str, Any]:
        given = {"models": self.models, "vocabulary": self.vocabulary}
        given |= {"lists": self.lists.only(*sections), "seed": self.config.training.seed}
        return analyse_each(function, given | settings, self.config.languages)

    def _changes(self, events: Mapping[str, Event], series: Mapping) -> dict[str, Any]:
        settings = {"distance": self.config.scoring.distance, "families": self.config.families}
        return self._run(
            find_changes, "comparisons", "targets", events=events, series=series, **settings
        )

    def _on_groups(self, events: Mapping[str, Event]) -> dict[str, Any]:
        findings, has_fine = [], self.config.periods.fine is not None
        if self.lists.traits:
            scoring = self.config.scoring
            findings += self._run(valence_findings, "comparisons", "traits", scoring=scoring)[
                "findings"
            ]
        if self.lists.traits and has_fine:
            findings += self._run(stability_findings, "comparisons", "traits")["findings"]
        if self.lists.attributes and has_fine:
            findings += self._run(weat_findings, "comparisons", "attributes", events=events)[
                "findings"
            ]
        return {"findings": findings}

    def ask(self, analysis: Analysis, events: Mapping[str, Event]) -> Answer:
        """About the targets, or about the groups if there are none."""
        if not self.lists.targets:
            found = self._on_groups(events)
        elif analysis in (Analysis.TREND, Analysis.LEVEL):
            distance = self.config.scoring.distance
            found = self._run(bias_findings, "comparisons", "targets", distance=distance)
        else:
            # Events cut the text into pieces, so other questions need them to answer as a run does.
            found = self._changes(events, {})
        if not (asked := [f for f in found["findings"] if f.row["analysis"] == analysis]):
            raise UserError(
                f"this study has nothing to answer '{analysis}' with; {_needs(analysis)}"
            )
        details = (
            found["gaps"]
            if analysis == Analysis.GAP
            else found.get("cooccurrence", curves_table(asked))
        )
        config = self.config
        study = (self.models, self.vocabulary, self.lists, config.scoring.distance)
        tables = tables_of(asked, *study, dict(events), config.families)
        return Answer(
            tables["findings"], tables["evidence"], with_years(details), tables["influence"]
        )

    def correlate(self, values: list[Value], bias: pd.DataFrame) -> Answer:
        yearly, by_word = by_kind({SERIES: values})
        found = self._changes(self.config.events, yearly)
        tables = correlate_series(found["by_year"], found["yearly_points"], bias, by_word)
        return Answer(
            tables["series_correlations"],
            evidence_table([]),
            tables["series_points"],
            stack([], [*KEYS, *DOCUMENTS]),
        )

    def with_target(self, words: Mapping[str, list[str]], comparison: str | None) -> Asker:
        """With the words of each language as the only target, or none; and maybe one comparison."""

        def changed(lists: WordLists, language: str) -> WordLists:
            pairs = {
                name: pair for name, pair in lists.comparisons.items() if comparison in (None, name)
            }
            return replace(
                lists,
                comparisons=pairs,
                targets={"words": words.get(language, [])} if words else {},
            )

        each = {
            language: changed(lists, language) for language, lists in self.lists.languages.items()
        }
        lists = replace(changed(self.lists, self.config.languages[0]), languages=each)
        lists = lists.expanded(lambda: self.vocabulary)
        return self._replace(lists=lists, models=with_phrases(self.models, lists.words))


def _needs(analysis: Analysis) -> str:
    needs = {
        Analysis.GAP: "it takes two sources with text in one language",
        Analysis.STEP: "give an `event`",
        Analysis.EVENT: "it takes an `event`, `attributes` and fine periods",
        Analysis.TURN: "it takes words and text, or else `traits` or `attributes`",
    }
    return needs.get(analysis, "it takes `traits` and a comparison")
