"""Which files belong together, going by their names: an issue's, and a page saved twice."""

import html
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from pressdrift.corpus import delpher
from pressdrift.corpus.mets import linked_name
from pressdrift.corpus.pages import page_name
from pressdrift.inputs.files import is_hidden, suffix_of
from pressdrift.inputs.streams import open_file, read_bytes

# Chronicling America names the file after its folder.
_METS = re.compile(
    r"(?:(?<![a-z])mets|(?:^|/)mets[-_.][^/ ]*|(?:^|/)(\d{10})/\1)\.xml(?:\.gz)?$", re.IGNORECASE
)
_LINK = re.compile(rb"""(?:href|filename)\s*=\s*["']([^"']+)""")
_PAGE_FORMATS = ("txt", "xml", "alto")


def is_head(name: str, chosen: str | None) -> bool:
    """Whether a file describes an issue, and the entry's `format` lets it."""
    if chosen in (None, "delpher") and delpher.is_didl(name):
        return True
    return chosen in (None, "mets") and "xml" in name[-7:].lower() and bool(_METS.search(name))


def is_xml(name: str) -> bool:
    return suffix_of(name) in ("xml", "alto")


@dataclass
class Arrangement:
    issue_of: dict[str, str] = field(default_factory=dict)
    """For each file that is read as part of an issue, the issue's folder."""
    left_out: dict[str, str] = field(default_factory=dict)
    """The files that repeat another's text, with the reason."""


def arrange(names: Iterable[str], chosen: str | None) -> Arrangement:
    """A DIDL stands for the XML in its folder, and a METS for the pages in and below its own."""
    names, found = sorted(names), Arrangement()
    heads = {name.rpartition("/")[0]: name for name in names if is_head(name, chosen)}

    @lru_cache(maxsize=64)
    def issue_above(folder: str) -> str | None:
        if folder in heads:
            return folder
        above = issue_above(folder.rpartition("/")[0]) if folder else None
        return above if above is not None and not delpher.is_didl(heads[above]) else None

    copies = defaultdict(list)
    for name in (name for name in names if suffix_of(name) in _PAGE_FORMATS):
        issue = issue_above(name.rpartition("/")[0]) if heads else None
        if issue is not None and is_xml(name):
            is_page = not (is_head(name, chosen) or delpher.is_article(name))
            if is_page and delpher.is_didl(heads[issue]):
                found.left_out[name] = "page file of an issue whose articles are read"
                continue
            found.issue_of[name] = issue
        if chosen is None or is_xml(name):
            copies[page_name(name)].append(name)
    for same in (same for same in copies.values() if len(same) > 1 and any(map(is_xml, same))):
        # Chronicling America's text files have lost the hyphens of broken words.
        kept = min(
            same, key=lambda n: (n not in found.issue_of, is_xml(n) == ("/ocr." not in f"/{n}"))
        )
        for name in (name for name in same if name != kept and name not in found.issue_of):
            found.left_out[name] = "the same page in another format"
    return found


@lru_cache(maxsize=16)
def _heads_in(folder: Path, changed: int) -> int:
    return sum(is_head(f"{folder.name}/{name}", None) for name in os.listdir(folder))  # noqa: PTH208


def _below(folder: Path, is_part: Callable[[str], bool], deep: bool) -> Iterator[Path]:
    with os.scandir(folder) as entries:
        children = [(Path(e.path), e.is_dir(follow_symlinks=False)) for e in entries]
    for path, is_folder in sorted(children):
        if is_hidden(path.name):
            continue
        if not is_folder:
            yield from [path] * is_part(path.name)
        elif deep and not has_head(path):
            yield from _below(path, is_part, deep)


def has_head(folder: Path) -> int:
    """How many issues a folder on disk describes."""
    return _heads_in(folder.absolute(), folder.stat().st_mtime_ns)


def parts_on_disk(head: Path) -> list[Path]:
    """The files that are read with a DIDL or METS. In a shared folder, those it links."""
    is_didl = delpher.is_didl(head.name)
    is_part = delpher.is_article if is_didl else is_xml
    if has_head(head.parent) < 2:
        return [path for path in _below(head.parent, is_part, not is_didl) if path != head]
    with open_file(head) as stream:
        links = _LINK.findall(read_bytes(stream, str(head)))
    names = {linked_name(html.unescape(link.decode(errors="replace"))) for link in links}
    inside = (name for name in sorted(names) if is_part(name) and not name.startswith(("..", "/")))
    paths = (head.parent / f"{name}{packed}" for name in inside for packed in ("", ".gz"))
    return [path for path in paths if path.is_file()]
