"""Turns a file or a DataFrame, in any of the known layouts, into cells of text under headings."""

import io
import os
from pathlib import Path
from typing import NamedTuple, TypeAlias

import pandas as pd

from ....agents.common.errors import InputError, quoted
from ....model import files, limits
from ....model.files import workbooks
from ....model.files.tables import FileRow, FileTable, table_of
from . import otree, ztree
from .headings import NEEDED, Named, count_known

Source: TypeAlias = str | os.PathLike | pd.DataFrame
_TITLE_ROWS = 20  # among which the headings are looked for


class Sheet(NamedTuple):
    """Cells of text under headings. NaN means that a part of the experiment had no such column."""

    layout: str
    cells: pd.DataFrame  # the index is each row's number in the file


def read_sheet(source: Source, named: Named) -> Sheet:
    if isinstance(source, pd.DataFrame):
        sheet = Sheet("a table", _as_text(source))
    elif isinstance(source, str | os.PathLike):
        sheet = _from_file(Path(source), named)
    else:
        raise InputError(f"The choices are a file's path or a DataFrame, not {quoted(source)}.")
    if otree.is_wide(sheet.cells):
        return Sheet("oTree's wide export", otree.row_for_each_round(sheet.cells))
    return sheet


def _from_file(path: Path, named: Named) -> Sheet:
    data = files.unpacked(files.read_bytes(path), files.unpacked_limit())
    if path.name.lower().endswith((".dta", ".dta.gz")):
        with files.reading("as a Stata file"):
            frame = pd.read_stata(io.BytesIO(data))
        return Sheet("a Stata file", _as_text(frame))
    rows = _rows_in(data, named)
    if ztree.is_raw(rows):
        return Sheet("z-Tree's subjects table", ztree.subjects_table(rows))
    top = max(range(len(rows[:_TITLE_ROWS])), key=lambda n: count_known(rows[n].cells, named))
    return Sheet("a table", _under(rows[top].cells, rows[top + 1 :]))


def _rows_in(data: bytes, named: Named) -> list[FileRow]:
    def has_headings(table: FileTable) -> bool:
        return any(count_known(row.cells, named) >= len(NEEDED) for row in table.rows[:_TITLE_ROWS])

    if workbooks.is_workbook(data):
        return workbooks.chosen_sheet(data, has_headings, "choices")[0].rows
    return table_of(files.text_of(data)).rows


def _as_text(frame: pd.DataFrame) -> pd.DataFrame:
    is_new = all(name and name not in frame for name in frame.index.names)
    frame = frame.reset_index(drop=not is_new).convert_dtypes()
    text = frame.astype("string").fillna("").astype(object).apply(lambda cells: cells.str.strip())
    return text.set_axis(range(1, len(text) + 1)).rename(columns=str)


def _under(headings: list[str], rows: list[FileRow]) -> pd.DataFrame:
    """Return the rows as a table under these headings."""
    rows = [row for row in rows if row.cells != headings]  # as where files were pasted together
    if _start_with_row_numbers(rows, headings):
        headings = ["", *headings]
    for row in rows:
        if len(row.cells) > len(headings):
            raise InputError(
                f"Row {row.line} has {len(row.cells)} cells, under {len(headings)} headings."
            )
    limits.check_memory(16 * len(rows) * len(headings), "This table", "Leave out some columns.")
    cells = [row.cells + [""] * (len(headings) - len(row.cells)) for row in rows]
    return pd.DataFrame(cells, [row.line for row in rows], headings, dtype=object)


def _start_with_row_numbers(rows: list[FileRow], headings: list[str]) -> bool:
    """Whether every row starts with a number that has no heading, as R writes them."""
    if not rows or any(len(row.cells) != len(headings) + 1 for row in rows):
        return False
    return len({row.cells[0] for row in rows if row.cells[0].isdecimal()}) == len(rows)
