"""What a table's cell or a column's name means, however it was typed."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

MISSING = frozenset({"", "-", "--", "–", "—", ".", "?", "na", "n/a", "#n/a", "nan", "null", "none"})
"""What stands for no value in a cell that should hold a number or a date. Never used on words."""

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,2})?")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([,.' ’])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_EITHER = re.compile(r"[-+]?[1-9]\d{0,2}([,.])\d{3}")


def fold(text: str) -> str:
    """Text for comparing: without case, odd spacing or decomposed accents."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """A column's name for comparing: `Full Text`, `full_text` and `fullText` are one."""
    return re.sub(r"[\s_\-\ufeff]", "", fold(name))


def named(names: Iterable[str], wanted: Iterable[str]) -> list[str]:
    """Those of `names` that are a spelling of a wanted name, in the order of `wanted`."""
    keys = [(name_key(name), name) for name in names]
    return [name for key in map(name_key, wanted) for found, name in keys if found == key]


def readings(text: str, decimal: str | None = None) -> list[float]:
    """What a cell can mean as a number. `1,200` has two meanings, unless `decimal` is the mark."""
    text = fold(text).replace("−", "-")
    plain = [text.replace(",", ".")]
    if grouped := _GROUPED.fullmatch(text):
        whole = [text.replace(grouped[1], "").replace(",", ".")]
        is_either = _EITHER.fullmatch(text)
        if is_either and decimal is None:
            plain += whole * (grouped[1] == ",")
        elif not is_either or grouped[1] != decimal:
            plain = whole
    return [float(number) for number in plain if _NUMBER.fullmatch(number)]


def ambiguous(text: str) -> ValueError:
    return ValueError(
        f"the mark in '{text.strip()}' can set off decimals or thousands; set `decimal` to "
        "'.' or ',', whichever the file has for decimals"
    )


def parse_number(text: str, decimal: str | None = None) -> float | None:
    """The number in a cell, or None. ValueError if it can mean two."""
    numbers = readings(text, decimal)
    if len(numbers) > 1:
        raise ambiguous(text)
    return numbers[0] if numbers else None


def decimal_mark(column: Iterable[str]) -> str | None:
    """The decimal mark that a column's clear cells have. ValueError for `1.200` beside `950`."""
    marks, unclear, has_hundreds = set(), None, False
    for cell in map(fold, column):
        if _EITHER.fullmatch(cell):
            unclear = cell
        elif grouped := _GROUPED.fullmatch(cell):
            marks |= {".", ","} - {grouped[1]} if grouped[1] in ".," else set()
        elif _NUMBER.fullmatch(cell.replace(",", ".")):
            marks |= {".", ","} & {*cell}
            has_hundreds |= cell.isdigit() and len(cell) == 3
    if len(marks) != 1 and unclear and has_hundreds:
        raise ambiguous(unclear)
    return marks.pop() if len(marks) == 1 else None


def as_text(value: object) -> str:
    """A typed value from JSON, Parquet or a workbook as the text that a CSV file would hold."""
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, list):
        return "\n".join(map(as_text, value))
    return str(value)
