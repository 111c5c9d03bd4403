"""The table of findings with their verdicts, and the evidence of each measure."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from pressdrift.config.study import is_total
from pressdrift.stats.evidence import SECOND_TESTS, Finding
from pressdrift.stats.inference import ALPHA, HOLDS, NOT_SPECIFIC, NOT_TESTED, WITHIN_NOISE
from pressdrift.tables import from_blocks, from_rows

_FIRST_KEYS = ["analysis", "comparison", "target", "group", "event", "source"]
KEYS = [*_FIRST_KEYS, "other", "series"]
FINDINGS = [
    *(*_FIRST_KEYS, "estimate", "low", "high", "p", "q", "verdict", "observed", "n", "periods"),
    *("matched_estimate", "matched_low", "matched_high", "matched_p", "matched_q"),
    *("fragile_labels", "note", "toward", "placebo_rank", "detectable"),
    *("lead_estimate", "lead_low", "lead_high", "lead_p"),
    *("other", "change", "series", "shape", "date", "date_low", "date_high", "until", "rests_on"),
    "measure",
]
EVIDENCE = [
    *(*_FIRST_KEYS, "measure", "estimate", "low", "high", "p", "placebo_rank"),
    *("placebo_low", "placebo_high", "detectable", "observed", "n", "periods", "other", "series"),
]
_WORKING = ["direction", "specific"]
CURVES = [*KEYS, "measure", "first_day", "last_day", "value", "fit", "placebo_low", "placebo_high"]
CURVES += ["noise_low", "noise_high"]


def of_finding(table: pd.DataFrame, finding: Any) -> pd.DataFrame:
    """The rows with a finding's keys."""
    same = (table[k].isna() if pd.isna(finding[k]) else table[k] == finding[k] for k in KEYS)
    return table[np.all([*same], axis=0)]


def tested_statistic(findings: pd.DataFrame, evidence: pd.DataFrame) -> pd.DataFrame:
    """The findings with the estimate and interval of their clearest measure, and its placebos."""
    values, keys = ["estimate", "low", "high"], [*KEYS, "measure"]
    theirs = evidence[[*keys, *values, "placebo_low", "placebo_high"]]
    table = findings.drop(columns=values).merge(theirs, "left", keys)
    for name in SECOND_TESTS:
        rows = table["measure"] == name
        table.loc[rows, values] = table.loc[
            rows, [f"{name}_{value}" for value in values]
        ].to_numpy()
    return table


def verdict_of(q: pd.Series, specific: Any) -> np.ndarray:
    cases = [(q < ALPHA) & specific, q < ALPHA, q.notna()]
    return np.select(cases, [HOLDS, NOT_SPECIFIC, WITHIN_NOISE], NOT_TESTED)


def benjamini_hochberg(p: pd.Series) -> pd.Series:
    tested = p.dropna()
    q = stats.false_discovery_control(tested) if len(tested) else []
    return pd.Series(q, tested.index, float).reindex(p.index)


def verdicts(findings: Sequence[Finding], comparisons: Mapping[str, Sequence[str]]) -> pd.DataFrame:
    """The table of findings, with the labels that a verdict rests on, and some working columns."""
    table = from_rows((finding.row for finding in findings), [*FINDINGS, *_WORKING])
    # Rows over all sources overlap the sources' own, so they are adjusted among themselves.
    totals = table["source"].astype("str").fillna("").map(is_total)
    families = [*map(np.asarray, table.groupby([table["analysis"], totals]).indices.values())]

    def adjusted(p: np.ndarray | pd.Series) -> pd.Series:
        p, q = np.asarray(p, float), np.full(len(table), np.nan)
        for rows in (rows[np.isfinite(p[rows])] for rows in families):
            q[rows] = stats.false_discovery_control(p[rows]) if len(rows) else []
        return pd.Series(q)

    table["q"], table["matched_q"] = adjusted(table["p"]), adjusted(table["matched_p"])
    all_labels = table[["direction", "p", "specific"]].to_numpy(float)
    table["verdict"] = verdict_of(table["q"], all_labels[:, 2] == 1)
    holds = table["verdict"] == HOLDS
    table["toward"] = [
        comparisons[comparison][int(direction < 0)]
        if pd.notna(comparison) and pd.isna(group) and abs(direction) > 0
        else None
        for comparison, group, direction in zip(
            table["comparison"], table["group"], all_labels[:, 0], strict=True
        )
    ]
    fragile: list[list[str]] = [[] for _ in findings]
    for label in sorted({label for finding in findings for label in finding.without_label}):
        pairs = zip(findings, all_labels, strict=True)
        direction, p, specific = np.array(
            [f.without_label.get(label, row) for f, row in pairs], float
        ).T
        still = (adjusted(p) < ALPHA) & (specific == 1)
        flipped = (still != holds) | holds & (direction != all_labels[:, 0])
        for position in np.flatnonzero(flipped).tolist():
            if label in findings[position].without_label:
                fragile[position].append(label)
    table["fragile_labels"] = [", ".join(labels) for labels in fragile]
    return table


def evidence_table(findings: Sequence[Finding]) -> pd.DataFrame:
    keys = ({key: finding.row.get(key) for key in KEYS} for finding in findings)
    return from_rows(
        (names | m for names, f in zip(keys, findings, strict=True) for m in f.measures), EVIDENCE
    )


def curves_table(findings: Sequence[Finding]) -> pd.DataFrame:
    parts = (f.curve | {k: f.row.get(k) for k in KEYS} for f in findings if f.curve)
    return from_blocks(parts, CURVES)
