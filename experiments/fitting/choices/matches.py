"""Checks that people keep their partners through what was read as one match."""

import pandas as pd

from ....agents.common.errors import InputError, quoted
from ....model.notices import tell
from .columns import SheetOrigin
from .groups import Meetings
from .rounds import MATCH, first_row, whose


def check_matches(
    rows: pd.DataFrame, meetings: list[Meetings], origin: SheetOrigin, strangers: bool
) -> None:
    """Refuse a change of partners within a match, unless the user has said `strangers`."""
    for met in meetings:
        known = rows[met.partners.notna()]
        has_new_partners = _changes(known, met.partners.dropna())
        if not has_new_partners.any():
            continue
        if strangers:
            return
        row = first_row(known, has_new_partners)
        heading = _heading_of_matches(known, has_new_partners, origin)
        raise InputError(
            f"Row {row['line']}: by {quoted(origin.headings[met.column])}, the partners of "
            f"{whose(row)} change in round {row['round']}. Changes within a match: "
            f"{has_new_partners.sum():,}. If a new match begins at each, name the column that says "
            f"so, as in {origin.option_adding(heading, 'match')}. If people were rematched, and "
            "methods should answer whoever came last, use --strangers."
        )
    if strangers:
        tell("--strangers changes nothing here, since the table shows no change of partners.")


def _changes(rows: pd.DataFrame, cells: pd.Series) -> pd.Series:
    """Whether each cell differs from the one before it in the same match."""
    return rows.duplicated(MATCH) & (cells != cells.shift())


def _heading_of_matches(
    rows: pd.DataFrame, has_new_partners: pd.Series, origin: SheetOrigin
) -> str:
    """Find the unread column that changes whenever partners do, and least often otherwise."""
    counts, goes_on = {}, rows.duplicated(MATCH)
    for heading, cells in origin.unread_columns(rows):
        changes = _changes(rows, cells)
        comes_back = changes & rows[MATCH].assign(cells=cells).duplicated()
        is_of_rounds = changes[goes_on].all()
        if changes[has_new_partners].all() and not comes_back.any() and not is_of_rounds:
            counts[heading] = changes.sum()
    return min(counts, key=counts.__getitem__, default="HEADING")
