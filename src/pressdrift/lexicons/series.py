"""A yearly series from outside the corpus, such as women's share of the workforce."""

from pathlib import Path

from pressdrift.errors import UserError
from pressdrift.lexicons.tables import open_tables
from pressdrift.parsing.cells import MISSING, decimal_mark, fold, named, parse_number
from pressdrift.parsing.dates import parse_date

_YEAR = ("year", "jaar", "年份", "date")


def load_series(path: str) -> dict[int, float]:
    """The values in a `year,value` table, by year. Years with no value are left out."""
    series: dict[int, float] = {}
    for table in open_tables(Path(path).expanduser(), "utf-8", _header_score):
        years = named(table.names, _YEAR)[:1]
        values = named(table.names, ["value"]) or [n for n in table.names if n and n not in years]
        if not years or len(values) != 1:
            raise UserError(f"{table.where}: needs a header with the columns year and value")
        at, rows = [table.names.index(name) for name in years + values], list(table.rows)
        cells = [row[at[1]].strip().removesuffix("%") for _, row in rows]
        try:
            decimal = decimal_mark(cells)
            numbers = [parse_number(cell, decimal) for cell in cells]
        except ValueError:
            raise UserError(
                f"{table.where}: the mark in a value such as 1,200 can set off decimals or "
                "thousands; write 1200 or 1.2"
            ) from None
        for (number, row), cell, value in zip(rows, cells, numbers, strict=True):
            if fold(cell) in MISSING:
                continue
            where, year = f"{table.where}, line {number}", row[at[0]]
            try:
                date = parse_date(year)
            except ValueError:
                date = None
            if date is None or value is None:
                raise UserError(f"{where}: expected a year and a number, not '{year}' and '{cell}'")
            if series.setdefault(date.year, value) != value:
                raise UserError(f"{where}: a second value for {date.year}; keep one a year")
    if not series:
        raise UserError(f"{path}: no values; it needs rows such as 1950,0.31")
    return dict(sorted(series.items()))


def _header_score(cells: list[str]) -> int:
    return bool(named(cells, _YEAR)) + bool(named(cells, ["value"]))
