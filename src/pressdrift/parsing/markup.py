"""The text alone, where an archive wraps it in HTML."""

import re
from html import unescape
from html.entities import html5

_BLOCK = re.compile(
    "p|br|div|li|ul|ol|dl|dt|dd|tr|td|th|table|h[1-6]|hr|pre|blockquote|section|article|header"
    "|footer|figure|figcaption|caption|center|html|body"
)
_INLINE = "a|b|i|u|em|strong|span|font|small|sub|sup|mark"
_TAG = (
    r"""[a-z][a-z\d:]*(?:\s+[\w:-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s<>"']+)(?:\s[\w:-]+)*)*\s*/?>"""
)
# OCR leaves stray brackets, so it takes a closing tag or a break to make a text HTML.
_IS_HTML = re.compile(rf"<(?:/(?:{_BLOCK.pattern}|{_INLINE})|p|br)\s*/?>", re.I)
_STRAY = re.compile(rf"<(?!/?{_TAG}|!--.{{0,2000}}?-->|!doctype[^<>]*>|\?xml[^<>]*>)", re.I | re.S)
_ENTITY = re.compile(r"&(?:#\d{1,7}|#x[\da-f]{1,6}|([a-z]\w{1,30}));", re.I)


def _without_entities(text: str) -> str:
    """Only whole ones: the `&not` of `&notice` is no entity."""
    return _ENTITY.sub(lambda m: unescape(m[0]) if not m[1] or f"{m[1]};" in html5 else m[0], text)


def _without_tags(text: str) -> str:
    from lxml import etree

    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    escaped = _STRAY.sub("&lt;", text.replace("&", "&amp;").replace("\0", " "))
    root = etree.fromstring(escaped.encode(errors="replace"), parser)
    if root is None:
        return ""
    pieces: list[str | None] = []
    walk = etree.iterwalk(root, ("start", "end"))
    for event, element in walk:
        pieces.append("\n" if _BLOCK.fullmatch(str(element.tag)) else None)
        if event == "end":
            # Trove has a span for each printed line.
            after = element.getnext() if element.tag == "span" else None
            is_line = after is not None and after.tag == "span" and not element.tail
            pieces.append("\n" if is_line else element.tail)
        elif element.tag in ("head", "script", "style"):
            walk.skip_subtree()
        else:
            pieces.append(element.text)
    return "".join(filter(None, pieces)).strip()


def plain_text(text: str) -> str:
    """Text without tags and entities, which exports often escape a second time."""
    for _ in range(2):
        if "<" in text and _IS_HTML.search(text):
            text = _without_tags(text)
        if "&" not in text:
            break
        text = _without_entities(text)
    return text
