"""A game's payoffs from a table or a TOML file."""

import re
from typing import Any

from ....agents.common.errors import InputError, quoted
from ....agents.common.spec import number_text
from ... import files
from ..tables import FileRow, FileTable, check_decimal_marks, number_in, table_of
from ..workbooks import chosen_sheet, is_workbook
from .amounts import check_no_split_thousands, check_no_units
from .any_matrix import grid_in
from .c_and_d_matrix import either_way, mirrors, read_matrix
from .labels import (
    PARTNER,
    Labels,
    action_of,
    defector_counts,
    mentions_an_action,
    says_what_is_counted,
    with_heading_above,
)

MAX_BYTES = 2**20
_TOML = re.compile(r"^[ \t]*(c|d|matrix)[ \t]*=[ \t]*\[", re.MULTILINE | re.IGNORECASE)
Cells = list[tuple[str, int]]  # each with its line


def read_game(data: bytes, file_name: str) -> dict[str, Any]:
    """The fields of `Game.from_table`, or of `Game.from_matrix`."""
    data = files.unpacked(data, MAX_BYTES)
    if is_workbook(data):
        table = _sheet_in(data)
    elif file_name.lower().endswith(".toml") or _TOML.search(files.text_of(data)):
        if not (fields := files.toml_of(data)):
            raise InputError("The file is empty.")
        return fields
    else:
        table = table_of(files.text_of(data))
    rows = table.rows
    if len(rows) * max(len(row.cells) for row in rows) > MAX_BYTES:
        raise InputError(f"A game's table may span {MAX_BYTES:,} cells, and this one has more.")
    check_decimal_marks(rows)
    check_no_split_thousands(table)
    try:
        return _from_table(table)
    except InputError:
        check_no_units(rows)  # which hide the layout, so that another fault would be named
        raise


def _from_table(table: FileTable) -> dict[str, Any]:
    rows, grid = table.rows, grid_in(table)
    if grid and grid.outgrows_c_and_d():
        return grid.fields()
    try:
        return read_matrix(rows) or _from_columns(rows) or _from_rows(rows)
    except InputError:
        if not grid or grid.is_about_c_and_d():
            raise
    return grid.fields()


def _sheet_in(data: bytes) -> FileTable:
    """A sheet with C and D comes before one with another matrix."""
    try:
        return chosen_sheet(data, _names_both_actions, "game")[0]
    except InputError:
        return chosen_sheet(data, lambda t: _names_both_actions(t) or bool(grid_in(t)), "game")[0]


def _names_both_actions(table: FileTable) -> bool:
    rows = [row for row in table.rows if any(re.search(r"\d", cell) for cell in row.cells)]
    in_rows = {"C", "D"} <= {action_of(cell) for row in rows for cell in row.cells}
    return in_rows or any(map(_is_header, table.rows))


def _is_header(row: FileRow) -> bool:
    return {"C", "D"} <= set(map(action_of, row.cells))


def _actions_in(labels: list[str]) -> list[str | None]:
    """The action that each label names. In 'd, C, D', one of the two is a count instead."""
    actions = [*map(action_of, labels)]
    for action in "CD":
        places = [at for at, named in enumerate(actions) if named == action]
        if len(places) == 2:
            lower_case = [at for at in places if labels[at] == action.lower()]
            actions[(lower_case or places)[0]] = None
    return actions


def _from_columns(rows: list[FileRow]) -> dict[str, list[float]] | None:
    """A column for each action, and perhaps one that counts partners."""
    place = next((place for place, row in enumerate(rows) if _is_header(row)), None)
    if place is None:
        return None
    header, body = rows[place], rows[place + 1 :]
    if not body:
        raise InputError(f"Row {header.line} has no payoffs under it.")
    headings = _headings(header, body)
    actions = _actions_in(headings)
    if actions.count("C") > 1 or actions.count("D") > 1:
        raise InputError(f"Row {header.line} names an action twice.")
    c, d = ([(row.cell(actions.index(name)), row.line) for row in body] for name in "CD")
    beside = [
        Labels(body[0].line, headings[at], [row.cell(at) for row in body])
        for at in range(max(len(row.cells) for row in body))
        if actions[at] is None
    ]
    if actions[0] is None and len(beside) == 1:
        _check_not_a_matrix(beside[0])
    if place and any(rows[place - 1].cell(at) for at, name in enumerate(actions) if not name):
        beside = with_heading_above(beside, rows[place - 1])
    payoffs = _in_order(c, d, beside)
    if len(body) == 2 and not says_what_is_counted(beside):
        _check_one_reading({name: payoffs[name] for name in actions if name}, body[0].line)
    return payoffs


def _check_one_reading(columns: dict[str, list[float]], line: int) -> None:
    """Two unnamed rows could be one's own actions, or count the partners who defect."""
    (left, (top_left, bottom_left)), (right, (top_right, bottom_right)) = columns.items()
    if left == "C" and top_right == bottom_left:
        return  # both readings give the same game
    top = f"{number_text(top_left)},{number_text(top_right)}"
    bottom = f"{number_text(bottom_left)},{number_text(bottom_right)}"
    raise InputError(
        f"Row {line}: the rows do not say what they stand for. If they are your own actions, write "
        f'",{left},{right} / {left},{top} / {right},{bottom}". If they count the partners who '
        f'defect, write "defectors,{left},{right} / 0,{top} / 1,{bottom}". Each / starts a new row.'
    )


def _headings(header: FileRow, body: list[FileRow]) -> list[str]:
    """A heading for each column. R gives none to its row numbers."""
    width = len(header.cells)
    numbered = (row.cells[0] == str(number) for number, row in enumerate(body, 1))
    if all(numbered) and all(len(row.cells) == width + 1 for row in body):
        return ["", *header.cells]
    for row in body:
        if len(row.cells) > width:
            raise InputError(
                f"Row {row.line} has more cells than the header. Head every column. With decimal "
                "commas, separate the cells with semicolons."
            )
    return header.cells


def _check_not_a_matrix(labels: Labels) -> None:
    """Two rows with names that we do not know may be one's own actions, or the partner's."""
    cells = labels.cells
    counts = all(re.fullmatch(r"\W*\d.*|[dc]\W*\d+|none|zero|one", c, re.I) for c in cells)
    if len(cells) != 2 or counts or all(action_of(cell, PARTNER) for cell in cells):
        return
    if not labels.heading or any(map(mentions_an_action, cells)):
        raise InputError(
            f"Row {labels.line}: {quoted(cells[0])} could be your own action or your partner's. "
            "Label your own C and D, or count the defecting partners 0 and 1."
        )


def _from_rows(rows: list[FileRow]) -> dict[str, list[float]]:
    """A row for each action, perhaps under one that counts partners."""
    actions = _actions_in([row.cells[0] for row in rows])
    if "C" not in actions or "D" not in actions:
        raise InputError(
            "Expected two columns headed C and D, two rows that start with them, or a matrix with "
            "an action's name above each column and before each row."
        )
    found: dict[str, Cells] = {}
    beside, payoffs = [], len(rows[actions.index("C")].cells) - 1
    for row, action in zip(rows, actions, strict=True):
        if action in found or (found and action is None and action_of(row.cells[0])):
            raise InputError(f"Row {row.line} gives the payoffs of an action a second time.")
        if action:
            found[action] = [(cell, row.line) for cell in row.cells[1:]]
        elif found and len(row.cells) > 2:
            raise InputError(f"Row {row.line} starts with neither C nor D.")
        elif not found and len(row.cells) > 1:
            beside.append(_labels_above(row, payoffs))
    beside = [labels for labels in beside if labels.cells[1:]]
    for row in rows[: min(actions.index("C"), actions.index("D"))][-2:-1]:
        beside = with_heading_above(beside, row)
    return _in_order(found["C"], found["D"], beside)


def _labels_above(row: FileRow, payoffs: int) -> Labels:
    if len(row.cells) == payoffs and row.cells[0].isdecimal():  # R leaves out the corner
        return Labels(row.line, "", row.cells)
    return Labels(row.line, row.cells[0], row.cells[1:])


def _in_order(c: Cells, d: Cells, beside: list[Labels]) -> dict[str, list[float]]:
    """The payoffs by number of defecting partners."""
    if len(c) == len(d) == 2:
        (reward, line), (sucker, _), (temptation, _), (punishment, _) = *c, *d
        swapped = ((reward, reward), (sucker, temptation), (punishment, punishment))
        if all(mirrors(*cells) for cells in swapped):
            raise either_way(line, reward)
    payoffs = {"C": [number_in(*cell) for cell in c], "D": [number_in(*cell) for cell in d]}
    if len(c) != len(d) or len(c) < 2:
        return payoffs  # which the game refuses
    counts = defector_counts(beside, len(c))
    order = sorted(range(len(c)), key=counts.__getitem__)
    return {name: [values[at] for at in order] for name, values in payoffs.items()}
