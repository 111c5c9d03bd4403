"""Corpus and vocabulary size by source and period."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from pressdrift.figures import style
from pressdrift.figures.source import Results, where
from pressdrift.figures.style import Drawing


def _sizes(corpus: pd.DataFrame, sources: Sequence[str], title: str) -> Figure:
    measures = {"tokens": "Tokens after filtering", "vocabulary": "Words in the vocabulary"}
    measures = {column: label for column, label in measures.items() if corpus[column].notna().any()}
    figure, axes = style.panels(len(measures), title, share=False)
    for axis, (column, label) in zip(axes, measures.items(), strict=True):
        for position, source in enumerate(sources):
            rows = where(corpus, source=source)
            values = rows[column].where(rows[column] > 0)
            look: dict[str, Any] = style.line_style(position) | {
                "markersize": 4 if len(rows) < 30 else 2
            }
            axis.plot(style.middle(rows), values, label=style.source_label(source), **look)
        axis.set(ylabel=label, ylim=(0, None))
        axis.yaxis.set_major_formatter(EngFormatter(sep=""))
        style.time_axis(axis, corpus, narrow=True)
    style.legend_below(figure, 4)
    return figure


def drawings(results: Results) -> Iterator[Drawing]:
    corpus = results.table("corpus")
    for resolution in ("coarse", "fine"):
        rows = corpus[corpus["resolution"].isin([resolution, "both"])]
        title = f"The size of the corpus by {resolution} period"
        for suffix, sources in style.pages(list(rows["source"].unique()), len(style.COLOURS)):
            caption = f"{title}. A gap is a period with no text."
            yield Drawing((resolution + suffix,), caption, partial(_sizes, rows, sources, title))
