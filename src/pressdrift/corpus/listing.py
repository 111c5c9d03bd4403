"""Which files a corpus entry covers, and the format of each."""

import re
from pathlib import Path

from pressdrift.config.corpus import CorpusEntry
from pressdrift.corpus import delpher, sotu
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
_NEVER_TEXT = frozenset(("pdf", "jpg", "jpeg", "jp2", "png", "gif", "tif", "tiff", "doc", "docx"))
_ABOUT_THE_DATA = re.compile(r"(readme|licen[cs]e|_success)(\.\w+)?", re.IGNORECASE)
_NGRAMS = re.compile(r"googlebooks-.*\dgram|\d-\d{5}-of-\d{5}(\.gz)?$")


def list_files(entry: CorpusEntry) -> list[Path]:
    """The entry's files, sorted. Each can be read on its own.

    An archive is one file, and a Delpher issue's DIDL stands for the issue's articles and scans.
    """
    if entry.format == "sotu":
        return [sotu.index_file()]
    files = find_files(entry.path)
    if entry.format in (None, "delpher"):
        issues = {file.rpartition("/")[0] for file in files if delpher.is_didl(file)}
        if issues:
            files = [f for f in files if not (f.rpartition("/")[0] in issues and _is_issue_part(f))]
    return list(map(Path, files))


def _is_issue_part(name: str) -> bool:
    return not delpher.is_didl(name) and suffix_of(name) in _NEVER_TEXT | {"xml"}


def format_of(name: str, chosen: str | None) -> str | None:
    """How to read a file: as the entry chose, or by its name. None if it is not corpus text."""
    file, suffix = name.rpartition("/")[2], suffix_of(name)
    if suffix in ARCHIVES:
        return "archive"
    if suffix in _NEVER_TEXT or _ABOUT_THE_DATA.fullmatch(file):
        return None
    if chosen in ("alto", "delpher"):
        return "xml" if _FORMATS.get(suffix) == "xml" else None
    return chosen or ("ngrams" if _NGRAMS.match(file) else _FORMATS.get(suffix))
