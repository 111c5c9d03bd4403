"""The standard measures over time."""

from collections.abc import Iterator, Sequence
from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from pressdrift.figures import style
from pressdrift.figures.source import Results, where
from pressdrift.figures.style import Drawing

_UNSIGNED = {"ect": "← groups differ      alike →", "rnsb": "← even  |  uneven →"}


def _curves(values: pd.DataFrame, sources: Sequence[str], title: str, label: str) -> Figure:
    figure, axes = style.panels(len(sources), title)
    for axis, source in zip(axes, sources, strict=True):
        rows = where(values, source=source)
        style.noise_band(axis, rows)
        axis.plot(style.middle(rows), rows["value"], label="Observed", **style.line_style(0))
        axis.set_title(source)
        style.time_axis(axis, values, narrow=len(sources) > 1)
    figure.supylabel(label, ma="center")
    style.legend_below(figure)
    return figure


def drawings(results: Results) -> Iterator[Drawing]:
    table = results.table("measures").dropna(subset="value")
    for name, measure in results.config.measures.items():
        pair, values = results.config.comparisons[measure.comparison], where(table, measure=name)
        title = f"{name}: {measure.target} between {pair[0]} and {pair[1]}"
        label = f"{measure.method.upper()}\n{_UNSIGNED.get(measure.method, style.leaning(pair))}"
        for suffix, sources in style.pages(list(values["source"].unique())):
            draw = partial(_curves, values, sources, title, label)
            yield Drawing((name, f"series{suffix}"), f"{title}.", draw)
