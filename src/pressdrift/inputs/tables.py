"""Tables as people save them: any separator, titles above the header, empty and repeated rows."""

import csv
import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from itertools import chain, takewhile
from typing import IO, NamedTuple

from pressdrift.errors import UserError
from pressdrift.inputs.limits import MAX_CELLS, MAX_RECORD, MAX_TITLE_ROWS, MAX_WORKBOOK
from pressdrift.inputs.streams import Lines, read_bytes
from pressdrift.parsing.cells import as_text

WORKBOOKS = ("xlsx", "xlsm", "xls", "ods")
_SEPARATORS = "\t;,|"
_DATED = re.compile(r"\s*(\d\d?[-./ ]\w+[-./ ])?\d{4}[-\d./:TZ ]*")

Row = tuple[int, list[str]]
HeaderScore = Callable[[list[str]], int]
"""How many of the columns that the caller wants a row names."""


class Table(NamedTuple):
    """Column names, and rows of as many cells with their line numbers."""

    where: str
    names: list[str]
    rows: Iterator[Row]
    sheet: str = ""


def read_delimited(lines: Lines, score: HeaderScore | None, quoted: bool | None = None) -> Table:
    """A CSV or TSV file. Without `score` it has no header, and its columns are numbered."""
    csv.field_size_limit(MAX_RECORD)
    top: list[tuple[int, str]] = []
    for line in lines:
        if top or not _is_preamble(line):
            top.append((lines.number, line))
        if len(top) == MAX_TITLE_ROWS or len(line) > 2**16:
            break
    if not top:
        return Table(lines.where, [], iter(()))
    splits = {
        s: [next(csv.reader([line[:4096]], delimiter=s)) for _, line in top] for s in _SEPARATORS
    }
    headers = {s: _find_header(rows, score) for s, rows in splits.items()}
    separator = max(_SEPARATORS, key=lambda s: headers[s][0])
    start = headers[separator][1]
    rest = chain((line for _, line in top[start:]), lines)
    rows = _split(rest, top[start][0], separator, quoted, lines.where)
    return _table(lines.where, rows, has_header=score is not None)


def read_workbook(stream: IO[bytes], where: str, score: HeaderScore | None) -> Iterator[Table]:
    """Each sheet of a workbook that has anything on it."""
    from python_calamine import CalamineError, CalamineWorkbook

    data = io.BytesIO(read_bytes(stream, where))
    if zipfile.is_zipfile(data):
        _check_size(zipfile.ZipFile(data), where)
    data.seek(0)
    try:
        workbook = CalamineWorkbook.from_filelike(data)
        for name in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            cells = [list(map(as_text, row)) for row in sheet.to_python(skip_empty_area=False)]
            rows = [row for row in enumerate(cells, 1) if any(row[1])]
            if rows:
                start = _find_header([row for _, row in rows[:MAX_TITLE_ROWS]], score)[1]
                table = _table(f"{where}, sheet '{name}'", iter(rows[start:]), score is not None)
                yield table._replace(sheet=name)
    except CalamineError as error:
        raise UserError(f"{where}: not a readable workbook ({error}); save it again") from None


def _check_size(workbook: zipfile.ZipFile, where: str) -> None:
    """Refuse a workbook before its sheets are laid out in memory, empty cells and all."""
    sheets = [name for name in workbook.namelist() if re.fullmatch(r"xl/worksheets/[^/]+", name)]
    for name in sheets:
        with workbook.open(name) as sheet:
            corner = re.search(rb'dimension ref="\w+:([A-Z]+)(\d+)"', sheet.read(4096))
        if corner:
            columns = reduce(lambda total, letter: total * 26 + letter - 64, corner[1], 0)
            if columns * int(corner[2]) > MAX_CELLS:
                raise UserError(f"{where}: a sheet spans over {MAX_CELLS:,} cells; save it as CSV")
    if sum(member.file_size for member in workbook.infolist()) > MAX_WORKBOOK:
        raise UserError(f"{where}: unpacks to over {MAX_WORKBOOK >> 20} MiB; save it as CSV")


def _is_preamble(line: str) -> bool:
    text = line.strip(_SEPARATORS + ' "\n')
    is_comment = text.startswith("#") and line[1:2] not in _SEPARATORS
    return not text or is_comment or text.lower() == "sep="


def _find_header(rows: list[list[str]], score: HeaderScore | None) -> tuple[tuple[int, ...], int]:
    """How convincing the header is, and its index.

    It is the first row that names two wanted columns, or else one. Failing that, it is the first
    that is as wide as most rows are, since a title is narrower.
    """
    scores = [min(score([cell.strip() for cell in row]), 2) if score else 0 for row in rows]
    widths = [sum(1 for cell in row if cell.strip()) for row in rows]
    index = scores.index(max(scores))
    # Below other words, `term` may be one more word. An empty row sets a title apart.
    above = takewhile(bool, reversed(widths[:index]))
    is_data = scores[index] == 1 and (
        widths[index] in above or widths[:index].count(widths[index]) > 3
    )
    if scores[index] and not is_data:
        return (scores[index], widths[index]), index
    usual = max(widths, key=lambda width: (width > 0, widths.count(width), width))
    index = next(i for i, width in enumerate(widths) if width >= min(usual, 2)) if score else 0
    is_split = 2 * sum(len(row) > 1 for row in rows) > len(rows)
    return (0, is_split, usual > 1, widths.count(usual), widths[index] == usual, usual), index


def _split(
    lines: Iterator[str], number: int, separator: str, quoted: bool | None, where: str
) -> Iterator[Row]:
    width = 0
    for line in lines:
        count = 1
        if quoted is False or '"' not in line:
            cells = line.rstrip("\n").split(separator)
        else:
            reader = csv.reader(
                chain((line,), lines), delimiter=separator, strict=True, skipinitialspace=True
            )
            try:
                cells = next(reader)
                count = reader.line_num
                if count > 1 and not quoted and _swallowed(cells, separator, width):
                    raise csv.Error("the next lines look like rows of their own")
            except csv.Error as error:
                # A line that is whole without quoting, such as `1955,"No," she said`.
                cells = line.rstrip("\n").split(separator)
                if reader.line_num > 1 or len(cells) != width or "expected after" not in str(error):
                    raise UserError(
                        f"{where}, line {number}: a quoted field does not end properly ({error}); "
                        "repair it, or say with `quoted` whether quotation marks enclose fields"
                    ) from None
        yield number, cells
        number += count
        width = width or len(cells)


def _swallowed(cells: list[str], separator: str, width: int) -> bool:
    """Whether a stray quotation mark may have joined whole rows into a field.

    Prose has no tab for each column. Nor does each of its lines have a date in the date's place.
    """
    if separator == "\t" and any(c.count("\t") == c.count("\n") * (width - 1) > 0 for c in cells):
        return True
    field = next((column for column, cell in enumerate(cells) if "\n" in cell), 0)
    lines = [line.split(separator) for line in separator.join(cells).split("\n") if line.strip()]
    if len(lines) < 2 or min(map(len, lines)) < width:
        return False
    columns = (*range(field), *range(field + 1 - width, 0))
    return any(all(_DATED.fullmatch(line[column]) for line in lines) for column in columns)


def _table(where: str, rows: Iterator[Row], has_header: bool) -> Table:
    first = next(rows)
    if not has_header:
        names = [str(column + 1) for column in range(len(first[1]))]
        return Table(where, names, _body(where, chain((first,), rows), names, None))
    names = [name.strip() for name in first[1]]
    return Table(where, names, _body(where, rows, names, first[1]))


def _body(
    where: str, rows: Iterable[Row], names: list[str], header: list[str] | None
) -> Iterator[Row]:
    width = len(names)
    # Files joined end to end repeat their header, each with its own byte-order mark.
    repeats = (header, ["\ufeff" + header[0], *header[1:]]) if header and width > 1 else ()
    for number, cells in rows:
        if cells in repeats or not any(map(str.strip, cells)):
            continue
        if len(cells) != width:
            if any(map(str.strip, cells[width:])):
                raise UserError(
                    f"{where}, line {number}: {len(cells)} fields where the table has {width} "
                    f"({', '.join(names)[:80]}); put quotation marks around a field that holds "
                    "the separator"
                )
            cells = (cells + [""] * width)[:width]
        yield number, cells
