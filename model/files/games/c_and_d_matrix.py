"""The textbook matrix: a row for each of my actions, and a column for each of my partner's."""

import re

from ....agents.common.errors import InputError, quoted
from ..tables import FileRow, number_in, value_of
from .labels import OWN, PARTNER, action_of, counts_partners, words_in

BRACKETS = "()[] "


def read_matrix(rows: list[FileRow]) -> dict[str, list[float]] | None:
    """The payoffs of C and D, or None if the rows are not laid out as a matrix."""
    rows = [row for row in rows if len(row.cells) > 1]
    for place, header in enumerate(rows):
        columns = [action for cell in header.cells if (action := action_of(cell, PARTNER))]
        if sorted(columns) == ["C", "D"]:
            body = _without_remarks(header, rows[place + 1 :])
            mine = {action for row in body for action in map(action_of, row.cells) if action}
            if mine == {"C", "D"} and not any(map(counts_partners, header.cells)):
                return _payoffs(header, columns, body)
            return None
    return None


def _without_remarks(header: FileRow, body: list[FileRow]) -> list[FileRow]:
    """Columns to the right of the payoffs, such as 'best reply', are no part of the game."""
    last = max(at for at, cell in enumerate(header.cells) if action_of(cell, PARTNER))
    remarks = {at for at, cell in enumerate(header.cells) if at > last and _is_remark(cell)}
    return [
        FileRow(row.line, [cell for at, cell in enumerate(row.cells) if at not in remarks])
        for row in body
    ]


def _is_remark(heading: str) -> bool:
    return not set(words_in(heading)) <= {*OWN, "action", "move", "strategy"}


def _payoffs(header: FileRow, columns: list[str], body: list[FileRow]) -> dict[str, list[float]]:
    check_corner(header)
    found: dict[str, FileRow] = {}
    for row in body:
        action, cells = _labelled(row)
        if action in found:
            raise InputError(f"Row {row.line} gives the payoffs of {action} a second time.")
        found[action] = FileRow(row.line, cells if columns[0] == "C" else cells[::-1])
    if len(found) < 2:
        raise InputError(f"Row {header.line} needs two rows under it: one for C, and one for D.")
    c, d = found["C"], found["D"]
    if all(pair_in(cell) for cell in c.cells + d.cells):
        return _own_payoffs(c, d)
    if pair_in(c.cells[1]) and pair_in(d.cells[0]) and mirrors(c.cells[1], d.cells[0]):
        raise either_way(c.line, c.cells[1])
    return {name: [number_in(cell, row.line) for cell in row.cells] for name, row in found.items()}


def check_corner(header: FileRow) -> None:
    """A corner such as 'partner' may say that the rows are the partner's actions."""
    for cell in header.cells:
        owners = [word for word in words_in(cell) if word in OWN | PARTNER]
        if owners and owners[0] in PARTNER and not action_of(cell, PARTNER):
            raise InputError(
                f"Row {header.line}: {quoted(cell)} could name the rows or the columns. Give each "
                "of your own actions a row, and leave that cell empty."
            )


def _labelled(row: FileRow) -> tuple[str, list[str]]:
    """A row's action, and its two cells of payoffs."""
    at = next((at for at, cell in enumerate(row.cells) if action_of(cell)), None)
    if at is None:
        raise InputError(f"Row {row.line} starts with neither C nor D.")
    before, after = row.cells[:at], row.cells[at + 1 :]
    if before and value_of(before[0]) is None and not pair_in(before[0]):
        before = before[1:]  # a player's name
    cells = before + after
    if len(cells) == 4 and (not before or not after):  # each pair is spread over two cells
        cells = joined_in_pairs(cells)
    elif len(after) == 2:
        cells = after
    if len(cells) != 2:
        raise InputError(f"Row {row.line} needs two payoffs: against C, and against D.")
    return action_of(row.cells[at]) or "", cells


def joined_in_pairs(cells: list[str]) -> list[str]:
    halves = [cell.strip(BRACKETS + ",") for cell in cells]
    return [f"({mine}; {theirs})" for mine, theirs in zip(halves[::2], halves[1::2], strict=True)]


def pair_in(cell: str) -> tuple[float, float] | None:
    """Both players' payoffs, from '0,5', '(0, 5)', '0/5' or '(0,5; 5)'."""
    for separator in (r"[;/|]", r",\s", r",", r"\s+"):
        halves = re.split(separator, cell.strip(BRACKETS))
        if len(halves) == 2:
            mine, theirs = (value_of(half.strip()) for half in halves)
            return None if mine is None or theirs is None else (mine, theirs)
    return None


def mirrors(cell: str, other: str) -> bool:
    """Whether two cells hold the same pair, with the players swapped."""
    pair = pair_in(cell)
    return pair is not None and pair[::-1] == pair_in(other)


def either_way(line: int, cell: str) -> InputError:
    return InputError(
        f"Row {line}: {quoted(cell)} could be one number or both players' payoffs. Write decimal "
        "points, or label the rows and columns C and D and put a pair in every cell."
    )


def _own_payoffs(c: FileRow, d: FileRow) -> dict[str, list[float]]:
    """The first of each pair, if the second is what the same game pays the partner."""
    unequal = "pays the two players differently for the same action"
    for line, cell, mirror, fault in (
        (c.line, c.cells[0], c.cells[0], unequal),
        (c.line, c.cells[1], d.cells[0], f"does not mirror {quoted(d.cells[0])}"),
        (d.line, d.cells[1], d.cells[1], unequal),
    ):
        if not mirrors(cell, mirror):
            could_be_decimals = None not in map(value_of, c.cells + d.cells)
            hint = " If the commas are decimal, write points instead." if could_be_decimals else ""
            raise InputError(
                f"Row {line}: this game is not symmetric, as {quoted(cell)} {fault}. Both players "
                f"must have the same payoffs.{hint}"
            )
    own = [pair[0] for pair in map(pair_in, c.cells + d.cells) if pair]
    return {"C": own[:2], "D": own[2:]}
