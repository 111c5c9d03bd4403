"""The words that drive each finding, with their neighbours and passages."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from pressdrift.config.study import ALL_SOURCES
from pressdrift.figures.source import where
from pressdrift.scores.evidence import Passage, PassageFinder, Query, neighbours
from pressdrift.statistics.events import sides
from pressdrift.study import Study
from pressdrift.training.variants import within

WORDS, NEIGHBOURS, PASSAGES_PER_PERIOD = 3, 8, 2
SEARCHED_TOKENS_PER_PERIOD = 20_000_000

Table = Callable[[str], pd.DataFrame]


@dataclass
class Evidence:
    """One word in one source. `near` names the words that its passages must also have."""

    source: str
    query: Query
    near: str
    neighbours: dict[str, list[str]] = field(default_factory=dict)
    passages: list[Passage] = field(default_factory=list)


def _word_scores(study: Study, table: Table, finding: dict[str, Any]) -> pd.Series:
    """Each candidate word's contribution, positive when it raises the estimate."""

    def rows(name: str, *keys: str) -> pd.DataFrame:
        return where(table(name), **{key: finding[key] for key in keys})

    if finding["analysis"] == "trend":
        shifts = rows("word_shifts", "comparison", "target", "source").set_index("word")
        # A word weighs in the slope by about the spread of its periods.
        return shifts["slope"] * shifts["periods"] ** 2
    if finding["analysis"] == "level":
        source = ["source"] * (finding["source"] != ALL_SOURCES)
        bias = rows("bias", "comparison", "target", *source)
        own = bias["bias"] - bias.groupby(["source", "start"])["bias"].transform("mean")
        return own.groupby(bias["word"]).sum()
    if finding["analysis"] == "valence":
        top = where(rows("top_traits", "comparison", "group", "source"), scope="period")
        terms = (top["valence"] - top["valence"].mean()) * (top["start"] - top["start"].mean())
        return terms.groupby(top["trait"]).sum()
    weat = rows("weat", "group", "source")
    windows = sides(
        study.config.events[finding["event"]], weat["start"].to_numpy(), weat["end"].to_numpy()
    )
    before, after = (weat[window].groupby("label")["weat"].mean() for window in windows)
    return after - before


def _drivers(
    study: Study, table: Table, finding: dict[str, Any]
) -> tuple[list[str], str, list[str]]:
    """The driving words, and the name and words of the list that they stand near."""
    scores = (_word_scores(study, table, finding) * np.sign(finding["estimate"])).dropna()
    up, lists = finding["estimate"] > 0, study.lists
    if finding["analysis"] == "event":
        name = "pleasant" if up else "unpleasant"
        return list(scores.nlargest(WORDS).index), name, lists.attributes[name]
    group = (
        finding["group"]
        if finding["analysis"] == "valence"
        else lists.comparisons[finding["comparison"]][int(not up)]
    )
    return list(scores.nlargest(WORDS).index), group, lists.groups[group]


def gather(study: Study, findings: Sequence[dict[str, Any]]) -> list[list[Evidence]]:
    """Evidence per finding. A finding over all sources is shown in the largest of them."""
    table, periods = cache(study.table), study.periods()
    if periods.empty:
        return [[] for _ in findings]
    largest = str(periods.groupby("source")["vocabulary"].sum().idxmax())
    by_source: dict[str, list[Evidence]] = defaultdict(list)
    gathered = []
    for finding in findings:
        source = finding["source"] if finding["source"] in set(periods["source"]) else largest
        words, near, labels = _drivers(study, table, finding)
        gathered.append([Evidence(source, Query(word, tuple(labels)), near) for word in words])
        by_source[source] += gathered[-1]
    for source, items in by_source.items():
        for period, model in study.models(source=source):
            nearest = neighbours(model, sorted({item.query.word for item in items}), NEIGHBOURS)
            for item in (item for item in items if item.query.word in nearest):
                item.neighbours[f"{period['start']}–{period['end']}"] = nearest[item.query.word]
        if study.config.corpus:
            _add_passages(study, source, items)
    return gathered


def _add_passages(study: Study, source: str, items: list[Evidence]) -> None:
    queries = [item.query for item in items]
    finder, documents = PassageFinder(study.store, queries), study.store.documents(source)
    for start, end in study.periods(source=source)[["start", "end"]].to_numpy():
        part = within(documents, (start, end))
        found = list(finder.find(part, queries, PASSAGES_PER_PERIOD, SEARCHED_TOKENS_PER_PERIOD))
        for item in items:
            item.passages += sorted(
                (p for p in found if p.query == item.query), key=lambda p: p.date
            )
