"""Assembling `report.html` and `passages.html`."""

from collections import Counter
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2

from pressdrift.analyses import ReportSection
from pressdrift.files import atomic_write
from pressdrift.formatting import without_file_names
from pressdrift.kept import Kept
from pressdrift.report import embed, overview
from pressdrift.report.cards import CHANGES, make_cards, read_findings
from pressdrift.report.cautions import cautions
from pressdrift.report.claims import on_movers, on_series, source_name
from pressdrift.report.explorer import explorer
from pressdrift.report.methods import describe_vectors, methods
from pressdrift.report.sentences import Counts
from pressdrift.stats.inference import HOLDS
from pressdrift.study import Study

_SAID = {"changes": on_movers, "outside": on_series}


def _records(study: Study) -> dict[str, Any] | None:
    """Totals only: file names can be headlines, and the report may be shared."""
    if "records" not in study.tables:
        return None
    records = study.table("records")
    reasons: Counter[str] = Counter()
    for item in records["reasons"].dropna().str.split("; ").explode():
        reason, _, number = item.rpartition(": ")
        reasons[without_file_names(reason)] += int(number) if number.isdigit() else 0
    return {"read": records["read"].sum(), "used": records["used"].sum(), "reasons": +reasons}


def write_pages(
    study: Study,
    gallery: embed.Gallery,
    sections: dict[str, ReportSection],
    kept: Kept,
    *pages: Path,
) -> list[str]:
    """Fill each page from the template of its name. Gives the claims that hold."""
    rows, counts = read_findings(study), Counts(study)
    cards, assets, words = (
        make_cards(study, rows, gallery, counts),
        files(__package__) / "assets",
        explorer(study, kept),
    )
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("pressdrift.report", "assets"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    config = study.config
    values = {
        "study": study,
        "title": config.title or f"{config.name}, {config.years[0]}–{config.years[1]}",
        "source_name": lambda source: source_name(study, source),
        "studied": [("Text", overview.describe_text(study)), *overview.describe_lists(study)],
        "changed": [card for card in cards[HOLDS] if card["analysis"] in CHANGES],
        "standing": [card for card in cards[HOLDS] if card["analysis"] not in CHANGES],
        "unchanged": overview.unchanged(study, rows),
        "cautions": [*overview.limits(rows, counts), *cautions(study)],
        "grids": [*overview.grids(study, rows)],
        "findings": cards,
        "rows": rows,
        "gallery": gallery,
        "vectors": describe_vectors(study),
        "records": _records(study),
        "reprints": study.reprints().to_dict("records") if config.corpus else [],
        "sections": sections,
        "said": {kind: say(study) for kind, say in _SAID.items() if kind in sections},
        "methods": methods(study, sections.values()),
        "table": lambda name: embed.table_payload(study.table(name)),
        "explorer": words and embed.packed_json(words),
        "style": (assets / "report.css").read_text("utf-8"),
        "script": "".join(
            (assets / f"{n}.js").read_text("utf-8") for n in ("page", "tables", "explorer")
        ),
        "table_style": embed.package_file("itables", "html", "dt_bundle.css").decode(),
        "table_library": embed.packed_file(kept, "itables", "html", "dt_bundle.js"),
        "plot_library": words
        and embed.packed_file(kept, "plotly", "package_data", "plotly.min.js"),
    }
    for path in pages:
        with atomic_write(path) as partial:
            partial.write_text(templates.get_template(path.name).render(values), encoding="utf-8")
    held = [*cards[HOLDS], *(row for card in cards[HOLDS] for row in card["others"])]
    return [f"{row['place']}: {row['claim']}" for row in held if row["verdict"] == HOLDS]
