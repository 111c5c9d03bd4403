"""The words that drive each finding, with their neighbours and passages."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from pressdrift.periods import Period, as_year
from pressdrift.report.claims import points_up
from pressdrift.scores.lookup import neighbours
from pressdrift.stats.inference import Analysis
from pressdrift.stats.step import sides
from pressdrift.study import Study
from pressdrift.tables import where
from pressdrift.tokens.passages import Passage, PassageFinder, Query
from pressdrift.training.variants import within

WORDS, NEIGHBOURS, PASSAGES_PER_PERIOD = 3, 8, 2
SEARCHED_TOKENS_PER_PERIOD = 20_000_000


@dataclass
class Evidence:
    """One word in one source. `near` names the words that its passages must also have."""

    source: str
    query: Query
    near: str
    neighbours: dict[str, list[str]] = field(default_factory=dict)
    passages: list[Passage] = field(default_factory=list)


def _drivers(study: Study, finding: dict[str, Any]) -> tuple[list[str], str, list[str]]:
    """The words that add most to the estimate, and the name and words of the list they are near."""

    def rows(name: str, *keys: str) -> pd.DataFrame:
        return where(study.table(name), **{key: finding[key] for key in keys})

    up, lists = points_up(study, finding), study.lists_of(finding["source"]).groups
    match Analysis(finding["analysis"]):
        case Analysis.TREND:
            shifts = rows("word_shifts", "comparison", "target", "source").set_index("word")
            # A word weighs in the slope by about the spread of its periods.
            scores = shifts["slope"] * shifts["periods"] ** 2
            near = study.lists.comparisons[finding["comparison"]][int(not up)]
        case Analysis.LEVEL:
            bias = rows("bias", "comparison", "target")
            bias = bias[bias["source"].isin(study.sources_of(finding["source"]))]
            centred = bias["bias"] - bias.groupby(["source", "first_day"])["bias"].transform("mean")
            scores = centred.groupby(bias["word"]).sum()
            near = study.lists.comparisons[finding["comparison"]][int(not up)]
        case Analysis.VALENCE:
            top = where(rows("top_traits", "comparison", "group", "source"), scope="period")
            years = top["first_day"].map(as_year)
            terms = (top["valence"] - top["valence"].mean()) * (years - years.mean())
            scores, near = terms.groupby(top["trait"]).sum(), finding["group"]
        case Analysis.EVENT if pd.notna(finding["group"]):
            weat, event = rows("weat", "group", "source"), study.config.events[finding["event"]]
            windows = sides(event, weat["first_day"], weat["last_day"])
            before, after = (weat[window].groupby("label")["weat"].mean() for window in windows)
            scores, near = after - before, "pleasant" if up else "unpleasant"
            lists = study.lists_of(finding["source"]).attributes
        case Analysis.EVENT | Analysis.STEP | Analysis.TURN | Analysis.GAP | Analysis.VALENCE_GAP:
            return [], "", []
    return list((scores if up else -scores).dropna().nlargest(WORDS).index), near, lists[near]


def gather(study: Study, findings: Sequence[dict[str, Any]]) -> list[list[Evidence]]:
    """Evidence per finding. A finding over all sources is shown in the largest of them."""
    periods = study.periods()
    if periods.empty:
        return [[] for _ in findings]
    sizes = periods.groupby("source")["vocabulary"].sum()
    by_source: dict[str, list[Evidence]] = defaultdict(list)
    gathered = []
    for finding in findings:
        source = str(sizes.reindex(study.sources_of(finding["source"])).fillna(0).idxmax())
        words, near, labels = _drivers(study, finding)
        gathered.append([Evidence(source, Query(word, tuple(labels)), near) for word in words])
        by_source[source] += gathered[-1]
    for source, items in (item for item in by_source.items() if item[0] in sizes and item[1]):
        for period, model in study.models(source=source):
            nearest = neighbours(model, sorted({item.query.word for item in items}), NEIGHBOURS)
            for item in (item for item in items if item.query.word in nearest):
                item.neighbours[Period(period["first_day"], period["last_day"]).label] = nearest[
                    item.query.word
                ]
        if study.config.corpus:
            _add_passages(study, source, items)
    return gathered


def _add_passages(study: Study, source: str, items: list[Evidence]) -> None:
    queries = [item.query for item in items]
    finder, documents = (
        PassageFinder(study.store_of(source), queries),
        study.store.documents(source),
    )
    for start, end in study.periods(source=source)[["first_day", "last_day"]].to_numpy():
        part = within(documents, Period(start, end))
        found = list(finder.find(part, queries, PASSAGES_PER_PERIOD, SEARCHED_TOKENS_PER_PERIOD))
        for item in items:
            item.passages += sorted(
                (p for p in found if p.query == item.query), key=lambda p: p.date
            )
