"""Refuses payoffs that are written as amounts of money, such as $100 or 1,000."""

import re
from itertools import pairwise

from ....agents.common.errors import InputError, quoted
from ..tables import FileRow, FileTable
from .labels import action_of

_UNIT = re.compile(r"[$%¢£¥₩₪₫€₱₹₺₽]")
_NUMBERS = re.compile(r"\W*\d[\W\d]*")  # one or a pair, with any signs and brackets


def check_no_units(rows: list[FileRow]) -> None:
    for cell, line in _possible_payoffs(rows):
        if (unit := _UNIT.search(cell)) and _NUMBERS.fullmatch(cell):
            raise InputError(
                f"Row {line}: {quoted(cell)} has a unit. Write payoffs as plain numbers, without "
                f"the {unit[0]}."
            )


def _possible_payoffs(rows: list[FileRow]) -> list[tuple[str, int]]:
    """Return each cell that may be a payoff, with its line. Labels may be $1 and $2."""
    rows = [row for row in rows if sum(map(bool, row.cells)) > 1]
    if rows and action_of(rows[0].cells[0]):
        return [(cell, row.line) for row in rows for cell in row.cells]
    return [(cell, row.line) for row in rows[1:] for cell in row.cells[1:]]


def check_no_split_thousands(table: FileTable) -> None:
    """Refuse 1,000 between commas, where it would be the two payoffs 1 and 0."""
    if table.separator != ",":
        return
    for row in table.rows:
        for head, tail in pairwise(row.cells):
            if re.fullmatch(r"\W?\d{1,3},0\d\d", f"{head},{tail}"):
                raise InputError(
                    f"Row {row.line}: the comma in {head},{tail} separates two cells. Write "
                    f"{head}{tail}."
                )
