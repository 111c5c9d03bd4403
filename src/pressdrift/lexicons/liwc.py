"""LIWC dictionaries in the `.dic` layout: `%`, numbered categories, `%`, terms with numbers."""

import re
from collections.abc import Iterator

from pressdrift.errors import UserError
from pressdrift.lexicons.entry import Entry, choose_categories

_CATEGORY = re.compile(r"(\d{1,9})\s+([^\t(（]+).*")
# LIWC2007's `<of>131/125` and `(02 134)125/464` choose by context. A word on its own has the last.
_IN_CONTEXT = re.compile(r"(?:<[^<>]*>|\([\d ]+\))\d+(?:/|\b)")


def read_dic(text: str, wanted: list[str], path: str) -> Iterator[Entry]:
    """The terms of the wanted categories, a category at a time."""
    names: dict[int, str] = {}
    members: dict[str, list[Entry]] = {}
    marks = 0
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        where = f"{path}, line {number}"
        if not line or line.startswith(("#", "//")):
            continue
        if line == "%":
            marks += 1
        elif marks == 1:
            category = _CATEGORY.fullmatch(line)
            if not category or int(category[1]) in names:
                raise UserError(f"{where}: expected a new number and a category's name, or %")
            names[int(category[1])] = category[2].strip()
        elif marks > 1:
            term, ids = _split(line)
            if not ids or not set(ids) <= set(names):
                raise UserError(f"{where}: '{term}' needs the numbers of categories listed above")
            for name in dict.fromkeys(names[category] for category in ids):
                members.setdefault(name, []).append(Entry(term, where, name))
    if marks < 2:
        raise UserError(f"{path}: no LIWC categories between two % lines; check `format`")
    for name in choose_categories(list(dict.fromkeys(names.values())), wanted, path):
        yield from members.get(name, ())


def _split(line: str) -> tuple[str, list[int]]:
    """A term, which may hold spaces, and its categories' numbers."""
    words = _IN_CONTEXT.sub(" ", line).split()
    length = len(line.partition("\t")[0].split()) if "\t" in line else 1
    ids = []
    while len(words) > length and re.fullmatch(r"\d{1,9}", words[-1]):
        ids.append(int(words.pop()))
    return " ".join(words), ids[::-1]
