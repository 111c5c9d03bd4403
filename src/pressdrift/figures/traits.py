"""Ma, Peng and Zhu's top traits and their valence."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.figure import Figure

from pressdrift.figures import style
from pressdrift.figures.source import Results, where
from pressdrift.figures.style import Drawing

# The pale middle of a purple-orange scale, on which black text can be read.
_VALENCE = ListedColormap(colormaps["PuOr_r"](np.linspace(0.25, 0.75, 128))).with_extremes(
    bad="white"
)
_SCALE_LABEL = "Valence  (← unpleasant      pleasant →)"


def _valence(
    curves: pd.DataFrame, pair: Sequence[str], sources: Sequence[str], title: str
) -> Figure:
    figure, axes = style.panels(len(sources), title)
    for axis, source in zip(axes, sources, strict=True):
        for group, colour, marker in zip(pair, (style.FIRST, style.SECOND), "os", strict=True):
            rows = where(curves, source=source, group=group)
            axis.plot(style.middle(rows), rows["valence"], color=colour, marker=marker, label=group)
            style.noise_band(axis, rows, colour, f"{group}: {style.NOISE_LABEL}")
        axis.set_title(source)
        style.time_axis(axis, curves, narrow=len(sources) > 1)
    figure.supylabel("Mean valence of the top traits\n← unpleasant      pleasant →", ma="center")
    style.legend_below(figure, 2)
    return figure


def _overall(top: pd.DataFrame, pair: Sequence[str], title: str, scale: ScalarMappable) -> Figure:
    figure, axes = style.panels(2, title, share=False, height=0.2 * top["rank"].max())
    for axis, group, other in zip(axes, pair, pair[::-1], strict=True):
        rows = where(top, group=group)
        axis.set(
            title=group, xlabel=f"AggDiffMAC: nearer to {group} than to {other} →", ylabel="Trait"
        )
        if rows.empty:
            style.say_empty(axis, "No trait is eligible often enough")
            continue
        colours = scale.to_rgba(rows["valence"].to_numpy())
        axis.barh(
            rows["rank"],
            rows["score"],
            color=colours,
            ec=style.GUIDE,
            lw=0.4,
            tick_label=rows["trait"],
        )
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
    figure, axes = style.panels(len(groups), title, columns=1, height=height, share=False)
    periods = top[["start", "end"]].drop_duplicates().sort_values("start")
    starts = periods["start"].tolist()
    figure.set_figwidth(max(style.WIDTH, 1.6 + 1.0 * len(periods)))
    for axis, group in zip(axes, groups, strict=True):
        rows = where(top, group=group)
        grid = rows.pivot(index="rank", columns="start", values="valence").reindex(columns=starts)
        axis.imshow(scale.to_rgba(grid.to_numpy()), aspect="auto", interpolation="none")
        for start, rank, trait in rows[["start", "rank", "trait"]].to_numpy():
            position = (starts.index(start), rank - 1)
            axis.text(*position, trait, ha="center", va="center", fontsize=7, in_layout=False)
        axis.set_xticks(range(len(periods)), [style.period_label(*p) for p in periods.to_numpy()])
        axis.set_yticks(range(len(grid)), grid.index)
        axis.set(title=group, xlabel="Period", ylabel="Rank by DiffMAC")
    figure.colorbar(scale, ax=axes, label=_SCALE_LABEL, aspect=40)
    return figure


def drawings(results: Results) -> Iterator[Drawing]:
    top, valence = results.table("top_traits"), results.table("valence")
    low, high = top["valence"].min(), top["valence"].max()
    # A scale with negative ratings has its neutral point at 0.
    scale = ScalarMappable(
        Normalize(min(low, -high), max(-low, high)) if low < 0 else Normalize(low, high), _VALENCE
    )
    for comparison, pair in results.config.comparisons.items():
        curves, both = where(valence, comparison=comparison), f"{pair[0]} and {pair[1]}"
        title = f"The valence of the top traits of {both}"
        caption = f"{title}. A point outside its band differs from what shuffled dates give."
        for suffix, sources in style.pages(
            list(curves.dropna(subset="valence")["source"].unique())
        ):
            draw = partial(_valence, curves, pair, sources, title)
            about = {"comparison": comparison, "sources": sources}
            yield Drawing((comparison, f"valence{suffix}"), caption, draw, about)
        for source, rows in where(top, comparison=comparison).groupby("source"):
            if len(overall := where(rows, scope="overall")):
                title = f"The top traits of {both} in {source}, over all periods"
                draw = partial(_overall, overall, pair, title, scale)
                yield Drawing((comparison, str(source), "overall"), f"{title}.", draw)
            title = f"The top traits of {both} in {source}, by period"
            draw = partial(_by_period, where(rows, scope="period"), pair, title, scale)
            yield Drawing((comparison, str(source), "periods"), f"{title}.", draw)
