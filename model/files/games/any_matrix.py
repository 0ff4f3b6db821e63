"""A matrix of any size, with an action's name above each column and before each row."""

import re
from dataclasses import dataclass

from ....agents.common.errors import InputError, quoted
from ....agents.parts import MAX_ACTIONS
from ..tables import FileRow, FileTable, number_in, value_of, without_first_column
from .labels import OWN, PARTNER, action_of, check_corner, counts_partners
from .pairs import BRACKETS, Pair, joined_in_pairs, mirrors, pair_in


@dataclass
class NamedMatrix:
    header: FileRow  # its first cell is the corner
    body: list[FileRow]  # the first cell of each is its name
    has_decimal_commas: bool  # whether its separator leaves room for them

    @property
    def row_names(self) -> list[str]:
        return [row.cells[0] for row in self.body]

    @property
    def column_names(self) -> list[str]:
        return self.header.cells[1:]

    @property
    def cells(self) -> list[str]:
        return [cell for row in self.body for cell in row.cells[1:]]


def find_larger_matrix(table: FileTable) -> NamedMatrix | None:
    """Find a matrix of pairs that would lose some actions if only its C and D were read."""
    matrix = named_matrix_in(table)
    if matrix is None or len(matrix.body) == len(matrix.column_names) == 2:
        return None
    sides = [set(_lowered(matrix.row_names)), set(_lowered(matrix.column_names))]
    is_lettered = any(side >= set("abcd") for side in sides)
    has_c_and_d = is_lettered or all(side >= set("cd") for side in sides)
    return matrix if has_c_and_d and all(map(_is_pair, matrix.cells)) else None


def find_any_matrix(table: FileTable) -> NamedMatrix | None:
    """Find a matrix, unless it is meant as a table of C and D and should be refused as one."""
    matrix = named_matrix_in(table)
    return None if matrix is None or _is_about_c_and_d(matrix) else matrix


def _is_about_c_and_d(matrix: NamedMatrix) -> bool:
    if _c_and_d(matrix.header.cells[:2], OWN):
        return True  # it has no corner
    sides = _c_and_d(matrix.row_names, OWN), _c_and_d(matrix.column_names, PARTNER)
    if not any(sides):
        return False
    if not all(map(_is_pair, matrix.cells)):
        return True
    return not all(sides) and all(map(_is_number, matrix.cells))  # 2,1 is then a decimal


def named_matrix_in(table: FileTable) -> NamedMatrix | None:
    """Return a table's matrix without the titles above it and the notes below, or None."""
    rows = table.rows
    filled = [at for at, row in enumerate(rows) if any(map(_is_payoff, row.cells[1:]))]
    first = next((at for at in filled if len(rows[at].cells) > 2), None)
    if first is None:
        return None
    top = first if _is_numbered_header(rows, first) else first - 1
    header, body = rows[top], rows[top + 1 : filled[-1] + 1]
    if top < 0 or len(body) < 2:
        return None
    body += [row for row in rows[filled[-1] + 1 :] if _is_unfinished(row, header)]
    if _starts_with_players_name(header, body):
        header, *body = without_first_column([header, *body])
    header, body = _with_pairs_joined(header, body)
    names = [row.cells[0] for row in body]
    if _are_alike(header.cells, names) or _lacks_corner(header, body, table):
        header = FileRow(header.line, ["", *header.cells])  # R leaves out the corner
    if len(header.cells) < 3 or _is_payoff(header.cells[0]) or counts_partners(header.cells[0]):
        return None
    if any(map(_is_pair, header.cells)) and not _are_alike(header.cells[1:], names):
        return None
    return NamedMatrix(header, body, table.separator not in (",", ""))


def _is_numbered_header(rows: list[FileRow], at: int) -> bool:
    """Return whether this row's numbers are the names of actions, such as prices."""
    above = rows[at - 1]
    cells = [cell for cell in rows[at].cells[1:] if cell]
    is_top = at == 0 or sum(map(bool, above.cells)) < 2 or not rows[at].cells[0]
    if not all(map(_is_payoff, cells)):  # such as 0, 1, many
        is_under_header = at > 0 and above.cell(2) and above.cell(3)
        return is_top and not is_under_header
    names_rows = set(cells) <= {row.cells[0] for row in rows[at + 1 :]}
    is_under_title = len(above.cells) < len(cells) and names_rows
    return is_top or is_under_title


def _is_unfinished(row: FileRow, header: FileRow) -> bool:
    """Return whether a last row without payoffs looks like an action's, and not like a note."""
    return row.cells[0].lower() in _lowered(header.cells[1:]) or len(row.cells) == len(header.cells)


def _starts_with_players_name(header: FileRow, body: list[FileRow]) -> bool:
    """Return whether the first column holds at most one name, such as 'Player 1'."""
    return len({row.cells[0] for row in body} - {""}) <= 1 and not header.cell(1)


def _with_pairs_joined(header: FileRow, body: list[FileRow]) -> tuple[FileRow, list[FileRow]]:
    """Return the matrix with one cell for each pair, if it had two cells for each."""
    names = [cell for cell in header.cells[1:] if cell]
    if len(names) < 2 or any(len(row.cells) != 1 + 2 * len(names) for row in body):
        return header, body
    body = [FileRow(row.line, [row.cells[0], *joined_in_pairs(row.cells[1:])]) for row in body]
    return FileRow(header.line, [header.cells[0], *names]), body


def _lacks_corner(header: FileRow, body: list[FileRow], table: FileTable) -> bool:
    return table.separator == " " and all(len(r.cells) == len(header.cells) + 1 for r in body)


def read_any_matrix(matrix: NamedMatrix) -> dict[str, object]:
    """Return the arguments of `Game.from_matrix`."""
    _check_names("rows", matrix.row_names, [row.line for row in matrix.body])
    _check_names("columns", matrix.column_names, [matrix.header.line] * len(matrix.column_names))
    _check_rows_are_whole(matrix)
    check_corner(FileRow(matrix.header.line, matrix.header.cells[:1]))
    rows = _c_and_d(matrix.row_names, OWN) or matrix.row_names
    columns = _c_and_d(matrix.column_names, PARTNER) or matrix.column_names
    are_alike = _are_alike(rows, columns)
    down, across = _c_before_d(rows), _c_before_d(columns)
    if are_alike:
        across = [_lowered(columns).index(rows[r].lower()) for r in down]
    body = [matrix.body[r] for r in down]
    body = [FileRow(row.line, [row.cells[1 + c] for c in across]) for row in body]
    return {
        "matrix": _payoffs(matrix, body, are_alike),
        "actions": [rows[r] for r in down],
        "column_actions": None if are_alike else [columns[c] for c in across],
    }


def _check_names(side: str, names: list[str], lines: list[int]) -> None:
    if len(names) > MAX_ACTIONS:
        raise InputError(f"A matrix has up to {MAX_ACTIONS} {side}, not {len(names):,}.")
    seen = set()
    for name, line in zip(names, lines, strict=True):
        if not name:
            raise InputError(f"Row {line}: one of the {side} has no action's name.")
        if name.lower() in seen:
            raise InputError(f"Row {line}: two {side} are both called {quoted(name)}. Rename one.")
        seen.add(name.lower())


def _check_rows_are_whole(matrix: NamedMatrix) -> None:
    for row in matrix.body:
        if _is_pair(row.cells[0]) and row.cells[0] not in matrix.column_names:
            raise InputError(f"Row {row.line} starts with payoffs. Name its action first.")
        if len(row.cells) != len(matrix.header.cells):
            raise InputError(
                f"The matrix is ragged: row {matrix.header.line} names {len(matrix.column_names)} "
                f"columns, but row {row.line} fills {len(row.cells) - 1}."
            )


def _payoffs(
    matrix: NamedMatrix, body: list[FileRow], are_alike: bool
) -> list[list[float]] | list[list[Pair]]:
    """Return the cells of `body`, which are the matrix's in order, as numbers or as pairs."""
    cells = matrix.cells
    pair_count = sum(map(_is_pair, cells))
    if 2 * pair_count > len(cells) and not all(map(_is_number, cells)):
        return _pairs(body)
    if pair_count == len(cells):  # every cell is like 2,1, which could be a decimal too
        if are_alike and matrix.has_decimal_commas and not _is_symmetric(body):
            raise InputError(
                f"Row {body[0].line}: {quoted(body[0].cells[0])} could be one number or both "
                "players' payoffs. Write decimal points, or pairs in brackets, as in (3, 5)."
            )
        return _pairs(body)
    numbers = [[number_in(cell, row.line) for cell in row.cells] for row in body]
    if not are_alike:
        odd = min(set(_lowered(matrix.row_names)) ^ set(_lowered(matrix.column_names)))
        raise InputError(
            f"{quoted(odd)} is on one side only. "
            "With one payoff in each cell, the rows and the columns need the same actions. "
            "For two roles, put both players' payoffs in every cell, as in (3, 5)."
        )
    if not matrix.has_decimal_commas and any("," in cell for cell in cells):
        return _pairs(body)
    return numbers


def _pairs(body: list[FileRow]) -> list[list[Pair]]:
    return [[_required_pair(cell, row.line) for cell in row.cells] for row in body]


def _required_pair(cell: str, line: int) -> Pair:
    if (pair := pair_in(cell)) is None:
        raise InputError(
            f"Row {line}: {quoted(cell)} is not a pair of payoffs, as other cells are. Put one "
            "number, with a decimal point, in every cell, or a pair in every cell."
        )
    return pair


def _is_symmetric(body: list[FileRow]) -> bool:
    places = range(len(body))
    return all(mirrors(body[r].cells[c], body[c].cells[r]) for r in places for c in places)


def _lowered(names: list[str]) -> list[str]:
    return [name.lower() for name in names]


def _are_alike(names: list[str], others: list[str]) -> bool:
    """Return whether two lists have the same names, in any order and letter case."""
    return sorted(_lowered(names)) == sorted(_lowered(others))


def _c_and_d(names: list[str], whose: frozenset[str]) -> list[str] | None:
    """Return the names as "C" and "D" if they stand for just those two, or else None."""
    actions = [action_of(name, whose) or "" for name in names]
    return actions if sorted(actions) == ["C", "D"] else None


def _c_before_d(names: list[str]) -> list[int]:
    """Return the places of the names in the game's order: the file's, except for D before C."""
    return [1, 0] if names == ["D", "C"] else [*range(len(names))]


def _is_number(cell: str) -> bool:
    return value_of(cell) is not None


def _is_pair(cell: str) -> bool:
    """Return whether a cell can be a pair. 1,05 cannot, since nobody writes a payoff as 05."""
    return pair_in(cell) is not None and not re.fullmatch(r"\W?\d+,0\d+", cell)


def _is_payoff(cell: str) -> bool:
    return _is_number(cell.strip(BRACKETS)) or _is_pair(cell)
