"""Rows of cells from CSV and other separated text, and the numbers in them."""

import csv
import io
import math
import re
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from ...agents.common.errors import InputError, quoted
from .. import files, limits

if TYPE_CHECKING:
    from _csv import Reader

_COMMENT = re.compile(r"%|#[ \t#]|sep=")  # but #tag may be a name
_TOP_COMMENTS = re.compile(rf"(?:[ \t]*+(?:(?:{_COMMENT.pattern})[^\r\n]*+)?[\r\n])*+")
_SHEET_WIDTH = 2**14  # columns
_SAMPLE = 20_000  # characters, from which the separator is chosen


class FileRow(NamedTuple):
    line: int  # in the file, from 1
    cells: list[str]

    def cell(self, column: int) -> str:
        """Return the text in a column, which is blank beyond the end of the row."""
        return self.cells[column] if column < len(self.cells) else ""


class FileTable(NamedTuple):
    rows: list[FileRow]
    comments: str = ""  # above the first row
    separator: str = ""  # a workbook has none
    is_quoted: bool = False  # whether it starts with a quotation mark, as R's files do


def table_of(text: str) -> FileTable:
    """Split text into cells, leaving out comments, blank rows and columns, and outer spaces."""
    files.check_line_count(text)
    top = _TOP_COMMENTS.match(text)
    comments = top[0] if top else ""
    body, above = text[len(comments) :], len(re.findall(r"\r\n?|\n", comments))
    try:
        separator = _separator(body[:_SAMPLE])
        reader = _reader(body, separator)
        rows = [FileRow(above + reader.line_num, [*map(str.strip, cells)]) for cells in reader]
    except csv.Error as error:
        raise InputError(f"This is not a readable CSV file: {error}.") from None
    rows = tidied(rows)
    if "#" in body or "%" in body or "sep=" in body:
        rows = tidied(_without_comments(rows, separator))
    if not rows:
        raise InputError("The file is empty.")
    most = limits.current().agents + _SHEET_WIDTH  # a network's row may name every agent
    for row in rows:
        if len(row.cells) > most:
            raise InputError(f"Row {row.line} has {len(row.cells):,} cells; the limit is {most:,}.")
    return FileTable(rows, comments, separator, body.startswith('"'))


def tidied(rows: list[FileRow]) -> list[FileRow]:
    """Return the rows without blank rows, blank columns, or blank cells at the end of a row."""
    rows = [row for row in rows if any(row.cells)]
    if all(all(row.cells) for row in rows):
        return rows
    used = {column for row in rows for column, cell in enumerate(row.cells) if cell}
    for row in rows:
        row.cells[:] = [cell for column, cell in enumerate(row.cells) if column in used]
        while not row.cells[-1]:
            row.cells.pop()
    return rows


def width_of(rows: list[FileRow]) -> int:
    return max(len(row.cells) for row in rows)


def are_numbered(rows: list[FileRow]) -> bool:
    """Return whether the rows start with 1, 2, 3, ..., as R numbers them."""
    return all(row.cells[0] == str(number) for number, row in enumerate(rows, 1))


def without_first_column(rows: list[FileRow]) -> list[FileRow]:
    """Return the rows without their first cells. A row that had no other keeps a blank one."""
    return [FileRow(row.line, row.cells[1:] or [""]) for row in rows]


def _without_comments(rows: list[FileRow], separator: str) -> list[FileRow]:
    def is_comment(first: str, width: int) -> bool:
        is_prose = width != len(rows[-1].cells) if separator == " " else width == 1
        return bool(_COMMENT.match(first)) or (first.startswith("#") and is_prose)

    if separator == " ":
        for row in rows:
            if "#" in row.cells:
                del row.cells[row.cells.index("#") :]
    return [row for row in rows if not is_comment(row.cell(0), len(row.cells))]


def _reader(text: str, separator: str) -> "Reader":
    text = text.replace("\t", " ") if separator == " " else text
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)


def _separator(sample: str) -> str:
    """Return the separator that splits the most lines. Commas lose ties: they may be decimal."""
    sample = re.sub(r"(?m)^[ \t]*+[#%].*", "", sample).strip() or sample
    if re.fullmatch(r"[\d\s.+-]*", sample) and re.search(r"\d +\d", sample):
        return " "  # numbers, with spaces and tabs mixed
    sample = re.sub(r"(?m) # .*", "", sample)

    def lines_split(separator: str) -> int:
        return sum(sum(map(bool, cells)) > 1 for cells in _reader(sample, separator))

    best = max("\t;|,", key=lines_split)
    return best if lines_split(best) else " "


def value_of(cell: str) -> float | None:
    """Return a cell's finite number, with a decimal point or a decimal comma, or else None."""
    with suppress(ValueError):
        number = float(cell.replace("\N{MINUS SIGN}", "-").replace(",", "."))
        if math.isfinite(number):
            return number
    return None


def number_in(cell: str, line: int) -> float:
    """Return a cell's number. Refuse a cell that has none, or that has two readings."""
    if re.fullmatch(r"[-+\N{MINUS SIGN}]?[1-9]\d{0,2},\d{3}", cell):
        raise InputError(
            f"Row {line}: the comma in {cell} could mark thousands or decimals. "
            f"Write {cell.replace(',', '')} or {cell.replace(',', '.')}."
        )
    if (number := value_of(cell)) is None:
        fault = f"{quoted(cell)} is not a finite number" if cell else "a cell is empty"
        raise InputError(f"Row {line}: {fault}.")
    return number


def check_decimal_marks(rows: list[FileRow]) -> None:
    """Refuse a number such as 1.400 beside decimal commas, where it may mean 1400."""
    cells = [(cell, row.line) for row in rows for cell in row.cells]
    if any(re.fullmatch(r"\W?[\d.]+,\d+", cell) for cell, _ in cells):
        for cell, line in cells:
            if re.fullmatch(r"\W?[1-9]\d{0,2}\.\d{3}", cell):
                raise InputError(
                    f"Row {line}: the point in {cell} could mark thousands or decimals, as other "
                    "numbers have decimal commas. Use one decimal mark, and none for thousands."
                )
