"""Correlation matrices with their reliability, and correlation against distance in time."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from pressdrift import plotting
from pressdrift.config.analysis import Event
from pressdrift.periods import Period, as_year
from pressdrift.plotting import Drawing
from pressdrift.tables import where


def _matrices(
    pairs: pd.DataFrame,
    reliability: pd.DataFrame,
    title: str,
    events: dict[str, Event],
    periods: list[Period],
) -> Figure:
    first, last = pairs["first_day_a"].min(), pairs["first_day_a"].max()
    starts = [period.first_day for period in periods if first <= period.first_day <= last]
    step = as_year(periods[0].last_day, ended=True) - as_year(periods[0].first_day)
    span = (as_year(first), as_year(last) + step)
    shown = {"r": "As measured"} | (
        {"r_corrected": "Corrected for reliability"} if len(reliability) else {}
    )
    rows: Any = [[*shown], ["reliability", "."]] if len(reliability) else [["r"]]
    if plotting.fitting(2, 2.6) == 1:
        rows = [[name] for name in [*shown, *["reliability"] * bool(len(reliability))]]
    heights = [1 if row[0] == "reliability" else 4 for row in rows]
    figure = plotting.new_figure(1.1 + 0.72 * sum(heights), title, 7.2 if len(reliability) else 5)
    axes = figure.subplot_mosaic(rows, height_ratios=heights)
    look: dict[str, Any] = {"origin": "lower", "aspect": "auto", "interpolation": "none"}
    for column, name in shown.items():
        grid = pairs.pivot(index="first_day_a", columns="first_day_b", values=column).reindex(
            index=starts, columns=starts
        )
        image = axes[column].imshow(
            grid, plotting.colour_map("viridis"), vmin=0, vmax=1, extent=(*span, *span), **look
        )
        axes[column].set(title=name, xlabel="Year", ylabel="Year")
        plotting.mark_events(axes[column], events)
        for axis in (axes[column].xaxis, axes[column].yaxis):
            plotting.date_ticks(axis, span[1] - span[0], 6)
    if len(reliability):
        strip = axes["reliability"]
        strip.plot(*plotting.with_gaps(reliability, "reliability"), ".-", color="black", lw=0.7)
        strip.sharex(axes["r"])
        strip.set(
            ylim=(min(0, reliability["reliability"].min()), 1.05),
            xlabel="Year",
            ylabel="Reliability",
        )
    label = "Correlation of trait profiles (white: no value)"
    figure.colorbar(
        image, ax=[axes[column] for column in shown], label=label, extend="min", aspect=30
    )
    plotting.legend_below(figure)
    return figure


def _decay(pairs: pd.DataFrame, title: str) -> Figure:
    shown = {"r": "As measured", "r_corrected": "Corrected for reliability"}
    shown = {column: name for column, name in shown.items() if pairs[column].notna().any()}
    figure, axes = plotting.panels(len(shown), title)
    for axis, (column, name) in zip(axes, shown.items(), strict=True):
        for position, (group, rows) in enumerate(pairs.groupby("group", sort=False)):
            apart = rows["first_day_b"].map(as_year) - rows["first_day_a"].map(as_year)
            means = rows.groupby(apart.round(6))[column].mean()
            look: dict[str, Any] = plotting.line_style(position) | {
                "color": plotting.colour_of(str(group))
            }
            axis.plot(means, label=group, markevery=len(means) // 12 + 1, **look)
        axis.set(title=name, xlabel="Distance in years")
    axes[0].set_ylabel("Mean correlation of traits")
    plotting.legend_below(figure, 5)
    return figure


def draw_correlations(
    correlations: pd.DataFrame,
    reliability: pd.DataFrame,
    events: dict[str, Event],
    periods: list[Period],
) -> Iterator[Drawing]:
    reliability = reliability.dropna(subset="reliability")
    for source, pairs in correlations.groupby("source", sort=False):
        apart = pairs[pairs["first_day_a"] < pairs["first_day_b"]]
        apart = apart[apart.groupby("group")["r"].transform("count") > 0]
        label = plotting.source_label(str(source))
        for group in apart["group"].unique():
            title = f"The traits of {group} in {label}, period against period"
            caption = (
                f"{title}. Where reliability is low, a band of low correlation may be thin text."
            )
            of_group = where(reliability, group=group, source=source)
            draw = partial(_matrices, where(pairs, group=group), of_group, title, events, periods)
            yield Drawing((str(source), "matrices", group), caption, draw)
        if len(apart):
            title = f"How fast the groups' traits changed in {label}"
            yield Drawing((str(source), "distance"), f"{title}.", partial(_decay, apart, title))
