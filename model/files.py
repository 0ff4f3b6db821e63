"""Reading users' files, and writing ours safely."""

import csv
import io
import math
import os
import re
import secrets
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import webencodings

from ..agents.errors import InputError, quoted
from . import limits

MAX_TEXT_BYTES = 100 * 2**20
_REMARK = re.compile(r"# |sep=")
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_bytes(path: str | os.PathLike, limit: float = MAX_TEXT_BYTES) -> bytes:
    try:
        with Path(path).open("rb") as file:
            data = b"" if Path(path).stat().st_size > limit else file.read(int(limit) + 1)
            if file.read(1) or len(data) > limit:
                raise InputError(f"{path} is larger than the limit, {limits.size_text(limit)}.")
            return data
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


@contextmanager
def errors_in(name: str) -> Iterator[None]:
    """Say which file an error is about."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}", error.field) from None


def text_of(data: bytes) -> str:
    try:
        return webencodings.decode(data, "utf-8", errors="strict")[0]
    except UnicodeDecodeError:
        raise InputError("This is not UTF-8 text. Save it as UTF-8 (or as CSV UTF-8).") from None


def toml_of(data: bytes) -> dict[str, Any]:
    """A TOML file's contents, with its top-level keys in lower case."""
    try:
        return lower_keys(tomllib.loads(text_of(data)))
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(f"This is not valid TOML: {error}.") from None


def lower_keys(table: Any) -> Any:
    if not isinstance(table, dict):
        return table
    lowered = {str(key).strip().lower(): value for key, value in table.items()}
    if len(lowered) < len(table):
        raise InputError("A name is given twice, in different letter case.")
    return lowered


def rows_of(data: bytes) -> list[Row]:
    """A CSV file's rows, without blank rows, blank columns, or spaces around cells."""
    text = text_of(data)
    try:
        reader = _reader(text, _delimiter(text))
        rows = [Row(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise InputError(f"This is not a readable CSV file: {error}.") from None
    rows = [row for row in rows if any(row.cells) and not _REMARK.match(" ".join(row.cells))]
    if not rows:
        raise InputError("The file is empty.")
    used = {column for row in rows for column, cell in enumerate(row.cells) if cell}
    for row in rows:
        row.cells[:] = [cell for column, cell in enumerate(row.cells) if column in used]
        while not row.cells[-1]:
            row.cells.pop()
    return rows


def _reader(text: str, delimiter: str) -> Any:
    return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)


def _delimiter(text: str) -> str:
    """The separator that splits the most lines. Commas lose ties, as they may be decimal."""

    def lines_split(delimiter: str) -> int:
        return sum(sum(map(bool, cells)) > 1 for cells in _reader(text[:20_000], delimiter))

    best = max("\t;|,", key=lines_split)
    return best if lines_split(best) else " "


def number_in(cell: str, line: int) -> float:
    """A number as spreadsheets write it, with a decimal point or a decimal comma."""
    text = cell.replace("\N{MINUS SIGN}", "-")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):
        raise InputError(
            f"Row {line}: the comma in {cell} could mark thousands or decimals. "
            f"Write {cell.replace(',', '')} or {cell.replace(',', '.')}."
        )
    with suppress(ValueError):
        if math.isfinite(number := float(text.replace(",", "."))):
            return number
    fault = f"{quoted(cell)} is not a finite number" if cell else "a cell is empty"
    raise InputError(f"Row {line}: {fault}.")


def check_decimal_marks(rows: list[Row]) -> None:
    """Beside decimal commas, 1.400 may mean fourteen hundred."""
    cells = [(cell, row.line) for row in rows for cell in row.cells]
    if any(re.fullmatch(r"\W?[\d.]+,\d+", cell) for cell, _ in cells):
        for cell, line in cells:
            if re.fullmatch(r"\W?[1-9]\d{0,2}\.\d{3}", cell):
                raise InputError(
                    f"Row {line}: the point in {cell} could mark thousands or decimals, as other "
                    "numbers have decimal commas. Use one decimal mark, and none for thousands."
                )


@contextmanager
def replacing(path: str | os.PathLike) -> Iterator[Path]:
    """Yield a path to write to, which becomes `path` only once it is whole."""
    target = Path(path).resolve()
    draft = target.parent / f".{secrets.token_hex(4)}.draft{target.suffix}"
    try:
        try:
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from None


def _as_text(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def csv_text(table: pd.DataFrame, header: bool = True) -> str:
    """A table as CSV, in which a spreadsheet will take no name for a formula."""
    table = table.rename(columns=_as_text)
    for name in table.select_dtypes(exclude=["number", "bool"]):
        table[name] = table[name].astype("category").map(_as_text, na_action="ignore")
    return table.to_csv(index=False, header=header, lineterminator="\n")


def write_csv(table: pd.DataFrame, path: str | os.PathLike) -> None:
    with replacing(path) as draft:
        draft.write_text(csv_text(table), encoding="utf-8")
