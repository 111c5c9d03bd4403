"""What a file's path says about its date and source."""

import re
import unicodedata
from functools import lru_cache

from pressdrift.parsing.dates import SERIAL_FORMATS, Date, common_date, format_regex, parse_date

_YEAR = r"(?:1[6-9]|20)\d\d"
_MONTH, _MM = r"(?:1[0-2]|0?[1-9])", r"(?:0[1-9]|1[0-2])"
_DAY, _DD = r"(?:[12]\d|3[01]|0?[1-9])", r"(?:0[1-9]|[12]\d|3[01])"
_WORD = r"(?<![^\W\d_])[^\W\d_]{3,12}"
_FULL = re.compile(
    rf"(?<!\d)(?:{_YEAR}[-_. 年]{_MONTH}[-_. 月]{_DAY}|{_YEAR}{_MM}{_DD}"
    rf"|{_DAY}[-_.]{_DAY}[-_.]{_YEAR})(?!\d)"
)
_IN_WORDS = re.compile(
    rf"(?<!\d)(?:{_DAY}(?:st|nd|rd|th|er|\.)?[-_ ](?:de )?{_WORD}\.?[-_ ](?:de )?{_YEAR}(?![-_.]\d)"
    rf"|{_WORD}\.?[-_ ]{_DAY},?[-_ ]{_YEAR}(?![-_.]\d)|{_YEAR}[-_ ]{_WORD}[-_ ]{_DAY})(?!\d)"
)
_PARTIAL = re.compile(rf"(?<!\d){_YEAR}(?:[-_.年]{_MM})?(?!\d|s\b)")
_SPAN = re.compile(rf"(?<!\d){_YEAR}\s?(?:[-_–]|to)\s?{_YEAR}(?!\d)")
_SHORT = re.compile(r"(?<![\d])\d\d?([-.])\d\d?\1\d\d(?!\d)")
_MONTH_AND_DAY = rf"(?:[-_./]{_MONTH}[-_./]{_DAY}|[-_./]?{_MM}{_DD}|[-_./]{_MONTH}|{_MM})?"
_DATED_FOLDERS = re.compile(rf"(?<![^/])({_YEAR}(?:/{_WORD}/{_DAY}|{_MONTH_AND_DAY}))(?=/)")
_ANY_DATE = rf"\d{{4}}{_MONTH_AND_DAY}|\d\d?[-_.]\d\d?[-_.]\d{{2,4}}"
_LCCN = r"(?P<lccn>(?:[a-z]{1,3}|20)\d{8})"
# Chronicling America's bulk OCR and its batches, whose reels and pages have numbers like years.
_CHRONICLING_AMERICA = (
    re.compile(rf"(?:^|/)(?:{_LCCN}/)?(?P<date>{_YEAR}/{_MM}/{_DD})/ed-\d+/seq-\d+/[^/]+$"),
    re.compile(rf"(?:^|/)(?:{_LCCN}/\w+/)?(?P<date>{_YEAR}{_MM}{_DD})0\d/\d{{4}}\.[^/]+$"),
)


def match_path(pattern: str, name: str, date_format: str | None = None) -> dict[str, str] | None:
    """The placeholders' values if the path ends in the pattern, with or without its suffixes."""
    match = _compile(pattern, date_format).search(unicodedata.normalize("NFC", name))
    return match.groupdict() if match else None


@lru_cache(maxsize=64)
def _compile(pattern: str, date_format: str | None) -> re.Pattern[str]:
    is_layout = date_format and date_format not in SERIAL_FORMATS
    shapes = {
        "date": format_regex(date_format) if date_format and is_layout else _ANY_DATE,
        **dict.fromkeys(("year", "start", "end"), r"\d{4}"),
    }
    pieces = re.split(r"\{([a-z_]+)\}", unicodedata.normalize("NFC", pattern))
    body = "".join(
        rf"(?P<{piece}>(?<!\d)(?:{shapes[piece]})(?!\d))"
        if i % 2 and piece in shapes
        else f"(?P<{piece}>[^/]+?)"
        if i % 2
        else re.escape(piece).replace(r"\*\*", ".*").replace(r"\*", "[^/]*")
        for i, piece in enumerate(pieces)
    )
    return re.compile(rf"(?:^|/){body}(?:\.[A-Za-z]\w*)*$", re.IGNORECASE)


def chronicling_america(name: str) -> dict[str, str | None]:
    """The `date` and the paper's `lccn`, if the path has one of that archive's layouts."""
    if "/seq-" not in name and not name.rpartition("/")[0][-10:].isdigit():
        return {}
    found = (layout.search(name) for layout in _CHRONICLING_AMERICA)
    return next((match.groupdict() for match in found if match), {})


def date_in_path(name: str, date_format: str | None = None, language: str = "en") -> str | None:
    """The most exact date in a path. ValueError if any two of its dates disagree."""
    if date_format and date_format not in SERIAL_FORMATS:
        dates = re.findall(rf"(?<!\d){format_regex(date_format)}(?!\d)", name)
        if len(set(dates)) > 1 and "%Y" in date_format:
            common_date(filter(None, (parse_date(date, date_format) for date in dates)))
        if dates:
            return str(dates[-1])
    if known := chronicling_america(name):
        return known["date"]
    folder, _, file = unicodedata.normalize("NFC", name).rpartition("/")
    in_name = _dates_in(file, language)
    if not in_name and (short := _SHORT.search(file)):
        return short[0]
    date = common_date([*_dates_in_folders(folder, language), *in_name])
    return date.text if date else None


@lru_cache(maxsize=256)
def _dates_in_folders(folders: str, language: str) -> list[Date]:
    dates = []
    for position, part in enumerate(_DATED_FOLDERS.split(f"{folders}/")):
        if position % 2:
            parts = re.sub(r"^(\d{4})\D?(\d\d)(\d\d)?$", r"\1-\2-\3", part)
            dates.append(parse_date(parts, None, None, language))
        else:
            dates += [
                d for name in _SPAN.sub("", part).split("/") for d in _dates_in(name, language)
            ]
    return [date for date in dates if date]


def _dates_in(name: str, language: str) -> list[Date]:
    """After a full date that opens a name, a lone year is part of its title or serial number."""
    dates = [parse_date(text) for text in _FULL.findall(name)]
    if _FULL.match(name):
        return [date for date in dates if date]
    rest = _FULL.sub(" ", name)
    dates += [parse_date(text, None, None, language) for text in _IN_WORDS.findall(rest)]
    return [date for date in (*dates, *map(parse_date, _PARTIAL.findall(rest))) if date]


def years_in_path(name: str) -> list[int]:
    """The years in the last part of a path that has any: `1950s`, `1950_1959`, `1950-59`."""
    for part in reversed(name.split("/")):
        if span := re.search(rf"(?<!\d)({_YEAR})-(\d\d)(?![\da-z-])", part):
            return [int(span[1]), int(span[1][:2] + span[2])]
        if years := re.findall(rf"(?<!\d){_YEAR}(?!\d)", part):
            return list(map(int, years))
    return []
