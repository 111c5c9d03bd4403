"""Ma, Peng and Zhu's top traits and their valence."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.figure import Figure

from pressdrift import plotting
from pressdrift.periods import Period
from pressdrift.plotting import Comparisons, Drawing
from pressdrift.tables import where

# The pale middle of a purple-orange scale, on which black text can be read.
_VALENCE = ListedColormap(colormaps["PuOr_r"](np.linspace(0.25, 0.75, 128))).with_extremes(
    bad="white"
)
_SCALE_LABEL = "Valence  (← unpleasant      pleasant →)"


def _valence(
    curves: pd.DataFrame, pair: Sequence[str], sources: Sequence[str], title: str
) -> Figure:
    figure, axes = plotting.panels(len(sources), title)
    for axis, source in zip(axes, sources, strict=True):
        for group, colour, marker in zip(
            pair, (plotting.FIRST, plotting.SECOND), "os", strict=True
        ):
            rows = where(curves, source=source, group=group)
            axis.plot(
                plotting.middle(rows), rows["valence"], color=colour, marker=marker, label=group
            )
            plotting.shade_noise(axis, rows, colour, f"{group}: {plotting.NOISE_LABEL}")
        axis.set_title(source)
        plotting.time_axis(axis, curves, narrow=len(sources) > 1)
    figure.supylabel("Mean valence of the top traits\n← unpleasant      pleasant →", ma="center")
    plotting.legend_below(figure, 2)
    return figure


def _overall(top: pd.DataFrame, pair: Sequence[str], title: str, scale: ScalarMappable) -> Figure:
    figure, axes = plotting.panels(2, title, share=False, height=0.2 * top["rank"].max())
    for axis, group, other in zip(axes, pair, pair[::-1], strict=True):
        rows = where(top, group=group)
        axis.set(
            title=group, xlabel=f"AggDiffMAC: nearer to {group} than to {other} →", ylabel="Trait"
        )
        if rows.empty:
            plotting.say_empty(axis, "No trait is eligible often enough")
            continue
        colours = scale.to_rgba(rows["valence"].to_numpy())
        bars = (rows["rank"], rows["score"])
        axis.barh(*bars, color=colours, ec=plotting.GUIDE, lw=0.4, tick_label=rows["trait"])
        axis.set_title(
            f"{group} (mean valence {rows['mean_valence'].iloc[0]:.2f})".replace("e -", "e −")
        )
        axis.invert_yaxis()
        axis.locator_params(axis="x", nbins=4)
    figure.colorbar(scale, ax=axes, label=_SCALE_LABEL, aspect=30)
    return figure


def _by_period(top: pd.DataFrame, pair: Sequence[str], title: str, scale: ScalarMappable) -> Figure:
    groups = [group for group in pair if group in set(top["group"])]
    height = 0.7 + 0.17 * top["rank"].max()
    figure, axes = plotting.panels(len(groups), title, columns=1, height=height, share=False)
    periods = top[["first_day", "last_day"]].drop_duplicates().sort_values("first_day")
    starts = periods["first_day"].tolist()
    figure.set_figwidth(max(plotting.WIDTH, 1.6 + 1.0 * len(periods)))
    for axis, group in zip(axes, groups, strict=True):
        rows = where(top, group=group)
        grid = rows.pivot(index="rank", columns="first_day", values="valence").reindex(
            columns=starts
        )
        axis.imshow(scale.to_rgba(grid.to_numpy()), aspect="auto", interpolation="none")
        for start, rank, trait in rows[["first_day", "rank", "trait"]].to_numpy():
            position = (starts.index(start), rank - 1)
            axis.text(*position, trait, ha="center", va="center", fontsize=7, in_layout=False)
        axis.set_xticks(range(len(periods)), [Period(*p).label for p in periods.to_numpy()])
        axis.set_yticks(range(len(grid)), grid.index)
        axis.set(title=group, xlabel="Period", ylabel="Rank by DiffMAC")
    figure.colorbar(scale, ax=axes, label=_SCALE_LABEL, aspect=40)
    return figure


def draw_traits(
    top_traits: pd.DataFrame, valence: pd.DataFrame, comparisons: Comparisons
) -> Iterator[Drawing]:
    low, high = top_traits["valence"].min(), top_traits["valence"].max()
    # A scale with negative ratings has its neutral point at 0.
    scale = ScalarMappable(
        Normalize(min(low, -high), max(-low, high)) if low < 0 else Normalize(low, high), _VALENCE
    )
    for comparison, pair in comparisons.items():
        curves, both = where(valence, comparison=comparison), f"{pair[0]} and {pair[1]}"
        title = f"The valence of the top traits of {both}"
        caption = f"{title}. A point outside its band differs from what shuffled dates give."
        for suffix, sources in plotting.pages(
            list(curves.dropna(subset="valence")["source"].unique())
        ):
            draw = partial(_valence, curves, pair, sources, title)
            about = {"comparison": comparison, "sources": sources}
            yield Drawing((comparison, f"valence{suffix}"), caption, draw, about)
        for source, rows in where(top_traits, comparison=comparison).groupby("source"):
            if len(overall := where(rows, scope="overall")):
                title = f"The top traits of {both} in {source}, over all periods"
                draw = partial(_overall, overall, pair, title, scale)
                yield Drawing((comparison, str(source), "overall"), f"{title}.", draw)
            title = f"The top traits of {both} in {source}, by period"
            draw = partial(_by_period, where(rows, scope="period"), pair, title, scale)
            yield Drawing((comparison, str(source), "periods"), f"{title}.", draw)
