"""The numbers that a figure draws, read back from it so that the two cannot differ."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator

_NUMBERS = ["x", "y", "x_end", "y_end", "value"]
_COLUMNS = ["panel", "series", "kind", *_NUMBERS, "x_name", "y_name", "word"]
Layer = tuple[Any, str, dict[str, Any]]


def _ends(corners: Any) -> dict[str, Any]:
    return dict(zip(("x", "y", "x_end", "y_end"), np.reshape(corners, (-1, 4)).T, strict=True))


def _layers(axis: Axes) -> Iterator[Layer]:
    """Each artist that stands for data, its kind, and its columns. Guides are left out."""
    for line in (line for line in axis.lines if line.get_transform() == axis.transData):
        yield line, "point", dict(zip("xy", np.transpose(line.get_xydata()), strict=True))
    for shapes in axis.collections:
        if isinstance(shapes, PathCollection):
            points = dict(zip("xy", np.transpose(shapes.get_offsets()), strict=True))
            yield shapes, "point", points | {"value": shapes.get_array()}
        elif isinstance(shapes, LineCollection):
            yield shapes, "interval", _ends([s for s in shapes.get_segments() if len(s) == 2])
        elif isinstance(shapes, PolyCollection) and shapes.get_paths():
            x, y = np.concatenate([path.vertices for path in shapes.get_paths()]).T
            order = np.lexsort((y, x))
            places, first, number = np.unique(x[order], return_index=True, return_counts=True)
            low, high = y[order[first]], y[order[first + number - 1]]
            yield shapes, "band", {"x": places, "y": low, "y_end": high}
    for bars in axis.containers:
        corners = np.reshape([(*b.get_xy(), b.get_width(), b.get_height()) for b in bars], (-1, 4))
        x, y, width, height = corners.T
        yield bars, "bar", {"x": x, "x_end": x + width, "y": y + height / 2}
    for image in axis.images:
        values: np.ndarray = np.ma.asarray(image.get_array()).filled(np.nan)
        left, right, *ends = image.get_extent()
        top, bottom = ends if image.origin == "lower" else ends[::-1]
        row, column = np.indices(values.shape).reshape(2, -1) + 0.5
        x, y = (
            left + column * (right - left) / values.shape[1],
            top + row * (bottom - top) / len(values),
        )
        yield image, "cell", {"x": x, "y": y, "value": values.ravel()}


def _names(axis: Axis) -> dict[float, str]:
    """What the axis calls its places, where it has a name for each."""
    if not isinstance(axis.get_major_locator(), FixedLocator):
        return {}
    labels = axis.get_major_formatter().format_ticks([*axis.get_majorticklocs()])
    names = (" ".join(str(label).replace("–\n", "–").split()) for label in labels)
    return dict(zip(axis.get_majorticklocs().round(6), names, strict=True))


def _parts(axis: Axes) -> Iterator[dict[str, Any]]:
    """Each layer's columns."""
    panel = " ".join((axis.get_title() or axis.get_ylabel()).split())
    words = {text.get_position(): text.get_text() for text in axis.texts if text.get_gid()}
    x_names, y_names = _names(axis.xaxis), _names(axis.yaxis)
    for artist, kind, columns in _layers(axis):
        label = getattr(artist, "get_gid", str)() or artist.get_label()
        same = {"panel": panel, "kind": kind, "series": label * (label[:1] != "_")}
        given = {k: np.ma.filled(v * 1.0, np.nan) for k, v in columns.items() if v is not None}
        x, y = given["x"], given["y"]
        yield {
            **dict.fromkeys(_NUMBERS, np.full(len(x), np.nan)),
            **given,
            **{name: [value] * len(x) for name, value in same.items()},
            "x_name": [*map(x_names.get, x.round(6).tolist())],
            "y_name": [*map(y_names.get, y.round(6).tolist())],
            "word": [*map(words.get, zip(x.tolist(), y.tolist(), strict=True))],
        }


def data_of(figure: Figure) -> pd.DataFrame:
    """A row per point, interval, bar, cell, or place in a band.

    An artist's `gid` names its series, and a text with a `gid` names the point at its place.
    """
    parts = [p for axis in figure.axes if axis.get_label() != "<colorbar>" for p in _parts(axis)]
    columns = {c: [*chain.from_iterable(part[c] for part in parts)] for c in _COLUMNS}
    drawn = ~np.isnan([columns["x"], columns["y"]]).any(axis=0)
    arrays = {c: np.array(v, float if c in _NUMBERS else object)[drawn] for c, v in columns.items()}
    return pd.DataFrame({c: values for c, values in arrays.items() if pd.notna(values).any()})
