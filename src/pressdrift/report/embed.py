"""Putting figures, tables and libraries inside the page, within a size that can be mailed."""

import base64
import gzip
import io
from concurrent.futures import Executor
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import orjson
import pandas as pd

from pressdrift.analyses.findings.curves import QUESTION
from pressdrift.config.study import ALL_SOURCES, is_total
from pressdrift.files import read_json
from pressdrift.kept import Kept
from pressdrift.pixels import pixels_of

FIGURE_BYTES = 8_000_000
TABLE_ROWS = 4000
_SOME_LEFT_OUT = 300


def packed(content: bytes) -> str:
    """For the page's `unpack`. Base64 has nothing that could end a script element."""
    return base64.b64encode(gzip.compress(content, 6, mtime=0)).decode()


def packed_json(value: Any) -> str:
    return packed(orjson.dumps(value))


def packed_file(kept: Kept, package: str, *parts: str) -> str:
    content = package_file(package, *parts)
    return kept.json(lambda: packed(content), content)


def package_file(package: str, *parts: str) -> bytes:
    """A file that a library ships, read without importing the library."""
    return Path(str(distribution(package).locate_file(Path(package, *parts)))).read_bytes()


def _preview_of(pdf: bytes, widest: int) -> dict[str, Any]:
    image = pixels_of(pdf, 200, widest)
    image.save(buffer := io.BytesIO(), "WEBP", quality=70, method=0)
    return {
        "data": base64.b64encode(buffer.getvalue()).decode(),
        "width": round(110 * image.width / image.info["dpi"][0]),
        "shape": f"{image.width} / {image.height}",
    }


class Gallery:
    """The study's figures. Each is embedded when first shown, until the page is full."""

    def __init__(self, folders: list[Path], pool: Executor, kept: Kept) -> None:
        self._kept = kept
        self._folders = {folder.name: folder for folder in folders}
        self.figures: list[dict[str, Any]] = [
            figure | {"kind": kind, "path": f"figures/{kind}/{figure['file']}"}
            for kind, folder in self._folders.items()
            for figure in read_json(folder / "index.json")
        ]
        self._width = 1100 if len(self.figures) < 150 else 800
        self._numbers: dict[str, int] = {}
        self._room = FIGURE_BYTES
        likely = self.figures if len(self.figures) < _SOME_LEFT_OUT else []
        self._begun = {f["path"]: pool.submit(self._preview, f) for f in likely}

    def _file(self, figure: dict[str, Any]) -> Path:
        return self._folders[figure["kind"]] / figure["file"]

    def _preview(self, figure: dict[str, Any]) -> dict[str, Any]:
        pdf = self._file(figure).with_suffix(".pdf").read_bytes()
        return self._kept.json(lambda: _preview_of(pdf, self._width), pdf, self._width)

    def not_shown(self, kind: str) -> list[dict[str, Any]]:
        return [f for f in self.figures if f["kind"] == kind and f["path"] not in self._numbers]

    def of_finding(self, finding: dict[str, Any], language: str) -> dict[str, Any] | None:
        """The figure of the statistic that was tested."""
        about = {
            key: "" if pd.isna(finding[key]) else finding[key] for key in (*QUESTION, "measure")
        }
        about["language"] = language
        source = ALL_SOURCES if is_total(finding["source"]) else finding["source"]
        for figure in (figure for figure in self.figures if figure["kind"] == "findings"):
            same = all(figure[key] == about[key] for key in figure.keys() & about.keys())
            if same and {source, finding["source"]} & {*figure.get("sources", ())}:
                return figure
        return None

    def show(self, figure: dict[str, Any], for_print: bool) -> dict[str, Any]:
        """The image's `number`, with its `data` the first time; neither once the page is full."""
        if (path := figure["path"]) in self._numbers:
            return {"number": self._numbers[path]}
        if self._room <= 0:
            return {}
        file, begun = self._file(figure), self._begun.get(path)
        preview = begun.result() if begun else self._preview(figure)
        kinds = ["pdf", "csv"] if for_print else ["csv"]
        files = {kind: packed(file.with_suffix(f".{kind}").read_bytes()) for kind in kinds}
        self._room -= len(preview["data"]) + sum(map(len, files.values()))
        self._numbers[path] = len(self._numbers) + 1
        name = figure["file"].removesuffix(".png").replace("/", "-")
        return preview | {"number": self._numbers[path], "files": files, "name": name}


def table_payload(table: pd.DataFrame) -> dict[str, Any]:
    """A verdict comes first, so that it stays in view, and no table of verdicts is cut short."""
    shown = table.head(len(table) if "verdict" in table else TABLE_ROWS).dropna(axis=1, how="all")
    columns = sorted(shown.columns, key=lambda column: column != "verdict")
    rows = {"columns": columns, "data": shown[columns].to_numpy(object).tolist()}
    return {"data": packed_json(rows), "rows": len(table), "shown": len(shown)}
