"""The ways to name a word list in the config."""

import os
import re
from itertools import groupby
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from pressdrift.config.base import Language, OneOrMore, Section
from pressdrift.config.reading import Encoding, Filters

_LOOKS_LIKE_A_PATH = re.compile(
    r"[/\\]|.\.(txt|text|lst|list|csv|tsv|tab|xlsx?|ods|dicx?|gz|bz2|xz|zst)$", re.IGNORECASE
)


class LexiconFile(Section):
    """A file of words, and how to read it."""

    path: str | None = None
    """A list with a word a line, a table (CSV, TSV, xlsx) or a LIWC dictionary."""
    format: Literal["list", "table", "liwc"] | None = None
    """By default the file's name says so."""
    encoding: Encoding = "utf-8"
    """The file's encoding, such as `gbk` or `cp1252`."""
    column: OneOrMore[str] = Field(default_factory=list)
    """The column with the words, or several. `word`, `term` and the like are found unaided."""
    valence: str | None = None
    """The column with a trait's valence. `valence` and `Valence_Mean` are found unaided."""
    header: bool = True
    """`false` for a table with no header; its columns are then called 1, 2 and so on."""
    sheet: OneOrMore[str] = Field(default_factory=list)
    """The sheets of a workbook to read; by default all that have the word column."""
    filters: Filters = Field(default_factory=list)
    """Tests that a row must all pass, such as `polarity >= 0.5`."""
    decimal: Literal[".", ","] | None = None
    """The table's decimal mark. Needed only when a message asks."""
    repeats: Literal["first", "mean"] | None = None
    """For a word in several rows: use only its `first` row, before filtering, or the `mean` of
    its valences. By default valences that differ are an error."""
    single_words: bool = False
    """Leave out entries of more than one word."""
    categories: OneOrMore[str] = Field(default_factory=list)
    """The categories of a LIWC dictionary or the columns of a wide table to use, or `all`. Under
    `targets`, each becomes a target of its own."""


class LexiconPart(LexiconFile):
    """A file or some inline words. A lexicon is one or more of these, joined."""

    words: OneOrMore[str] = Field(default_factory=list)
    """Inline words, in place of `path`. A trailing `*` matches any ending."""
    norms: LexiconFile | None = None
    """A table that gives these traits their valence: a path, or a mapping with options."""

    language: Language | None = None
    """The language that it is for. `{en: LEXICON, es: LEXICON}` says the same."""

    @field_validator("norms", mode="before")
    @classmethod
    def _norms_by_path(cls, given: Any) -> Any:
        return {"path": given} if isinstance(given, str) else given

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        if bool(self.path) == bool(self.words):
            raise ValueError("give either path or words")
        if self.words and (self.filters or self.column or self.categories):
            raise ValueError("filters, column and categories need a path, not inline words")
        if self.norms and not self.norms.path:
            raise ValueError("norms needs a path")
        return self


def _is_word(item: Any) -> bool:
    return isinstance(item, str | int | float) and not _LOOKS_LIKE_A_PATH.search(str(item))


def _as_parts(given: Any) -> list[Any]:
    """In a list, an item with a slash or a file suffix is a path, and any other is a word."""
    if isinstance(given, str | os.PathLike):
        return [{"path": os.fspath(given)}]
    if isinstance(given, dict) and given and all(len(str(key)) == 2 for key in given):
        by_language = ((key, part) for key, lexicon in given.items() for part in _as_parts(lexicon))
        return [dict(part) | {"language": language} for language, part in by_language]
    if isinstance(given, dict | LexiconPart):
        return [given]
    if not isinstance(given, list | tuple) or not given:
        raise ValueError("give a path, a list of words such as [she, her], or a mapping with path")
    parts: list[Any] = []
    for are_words, items in groupby(given, _is_word):
        if are_words:
            parts.append({"words": list(items)})
        else:
            parts.extend(part for item in items for part in _as_parts(item))
    return parts


Lexicon = Annotated[list[LexiconPart], BeforeValidator(_as_parts)]
