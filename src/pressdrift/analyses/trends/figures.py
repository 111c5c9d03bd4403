"""Wevers's trends with their bands, the summary of their directions, and outside series."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from pressdrift import plotting
from pressdrift.config.study import ALL_SOURCES
from pressdrift.periods import as_year
from pressdrift.plotting import Comparisons, Drawing
from pressdrift.tables import where


class _Trend(NamedTuple):
    target: str
    pair: Sequence[str]
    means: pd.DataFrame
    lines: pd.DataFrame
    period_years: float

    @property
    def title(self) -> str:
        return f"{self.target}: bias between {self.pair[0]} and {self.pair[1]}"

    @property
    def overall(self) -> str:
        """All sources, or the only one."""
        return (
            ALL_SOURCES
            if ALL_SOURCES in set(self.means["source"])
            else self.means["source"].iloc[0]
        )

    def panel(self, axis: Axes, source: str, narrow: bool = False) -> None:
        means, line = where(self.means, source=source), where(self.lines, source=source)
        plotting.shade_noise(axis, means)
        neutral = means["no_bias_z"].iloc[0]
        axis.axhline(neutral, color=plotting.GUIDE, linewidth=0.7, linestyle="--", label="No bias")
        if len(line):
            starts = means["first_day"].map(as_year)
            index = line["x"].min() + (starts - starts.min()) / self.period_years
            years = np.interp(line["x"], index, plotting.middle(means))
            band = (years, line["hdi_low"], line["hdi_high"])
            axis.fill_between(*band, color=plotting.SECOND, alpha=0.25, linewidth=0)
            axis.plot(years, line["mean"], color=plotting.SECOND, label="Trend, with 95% HDI")
        points = (plotting.middle(means), means["bias_z"])
        axis.plot(*points, "o:", color="black", linewidth=0.7, label="Mean of the words")
        axis.set_title(plotting.source_label(source))
        plotting.time_axis(axis, self.means, narrow=narrow)

    def by_source(self, sources: Sequence[str]) -> Figure:
        figure, axes = plotting.panels(len(sources), self.title)
        for axis, source in zip(axes, sources, strict=True):
            self.panel(axis, source, narrow=len(sources) > 1)
        figure.supylabel(f"Bias (z)\n{plotting.leaning(self.pair)}", ma="center")
        plotting.legend_below(figure, 2)
        return figure

    def beside(self, name: str, series: Mapping[int, float]) -> Figure:
        figure, (left, right) = plotting.panels(2, self.title, share=False)
        self.panel(left, self.overall, narrow=True)
        left.set_ylabel(f"Bias (z)\n{plotting.leaning(self.pair)}")
        right.plot(*zip(*sorted(series.items()), strict=True), **plotting.line_style(2))
        right.set(title=name, xlabel="Year", ylabel=name)
        right.set_xlim(self.means["start"].min() - 1, self.means["end"].max() + 1)
        right.locator_params(axis="x", integer=True, nbins=5)
        plotting.legend_below(figure)
        return figure


def _directions(shares: pd.DataFrame, pair: Sequence[str]) -> Figure:
    title = f"Where the targets moved, between {pair[0]} and {pair[1]}"
    figure, (axis,) = plotting.panels(1, title, height=0.2 * len(shares))
    left = np.zeros(len(shares))
    for column, colour, label in (
        ("toward_second", plotting.SECOND, f"toward {pair[1]}"),
        ("unchanged", plotting.NOISE, "unchanged"),
        ("toward_first", plotting.FIRST, f"toward {pair[0]}"),
    ):
        axis.barh(range(len(shares)), shares[column], 0.6, left, color=colour, label=label)
        left = left + shares[column].to_numpy()
    axis.set_yticks(range(len(shares)), shares["source"].map(plotting.source_label))
    axis.set(
        xlabel="Share of the targets, by the 95% HDI of the slope", ylabel="Source", xlim=(0, 1)
    )
    axis.xaxis.set_major_formatter(PercentFormatter(1))
    axis.invert_yaxis()
    plotting.legend_below(figure)
    return figure


def _source_slopes(slopes: pd.DataFrame, targets: Sequence[str], pair: Sequence[str]) -> Figure:
    shown = slopes[slopes["kind"] != "source difference"]
    height = 0.8 + 0.17 * shown.groupby("target").size().max()
    title = "Slopes across sources, from the hierarchical model"
    figure, axes = plotting.panels(len(targets), title, columns=2, height=height, share=False)
    for axis, target in zip(axes, targets, strict=True):
        rows = where(shown, target=target)
        names = rows["name"].map(plotting.source_label) + (" − " + rows["other"]).fillna("")
        clear = (rows["hdi_low"] > 0) | (rows["hdi_high"] < 0)
        values = rows[["mean", "hdi_low", "hdi_high"]]
        plotting.intervals(axis, names, values, {"95% HDI excludes 0": clear, "includes 0": ~clear})
        axis.set(title=target, xlabel=f"Bias per period\n{plotting.leaning(pair)}")
    plotting.legend_below(figure)
    return figure


def draw_trends(
    bias_means: pd.DataFrame,
    trend_lines: pd.DataFrame,
    directions: pd.DataFrame,
    source_slopes: pd.DataFrame,
    comparisons: Comparisons,
    series: dict[str, dict[int, float]],
    period_years: float,
) -> Iterator[Drawing]:
    means = bias_means.dropna(subset="bias_z")
    reading = (
        "The grey band is the range of each mean with dates shuffled. The findings test the slope, "
        "which can stand out when no single mean does."
    )
    for (comparison, target), rows in means.groupby(["comparison", "target"], sort=False):
        about, name = {"comparison": comparison, "target": target}, (str(comparison), str(target))
        pair = comparisons[name[0]]
        trend = _Trend(name[1], pair, rows, where(trend_lines, **about), period_years)
        sources = [source for source in rows["source"].unique() if source != ALL_SOURCES]
        alone = len(sources) == 1
        draw = partial(trend.by_source, [trend.overall])
        covered = {"sources": [ALL_SOURCES, *(sources if alone else ())]}
        yield Drawing((*name, "combined"), f"{trend.title}. {reading}", draw, about | covered)
        for suffix, page in plotting.pages([] if alone else sources):
            caption = f"{trend.title}, by source. {reading}"
            draw = partial(trend.by_source, page)
            yield Drawing((*name, f"sources{suffix}"), caption, draw, about | {"sources": page})
        for label, values in series.items():
            draw = partial(trend.beside, label, values)
            yield Drawing(
                (*name, f"beside-{label}"), f"{trend.title}, beside {label}.", draw, about
            )
    for comparison, pair in comparisons.items():
        shares = where(directions, comparison=comparison).dropna(subset="unchanged")
        if len(shares):
            caption = (
                "The direction of each target's trend by the paper's test, which has no controls."
            )
            yield Drawing((comparison, "directions"), caption, partial(_directions, shares, pair))
        slopes = where(source_slopes, comparison=comparison).dropna(subset="mean")
        for suffix, targets in plotting.pages(list(slopes["target"].unique()), 6):
            caption = "Each source's slope, allowing for the noise that a model's words share."
            draw = partial(_source_slopes, slopes, targets, pair)
            yield Drawing((comparison, f"source-slopes{suffix}"), caption, draw)
