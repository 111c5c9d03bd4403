"""Putting figures, tables and libraries inside the page, within a size that can be mailed."""

import base64
import gzip
import io
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import pandas as pd
from PIL import Image

from pressdrift.analyses.findings.curves import QUESTION
from pressdrift.config.study import ALL_SOURCES, is_total
from pressdrift.files import read_json
from pressdrift.periods import as_year
from pressdrift.stats.evidence import COUNTS, LEAD
from pressdrift.stats.inference import Analysis
from pressdrift.study import Study

FIGURE_BYTES = 8_000_000
TABLE_ROWS, EXPLORER_ROWS = 4000, 500_000
_FIGURE_KINDS = {"trend": "trends", "valence": "traits", "valence_gap": "traits", "gap": "changes"}


def packed(content: bytes) -> str:
    """For the page's `unpack`. Base64 has nothing that could end a script element."""
    return base64.b64encode(gzip.compress(content, 6, mtime=0)).decode()


def package_file(package: str, *parts: str) -> bytes:
    """A file that a library ships, read without importing the library."""
    return Path(str(distribution(package).locate_file(Path(package, *parts)))).read_bytes()


class Gallery:
    """The study's figures. Each is embedded when first shown, until the page is full."""

    def __init__(self, folders: list[Path]) -> None:
        self._folders = {folder.name: folder for folder in folders}
        self.figures: list[dict[str, Any]] = [
            figure | {"kind": kind, "path": f"figures/{kind}/{figure['file']}"}
            for kind, folder in self._folders.items()
            for figure in read_json(folder / "index.json")
        ]
        self._width = 1100 if len(self.figures) < 150 else 800
        self._numbers: dict[str, int] = {}
        self._room = FIGURE_BYTES

    def of_kind(self, kind: str) -> list[dict[str, Any]]:
        return [figure for figure in self.figures if figure["kind"] == kind]

    def of_finding(self, finding: dict[str, Any], language: str) -> dict[str, Any] | None:
        """The curve, with its noise band, that a finding is about."""
        analysis, measure = finding["analysis"], finding["measures"][0]["measure"]
        by_counts = measure in (COUNTS, LEAD) and analysis in (Analysis.TREND, Analysis.LEVEL)
        about = {key: "" if pd.isna(finding[key]) else finding[key] for key in QUESTION}
        about |= {"measure": measure, "language": language}
        source = ALL_SOURCES if is_total(finding["source"]) else finding["source"]
        for figure in self.of_kind(
            "bias" if by_counts else _FIGURE_KINDS.get(analysis, "findings")
        ):
            same = all(figure[key] == about[key] for key in figure.keys() & about.keys())
            if same and {source, finding["source"]} & {*figure.get("sources", ())}:
                return figure
        return None

    def show(self, figure: dict[str, Any]) -> dict[str, Any]:
        """The image's `number`, with its `data` the first time; neither once the page is full."""
        path = figure["path"]
        if path in self._numbers:
            return {"number": self._numbers[path]}
        if self._room <= 0:
            return {}
        with Image.open(self._folders[figure["kind"]] / figure["file"]) as original:
            image = original.convert("RGB")
        width = self._width * (2 if figure["file"].startswith("forest") else 1)
        image.thumbnail((width, 16000), Image.Resampling.BICUBIC, reducing_gap=1.5)
        image.save(buffer := io.BytesIO(), "WEBP", quality=70, method=0)
        data = base64.b64encode(buffer.getvalue()).decode()
        self._room -= len(data)
        self._numbers[path] = len(self._numbers) + 1
        return {"number": self._numbers[path], "data": data}


def table_payload(table: pd.DataFrame) -> dict[str, Any]:
    shown = table.head(TABLE_ROWS).dropna(axis=1, how="all")
    data = shown.to_json(orient="split", index=False, double_precision=10)
    return {"data": packed(data.encode()), "rows": len(table), "shown": len(shown)}


def explorer_payload(study: Study) -> str | None:
    """Each target word's bias and each trait's DiffMAC, per comparison, source and period."""
    parts, pairs = [], study.config.comparisons
    if "bias" in study.tables:
        bias = study.table("bias").drop_duplicates(["comparison", "source", "first_day", "word"])
        parts.append(bias.assign(score="Bias", value=bias["bias"]))
    if "associations" in study.tables:
        traits = study.table("associations")
        traits = traits[
            traits["group"] == traits["comparison"].map({c: p[0] for c, p in pairs.items()})
        ]
        parts.append(traits.assign(score="DiffMAC", value=traits["diff_mac"], word=traits["trait"]))
    columns = ["word", "score", "comparison", "source", "first_day", "value"]
    if not parts or (rows := pd.concat(p[columns] for p in parts).dropna()).empty:
        return None
    rows["start"] = rows["first_day"].map(as_year).astype(float).round(2)
    columns[-2] = "start"
    # Beyond the limit, the words that the fewest models have are left out.
    sizes = rows["word"].value_counts()
    rows = rows[rows["word"].isin(sizes.index[sizes.cumsum() <= EXPLORER_ROWS])].sort_values(
        columns
    )
    payload = pd.Series(
        {"pairs": pairs, "first": sizes.index[0]} | {c: rows[c].tolist() for c in columns}
    )
    return packed(payload.to_json(double_precision=4).encode())
