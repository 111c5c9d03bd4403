"""Figures from outside the corpus, such as women's share of the workforce or of each occupation."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from pressdrift.config.analysis import OutsideTable
from pressdrift.errors import UserError
from pressdrift.inputs.tables import Table
from pressdrift.lexicons.entry import choose
from pressdrift.lexicons.tables import WORD_COLUMNS, open_tables
from pressdrift.parsing.cells import MISSING, decimal_mark, fold, named, parse_number
from pressdrift.parsing.dates import parse_date

_YEAR = ("year", "jaar", "年份", "date", "census year")

Value = tuple[str, int, float]
"""A word, which is empty in a table by year alone; a year; and the figure."""


def _columns(table: Table, options: OutsideTable) -> list[int | None]:
    """Where the word, the year and the value are."""

    def find(key: str, usual: tuple[str, ...]) -> list[str]:
        chosen = getattr(options, key)
        return (
            choose(table.names, [chosen], table.where, key)
            if chosen
            else named(table.names, usual)[:1]
        )

    words, years = find("word", WORD_COLUMNS), find("year", _YEAR)
    values = find("value", ("value",)) or [n for n in table.names if n and n not in words + years]
    if not years or len(values) != 1:
        raise UserError(
            f"{table.where}: needs a header with the columns year and value; or set `year` and "
            f"`value` to two of {', '.join(filter(None, table.names))}"
        )
    return [table.names.index(found[0]) if found else None for found in (words, years, values)]


def _values(table: Table, options: OutsideTable) -> Iterator[tuple[str, Value]]:
    columns = _columns(table, options)
    rows: list[tuple] = [
        (n, *("" if at is None else row[at].strip() for at in columns)) for n, row in table.rows
    ]
    cells = [row[3].removesuffix("%") for row in rows]
    try:
        numbers = [*map(partial(parse_number, decimal=decimal_mark(cells)), cells)]
    except ValueError:
        raise UserError(
            f"{table.where}: the mark in a value such as 1,200 can set off decimals or "
            "thousands; write 1200 or 1.2"
        ) from None
    for (line, word, year, cell), value in zip(rows, numbers, strict=True):
        if fold(cell) in MISSING or (columns[0] is not None and not word):
            continue
        where = f"{table.where}, line {line}"
        try:
            date = parse_date(year)
        except ValueError:
            date = None
        if date is None or value is None:
            raise UserError(f"{where}: expected a year and a number, not '{year}' and '{cell}'")
        yield where, (word, date.year, value)


def load_series(options: OutsideTable, spell: Callable[[str], str] = str) -> list[Value]:
    """In order of word and year. Rows with no value are left out."""
    series: dict[tuple[str, int], float] = {}
    score = partial(_header_score, options=options)
    for table in open_tables(Path(options.path).expanduser(), "utf-8", score):
        for where, (word, year, value) in _values(table, options):
            if series.setdefault((spell(word), year), value) != value:
                what = f"'{word}' in {year}" if word else year
                raise UserError(f"{where}: a second value for {what}; keep one a year")
    if not series:
        raise UserError(f"{options.path}: no values; it needs rows such as 1950,0.31")
    return sorted((*key, value) for key, value in series.items())


def by_kind(
    tables: dict[str, list[Value]],
) -> tuple[dict[str, dict[int, float]], dict[str, list[Value]]]:
    """Those by year alone, and those by word."""
    by_word = {name: rows for name, rows in tables.items() if rows[0][0]}
    yearly = (name for name in tables if name not in by_word)
    return {name: {year: value for _, year, value in tables[name]} for name in yearly}, by_word


def _header_score(cells: list[str], options: OutsideTable) -> int:
    wanted = ([options.year] if options.year else _YEAR, [options.value or "value"])
    return sum(bool(named(cells, names)) for names in wanted)
