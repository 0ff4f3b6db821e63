"""z-Tree's raw file, in which several tables take turns, each under its own headings.

Every row starts with the session, the number of the treatment, and the name of its table.
"""

import pandas as pd

from ....agents.common.errors import InputError
from ....model import limits
from ....model.files.tables import FileRow, value_of
from ....model.notices import tell

_TREATMENT, _TABLE, _PERIOD = 1, 2, 3  # places in a row
_FIRST_HEADINGS = ["session_code", "treatment_number", "table"]


def is_raw(rows: list[FileRow]) -> bool:
    return any(_is_of_subjects(row) and _has_headings(row) for row in rows)


def _is_of_subjects(row: FileRow) -> bool:
    return row.cell(_TABLE).lower() == "subjects" and value_of(row.cell(_TREATMENT)) is not None


def _has_headings(row: FileRow) -> bool:
    return row.cell(_PERIOD).lower() == "period"


def subjects_table(rows: list[FileRow]) -> pd.DataFrame:
    """Return the subjects table, without practice periods, which z-Tree numbers from 0 down."""
    parts, practice = [], 0
    blocks = _rows_by_headings(list(filter(_is_of_subjects, rows)))
    width = len({heading for headings in blocks for heading in headings})
    limits.check_memory(16 * len(rows) * width, "This table", "Leave out some treatments.")
    for headings, block in blocks.items():
        played = [row for row in block if not _is_practice(row)]
        practice += len(block) - len(played)
        cells = [row.cells + [""] * (len(headings) - len(row.cells)) for row in played]
        part = pd.DataFrame(cells, [row.line for row in played], list(headings), dtype=object)
        parts.append(part.drop(columns="table"))
    if practice:
        tell(f"Rows of practice periods left out: {practice:,}.")
    return pd.concat(parts).sort_index()


def _is_practice(row: FileRow) -> bool:
    period = value_of(row.cell(_PERIOD))
    return period is not None and period <= 0


def _rows_by_headings(rows: list[FileRow]) -> dict[tuple[str, ...], list[FileRow]]:
    """Group the rows by the latest headings above them, since treatments differ in variables."""
    blocks: dict[tuple[str, ...], list[FileRow]] = {}
    headings: tuple[str, ...] = ()
    for row in rows:
        if _has_headings(row):
            headings = (*_FIRST_HEADINGS, *row.cells[_PERIOD:])
            if len(set(headings)) < len(headings):
                raise InputError(f"Row {row.line} has a heading twice. Rename one.")
            blocks.setdefault(headings, [])
        elif not headings:
            raise InputError(
                f"Row {row.line} is of z-Tree's subjects table, but has no headings above it that "
                "start with Period."
            )
        elif len(row.cells) > len(headings):
            raise InputError(
                f"Row {row.line} has {len(row.cells)} cells, under {len(headings)} headings."
            )
        else:
            blocks[headings].append(row)
    return blocks
