"""WEAT series, and the paper's tests of events on them."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from scipy import stats

from pressdrift.config.analysis import Event
from pressdrift.figures import style
from pressdrift.figures.findings import intervals
from pressdrift.figures.source import Results, where
from pressdrift.figures.style import Drawing

_DASHES = ("--", ":", "-.", "-")


def _series(
    weat: pd.DataFrame, groups: Sequence[str], events: Mapping[str, Event], title: str
) -> Figure:
    figure, axes = style.panels(len(groups), title, columns=2, height=1.8)
    step = (weat["end"] - weat["start"]).max() + 1
    starts = range(weat["start"].min(), weat["start"].max() + 1, step)
    for axis, group in zip(axes, groups, strict=True):
        rows = where(weat, group=group)
        # The line breaks where a period has no score.
        means = rows.groupby("start")[["end", "weat"]].mean().reindex(starts).reset_index()
        style.zero_line(axis)
        axis.plot(
            style.middle(rows), rows["weat"], ".", color="#AAAAAA", markersize=2, label="A label"
        )
        axis.plot(
            style.middle(means),
            means["weat"],
            "o-",
            color=style.SECOND,
            markersize=2.5,
            label="Mean of the labels",
        )
        for position, (name, event) in enumerate(events.items()):
            look: dict[str, Any] = {
                "color": style.COLOURS[1 + position % 4],
                "linestyle": _DASHES[position % 4],
            }
            axis.axvline(event.year - 0.5, linewidth=1, label=f"{name} ({event.year})", **look)
        axis.set_title(group)
        style.time_axis(axis, weat, narrow=len(groups) > 1)
    figure.supylabel("WEAT score\n← unpleasant      pleasant →", ma="center")
    style.legend_below(figure)
    return figure


def _tests(tests: pd.DataFrame, title: str) -> Figure:
    figure, (axis,) = style.panels(1, title, height=0.5 + 0.18 * len(tests))
    d = tests["cohens_d"]
    margin = stats.t.ppf(0.975, tests["df"]) * (1 / tests["n_before"] + 1 / tests["n_after"]) ** 0.5
    values = pd.concat([d, d - margin, d + margin], axis=1)
    names = tests["event"] + ", " + tests["group"]
    intervals(axis, names, values, tests["p"] < 0.05, ("p < 0.05", "p ≥ 0.05"))
    direction = style.leaning(("pleasant", "unpleasant"))
    axis.set(xlabel=f"Cohen's d, after minus before\n{direction}", ylabel="Event, group")
    style.legend_below(figure)
    return figure


def drawings(results: Results) -> Iterator[Drawing]:
    events = results.config.events
    for source, weat in results.table("weat").dropna(subset="weat").groupby("source", sort=False):
        label = style.source_label(str(source))
        title = f"The pleasantness of the words near each group in {label}"
        for suffix, groups in style.pages(list(weat["group"].unique())):
            draw = partial(_series, weat, groups, events, title)
            about = {"sources": [source], "groups": groups}
            yield Drawing((str(source), f"series{suffix}"), f"{title}, by WEAT score.", draw, about)
        if events and (tests := where(results.table("events"), source=source))["t"].notna().any():
            title = f"Events in {label}, by the paper's t-test"
            caption = f"{title}. It treats labels and years as independent; the findings do not."
            yield Drawing((str(source), "events"), caption, partial(_tests, tests, title))
