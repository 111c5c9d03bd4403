"""The last job: the manifest, the report and its companions."""

import platform
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from pressdrift import __version__
from pressdrift.config.study import Config
from pressdrift.files import read_json, write_json
from pressdrift.kept import Kept
from pressdrift.layout import Layout
from pressdrift.lexicons import lexicon_files
from pressdrift.lexicons.wordlists import WordLists, kept_words, variants_of
from pressdrift.periods import Period
from pressdrift.report.embed import Gallery
from pressdrift.report.latex import write_latex
from pressdrift.report.page import write_pages
from pressdrift.study import Study
from pressdrift.tables import read_parquet
from pressdrift.training.catalogue import Catalogue
from pressdrift.vectors import Vectors
from pressdrift.versions import MANIFEST_FORMAT

_PACKAGES = (
    *("snakemake", "numpy", "numba", "scipy", "pandas"),
    *("pymc", "nutpie", "arviz", "matplotlib", "rjieba", "jieba", "stopwordsiso"),
)
_MARKS = ("model-written", "model-labelled")


def _marked_lexicons(config: Config) -> dict[str, list[str]]:
    """The lists with a file whose opening comments say that a language model made it."""
    sections = {
        "groups": config.groups,
        "targets": config.targets,
        "attributes": dict(config.attributes or ()),
    }
    lists = {f"{key}.{name}": part[name] for key, part in sections.items() for name in part}
    marked: dict[str, list[str]] = {mark: [] for mark in _MARKS}
    for name, lexicon in (lists | {"traits": config.traits or []}).items():
        comments = b""
        for path in lexicon_files(lexicon):
            with path.open("rb") as file:
                comments += b"".join(line for line in file.readlines(4096) if b"#" in line[:4])
        for mark in (mark for mark in _MARKS if mark.encode() in comments):
            marked[mark].append(name)
    return marked


class _WorkingStudy(Study):
    """The study as the jobs left it, since users may have changed the published copies."""

    def __init__(
        self, layout: Layout, manifest: Path, tables: list[Path], models: Catalogue
    ) -> None:
        self.layout, self._models = layout, models
        self._tables = {path.stem: read_parquet(path) for path in tables}
        self._describe(read_json(manifest))

    @property
    def tables(self) -> list[str]:
        return sorted(self._tables)

    def table(self, name: str) -> pd.DataFrame:
        return self._tables[name]

    def _open(self, resolution: str, source: str, period: Period) -> Vectors:
        entries = self._models.select(resolution)
        return self._models.load(
            next(e for e in entries if (e.source, e.period) == (source, period))
        )


def write_report(
    layout: Layout,
    models: Catalogue,
    tables: list[Path],
    figures: list[Path],
    config: dict[str, Any],
    lists: WordLists,
    input_files: list[dict[str, Any]],
    manifest: Path,
    report: Path,
    passages: Path,
    latex: Path,
    cores: int,
    kept: Kept,
) -> dict[str, Any]:
    checked = Config.model_validate(config)
    fields = (
        "resolution",
        "variant",
        "source",
        "key",
        "seed",
        "base",
        "tokens",
        "language",
        "reprints",
    )
    packages_used = [*_PACKAGES, *["gensim"] * (checked.training.engine == "gensim")]
    versions = {"python": platform.python_version(), "pressdrift": __version__}
    description = {
        "format": MANIFEST_FORMAT,
        "versions": versions | {package: version(package) for package in packages_used},
        "seed": checked.training.seed,
        "config": config,
        "inputs": input_files,
        "models": [
            {f: getattr(model, f) for f in fields}
            | dict(
                zip(
                    ("start", "end", *Period._fields),
                    (*model.period.years, *model.period),
                    strict=True,
                )
            )
            for model in models.entries
            if model.key
        ],
        "marked_lexicons": _marked_lexicons(checked),
        "kept_words": kept_words(checked),
        "variants": variants_of(checked),
        "lexicons": lists,
    }
    write_json(manifest, description, indent=1)
    study = _WorkingStudy(layout, manifest, tables, models)
    write_latex(study, latex)
    packages = {
        folder.name: import_module(f"pressdrift.analyses.{folder.name}") for folder in figures
    }
    sections = {name: p.SECTION for name, p in packages.items() if hasattr(p, "SECTION")}
    with ThreadPoolExecutor(cores) as pool:
        holds = write_pages(study, Gallery(figures, pool, kept), sections, kept, passages, report)
    return {"summary": {"holds": holds}}
