"""How every figure looks."""

from calendar import month_abbr
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from textwrap import fill, shorten
from typing import Any, NamedTuple

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import Colormap, ListedColormap
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from pressdrift.config.analysis import Event
from pressdrift.config.figures import Figures
from pressdrift.config.study import is_total
from pressdrift.fonts import register_fonts
from pressdrift.periods import Period, as_year

Comparisons = dict[str, tuple[str, str]]

# Colours are places in the cycle, so that greyscale has its own. The groups' are Okabe and Ito's.
HOLDS = "C0"
_COLOURS = ("#B2182B", "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#5D3A9B", "#8C510A")
_GREYS = ("0", "0.15", "0.6", "0.3", "0.72", "0.45", "0.22", "0.52")
MARKERS = "osD^vPX<>*"
NOISE, GUIDE = "#D4D4D4", "#666666"
_DASHES = ("-", "--", ":", "-.")
PANELS_PER_PAGE, LINES_PER_PANEL = 12, 6
NOISE_LABEL = "95% range with dates shuffled"


class Look(NamedTuple):
    figures: Figures = Figures()
    groups: tuple[str, ...] = ()
    """In the order of their colours."""


_look = Look()


class Drawing(NamedTuple):
    """A figure yet to be drawn. `name` is its path in parts, `about` its place in the report.

    `draw` is pickled, so it is a `partial` and no lambda. Give it only the rows that it shows: a
    change in any other would draw it again.
    """

    name: tuple[str, ...]
    caption: str
    draw: Callable[[], Figure]
    about: dict[str, Any] | None = None


def use_style(look: Look) -> None:
    global _look
    _look, size = look, look.figures.font_size
    mpl.rcParams.update(
        {
            "font.family": register_fonts(look.figures.font),
            "font.size": size,
            "axes.prop_cycle": cycler(color=_GREYS if look.figures.greyscale else _COLOURS),
            "axes.titlesize": size + 0.5,
            # Otherwise each drawing measures the axes, to keep the title above their labels.
            "axes.titley": 1.0,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.formatter.useoffset": False,
            "figure.titlesize": size + 2,
            "figure.titleweight": "normal",
            "figure.labelsize": size,
            "legend.frameon": False,
            "lines.linewidth": 1.3,
            "lines.markersize": 4,
            "text.hinting": "no_hinting",
            "text.parse_math": False,
            "svg.hashsalt": "pressdrift",
        }
    )


def colour_of(group: str) -> str:
    names = [_look.figures.names.get(name, name) for name in _look.groups]
    return f"C{1 + names.index(group) % (len(_COLOURS) - 1)}" if group in names else GUIDE


def colour_map(name: str, low: float = 0, high: float = 1) -> Colormap:
    """Part of a named one. In greyscale it has no white, which stands for no value."""
    if _look.figures.greyscale:
        name, low, high = "gray", 0.15 + 0.4 * (low > 0), 0.92
    return ListedColormap(mpl.colormaps[name](np.linspace(low, high, 128))).with_extremes(
        bad="white"
    )


def _letter_width(text: str, points: float = 0) -> float:
    """In inches, of the text's average letter, with a little to spare."""
    wide = sum(character >= "\u2e80" for character in text) / max(len(text), 1)
    return 0.6 * (points or _look.figures.font_size) / 72 * (1 + 0.8 * wide)


def wrapped(text: str, inches: float, points: float = 0) -> str:
    """Matplotlib's own wrapping takes text between dollar signs for a formula."""
    letters = max(int(inches / _letter_width(text, points)), 8)
    return "\n".join(fill(line, letters) for line in text.split("\n"))


def title(axis: Axes, text: str) -> None:
    figure, columns = axis.get_figure(root=True), axis.get_gridspec().ncols  # type: ignore[union-attr]
    assert figure
    axis.set_title(wrapped(text, (figure.get_figwidth() - 1.2) / columns))


def new_figure(height: float, heading: str = "", width: float = 7.2) -> Figure:
    """The height is for text of 8 points."""
    width, size = _look.figures.width or width, _look.figures.font_size
    figure = Figure((width, height * size / 8), layout="constrained")
    if heading:
        figure.suptitle(wrapped(heading, width, size + 2))
    return figure


def fix_layout(figure: Figure) -> None:
    """Lay it out once. With a layout engine, each drawing would do so again."""
    if engine := figure.get_layout_engine():
        engine.execute(figure)
        figure.set_layout_engine(None)


def widen(figure: Figure, inches: float) -> None:
    """Unless the config sets the width."""
    figure.set_figwidth(_look.figures.width or max(figure.get_figwidth(), inches))


def fitting(columns: int, inches: float = 2.2) -> int:
    """As many of the columns as the width has room for."""
    room = (_look.figures.width or 7.2) * 8 / _look.figures.font_size
    return max(min(columns, int(room / inches)), 1)


def panels(
    number: int, heading: str, *, columns: int = 3, height: float = 2.1, share: Any = True
) -> tuple[Figure, list[Axes]]:
    """A figure with a grid of panels. They share the upright scale, or with `x` the level one."""
    columns = fitting(min(columns, 2 if number == 4 else number))
    rows = -(-number // columns)
    tall = 0.9 + (max(height, 3.0) if rows == 1 else height * rows)
    figure = new_figure(tall, heading, 7.2 if columns > 1 else 6)
    shared = {"sharex": share == "x", "sharey": share is True}
    axes = list(figure.subplots(rows, columns, squeeze=False, **shared).flat)
    for spare in axes[number:]:
        spare.remove()
    return figure, axes[:number]


def pages[Item](
    items: Sequence[Item], size: int = PANELS_PER_PAGE
) -> Iterator[tuple[str, Sequence[Item]]]:
    """The items in runs that fit a figure, each with a suffix for its file name."""
    for first in range(0, len(items), size):
        yield (f"-{first // size + 1}" if first else ""), items[first : first + size]


def line_style(position: int) -> dict[str, Any]:
    """For sources and the like, since colours stand for groups."""
    colour, marker = ("black", "#808080")[position % 2], MARKERS[position % len(MARKERS)]
    return {"color": colour, "marker": marker, "linestyle": _DASHES[position // 2 % len(_DASHES)]}


def middle(rows: pd.DataFrame) -> pd.Series:
    """Where periods stand on a time axis."""
    first = rows["first_day"].map(as_year, "ignore").astype(float)
    return (first + rows["last_day"].map(partial(as_year, ended=True), "ignore").astype(float)) / 2


def with_gaps(rows: pd.DataFrame, column: str) -> tuple[np.ndarray, np.ndarray]:
    """The points of a line that breaks where a period is missing."""
    ends = rows["last_day"].map(partial(as_year, ended=True)).to_numpy(float)
    gaps = 1 + np.flatnonzero(rows["first_day"].map(as_year).to_numpy(float)[1:] > ends[:-1] + 1e-6)
    x, y = middle(rows).to_numpy(), rows[column].to_numpy(float)
    return np.insert(x, gaps, np.nan), np.insert(y, gaps, np.nan)


def _month_and_year(year: float, _: float) -> str:
    whole, month = divmod(round(year * 12), 12)
    return f"{month_abbr[month + 1]}\n{whole}"


def date_ticks(axis: Axis, years: float, most: int = 8) -> None:
    """Mark years on an axis that spans so many, or months if those are few."""
    if years > most / 2:
        axis.set_major_locator(mpl.ticker.MaxNLocator(most, steps=[1, 2, 5, 10], integer=True))
    else:
        months = next(step for step in (1, 2, 3, 6) if 12 * years / step <= most)
        axis.set_major_locator(mpl.ticker.MultipleLocator(months / 12))
        axis.set_major_formatter(_month_and_year)


def time_axis(axis: Axes, rows: pd.DataFrame, *, narrow: bool = False) -> None:
    """Name the periods when there are few, and otherwise mark the years."""
    periods = rows[["first_day", "last_day"]].drop_duplicates().sort_values("first_day")
    first, last = middle(periods).iloc[[0, -1]]
    narrow = narrow or fitting(2) == 1
    if len(periods) <= (5 if narrow else 8):
        labels = [Period(*period).label for period in periods.itertuples(index=False)]
        broken = (t.replace(" ", "\n") if " " in t else t.replace("–", "–\n") for t in labels)
        axis.set_xticks(middle(periods), [*broken] if narrow else labels)
    else:
        date_ticks(axis.xaxis, last - first, 4 if narrow else 8)
    margin = (last - first) * 0.08 or 0.5
    axis.set_xlim(first - margin, last + margin)
    axis.set_xlabel("Period")


def mark_events(axis: Axes, events: Mapping[str, Event]) -> None:
    """A line for each event that the axis reaches. Names go in the legend, clear of the data."""
    first, last = axis.get_xlim()
    years = {name: as_year(str(event.day)) for name, event in events.items()}
    shown = sorted((year, name) for name, year in years.items() if first < year < last)
    for number, (year, name) in enumerate(shown, 1):
        label = f"{number}: " * (len(shown) > 1) + shorten(name, 32, placeholder="…")
        axis.axvline(year, color="black", linewidth=0.7, linestyle="--", label=label)
        if len(shown) > 1:
            place: dict[str, Any] = {"transform": axis.get_xaxis_transform(), "in_layout": False}
            place |= {"ha": "center", "va": "top", "bbox": {"color": "white", "pad": 0.5}}
            axis.text(year, 0.99, str(number), size="small", **place)


def shade_noise(
    axis: Axes, rows: pd.DataFrame, colour: str = NOISE, label: str = NOISE_LABEL
) -> None:
    if rows["noise_low"].notna().any():
        alpha = 1 if colour == NOISE else 0.16
        band = (middle(rows), rows["noise_low"], rows["noise_high"])
        axis.fill_between(*band, color=colour, alpha=alpha, linewidth=0, label=label, zorder=0)


def leaning(pair: Sequence[str]) -> str:
    """The direction of bias in words, for an axis whose positive end is the first group."""
    toward = "toward " * (len(pair[0] + pair[1]) < 20)
    return f"← {toward}{pair[1]}     {toward}{pair[0]} →"


def source_label(source: str) -> str:
    return source.replace("all", "all sources", 1) if is_total(source) else source


def legend_below(figure: Figure, columns: int = 3) -> None:
    entries = {
        label: handle
        for axis in figure.axes
        for handle, label in zip(*axis.get_legend_handles_labels(), strict=True)
    }
    if entries:
        # A mark and its margins take the room of five letters.
        widths = [len(label) * _letter_width(label) + 5 * _letter_width("") for label in entries]
        room = (np.cumsum(sorted(widths, reverse=True)) <= 1.05 * figure.get_figwidth()).sum()
        columns = fitting(min(columns, int(room)), 6.5 / max(columns, 3))
        figure.legend(entries.values(), entries, loc="outside lower center", ncols=columns)


def say_empty(axis: Axes, reason: str) -> None:
    axis.text(0.5, 0.5, wrapped(reason, 1.8), transform=axis.transAxes, ha="center", color=GUIDE)


def zero_line(axis: Axes, *, vertical: bool = False) -> None:
    (axis.axvline if vertical else axis.axhline)(0, color=GUIDE, linewidth=0.6, zorder=1)


def intervals(
    axis: Axes,
    names: pd.Series,
    values: pd.DataFrame,
    marks: dict[str, pd.Series],
    colour: str = "black",
) -> None:
    """A row per name with (estimate, low, high).

    Of the `marks` (label: which rows), the first has the colour, the last is hollow, and any other
    is grey. A row with no estimate says so.
    """
    estimate, low, high = values.to_numpy(float).T
    position = np.arange(len(names))
    looks = [
        (colour, colour, "D"),
        (GUIDE, GUIDE, "o"),
        (GUIDE, "white", "o"),
        (GUIDE, "white", "s"),
    ]
    for (label, rows), (edge, face, marker) in zip(
        marks.items(), looks[:: 1 + (len(marks) == 2)], strict=False
    ):
        if (chosen := rows.to_numpy() & np.isfinite(estimate)).any():
            if (wide := chosen & (low < high)).any():
                axis.hlines(position[wide], low[wide], high[wide], edge, linewidth=1, gid=label)
            axis.plot(estimate[chosen], position[chosen], marker, color=edge, mfc=face, label=label)
    for row in position[np.isnan(estimate)]:
        place = axis.get_yaxis_transform()
        axis.text(0.02, row, "no value", transform=place, color=GUIDE, va="center", size="small")
    zero_line(axis, vertical=True)
    room = int((_look.figures.width or 7.2) * 7)
    shown = [
        name if len(name) <= room else f"{name[: room // 2]}…{name[-room // 2 :]}" for name in names
    ]
    axis.set_yticks(position, shown, fontsize="small")
    axis.set_ylim(len(names) - 0.4, -0.6)
    axis.locator_params(axis="x", nbins=5)
