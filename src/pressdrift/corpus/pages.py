"""Files that are a page each: the Markdown dump, copies in other formats, and mere lists."""

import re

from pressdrift.corpus.document import Record

_CHECKSUM = re.compile(
    r"(?:\s*#.*\n)*\s*(?:[\w-]+ ?\(.+\) ?= ?[\da-f]{16,}\b|[\da-f]{32,}[ \t]+\*?\S"
    r"|\S+\.\w+[ \t,;]+[\da-f]{32,}\b)",
    re.IGNORECASE,
)
_FORMAT_IN_NAME = re.compile(
    r"(?<![^/])(?:alto|page|xml|tei|txt|text|ocr)/|(?:[-_.](?:alto|page|ocr))?\.\w+(?:\.gz)?$", re.I
)
_PEOPLES_DAILY = re.compile(
    r"\s*###(?P<title>.*)\n(?P<author>.*\n){0,3}?\s*(?P<date>\d{4}-\d\d-\d\d)[ \t]*\n"
    r"(?P<page>(?:第.*版.*\n?)?)(?:专栏[：:](?P<column>.*)\n?)?"
)


def markdown_record(text: str) -> Record:
    """A People's Daily article's body, which repeats the title, with the lines above as fields."""
    head = _PEOPLES_DAILY.match(text[:4096])
    if not head:
        return {"text": text}
    fields = {name: (value or "").strip() for name, value in head.groupdict().items()}
    page = re.search(r"\d+", fields["page"])
    return {**fields, "page": page[0] if page else "", "text": text[head.end() :]}


def page_name(name: str) -> str:
    """The same for `alto/1.xml`, `txt/1.txt` and `1_page.xml`."""
    return _FORMAT_IN_NAME.sub("", name)


def is_checksum_list(text: str) -> bool:
    """Whether a text is the list of files that an archive ships with its pages."""
    return bool(_CHECKSUM.match(text, 0, 2000))
