"""The forest plot of all findings, and each target's level against placebo lists."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pressdrift import plotting
from pressdrift.analyses.findings.curves import draw_curves
from pressdrift.config.analysis import Event
from pressdrift.plotting import Comparisons, Drawing
from pressdrift.stats.evidence import VECTORS
from pressdrift.stats.inference import VERDICTS, Analysis, Of
from pressdrift.tables import where

ROWS_PER_PANEL, PANELS = 60, 24


def _panel(axis: Axes, rows: pd.DataFrame, comparisons: Mapping[str, Sequence[str]]) -> None:
    analysis, comparison = rows["analysis"].iloc[0], rows["comparison"].iloc[0]
    other = (" less " + rows["other"].astype("str")).fillna("")
    parts = rows[["event", "target", "group"]].assign(
        group=rows["group"]
        .astype("str")
        .fillna(rows["comparison"].where(rows["target"].isna()).astype("str")),
        source=rows["source"].map(plotting.source_label) + other,
    )
    names = parts.apply(lambda row: ", ".join(row.dropna()), axis=1)
    marks = {verdict: rows["verdict"] == verdict for verdict in VERDICTS[:-1]}
    plotting.intervals(axis, names, rows[["estimate", "low", "high"]], marks)
    series = rows["series"].iloc[0]
    title, unit = {
        Analysis.TREND: (f"Trends: {comparison}", "Bias per period"),
        Analysis.LEVEL: (f"Levels: {comparison}", "Bias beyond that of placebo lists"),
        Analysis.VALENCE: ("Valence of the top traits", "Valence per period"),
        Analysis.EVENT: ("Events", "Step in the WEAT score"),
        Analysis.STEP: (f"Steps: {comparison}", "Step in bias"),
        Analysis.TURN: (
            f"Turns: {comparison if series == Of.BIAS else series}",
            "Size of the turn",
        ),
        Analysis.GAP: (f"Gaps: {comparison}", "Gap in bias"),
        Analysis.VALENCE_GAP: ("Gaps in valence", "The first group's less the second's"),
    }[analysis]
    poles = ("alike", "unlike") if series == Of.STABILITY else ("pleasant", "unpleasant")
    direction = plotting.leaning(comparisons[comparison] if rows["target"].notna().all() else poles)
    axis.set(title=title, xlabel=f"{unit}\n{direction}")


def _forest(blocks: Sequence[pd.DataFrame], comparisons: Mapping[str, Sequence[str]]) -> Figure:
    plotting.use_style()
    columns = min(len(blocks), 2 + (len(blocks) > 10))
    heights = [max(map(len, blocks[i : i + columns])) + 1 for i in range(0, len(blocks), columns)]
    size = (5.0 * columns + (columns == 1), 0.9 + 0.14 * sum(heights) + 0.85 * len(heights))
    figure = Figure(size, layout="constrained")
    axes = figure.subplots(len(heights), columns, height_ratios=heights, squeeze=False).ravel()
    for axis, rows in zip(axes, blocks, strict=False):
        _panel(axis, rows, comparisons)
    for spare in axes[len(blocks) :]:
        spare.remove()
    figure.suptitle("All findings, with the vectors' estimates and 95% intervals")
    plotting.legend_below(figure, 4)
    return figure


def _levels(rows: pd.DataFrame, pair: Sequence[str], title: str) -> Figure:
    figure, (axis,) = plotting.panels(1, title)
    figure.set_figheight(1.7 + 0.2 * len(rows))
    position, width = range(len(rows)), rows["placebo_high"] - rows["placebo_low"]
    axis.barh(
        position,
        width,
        0.7,
        rows["placebo_low"],
        color=plotting.NOISE,
        label="95% of placebo lists",
    )
    axis.hlines(position, rows["low"], rows["high"], "black", linewidth=1)
    axis.plot(rows["estimate"], position, "o", color="black", label="The target, with 95% interval")
    axis.set_yticks(position, rows["source"].map(plotting.source_label))
    axis.use_sticky_edges = False
    axis.invert_yaxis()
    plotting.zero_line(axis, vertical=True)
    axis.set(xlabel=f"Bias beyond that of placebo lists\n{plotting.leaning(pair)}", ylabel="Source")
    plotting.legend_below(figure)
    return figure


def draw_findings(
    findings: pd.DataFrame,
    evidence: pd.DataFrame,
    curves: pd.DataFrame,
    comparisons: Comparisons,
    events: dict[str, Event],
) -> Iterator[Drawing]:
    panel = findings["comparison"].where(findings["target"].notna(), "")
    blocks = [
        rows.iloc[first : first + ROWS_PER_PANEL]
        for _, rows in findings.groupby(
            [panel, findings["analysis"], findings["series"].fillna("")], sort=False
        )
        for first in range(0, len(rows), ROWS_PER_PANEL)
    ]
    caption = (
        "The vectors' estimate for every finding, with its 95% interval. The verdict also weighs "
        "the counts, the placebos and the number of tests, so it need not follow the interval."
    )
    for suffix, page in plotting.pages(blocks, PANELS):
        yield Drawing((f"forest{suffix}",), caption, partial(_forest, page, comparisons))
    yield from draw_curves(curves, findings, comparisons, events)
    levels = where(evidence, analysis=Analysis.LEVEL, measure=VECTORS).dropna(subset="estimate")
    for (comparison, target), rows in levels.groupby(["comparison", "target"], sort=False):
        title = f"{target}: bias against that of placebo lists"
        draw = partial(_levels, rows, comparisons[str(comparison)], title)
        about = {
            "analysis": Analysis.LEVEL,
            "comparison": comparison,
            "target": target,
            "sources": list(rows["source"]),
        }
        yield Drawing(("levels", str(comparison), str(target)), f"{title}.", draw, about)
