"""Tidy tables, as Parquet for jobs and as CSV for users."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like

from pressdrift.files import atomic_write, reading_stored

TEXT_COLUMNS = frozenset(
    """analysis comparison event file fragile_labels group kind label lexicon measure method model
    name note other parameter reasons resolution scope source status target toward trait variant
    verdict word first_day last_day first_day_a first_day_b last_day_a last_day_b language series
    change date date_low date_high until shape rests_on document document_source
    page link example panel x_name y_name""".split()  # noqa: SIM905
)
# A spreadsheet would run a cell that starts like this. An apostrophe in front keeps it text.
_FORMULA = r"^('*[=+\-@\t\r])"

_YEARS = {"first_day": "start", "last_day": "end"}
_YEARS |= {"first_day_a": "start_a", "first_day_b": "start_b"}

Tables = dict[str, pd.DataFrame]
Block = dict[str, Any]
"""Some rows of a table: a sequence for each column, or one value for all of them."""


def stack(parts: Iterable[pd.DataFrame], columns: list[str]) -> pd.DataFrame:
    """The parts as one table, which has its columns even when there are no rows."""
    filled = [part for part in parts if len(part)]
    if not filled:
        return pd.DataFrame(
            {c: pd.Series(dtype=str if c in TEXT_COLUMNS else float) for c in columns}
        )
    return pd.concat(filled, ignore_index=True).reindex(columns=columns)


def from_rows(rows: Iterable[dict], columns: list[str]) -> pd.DataFrame:
    return stack([pd.DataFrame(list(rows))], columns)


def from_blocks(blocks: Iterable[Block], columns: list[str]) -> pd.DataFrame:
    """Like `stack`, but a table for each part would take longer than most scores do."""
    sized = [(block, max(map(len, filter(is_list_like, block.values())))) for block in blocks]

    def column(name: str) -> Any:
        values, sizes = zip(*((block.get(name, np.nan), n) for block, n in sized if n), strict=True)
        if any(map(is_list_like, values)):
            joined = np.concatenate([*map(np.broadcast_to, values, sizes, strict=True)])
            return joined.tolist() if joined.dtype == object else joined  # So None becomes NaN.
        return pd.Series(values).repeat([*sizes]).array

    has_rows = any(size for _, size in sized)
    return stack([pd.DataFrame({name: column(name) for name in columns if has_rows})], columns)


def where(table: pd.DataFrame, **values: object) -> pd.DataFrame:
    for column, value in values.items():
        table = table[table[column] == value]
    return table


def without_lone_total(table: pd.DataFrame, sources: list[str]) -> pd.DataFrame:
    """With one source, the rows over all sources would only repeat its own."""
    return table if len(sources) > 1 else table[table["source"].isin(sources)]


def ordered(table: pd.DataFrame, *columns: str) -> pd.DataFrame:
    """Rows grouped by the columns, whose values keep the order of their first appearance."""
    codes = pd.DataFrame({c: pd.factorize(table[c])[0] for c in columns})
    return table.iloc[codes.sort_values(list(columns), kind="stable").index].reset_index(drop=True)


def join_notes(*notes: object) -> str | None:
    return "; ".join(note for note in notes if isinstance(note, str) and note) or None


def _replace_text(table: pd.DataFrame, pattern: str, replacement: str) -> pd.DataFrame:
    texts = (table[column].astype("str") for column in TEXT_COLUMNS.intersection(table.columns))
    changed = (
        t for t in texts if any(map(re.compile(pattern).match, t.dropna().unique().tolist()))
    )
    return table.assign(
        **{str(t.name): t.str.replace(pattern, replacement, regex=True) for t in changed}
    )


def _years(days: pd.Series) -> pd.Series:
    codes, distinct = pd.factorize(days, use_na_sentinel=False)
    return pd.Series(pd.to_numeric(pd.Index(distinct, dtype="str").str[:4])[codes], days.index)


def with_years(table: pd.DataFrame) -> pd.DataFrame:
    """Periods have `start` and `end` for users, and their days in the last columns."""
    years = {day: year for day, year in _YEARS.items() if day in table and year not in table}
    days = [str(column) for column in table if str(column).startswith(("first_day", "last_day"))]
    if not days:
        return table
    dated = table.assign(**{day: _years(table[day]) for day in years}).rename(columns=years)
    return dated.drop(columns=days, errors="ignore").assign(**{day: table[day] for day in days})


def as_csv(table: pd.DataFrame, path: Path | None = None) -> str:
    safe = _replace_text(with_years(table), _FORMULA, r"'\1")
    return safe.to_csv(path, index=False, float_format="%.10g", lineterminator="\n") or ""


def write_table(table: pd.DataFrame, path: Path) -> None:
    with atomic_write(path) as partial:
        as_csv(table, partial)


def read_table(path: Path) -> pd.DataFrame:
    """A table as it was written: words such as `null` and `nan` stay words."""
    text = dict.fromkeys(TEXT_COLUMNS, "str")
    with reading_stored(path):
        table = pd.read_csv(path, dtype=text, keep_default_na=False, na_values=[""])
    if table.empty:
        return stack([], list(table.columns))
    return _replace_text(table, f"^'{_FORMULA[1:]}", r"\1")


def write_parquet(table: pd.DataFrame, path: Path) -> None:
    with atomic_write(path) as partial:
        table.to_parquet(partial)


def read_parquet(path: Path) -> pd.DataFrame:
    with reading_stored(path):
        return pd.read_parquet(path)
