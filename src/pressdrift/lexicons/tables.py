"""Words in tables: a column of words, a column a category, or LIWC's `.dicx` grid."""

from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path

from pressdrift.config.lexicon import LexiconFile
from pressdrift.errors import UserError
from pressdrift.inputs.cells import MISSING, fold, named, parse_number
from pressdrift.inputs.files import suffix_of
from pressdrift.inputs.filters import Condition
from pressdrift.inputs.streams import Lines, open_file
from pressdrift.inputs.tables import WORKBOOKS, HeaderScore, Table, read_delimited, read_workbook
from pressdrift.lexicons.entry import Entry, choose, choose_categories

_WORD = ("word", "words", "DicTerm", "term", "trait", "woord", "词", "词语", "lemma", "occupation")
# Means come first: some norms keep `Valence` for the labels Positive and Negative.
_VALENCE = ("valence_mean", "val_mean", "V.Mean.Sum", "valence", "效价")


def open_tables(path: Path, encoding: str, score: HeaderScore | None) -> Iterator[Table]:
    """The table in a delimited file, or each one in a workbook."""
    with open_file(path) as stream:
        if suffix_of(path.name) in WORKBOOKS:
            yield from read_workbook(stream, str(path), score)
        else:
            yield read_delimited(Lines(stream, encoding, str(path)), score)


def read_table(path: Path, file: LexiconFile) -> Iterator[Entry]:
    """The words on the chosen sheets. A sheet without the word column holds notes, not words."""
    score = partial(_header_score, file=file)
    tables = [
        table._replace(rows=iter(list(table.rows)))
        for table in open_tables(path, file.encoding, score if file.header else None)
    ]
    if file.sheet:
        sheets = choose([table.sheet for table in tables], file.sheet, str(path), "sheet")
        tables = [table for table in tables if table.sheet in sheets]
    else:
        wanted = file.column or (*_WORD, *file.categories)
        tables = [table for table in tables if named(table.names, wanted)] or tables
    for table in tables:
        if table.names:
            yield from _entries(table, file)


def _header_score(cells: list[str], file: LexiconFile) -> int:
    filtered = [Condition(text).field for text in file.filters]
    valence = [file.valence] if file.valence else _VALENCE
    wanted = (file.column or _WORD, valence, file.categories, filtered)
    return sum(bool(named(cells, names)) for names in wanted)


def _entries(table: Table, file: LexiconFile) -> Iterator[Entry]:
    table = _with_numbered_columns(table)
    where, names, rows = table.where, table.names, list(table.rows)
    tests = [Condition(text) for text in file.filters]
    tested = choose(names, [test.field for test in tests], where, "filters")
    columns = choose(names, file.column, where, "column") or named(names, _WORD)[:1]
    categories: list[str] = []
    if file.categories or named(columns, ["DicTerm"]):
        if (
            not file.column
            and not named(columns, ["DicTerm"])
            and not _is_grid(rows, names, columns)
        ):
            columns = []
        others = [name for name in names if name and name not in columns]
        categories = choose_categories(others, file.categories, where)
    elif not columns:
        columns = [_only_word_column(table, rows, file)]
    valence = _valence_column(table, rows, columns, file)
    for number, cells in rows:
        row, line = dict(zip(names, cells, strict=True)), f"{where}, line {number}"
        try:
            passes = all(test.passes(row[name]) for test, name in zip(tests, tested, strict=True))
        except ValueError as error:
            raise UserError(f"{line}: {error}") from None
        found: list[tuple[str, str | None]] = [(row[name], None) for name in columns]
        if categories and columns:
            found = [(row[columns[0]], name) for name in categories if _is_mark(row[name], line)]
        elif categories:
            found = [(row[name], name) for name in categories]
        for word, category in found:
            if word.strip() and not word.lstrip().startswith("#"):
                yield Entry(word, line, category, row[valence] if valence else None, passes)


def _with_numbered_columns(table: Table) -> Table:
    """A table whose first row is a word and a number has no header, whatever was assumed."""
    names = table.names
    if len(names) == 2 and parse_number(names[1]) is not None and names != ["1", "2"]:
        return Table(table.where, ["1", "2"], chain([(1, names)], table.rows))
    return table


def _only_word_column(table: Table, rows: list[tuple[int, list[str]]], file: LexiconFile) -> str:
    """The first column of a table with no header, or of a table of words and numbers."""
    names = table.names
    if not file.header or (len(names) == 2 and names[0] and _is_numeric(rows, 1)):
        return names[0]
    raise UserError(
        f"{table.where}: cannot tell which column has the words; set `column` or `categories` to "
        f"one of {', '.join(filter(None, names))}, or `header: false` if that row is already data"
    )


def _valence_column(
    table: Table, rows: list[tuple[int, list[str]]], columns: list[str], file: LexiconFile
) -> str | None:
    if file.valence:
        return choose(table.names, [file.valence], table.where, "valence")[0]
    if usual := named(table.names, _VALENCE):
        return usual[0]
    is_pair = table.names == ["1", "2"] and columns == ["1"] and _is_numeric(rows, 1)
    return "2" if is_pair else None


def _is_numeric(rows: list[tuple[int, list[str]]], column: int) -> bool:
    cells = [cells[column] for _, cells in rows if fold(cells[column]) not in MISSING]
    return bool(cells) and None not in map(parse_number, cells)


_MARKS = {
    **dict.fromkeys(("x", "1", "true", "yes"), True),
    **dict.fromkeys(("", "0", "false", "no"), False),
}


def _is_grid(rows: list[tuple[int, list[str]]], names: list[str], columns: list[str]) -> bool:
    others = [index for index, name in enumerate(names) if name and name not in columns]
    return any(all(fold(cells[index]) in _MARKS for _, cells in rows) for index in others)


def _is_mark(cell: str, where: str) -> bool:
    if fold(cell) not in _MARKS:
        raise UserError(f"{where}: expected X or nothing under a category, not '{cell[:40]}'")
    return _MARKS[fold(cell)]
