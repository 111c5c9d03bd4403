"""The job that draws one analysis's figures."""

import multiprocessing
from collections.abc import Mapping
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from importlib import import_module
from pathlib import Path

from pressdrift.config.study import Config
from pressdrift.figures.source import Results
from pressdrift.figures.style import Drawing, save
from pressdrift.files import safe_name, whole, write_json
from pressdrift.layout import Layout
from pressdrift.tables import read_table

# Forked workers inherit this list, so its tables need no pickling.
_queue: list[tuple[Drawing, Path, int]] = []


def _draw_one(position: int) -> None:
    drawing, stem, dpi = _queue[position]
    save(drawing.draw(), stem, dpi)


def draw(
    config: Config, series: Mapping[str, Mapping[int, float]], output: str, cores: int
) -> None:
    """Fill the folder, whose name is that of a module in `figures`, and index it for the report."""
    layout, folder = Layout(config.results), Path(output)
    results = Results(config, cache(lambda name: read_table(layout.table(name))), series)
    drawings = list(import_module(f"pressdrift.figures.{folder.name}").drawings(results))
    names = ["/".join(map(safe_name, drawing.name)) for drawing in drawings]
    with whole(folder, folder=True) as partial:
        _queue[:] = [
            (d, partial / name, config.figures.dpi) for d, name in zip(drawings, names, strict=True)
        ]
        with ProcessPoolExecutor(cores, multiprocessing.get_context("fork")) as pool:
            list(pool.map(_draw_one, range(len(drawings))))
        index = [
            {"file": f"{name}.png", "caption": drawing.caption, **(drawing.about or {})}
            for drawing, name in zip(drawings, names, strict=True)
        ]
        write_json(partial / "index.json", index)
