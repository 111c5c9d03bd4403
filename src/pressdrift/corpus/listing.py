"""Which files a corpus entry covers, and the format of each."""

import os
import re
from pathlib import Path

from pressdrift.config.corpus import CorpusEntry
from pressdrift.corpus import issues, sotu
from pressdrift.inputs.archives import ARCHIVES
from pressdrift.inputs.files import find_files, suffix_of
from pressdrift.inputs.tables import WORKBOOKS

_FORMATS = {
    **dict.fromkeys(("jsonl", "ndjson", "json"), "jsonl"),
    **dict.fromkeys(("csv", "tsv", "tab"), "csv"),
    **dict.fromkeys(WORKBOOKS, "xlsx"),
    **dict.fromkeys(("parquet", "pq"), "parquet"),
    **dict.fromkeys(("txt", "text", ""), "text"),
    **dict.fromkeys(("md", "markdown"), "markdown"),
    **dict.fromkeys(("xml", "alto"), "xml"),
}
_NEVER_TEXT = frozenset(("pdf", "jpg", "jpeg", "jp2", "png", "gif", "tif", "tiff", "doc"))
_ABOUT_THE_DATA = re.compile(r"(readme|licen[cs]e|_success|bagit|bag-info)(\.\w+)?", re.IGNORECASE)
_NGRAMS = re.compile(r"googlebooks-.*\dgram|\d-\d{5}-of-\d{5}(\.gz)?$")


def list_files(entry: CorpusEntry) -> list[Path]:
    """The entry's files, sorted. Each can be read on its own.

    An archive is one file, and a DIDL or METS stands for its issue's pages, articles and scans.
    """
    if entry.format == "sotu":
        return [sotu.index_file()]
    files = find_files(entry.path)
    if not any(map(issues.is_xml, files)):
        return [*map(Path, files)]
    names = {os.path.abspath(file): file for file in files}  # noqa: PTH100
    found = issues.arrange(names, entry.format)
    folders = {*found.issue_of.values()}

    def stands_alone(name: str) -> bool:
        if name in found.issue_of:
            return issues.is_head(name, entry.format)
        is_scan = name.rpartition("/")[0] in folders and suffix_of(name) in _NEVER_TEXT
        return not is_scan and name not in found.left_out

    return [Path(file) for name, file in names.items() if stands_alone(name)]


def files_read_with(entry: CorpusEntry, path: Path) -> list[Path]:
    """The other files that a listed one stands for."""
    if entry.format == "sotu":
        return sorted(path.parent.rglob("*.txt"))
    return issues.parts_on_disk(path) if issues.is_head(str(path.absolute()), entry.format) else []


def format_of(name: str, chosen: str | None) -> str | None:
    """How to read a file: as the entry chose, or by its name. None if it is not corpus text."""
    file, suffix = name.rpartition("/")[2], suffix_of(name)
    if suffix in ARCHIVES:
        return "archive"
    if suffix in _NEVER_TEXT or _ABOUT_THE_DATA.fullmatch(file):
        return None
    if suffix == "docx":
        return suffix if chosen in (None, "text") else None
    if chosen in ("alto", "delpher", "mets"):
        return "xml" if _FORMATS.get(suffix) == "xml" else None
    return chosen or ("ngrams" if _NGRAMS.match(file) else _FORMATS.get(suffix))
