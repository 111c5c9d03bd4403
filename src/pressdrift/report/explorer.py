"""What the report's word picker shows."""

from collections import defaultdict
from typing import Any

import pandas as pd

from pressdrift.kept import Kept
from pressdrift.periods import Period, periods_of
from pressdrift.scores.lookup import neighbours
from pressdrift.study import Study

MOST_SCORES, MOST_WITH_NEIGHBOURS, NEIGHBOURS, _AMONG = 500_000, 20_000, 6, 15_000


def _scores(study: Study) -> pd.DataFrame:
    parts, pairs = [], study.config.comparisons
    if "bias" in study.tables:
        bias = study.table("bias").drop_duplicates(["comparison", "source", "first_day", "word"])
        parts.append(bias.assign(score="Bias", value=bias["bias"]))
    if "associations" in study.tables:
        traits = study.table("associations")
        traits = traits[
            traits["group"] == traits["comparison"].map({c: p[0] for c, p in pairs.items()})
        ]
        parts.append(
            traits.assign(score="Nearness", value=traits["diff_mac"], word=traits["trait"])
        )
    columns = ["word", "score", "comparison", "source", "first_day", "value"]
    return pd.concat([part[columns] for part in parts] or [pd.DataFrame(columns=columns)]).dropna()


def _reasons(study: Study, shown: set[str], scored: set[str]) -> dict[str, str]:
    """Why a word of the lists has no curve."""
    reasons = dict.fromkeys(study.lists.words, "is too rare in this text to have a score")
    if "audit" in study.tables:
        audit = study.table("audit").drop_duplicates("word").set_index("word")["status"]
        reasons |= {
            str(w): f"is {status}" for w, status in audit[audit.str.match("dropped|split")].items()
        }
    for name, words in (study.lists.attributes | study.lists.groups).items():
        said = f"is one of the words for “{study.called(name)}”, which others are measured against"
        reasons |= dict.fromkeys(words, said)
    reasons |= dict.fromkeys(
        scored, "is left out to keep this page small; the study's tables have it"
    )
    return {word: reason for word, reason in reasons.items() if word not in shown}


def _neighbours(study: Study, words: list[str]) -> list[list[str]]:
    """As (word, source, period, neighbours)."""
    return [
        [word, at["source"], Period(at["first_day"], at["last_day"]).label, ", ".join(others)]
        for at, model in study.vectors()
        for word, others in neighbours(model, words, NEIGHBOURS, _AMONG).items()
    ]


def explorer(study: Study, kept: Kept) -> dict[str, Any] | None:
    """Each target word's and trait's scores and neighbours, by source and period."""
    if (rows := _scores(study)).empty:
        return None
    # Beyond a limit, the words that the fewest models have are left out.
    sizes = rows["word"].value_counts()
    shown = sizes.index[sizes.cumsum() <= MOST_SCORES]
    rows = rows[rows["word"].isin(shown)].sort_values([*rows.columns])
    periods = periods_of(study.config.years, study.config.periods.coarse.in_months)
    number = {period.first_day: position for position, period in enumerate(periods)}
    targets_first = sorted(shown, key={*study.lists.traits}.__contains__)
    chosen = targets_first[: MOST_WITH_NEIGHBOURS // len(study.periods())]
    nearest = defaultdict(list)
    found = kept.json(lambda: _neighbours(study, chosen), study.manifest["models"], chosen)
    for word, source, *rest in found:
        nearest[word].append([study.called(source), *rest])
    rows = rows.assign(
        period=rows["first_day"].map(number),
        source=rows["source"].map(study.called),
        value=rows["value"].round(4),
    )
    return rows.drop(columns="first_day").to_dict("list") | {  # type: ignore[return-value]
        "pairs": {
            name: [*map(study.called, pair)] for name, pair in study.config.comparisons.items()
        },
        "periods": [period.label for period in periods],
        "first": targets_first[0],
        "neighbours": nearest,
        "reasons": _reasons(study, {*shown}, {*sizes.index}),
        "spellings": study.manifest["variants"],
    }
