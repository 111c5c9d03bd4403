"""Wevers's words: their distances to two groups, those that moved most, and their variance."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import textalloc
from matplotlib.figure import Figure

from pressdrift import plotting
from pressdrift.analyses.bias import LIST
from pressdrift.config.study import ALL_SOURCES
from pressdrift.plotting import Comparisons, Drawing
from pressdrift.stats.evidence import COUNTS, LEAD
from pressdrift.tables import where

MOVERS = 10


def _distances(bias: pd.DataFrame, pair: Sequence[str], title: str, labelled: int) -> Figure:
    columns = {"count": "sum", "distance_first": "mean", "distance_second": "mean"}
    words = bias.groupby("word").agg(columns).sort_values("count", ascending=False, kind="stable")
    words = words.head(labelled or len(words))
    x, y = words["distance_first"].to_numpy(), words["distance_second"].to_numpy()
    figure, (axis,) = plotting.panels(1, title, height=5.1)
    margin = max(0.1 * np.ptp(np.r_[x, y]), 0.01)
    limits = (min(x.min(), y.min()) - margin, max(x.max(), y.max()) + margin)
    axis.axline(limits[:1] * 2, slope=1, color=plotting.GUIDE, linewidth=0.7, linestyle="--")
    for word, across, up in zip(words.index, x, y, strict=True):
        axis.text(across, up, word, gid="word", visible=False)
    for side, group, marker in (
        (y > x, pair[0], "o"),
        (y <= x, pair[1], "s"),
    ):
        axis.scatter(
            x[side],
            y[side],
            s=12,
            color=plotting.colour_of(group),
            marker=marker,
            label=f"nearer to {group}",
        )
    axis.set(
        xlim=limits, ylim=limits, xlabel=f"Distance to {pair[0]}", ylabel=f"Distance to {pair[1]}"
    )
    plotting.legend_below(figure)
    if labelled:
        plotting.fix_layout(figure)
        look: dict[str, Any] = {"textsize": "small", "linecolor": plotting.GUIDE, "linewidth": 0.3}
        look |= {"margin": 0.003, "min_distance": 0.008}
        textalloc.allocate(axis, x, y, list(words.index), x_scatter=x, y_scatter=y, **look)
    return figure


def _movers(shifts: pd.DataFrame, pair: Sequence[str], title: str) -> Figure:
    steady = shifts[shifts["periods"] >= shifts["periods"].max() / 2].sort_values("slope")
    rows = pd.concat(
        [steady[steady["slope"] < 0].head(MOVERS), steady[steady["slope"] >= 0].tail(MOVERS)]
    )
    figure, (axis,) = plotting.panels(1, title, height=3.4)
    rows, margin = rows[::-1], 3 * rows["slope"].abs().max()
    names = rows["word"] + rows["count"].map(" ({:,.0f})".format, "ignore").astype("str").fillna("")
    clear = (rows["low"] > 0) | (rows["high"] < 0)
    marks = {"95% interval excludes 0": clear, "includes 0": ~clear}
    plotting.intervals(axis, names, rows[["slope", "low", "high"]], marks)
    axis.set_xlim(*np.clip(axis.get_xlim(), -margin, margin) if margin else (-1, 1))
    axis.set(
        xlabel=f"Change in bias (z) per period\n{plotting.leaning(pair)}", ylabel="Word (uses)"
    )
    plotting.legend_below(figure)
    return figure


def _counts(
    counts: pd.DataFrame, sources: Sequence[str], pair: Sequence[str], title: str
) -> Figure:
    figure, axes = plotting.panels(len(sources), title)
    for axis, source in zip(axes, sources, strict=True):
        rows = where(counts, source=source)
        plotting.zero_line(axis)
        years, unsure = plotting.middle(rows), rows["low"].isna()
        axis.plot(*plotting.with_gaps(rows, "log_odds"), "o-", color="black", label="The words")
        axis.vlines(years, rows["low"], rows["high"], "black", lw=0.7, label="95% interval")
        if unsure.any():
            points = (years[unsure], rows["log_odds"][unsure])
            axis.plot(*points, "o", color="black", mfc="white", label="Too few issues for one")
        plotting.title(axis, source)
        plotting.time_axis(axis, counts, narrow=len(sources) > 1)
    # An interval from two issues is so wide that it would flatten the curves.
    margin = 1.2 * (counts["high"] - counts["log_odds"]).fillna(0).median() + 0.1
    axes[0].set_ylim(
        min(counts["log_odds"].min(), 0) - margin, max(counts["log_odds"].max(), 0) + margin
    )
    figure.supylabel(f"Log odds, against all words\n{plotting.leaning(pair)}", ma="center")
    plotting.legend_below(figure)
    return figure


def _lead(counts: pd.DataFrame, sources: Sequence[str], pair: Sequence[str], title: str) -> Figure:
    figure, axes = plotting.panels(len(sources), title)
    for axis, source in zip(axes, sources, strict=True):
        rows = where(counts, source=source)
        plotting.zero_line(axis)
        time, lead = plotting.with_gaps(rows, "lead")
        axis.plot(time, 100 * lead, "o-", color="black")
        plotting.title(axis, source)
        plotting.time_axis(axis, counts, narrow=len(sources) > 1)
    figure.supylabel(f"Lead per 100 uses, against all words\n{plotting.leaning(pair)}", ma="center")
    return figure


def _variance(variance: pd.DataFrame, targets: Sequence[str]) -> Figure:
    figure, axes = plotting.panels(len(targets), "The variance of the target words' vectors")
    sources = list(variance["source"].unique())
    for axis, target in zip(axes, targets, strict=True):
        for position, source in enumerate(sources):
            rows = where(variance, target=target, source=source)
            label = source if len(sources) <= plotting.PANELS_PER_PAGE else None
            axis.plot(
                *plotting.with_gaps(rows, "variance"),
                label=label,
                **plotting.line_style(position),
            )
        plotting.title(axis, target)
        plotting.time_axis(axis, variance, narrow=len(axes) > 1)
    axes[0].set_ylim(0, variance["variance"].max() * 1.1)
    figure.supylabel("Variance per dimension")
    plotting.legend_below(figure, 4)
    return figure


def draw_bias(
    bias: pd.DataFrame,
    word_shifts: pd.DataFrame,
    variance: pd.DataFrame,
    cooccurrence: pd.DataFrame,
    comparisons: Comparisons,
    labelled_words: int,
) -> Iterator[Drawing]:
    bias, shifts = bias.dropna(subset="bias"), word_shifts
    shifts = where(shifts, source=ALL_SOURCES) if shifts["source"].nunique() > 1 else shifts
    for (comparison, target), rows in cooccurrence.dropna(subset="log_odds").groupby(
        LIST, sort=False
    ):
        pair = comparisons[str(comparison)]
        near = f"{target}: how often they stand near {pair[0]} and near {pair[1]}"
        about_whom = f"{target}: uses in passages about {pair[0]}, less those about {pair[1]}"
        for measure, plot, title, meaning in (
            (COUNTS, _counts, near, ", within ten words"),
            (LEAD, _lead, about_whom, ". A passage is about the group with more labels nearby"),
        ):
            caption = f"{title}{meaning}. At zero they are like all other words of the period."
            for suffix, sources in plotting.pages(list(rows["source"].unique())):
                about = {"comparison": comparison, "target": target, "measure": measure}
                yield Drawing(
                    (str(comparison), str(target), f"{measure}{suffix}"),
                    caption,
                    partial(plot, rows, sources, pair, title),
                    about | {"sources": [*sources, ALL_SOURCES]},
                )
    for (comparison, target), rows in bias.groupby(["comparison", "target"], sort=False):
        about = {"comparison": comparison, "target": target}
        pair, name = comparisons[str(comparison)], (str(comparison), str(target))
        title = f"{target}: distance to {pair[0]} and to {pair[1]}"
        caption = (
            f"{title}, for the most frequent words, averaged over the models that have each. "
            f"Words above the diagonal are nearer to {pair[0]}."
        )
        draw = partial(_distances, rows, pair, title, labelled_words)
        yield Drawing((*name, "distances"), caption, draw, about)
        if len(moved := where(shifts, **about)):
            title = f"{target}: the words that moved most between {pair[0]} and {pair[1]}"
            caption = (
                f"{title}, of those in many models. The intervals do not allow for choosing them."
            )
            yield Drawing((*name, "shifts"), caption, partial(_movers, moved, pair, title), about)
    variance = variance.dropna(subset="variance")
    for suffix, targets in plotting.pages(list(variance["target"].unique())):
        caption = "The variance of the targets' vectors. It is low where a model had little text."
        yield Drawing((f"variance{suffix}",), caption, partial(_variance, variance, targets))
