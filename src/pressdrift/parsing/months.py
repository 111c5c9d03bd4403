"""The months' names, from the Unicode Common Locale Data Repository."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from pressdrift.parsing.cells import fold

ALWAYS_READ = ("en", "nl", "de", "fr", "es")
"""Catalogues often write their dates in another language than the papers that they hold."""


def _plain(word: str) -> str:
    return "".join(filter(str.isalpha, unicodedata.normalize("NFD", fold(word))))


@cache
def _names(language: str) -> tuple[dict[str, int], set[str]]:
    """The months by each way to write or shorten them, and the weekdays."""
    from babel import Locale, localedata

    months: dict[str, int] = {}
    weekdays: set[str] = set()
    forms = [(use, width) for use in ("format", "stand-alone") for width in ("wide", "abbreviated")]
    for locale in map(Locale, filter(localedata.exists, (*ALWAYS_READ, language))):
        meanings = defaultdict(set)
        for use, width in forms:
            weekdays.update(map(_plain, locale.days[use][width].values()))
            for month, name in locale.months[use][width].items():
                word = _plain(max(name.split(), key=len))
                for length in range(3, len(word) + 1):
                    meanings[word[:length]].add(month)
        months |= {word: min(found) for word, found in meanings.items() if len(found) == 1}
    return months, weekdays


def months_among(words: Iterable[str], language: str) -> set[int]:
    """The months that the words name. In `mar. 3 juin`, the first word is a weekday."""
    if not (plain := [*map(_plain, words)]):
        return set()
    months, weekdays = _names(language)
    named = [word for word in plain if word in months]
    return {months[word] for word in [word for word in named if word not in weekdays] or named}
