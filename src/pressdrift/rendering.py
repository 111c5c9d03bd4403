"""From drawings to files. A figure is drawn again only when what it shows has changed."""

import pickle
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import matplotlib as mpl
import numpy as np
import xxhash
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from pydantic import BaseModel

from pressdrift import __version__
from pressdrift.figure_data import data_of
from pressdrift.files import atomic_write, safe_name, write_json
from pressdrift.fonts import families_for
from pressdrift.pixels import POINTS, png_of
from pressdrift.plotting import Drawing, Look, fix_layout, use_style
from pressdrift.tables import as_csv

Files = dict[str, bytes]
"""By suffix."""


class _Ruler(FigureCanvasAgg):
    """Measures text for the layout. All figures have one renderer, which remembers each text."""

    _renderer = RendererAgg(1, 1, POINTS)

    def get_renderer(self) -> RendererAgg:
        return self._renderer


def _render(look: Look, draw: Callable[[], Figure]) -> Files:
    """With the same bytes on every run."""
    use_style(look)
    figure, pdf = draw(), BytesIO()
    dpi = min(look.figures.dpi, np.sqrt(60e6 / figure.get_size_inches().prod()))
    figure.set_dpi(POINTS)
    _Ruler(figure)
    ticks = [tick for a in figure.axes for tick in (*a.get_xticklabels(), *a.get_yticklabels())]
    texts = [*ticks, *figure.findobj(Text)]
    characters = "".join(text.get_text() for text in texts)
    mpl.rcParams["font.family"] = families = families_for(characters, look.figures.font)
    for text in texts:
        text.set_fontfamily(families)
    fix_layout(figure)
    # The layout makes no room for the width of a label under a narrow panel.
    for label in (axis.xaxis.label for axis in figure.axes):
        if label.get_text() and label.get_window_extent().x1 > figure.bbox.x1:
            label.set(x=1, ha="right", ma="center")
    # Journals prefer TrueType, but the Chinese font has other outlines, which only Type 3 holds.
    chinese = max(characters, default="") >= "\u2e80"
    with mpl.rc_context({"pdf.fonttype": 3 if chinese else 42}):
        figure.savefig(pdf, format="pdf", dpi=dpi, metadata={"CreationDate": None})
    # A PNG from the PDF takes half as long as drawing it again.
    files = {".pdf": pdf.getvalue(), ".png": png_of(pdf.getvalue(), dpi)}
    if look.figures.svg:
        figure.savefig(svg := BytesIO(), format="svg", dpi=dpi, metadata={"Date": None})
        files[".svg"] = svg.getvalue()
    return files | {".csv": as_csv(data_of(figure)).encode()}


def _render_all(draws: list[Callable[[], Figure]], look: Look, cores: int) -> Iterator[Files]:
    use_style(look)
    if cores == 1:
        yield from map(partial(_render, look), draws)
    else:
        with ProcessPoolExecutor(cores) as pool:
            yield from pool.map(partial(_render, look), draws)


class _Describer(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """A Pydantic model holds a set, whose order differs from one process to the next."""
        return (str, (repr(value),)) if isinstance(value, BaseModel) else NotImplemented


def _key(*parts: Any) -> str:
    _Describer(description := BytesIO()).dump((__version__, *parts))
    return xxhash.xxh3_128_hexdigest(description.getvalue())


def _read_kept(archive: Path, keys: Collection[str]) -> dict[str, Files]:
    kept: dict[str, Files] = defaultdict(dict)
    try:
        with ZipFile(archive) as file:
            for name in (name for name in map(Path, file.namelist()) if name.stem in keys):
                kept[name.stem][name.suffix] = file.read(name.name)
    except OSError, EOFError, BadZipFile:
        return {}
    return kept


def save_all(
    drawings: Iterable[Drawing],
    folder: Path,
    look: Look,
    cores: int,
    archive: Path,
    forced_at: float,
) -> None:
    """Fill the folder, and index it for the report. `archive` keeps the files for the next run."""
    named = {"/".join(map(safe_name, drawing.name)): drawing for drawing in drawings}
    keys = {name: _key(drawing.draw, look, forced_at) for name, drawing in named.items()}
    files = _read_kept(archive, {*keys.values()})
    new = {key: named[name].draw for name, key in keys.items() if key not in files}
    files.update(zip(new, _render_all([*new.values()], look, cores), strict=True))
    for name, key in keys.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        for suffix, content in files[key].items():
            (folder / (name + suffix)).write_bytes(content)
    with atomic_write(archive) as path, ZipFile(path, "w") as file:
        for key, contents in files.items():
            for suffix, content in contents.items():
                file.writestr(key + suffix, content)
    index = [
        {"file": f"{n}.png", "caption": d.caption, **(d.about or {})} for n, d in named.items()
    ]
    write_json(folder / "index.json", index)
