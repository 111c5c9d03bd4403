"""Nexis exports, in which one file holds many articles."""

import io
import re
import zipfile
from collections.abc import Iterator

from pressdrift.corpus.document import Record
from pressdrift.inputs.streams import check_expansion, read_bytes
from pressdrift.inputs.xml import local_name, parse_xml
from pressdrift.parsing.months import months_among

_NUMBER = re.compile(
    r"^[ \t]*(?:\d+ (?:of|van|de|sur|von) \d+ DO[CK]UMENT\w*|Do[ck]ument \d+ (?:of|von|de|van) \d+)"
    r"[ \t]*$",
    re.MULTILINE,
)
_END = re.compile(r"^[ \t]*End of Document[ \t]*$", re.MULTILINE)
_BODY = re.compile(r"^[ \t]*Body[ \t]*$", re.MULTILINE)
_ABOVE = re.compile(
    r"(BYLINE|SECTION|LENGTH|DATELINE|HIGHLIGHT|HEADLINE|SOURCE|EDITION|NAME|SERIES|AUTOR|RUBRIK"
    r"|LÄNGE|AUTEUR|RUBRIQUE|LONGUEUR|ORIGINE-DEPECHE|ENCART|SECTIE|LENGTE):"
)
_BELOW = re.compile(
    r"^(?:(?:LOAD-DATE|Load-Date|LANGUAGE|PUBLICATION-TYPE|DOCUMENT-TYPE|JOURNAL-CODE|GRAPHIC|URL"
    r"|SUBJECT|NOTES|CORRECTION-DATE|UPDATE|SPRACHE|GRAFIK|PUBLICATION|DATE-CHARGEMENT|LANGUE"
    r"|GRAPHIQUE):|[ \t]{4,}Copyright \W*\d{4}|(?:Classification|Graphic)[ \t]*$)",
    re.MULTILINE,
)
_FIELD = re.compile(r"([^\W\d][\w/ -]{1,20}):\s+(.*)", re.DOTALL)


def _is_numbered(text: str) -> bool:
    top = text[:4000]
    return ("UMENT" in top or "ument " in top) and bool(_NUMBER.search(top))


def is_export(text: str) -> bool:
    if _is_numbered(text):
        return True
    return "End of Document" in text and bool(_END.search(text) and _BODY.search(text))


def docx_text(data: bytes, where: str) -> str:
    """A Word file's paragraphs, a line each."""
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        for part in (p for p in package.infolist() if p.filename == "word/document.xml"):
            check_expansion(part.file_size, part.compress_size, where)
            root = parse_xml(read_bytes(package.open(part), where), where)
            marks = {"p": "\n", "br": "\n", "tab": " ", "nobreakhyphen": "-"}
            pieces = root.iter("{*}p", "{*}t", "{*}br", "{*}tab", "{*}noBreakHyphen")
            return "".join(marks.get(local_name(piece), piece.text or "") for piece in pieces)
    return ""


def _is_date(line: str, language: str) -> bool:
    words = re.findall(r"[^\W\d]{3,}", line)
    return (
        len(words) < 6
        and not line.lower().startswith("copyright")
        and not _FIELD.match(line)
        and bool(re.search(r"\b(19|20)\d\d\b", line) and months_among(words, language))
    )


def _record(paper: str, date: str, title: str, header: list[str], body: str) -> Record:
    fields = {m[1].lower(): " ".join(m[2].split()) for m in map(_FIELD.match, header) if m}
    about = {name: fields.get(name, "") for name in ("section", "byline")}
    title, text = " ".join(fields.get("headline", title).split()), _BELOW.split(body, 1)[0].strip()
    return {"newspaper_title": paper, "date": date, "title": title, **about, "text": text}


def _numbered(article: str, language: str) -> Record:
    """The paper and the date come first. Then the headline, fields in capitals, and the text."""
    paragraphs = re.split(r"\n[ \t]*\n+", _BELOW.split(article.lstrip(), 1)[0].strip())
    paragraphs = [paragraph.strip() for paragraph in paragraphs if paragraph.strip()] or [""]
    top = [
        (at, line.strip()) for at, part in enumerate(paragraphs[:4]) for line in part.split("\n")
    ]
    at, date = next((item for item in top[1:] if _is_date(item[1], language)), (0, ""))
    rest = paragraphs[at + 1 :]
    first = next((i for i, part in enumerate(rest[:4]) if _ABOVE.match(part)), 0)
    last = next((i for i in range(first, len(rest)) if not _ABOVE.match(rest[i])), len(rest))
    return _record(
        top[0][1], date, " ".join(rest[:first]), rest[first:last], "\n\n".join(rest[last:])
    )


def _ended(article: str, language: str) -> Record:
    """The headline, the paper and the date are the last such lines above `Body`."""
    head, *body = _BODY.split(article, 1)
    lines = ["", "", *filter(None, map(str.strip, head.split("\n")))]
    at = max((i for i, line in enumerate(lines) if _is_date(line, language)), default=1)
    return _record(lines[at - 1], lines[at], lines[max(at - 2, 0)], lines[at:], "".join(body))


def read_export(text: str, language: str) -> Iterator[Record]:
    """The articles, without the cover sheet and the lines that Nexis adds."""
    if _is_numbered(text):
        return (_numbered(article, language) for article in _NUMBER.split(text)[1:])
    return (_ended(article, language) for article in _END.split(text) if article.strip())
