"""Files that are one document each: plain text, the People's Daily Markdown dump, and ALTO."""

import re
from typing import TYPE_CHECKING

from pressdrift.corpus.document import Member, Record
from pressdrift.errors import UserError
from pressdrift.inputs.limits import MAX_XML_TAGS
from pressdrift.inputs.streams import read_bytes

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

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


def parse_xml(member: Member) -> "Element":
    """An XML file's root. Entities are never expanded, and libxml2 bounds the nesting."""
    from lxml import etree

    data = read_bytes(member.stream, member.where)
    if data.count(b"<") > MAX_XML_TAGS:
        raise UserError(f"{member.where}: over the limit of {MAX_XML_TAGS:,} XML tags; split it")
    # Recovery is only for Delpher's undeclared `xsi:` prefix; any other error is refused below.
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, recover=True, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError:
        root = None
    errors = [e for e in parser.error_log.filter_from_errors() if e.domain_name != "NAMESPACE"]
    if errors or root is None:
        line, cause = (errors[0].line, errors[0].message.strip()) if errors else (1, "empty")
        raise UserError(f"{member.where}, line {line}: broken XML ({cause}); repair or remove it")
    declarations = root.getroottree().docinfo.internalDTD
    if declarations is not None and (
        declarations.entities() or any(True for _ in root.iter(etree.Entity))
    ):
        raise UserError(f"{member.where}: uses XML entities, which are never expanded; remove them")
    return root


def local_name(element: "Element") -> str:
    """An element's name without its namespace, in lower case."""
    return str(element.tag).rpartition("}")[2].rpartition(":")[2].lower()


def alto_text(root: "Element") -> str:
    """A page's words in reading order, with words that are broken over two lines made whole."""
    pieces: list[str] = []
    is_whole = False
    for element in root.iter("{*}TextBlock", "{*}TextLine", "{*}String", "{*}HYP"):
        content = element.get("CONTENT")
        if content is None or str(element.tag).endswith("HYP"):
            kind = local_name(element)
            if kind != "hyp":
                pieces.append("\n")
            elif not is_whole:
                pieces.append("-")
            continue
        part = element.get("SUBS_TYPE")
        if part == "HypPart2" and is_whole:
            is_whole = False
            continue
        whole = element.get("SUBS_CONTENT") if part == "HypPart1" else None
        is_whole = bool(whole)
        pieces.append(whole or content if pieces[-1:] == ["\n"] else " " + (whole or content))
    return "".join(pieces).strip()
