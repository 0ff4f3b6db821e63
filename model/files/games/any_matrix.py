"""A matrix of any size, with an action's name above each column and before each row."""

import re
from dataclasses import dataclass
from typing import Any

from ....agents.common.errors import InputError, quoted
from ....agents.parts import MAX_ACTIONS
from ..tables import FileRow, FileTable, number_in, value_of
from .c_and_d_matrix import BRACKETS, check_corner, joined_in_pairs, mirrors, pair_in
from .labels import OWN, PARTNER, action_of, counts_partners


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

    def outgrows_c_and_d(self) -> bool:
        """Whether reading only its C and D would drop some of the game."""
        if not all(map(_is_pair, self.cells)) or len(self.body) == len(self.column_names) == 2:
            return False
        sides = [set(_keys(names)) for names in (self.row_names, self.column_names)]
        is_lettered = any(side >= set("abcd") for side in sides)
        return is_lettered or all(side >= set("cd") for side in sides)

    def is_about_c_and_d(self) -> bool:
        """Whether it is meant as a table of those two, so that it fails as one."""
        if _c_and_d(self.header.cells[:2], OWN):
            return True  # it has no corner
        sides = _c_and_d(self.row_names, OWN), _c_and_d(self.column_names, PARTNER)
        if not all(map(_is_pair, self.cells)):
            return any(sides)
        return any(sides) and not all(sides) and all(map(_is_number, self.cells))

    def fields(self) -> dict[str, Any]:
        """Of `Game.from_matrix`."""
        self._check_shape()
        check_corner(FileRow(self.header.line, self.header.cells[:1]))
        rows = _c_and_d(self.row_names, OWN) or self.row_names
        columns = _c_and_d(self.column_names, PARTNER) or self.column_names
        are_alike = sorted(_keys(rows)) == sorted(_keys(columns))
        down, across = _order(rows), _order(columns)
        if are_alike:
            across = [_keys(columns).index(rows[r].lower()) for r in down]
        body = [
            FileRow(self.body[r].line, [self.body[r].cells[1 + c] for c in across]) for r in down
        ]
        fields = {"actions": [rows[r] for r in down], "matrix": self._payoffs(body, are_alike)}
        return fields if are_alike else fields | {"column_actions": [columns[c] for c in across]}

    def _check_shape(self) -> None:
        for side, names in (("rows", self.row_names), ("columns", self.column_names)):
            if len(names) > MAX_ACTIONS:
                raise InputError(f"A matrix has up to {MAX_ACTIONS} {side}, not {len(names):,}.")
            for place, key in enumerate(keys := _keys(names)):
                line = self.body[place].line if side == "rows" else self.header.line
                if not key:
                    raise InputError(f"Row {line}: one of the {side} has no action's name.")
                if key in keys[:place]:
                    name = quoted(names[place])
                    raise InputError(f"Row {line}: two {side} are both called {name}. Rename one.")
        for row in self.body:
            if _is_pair(row.cells[0]) and row.cells[0] not in self.column_names:
                raise InputError(f"Row {row.line} starts with payoffs. Name its action first.")
            if len(row.cells) != len(self.header.cells):
                raise InputError(
                    f"The matrix is ragged: row {self.header.line} names {len(self.column_names)} "
                    f"columns, but row {row.line} fills {len(row.cells) - 1}."
                )

    def _payoffs(self, body: list[FileRow], are_alike: bool) -> list[list[Any]]:
        cells = [(cell, row.line) for row in body for cell in row.cells]
        is_mostly_pairs = 2 * sum(map(_is_pair, self.cells)) > len(cells)
        if is_mostly_pairs and not all(map(_is_number, self.cells)):
            return [[_pair_in(cell, row.line) for cell in row.cells] for row in body]
        if all(_is_pair(cell) for cell, _ in cells):
            if are_alike and self.has_decimal_commas and not _is_symmetric(body):
                raise InputError(
                    f"Row {body[0].line}: {quoted(cells[0][0])} could be one number or both "
                    "players' payoffs. Write decimal points, or pairs in brackets, as in (3, 5)."
                )
            return [[pair_in(cell) for cell in row.cells] for row in body]
        numbers = [[number_in(cell, row.line) for cell in row.cells] for row in body]
        if not are_alike:
            odd = min(set(_keys(self.row_names)) ^ set(_keys(self.column_names)))
            raise InputError(
                f"{quoted(odd)} is on one side only. "
                "With one payoff in each cell, the rows and the columns need the same actions. "
                "For two roles, put both players' payoffs in every cell, as in (3, 5)."
            )
        if not self.has_decimal_commas and any("," in cell for cell, _ in cells):
            return [[_pair_in(cell, row.line) for cell in row.cells] for row in body]
        return numbers


def grid_in(table: FileTable) -> NamedMatrix | None:
    """Without the titles above it and the notes below. None if the table is not laid out so."""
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
    header, body = _with_pairs_joined(*_without_players_name(header, body))
    names = _keys([row.cells[0] for row in body])
    if sorted(_keys(header.cells)) == sorted(names) or _lacks_corner(header, body, table):
        header = FileRow(header.line, ["", *header.cells])  # as R writes it
    if len(header.cells) < 3 or _is_payoff(header.cells[0]) or counts_partners(header.cells[0]):
        return None
    if any(map(_is_pair, header.cells)) and sorted(_keys(header.cells[1:])) != sorted(names):
        return None
    return NamedMatrix(header, body, table.separator not in (",", ""))


def _is_numbered_header(rows: list[FileRow], at: int) -> bool:
    """Actions may have numbers for names, such as prices."""
    cells = [cell for cell in rows[at].cells[1:] if cell]
    is_top = at == 0 or sum(map(bool, rows[at - 1].cells)) < 2 or not rows[at].cells[0]
    names_rows = set(cells) <= {row.cells[0] for row in rows[at + 1 :]}
    is_under_title = len(rows[at - 1].cells) < len(cells) and names_rows
    has_names = not all(map(_is_payoff, cells))
    if has_names:  # such as 0, 1, many
        return is_top and not (at and rows[at - 1].cell(2) and rows[at - 1].cell(3))
    return is_top or is_under_title


def _is_unfinished(row: FileRow, header: FileRow) -> bool:
    """A last row without payoffs is a note, unless it looks like an action's."""
    return row.cells[0].lower() in _keys(header.cells[1:]) or len(row.cells) == len(header.cells)


def _lacks_corner(header: FileRow, body: list[FileRow], table: FileTable) -> bool:
    return table.separator == " " and all(len(r.cells) == len(header.cells) + 1 for r in body)


def _without_players_name(header: FileRow, body: list[FileRow]) -> tuple[FileRow, list[FileRow]]:
    if len({row.cells[0] for row in body} - {""}) > 1 or header.cell(1):
        return header, body
    return FileRow(header.line, header.cells[1:]), [
        FileRow(r.line, r.cells[1:] or [""]) for r in body
    ]


def _with_pairs_joined(header: FileRow, body: list[FileRow]) -> tuple[FileRow, list[FileRow]]:
    """Each pair may be spread over two cells."""
    names = [cell for cell in header.cells[1:] if cell]
    if len(names) < 2 or any(len(row.cells) != 1 + 2 * len(names) for row in body):
        return header, body
    body = [FileRow(row.line, [row.cells[0], *joined_in_pairs(row.cells[1:])]) for row in body]
    return FileRow(header.line, [header.cells[0], *names]), body


def _keys(names: list[str]) -> list[str]:
    return [name.lower() for name in names]


def _c_and_d(names: list[str], whose: frozenset[str]) -> list[str] | None:
    actions = [action_of(name, whose) or "" for name in names]
    return actions if sorted(actions) == ["C", "D"] else None


def _order(names: list[str]) -> list[int]:
    return [1, 0] if names == ["D", "C"] else [*range(len(names))]


def _is_number(cell: str) -> bool:
    return value_of(cell) is not None


def _is_pair(cell: str) -> bool:
    return pair_in(cell) is not None and not re.fullmatch(r"\W?\d+,0\d+", cell)


def _is_payoff(cell: str) -> bool:
    return _is_number(cell.strip(BRACKETS)) or _is_pair(cell)


def _pair_in(cell: str, line: int) -> tuple[float, float]:
    if (pair := pair_in(cell)) is None:
        raise InputError(
            f"Row {line}: {quoted(cell)} is not a pair of payoffs, as other cells are. Put one "
            "number, with a decimal point, in every cell, or a pair in every cell."
        )
    return pair


def _is_symmetric(body: list[FileRow]) -> bool:
    places = range(len(body))
    return all(mirrors(body[r].cells[c], body[c].cells[r]) for r in places for c in places)
