"""Findings and cautions in plain words."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from pressdrift.config.study import ALL_SOURCES
from pressdrift.formatting import amount, format_list, period_label
from pressdrift.stats.evidence import COUNTS, LEAD, MATCHED
from pressdrift.stats.inference import HOLDS, NOT_SPECIFIC, WITHIN_NOISE, Analysis
from pressdrift.study import Study
from pressdrift.tables import where

THIN_TOKENS = 1_000_000
LOW_RELIABILITY = 0.5
_TESTS = {MATCHED: "vectors, beyond what other words did", LEAD: "lead in those shares"}


def _number(value: float) -> str:
    return f"{value:+.2g}".replace("-", "−")


def place(source: str) -> str:
    return "Over all sources" if source == "all" else f"In {source}"


def points_up(study: Study, finding: dict[str, Any]) -> bool:
    """Toward the first group, or toward the pleasant."""
    if pd.isna(finding["toward"]):
        return finding["estimate"] > 0
    return finding["toward"] == study.config.comparisons[finding["comparison"]][0]


def state_claim(study: Study, finding: dict[str, Any]) -> str:
    """What was found, or what could not be told."""
    up = points_up(study, finding)
    mood, words = "more pleasant" if up else "less pleasant", f"the “{finding['target']}” words"
    first, second = study.config.comparisons.get(finding["comparison"], ("", ""))
    toward, away = (first, second) if up else (second, first)
    match Analysis(finding["analysis"]):
        case Analysis.TREND:
            found = f"{words} moved toward “{toward}” and away from “{away}”"
            subject = f"a movement of {words} between “{first}” and “{second}”"
        case Analysis.LEVEL:
            found = f"{words} lean more to “{toward}”, against “{away}”, than most words do"
            subject = f"a lean of {words} to “{first}” or “{second}”"
        case Analysis.VALENCE:
            found = f"the traits most particular to “{finding['group']}” grew {mood}"
            subject = f"a change in the valence of the traits of “{finding['group']}”"
        case Analysis.EVENT:
            when = f"{study.config.events[finding['event']].year} ({finding['event']})"
            found = (
                f"“{finding['group']}” stood among {mood} words from {when} on, beyond the trend"
            )
            subject = f"a step for “{finding['group']}” in {when}"
    text = {
        HOLDS: found,
        NOT_SPECIFIC: f"{found}, but that is not specific",
        WITHIN_NOISE: f"{subject} cannot be told from noise",
    }
    return (
        f"{place(finding['source'])}, {text.get(finding['verdict'], f'{subject} was not tested')}."
    )


def _counted(study: Study, finding: dict[str, Any]) -> pd.DataFrame:
    """The finding's counts by period."""
    keys = ["comparison", "target"] + ["source"] * (finding["source"] != ALL_SOURCES)
    rows = where(study.table("cooccurrence"), **{key: finding[key] for key in keys})
    return rows.dropna(subset="log_odds").groupby(["start", "end"]).sum(numeric_only=True)


def _passages(study: Study, finding: dict[str, Any]) -> str:
    sums = _counted(study, finding).iloc[[0, -1]]
    first, second = study.config.comparisons[finding["comparison"]]
    early, late = (period_label(*period) for period in sums.index)
    (a, b), (c, d) = 100 * sums[["about_first", "about_second"]].div(sums["uses"], axis=0).values
    return (
        f"Of 100 uses of these words in {early}, {a:.1f} were in passages about “{first}” and "
        f"{b:.1f} about “{second}”; in {late}, {c:.1f} and {d:.1f}."
    )


def _shares(study: Study, finding: dict[str, Any]) -> str:
    """The counts in a reader's terms."""
    sums = _counted(study, finding)
    group = study.config.comparisons[finding["comparison"]][0]

    def share(pairs: pd.Series, kind: str) -> str:
        first, second = pairs[[f"{kind}_first", f"{kind}_second"]]
        return f"{100 * first / (first + second):.0f}"

    if finding["analysis"] == Analysis.LEVEL:
        near, everyone = (share(sums.sum(), kind) for kind in ("near", "all"))
    else:
        periods = (period_label(*period) for period in sums.index[[0, -1]])
        near = " and ".join(
            f"{share(sums.iloc[i], 'near')} in {p}" for i, p in zip((0, -1), periods, strict=True)
        )
        everyone = " and ".join(share(sums.iloc[i], "all") for i in (0, -1))
    return f"Of 100 labels near these words, “{group}” had {near}; near all words, {everyone}."


def support(study: Study, finding: dict[str, Any]) -> str:
    """The numbers behind a claim, and what limits it."""
    parts = []
    unit = " per period" if finding["analysis"] in (Analysis.TREND, Analysis.VALENCE) else ""
    for measure in finding["measures"]:
        if measure["measure"] == COUNTS:
            parts.append(_shares(study, finding))
        if measure["measure"] == LEAD:
            parts.append(_passages(study, finding))
        if pd.notna(measure["p"]):
            estimate, low, high = (_number(measure[key]) for key in ("estimate", "low", "high"))
            name = _TESTS.get(measure["measure"], measure["measure"])
            parts.append(f"By the {name}: {estimate}{unit} (95% interval {low} to {high}).")
    if pd.notna(finding["p"]):
        parts.append(f"Against noise, p = {finding['p']:.2g} and q = {finding['q']:.2g}.")
    if pd.notna(finding["placebo_rank"]):
        percent = int(100 * finding["placebo_rank"] + 1e-6)
        parts.append(f"The effect is larger than {percent}% of the placebos'.")
    if finding["verdict"] == WITHIN_NOISE:
        parts.append(
            f"This text would usually show an effect of {finding['detectable']:.2g}{unit} or more."
        )
    if pd.notna(finding["fragile_labels"]):
        parts.append(f"Leaving out one label changes the verdict: {finding['fragile_labels']}.")
    if pd.notna(finding["note"]):
        parts.append(f"Note: {finding['note']}.")
    return " ".join(parts)


def cautions(study: Study) -> Iterator[str]:
    """Why this text may be too thin to tell."""
    corpus, coarse = study.table("corpus"), study.periods()
    if (thin := int((coarse["tokens"] < THIN_TOKENS).sum())) > 0:
        yield (
            f"The text is thin: {thin} of the {len(coarse)} coarse periods have under "
            f"{amount(THIN_TOKENS)} tokens (median {amount(coarse['tokens'].median())}), where the "
            "papers' models saw about a hundred million. Only large changes can be detected, and "
            "“within noise” does not mean that nothing changed."
        )
    short = corpus[corpus["note"].str.startswith("too little")]
    if len(short):
        names = [f"{source} {start}–{end}" for source, start, end in short.iloc[:, :3].to_numpy()]
        yield f"These periods have too little text for a model: {format_list(names, 40)}."
    if empty := int((corpus["note"] == "no text").sum()):
        yield f"{empty} periods have no text at all; the corpus table names them."
    if "reliability" in study.tables:
        reliability = study.table("reliability")["reliability"].dropna()
        if low := int((reliability < LOW_RELIABILITY).sum()):
            yield (
                f"In {low} of {len(reliability)} cases, two halves "
                "of a fine period disagree about a "
                f"group's traits (reliability under {LOW_RELIABILITY}). The text is too thin there "
                "to read the correlations as change."
            )
    if "audit_warnings" in study.tables:
        warnings = study.table("audit_warnings")
        few = warnings.loc[warnings["kind"] == "too few labels", "lexicon"].str.removeprefix(
            "groups."
        )
        if len(few):
            yield f"Some periods have very few labels left for: {format_list(list(few.unique()))}."
    for name in ("trends", "source_slopes"):
        if name in study.tables and study.table(name)["note"].str.contains("not converged").any():
            yield f"Some fits in {name}.csv have not converged; their rows say so."
