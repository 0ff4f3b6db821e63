"""The columns that a fit reads, under our own names, and those that it does not."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from ....agents.common.errors import InputError
from ....model.notices import tell
from .headings import Named, places_of
from .layouts import Source, read_sheet


class SheetOrigin(NamedTuple):
    """What messages need in order to speak of the table in the user's own words."""

    layout: str
    headings: dict[str, str]  # of the columns that are read
    unread: pd.DataFrame  # the others, among which a refusal may find its remedy

    def unread_columns(self, rows: pd.DataFrame) -> Iterator[tuple[str, pd.Series]]:
        """Yield the heading of each unread column, and its cells in these rows."""
        for heading, cells in self.unread.items():
            yield heading, cells.loc[rows.index].fillna("")

    def option_adding(self, heading: str, column: str) -> str:
        """Return the option that joins this heading to whatever the column is read from now."""
        if column in self.headings:
            return f"--columns {column}={self.headings[column]}+{heading}"
        return f"--columns {column}={heading}"


def read_columns(source: Source, named: Named) -> tuple[pd.DataFrame, SheetOrigin]:
    """Return the rows as text, under the names in USUAL and `by`, with their `line` in the file."""
    layout, cells = read_sheet(source, named)
    headings = list(cells.columns)
    found = places_of(headings, named)
    cells = _with_an_action_column(cells, found["action"])
    if cells.empty:
        raise InputError("There are headings, but no choices below them.")
    lines, cells = cells.index, cells.reset_index(drop=True)
    rows = pd.DataFrame({name: _joined(cells.iloc[:, at]) for name, at in found.items()})
    used = {name: "+".join(headings[place] for place in at) for name, at in found.items()}
    taken = {place for places in found.values() for place in places}
    others = [place for place, heading in enumerate(headings) if heading and place not in taken]
    return rows.assign(line=lines), SheetOrigin(layout, used, cells.iloc[:, others])


def _with_an_action_column(cells: pd.DataFrame, places: list[int]) -> pd.DataFrame:
    """Drop the rows from parts of an experiment that have no action, such as a questionnaire."""
    is_other = cells.iloc[:, places].isna().any(axis=1)
    if is_other.any():
        tell(f"Rows left out, of apps or treatments with no such action: {is_other.sum():,}.")
    return cells[~is_other]


def _joined(columns: pd.DataFrame) -> pd.Series:
    first, *others = (cells.fillna("") for _, cells in columns.items())
    return first.str.cat(others, sep=" ") if others else first
