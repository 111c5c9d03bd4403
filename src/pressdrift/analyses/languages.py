"""Running an analysis once for each language of a study, so that none is pooled with another."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from pressdrift.config.study import ALL_SOURCES, all_of
from pressdrift.lexicons.wordlists import WordLists
from pressdrift.stats.evidence import Finding
from pressdrift.tables import stack
from pressdrift.tokens.store import TokenStore
from pressdrift.training.catalogue import Catalogue


def _renamed(table: pd.DataFrame, old: str, new: str) -> pd.DataFrame:
    return table.replace({column: {old: new} for column in ("source", "name") if column in table})


def _part(value: Any, language: str) -> Any:
    match value:
        case Catalogue() | TokenStore() | WordLists():
            return value.of_language(language)
        case pd.DataFrame():
            rows = value[value["language"] == language].reset_index(drop=True)
            return _renamed(rows.drop(columns="language"), all_of(language), ALL_SOURCES)
        case Path():
            return value / language
    return value


def _parts(given: Mapping[str, Any], language: str) -> dict[str, Any]:
    return {name: _part(value, language) for name, value in given.items()}


def _labelled(finding: Finding, language: str) -> Finding:
    is_total = finding.row.get("source") == ALL_SOURCES
    return replace(finding, row=finding.row | {"source": all_of(language)}) if is_total else finding


def analyse_each(function: Callable, given: Mapping[str, Any], languages: Sequence[str]) -> Any:
    """The tables, with a `language` column, and the findings, one language after the other.

    A language is passed over when it has no models, or lacks all the traits or attributes.
    """
    if len(languages) < 2:
        return function(**given)
    results: dict[str, list] = {}
    whole = given["lists"].languages.values()
    needed = [
        name for name in ("traits", "attributes") if any(vars(lists)[name] for lists in whole)
    ]
    for language in languages:
        parts = _parts(given, language)
        if "models" in parts and not (
            any(entry.key for entry in parts["models"].entries)
            and all(vars(parts["lists"])[name] for name in needed)
        ):
            continue
        for name, value in function(**parts).items():
            if isinstance(value, pd.DataFrame):
                value = _renamed(value, ALL_SOURCES, all_of(language)).assign(language=language)
                results.setdefault(name, []).append(value)
            else:
                results.setdefault(name, []).extend(_labelled(each, language) for each in value)
    return {
        name: stack(parts, [*dict.fromkeys(column for part in parts for column in part)])
        if parts and isinstance(parts[0], pd.DataFrame)
        else parts
        for name, parts in results.items()
    }


def draw_each(function: Callable, given: Mapping[str, Any], languages: Sequence[str]) -> Iterator:
    """The figures of each language, in a folder of its own."""
    if len(languages) < 2:
        yield from function(**given)
        return
    for language in languages:
        for drawing in function(**_parts(given, language)):
            about = {"language": language} | (drawing.about or {})
            yield drawing._replace(name=(language, *drawing.name), about=about)
