"""A game's payoffs from a CSV or TOML file."""

import re
from typing import Any

from ..agents.errors import InputError
from .files import Row, check_decimal_marks, number_in, rows_of, toml_of

_ACTIONS = {"c": "C", "cooperate": "C", "d": "D", "defect": "D"}


def read_game(data: bytes, file_name: str) -> dict[str, Any]:
    """The fields of `Game.from_table`."""
    if file_name.lower().endswith(".toml"):
        return toml_of(data)
    rows = rows_of(data)
    check_decimal_marks(rows)
    for place, row in enumerate(rows):
        if {"C", "D"} <= {_ACTIONS.get(cell.lower()) for cell in row.cells}:
            return _from_columns(row, rows[place + 1 :])
    return _from_rows(rows)


def _from_columns(header: Row, rows: list[Row]) -> dict[str, Any]:
    """A column for each action, and perhaps one that counts the defecting partners."""
    names = [_ACTIONS.get(cell.lower()) for cell in header.cells]
    if names.count("D") == 2:  # "d, C, D": the count is the lower-case one, or else the first
        spelt = header.cells
        names[spelt.index("d") if spelt.count("d") == 1 else names.index("D")] = None
    if names.count("C") > 1 or names.count("D") > 1:
        raise InputError(f"Row {header.line} names an action twice.")
    for row in rows:
        if len(row.cells) > len(names):
            raise InputError(
                f"Row {row.line} has more cells than the header. With decimal commas, separate "
                "the cells with semicolons."
            )
        row.cells.extend([""] * (len(names) - len(row.cells)))
    columns = [[(row.cells[at], row.line) for row in rows] for at in range(len(names))]
    counts = [column for column, name in zip(columns, names, strict=True) if name is None]
    return {name: _in_order(columns[names.index(name)], counts) for name in "CD"}


def _from_rows(rows: list[Row]) -> dict[str, Any]:
    """A row for each action, perhaps under one that counts the defecting partners."""
    found: dict[str, Row] = {}
    counts: list[list[tuple[str, int]]] = []
    for row in rows:
        name = _ACTIONS.get(row.cells[0].lower())
        if name is None or (not found and row.cells[0] == "d" and _has_row(rows, row, "D")):
            if len(row.cells) > 2 and not found:
                counts = [[(cell, row.line) for cell in row.cells[1:]]]
            elif len(row.cells) > 2:
                raise InputError(f"Row {row.line} starts with neither C nor D.")
        elif name in found:
            raise InputError(f"Row {row.line} gives the payoffs of {name} a second time.")
        else:
            found[name] = row
    if len(found) < 2:
        raise InputError("Expected two columns headed C and D, or two rows that start with them.")
    cells = {name: [(cell, row.line) for cell in row.cells[1:]] for name, row in found.items()}
    return {name: _in_order(cells[name], counts) for name in "CD"}


def _has_row(rows: list[Row], other_than: Row, action: str) -> bool:
    return any(_ACTIONS.get(r.cells[0].lower()) == action for r in rows if r is not other_than)


def _in_order(cells: list[tuple[str, int]], counts: list[list[tuple[str, int]]]) -> list[float]:
    """The payoffs by number of defectors, where the file numbers them."""
    payoffs = [number_in(*cell) for cell in cells]
    for labels in counts:
        matches = [re.fullmatch(r"\D*(\d{1,9})(?:[.,]0+)?\D*", label) for label, _ in labels]
        if not matches or not all(matches):
            continue  # a column of remarks
        order = [int(match[1]) for match in matches if match]
        if sorted(order) != list(range(len(payoffs))):
            raise InputError(
                f"Row {labels[0][1]}: there are {len(payoffs)} payoffs, so the defecting partners "
                f"should be counted from 0 to {len(payoffs) - 1}, each number once."
            )
        payoffs_by_count = dict(zip(order, payoffs, strict=True))
        return [payoffs_by_count[count] for count in range(len(payoffs))]
    return payoffs
