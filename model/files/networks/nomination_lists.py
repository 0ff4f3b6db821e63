"""Nomination lists: each row has one chooser, and all those whom it names."""

import re

from ....agents.common.errors import InputError
from ..tables import FileRow, value_of
from .cells import MISSING, are_whole
from .headers import Header, TieTable
from .headless import HeadlessTable
from .ties import Ties

_NO_NAME = re.compile(r"[-.?_\N{EN DASH}\N{EM DASH}]+")
_NOBODY = re.compile(r"(?i)none|nobody|no one|missing|null|n/a|-\d+(\.0)?")


def find_headed(table: TieTable) -> Header | None:
    return table.header if table.header and table.header.of_lists else None


def read_headed(header: Header) -> Ties:
    chosen = set(header.chosen)
    lists = []
    for row in header.body():
        names = [name for at, name in enumerate(row.cells) if at in chosen]
        lists.append(FileRow(row.line, [row.cell(header.chooser), *names]))
    ties = _nominations(lists)
    header.note_unused(ties)
    return ties


def find_headless(table: HeadlessTable) -> HeadlessTable | None:
    are_lists = table.is_adjacency_list or (table.width > 2 and _are_lists(table.rows))
    return table if are_lists else None


def read_headless(table: HeadlessTable) -> Ties:
    table.check_first_row_is_data()
    ties = _nominations(table.rows)
    ties.says_direction = not table.is_adjacency_list
    return ties


def _are_lists(rows: list[FileRow]) -> bool:
    """Return whether each chooser has one row, in which the later cells are nodes too."""
    choosers = {row.cells[0] for row in rows}
    second = {row.cell(1) for row in rows} - MISSING - {""}
    later = {cell for row in rows for cell in row.cells[2:]} - MISSING - {""}
    widths = {len(set(row.cells) - MISSING) for row in rows}
    if len(choosers) < len(rows) or choosers.isdisjoint(second | later):
        return False
    if are_whole(choosers):  # where a third and a fourth number may be a weight and a time
        is_uneven = len(widths) > 1 and (max(widths) > 3 or later <= choosers)
        return are_whole(later) and (is_uneven or min(widths) > 4)
    if any(value_of(cell) is not None for cell in later - choosers):
        return False
    return len(widths) > 1 or not choosers.isdisjoint(later)


def _nominations(rows: list[FileRow]) -> Ties:
    """Return a tie from the first cell of each row to each of its other cells."""
    ties, placeholders = Ties("nomination lists"), _placeholders(rows)
    absent = MISSING.union(placeholders)
    for row in rows:
        chooser, *chosen = row.cells
        if not chooser or chooser in absent:
            raise InputError(f"Row {row.line} does not say who names these. Fill or delete it.")
        ties.pairs += [(chooser, node) for node in chosen if node and node not in absent]
        ties.no_ties.append((chooser, chooser))  # so that one who has no tie is left out
    cells = [cell for row in rows for cell in row.cells if cell]
    ties.nodes = [node for node in dict.fromkeys(cells) if node not in absent]
    ties.skip(sum(cell in MISSING for cell in cells), "cell", " with NA")
    ties.skip_named(placeholders, "placeholder", " for nobody")
    return ties


def _placeholders(rows: list[FileRow]) -> list[str]:
    """Return what a survey wrote for nobody. A word or number with a row of its own is a node."""
    choosers = {row.cells[0] for row in rows}
    zeros = ("0", "0.0") if all(value_of(name) is None for name in choosers) else ()
    cells = dict.fromkeys(cell for row in rows for cell in row.cells if cell not in MISSING)
    return [
        cell
        for cell in cells
        if _NO_NAME.fullmatch(cell)
        or (cell not in choosers and (cell in zeros or _NOBODY.fullmatch(cell)))
    ]
