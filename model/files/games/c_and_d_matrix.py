"""The textbook matrix: my C and D each have a row, and my partner's each have a column."""

from ....agents.common.errors import InputError, quoted
from ..tables import FileRow, FileTable, number_in, value_of
from .labels import (
    OWN_ACTION,
    PARTNER,
    action_of,
    check_corner,
    counts_partners,
    names_c_and_d,
    words_in,
)
from .pairs import joined_in_pairs, mirrors, number_or_pair_error, pair_in

TwoByTwo = tuple[FileRow, list[FileRow]]  # the header, and the rows under it


def find_c_and_d_matrix(table: FileTable) -> TwoByTwo | None:
    """Find a header with the partner's C and D, above rows that name one's own."""
    rows = [row for row in table.rows if len(row.cells) > 1]
    for place, header in enumerate(rows):
        if sorted(_partners_actions(header)) == ["C", "D"]:
            body = _without_remarks(header, rows[place + 1 :])
            names_mine = names_c_and_d(cell for row in body for cell in row.cells)
            if names_mine and not any(map(counts_partners, header.cells)):
                return header, body
            return None
    return None


def read_c_and_d_matrix(matrix: TwoByTwo) -> dict[str, list[float]]:
    """Return the payoffs of C and of D, each against C and then against D."""
    header, body = matrix
    check_corner(header)
    is_c_first = _partners_actions(header)[0] == "C"
    found: dict[str, FileRow] = {}
    for row in body:
        action, cells = _action_and_payoffs(row)
        if action in found:
            raise InputError(f"Row {row.line} gives the payoffs of {action} a second time.")
        found[action] = FileRow(row.line, cells if is_c_first else cells[::-1])
    if len(found) < 2:
        raise InputError(f"Row {header.line} needs two rows under it: one for C, and one for D.")
    c, d = found["C"], found["D"]
    if all(pair_in(cell) for cell in c.cells + d.cells):
        return _own_payoffs(c, d)
    if mirrors(c.cells[1], d.cells[0]):
        raise number_or_pair_error(c.line, c.cells[1])
    return {name: [number_in(cell, row.line) for cell in row.cells] for name, row in found.items()}


def _partners_actions(header: FileRow) -> list[str]:
    return [action for cell in header.cells if (action := action_of(cell, PARTNER))]


def _without_remarks(header: FileRow, body: list[FileRow]) -> list[FileRow]:
    """Drop the columns to the right of the payoffs, such as 'best reply'."""
    last = max(at for at, cell in enumerate(header.cells) if action_of(cell, PARTNER))
    remarks = {at for at, cell in enumerate(header.cells) if at > last and _is_remark(cell)}
    return [
        FileRow(row.line, [cell for at, cell in enumerate(row.cells) if at not in remarks])
        for row in body
    ]


def _is_remark(heading: str) -> bool:
    return not set(words_in(heading)) <= OWN_ACTION


def _action_and_payoffs(row: FileRow) -> tuple[str, list[str]]:
    """Return the action that a row names, and its two cells of payoffs."""
    for at, cell in enumerate(row.cells):
        if action := action_of(cell):
            return action, _payoffs_around(row, at)
    raise InputError(f"Row {row.line} starts with neither C nor D.")


def _payoffs_around(row: FileRow, label: int) -> list[str]:
    """Return the two cells of payoffs in a row whose action stands in the column `label`."""
    before, after = row.cells[:label], row.cells[label + 1 :]
    if before and value_of(before[0]) is None and not pair_in(before[0]):
        before = before[1:]  # a player's name
    cells = before + after
    if len(cells) == 4 and (not before or not after):
        return joined_in_pairs(cells)
    if len(after) == 2:
        return after
    if len(cells) != 2:
        raise InputError(f"Row {row.line} needs two payoffs: against C, and against D.")
    return cells


def _own_payoffs(c: FileRow, d: FileRow) -> dict[str, list[float]]:
    """Return the first payoff of each pair. Refuse pairs that do not make a symmetric game."""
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
