"""The payoffs of C and of D for each number of defecting partners, in two columns or two rows."""

import re

from ....agents.common.errors import InputError, quoted
from ....agents.common.spec import number_text
from ..tables import FileRow, FileTable, are_numbered, number_in, width_of
from .counts import Labels, defector_counts, says_what_is_counted, with_heading_above
from .labels import PARTNER, action_of, mentions_an_action, names_c_and_d
from .pairs import mirrors, number_or_pair_error

Cells = list[tuple[str, int]]  # the text of each cell, and its line
Columns = tuple[list[FileRow], int]  # all the rows, and the place of the header among them


def find_columns(table: FileTable) -> Columns | None:
    """Find a header with both C and D. A further column may count the partners."""
    for place, row in enumerate(table.rows):
        if names_c_and_d(row.cells):
            return table.rows, place
    return None


def read_columns(columns: Columns) -> dict[str, list[float]]:
    rows, place = columns
    header, body = rows[place], rows[place + 1 :]
    if not body:
        raise InputError(f"Row {header.line} has no payoffs under it.")
    headings = _headings(header, body)
    actions = _actions_in(headings)
    if actions.count("C") > 1 or actions.count("D") > 1:
        raise InputError(f"Row {header.line} names an action twice.")
    c = [(row.cell(actions.index("C")), row.line) for row in body]
    d = [(row.cell(actions.index("D")), row.line) for row in body]
    beside = [
        Labels(body[0].line, headings[at], [row.cell(at) for row in body])
        for at in range(width_of(body))
        if actions[at] is None
    ]
    if actions[0] is None and len(beside) == 1:
        _check_not_a_matrix(beside[0])
    if place > 0 and any(rows[place - 1].cell(at) for at, name in enumerate(actions) if not name):
        beside = with_heading_above(beside, rows[place - 1])
    payoffs = _in_order(c, d, beside)
    if len(body) == 2 and not says_what_is_counted(beside):
        _check_one_reading({name: payoffs[name] for name in actions if name}, body[0].line)
    return payoffs


def _headings(header: FileRow, body: list[FileRow]) -> list[str]:
    """Return a heading for each column, with a blank one for the row numbers that R writes."""
    width = len(header.cells)
    if are_numbered(body) and all(len(row.cells) == width + 1 for row in body):
        return ["", *header.cells]
    for row in body:
        if len(row.cells) > width:
            raise InputError(
                f"Row {row.line} has more cells than the header. Head every column. With decimal "
                "commas, separate the cells with semicolons."
            )
    return header.cells


def _check_not_a_matrix(labels: Labels) -> None:
    """Refuse two rows whose unknown names could be one's own actions, or the partner's."""
    cells = labels.cells
    are_counts = all(re.fullmatch(r"\W*\d.*|[dc]\W*\d+|none|zero|one", c, re.I) for c in cells)
    if len(cells) != 2 or are_counts or all(action_of(cell, PARTNER) for cell in cells):
        return
    if not labels.heading or any(map(mentions_an_action, cells)):
        raise InputError(
            f"Row {labels.line}: {quoted(cells[0])} could be your own action or your partner's. "
            "Label your own C and D, or count the defecting partners 0 and 1."
        )


def _check_one_reading(columns: dict[str, list[float]], line: int) -> None:
    """Refuse two unnamed rows, which could be one's own actions or count the defectors."""
    left, right = columns
    top_left, bottom_left = columns[left]
    top_right, bottom_right = columns[right]
    if left == "C" and top_right == bottom_left:
        return  # both readings give the same game
    top = f"{number_text(top_left)},{number_text(top_right)}"
    bottom = f"{number_text(bottom_left)},{number_text(bottom_right)}"
    raise InputError(
        f"Row {line}: the rows do not say what they stand for. If they are your own actions, write "
        f'",{left},{right} / {left},{top} / {right},{bottom}". If they count the partners who '
        f'defect, write "defectors,{left},{right} / 0,{top} / 1,{bottom}". Each / starts a new row.'
    )


def find_rows(table: FileTable) -> list[FileRow] | None:
    """Find rows that start with C and with D. A row above them may count the partners."""
    return table.rows if names_c_and_d(row.cells[0] for row in table.rows) else None


def read_rows(rows: list[FileRow]) -> dict[str, list[float]]:
    actions = _actions_in([row.cells[0] for row in rows])
    first = min(actions.index("C"), actions.index("D"))
    found: dict[str, Cells] = {}
    for row, action in zip(rows[first:], actions[first:], strict=True):
        if action in found or (action is None and action_of(row.cells[0])):
            raise InputError(f"Row {row.line} gives the payoffs of an action a second time.")
        if action:
            found[action] = [(cell, row.line) for cell in row.cells[1:]]
        elif len(row.cells) > 2:
            raise InputError(f"Row {row.line} starts with neither C nor D.")
    above = [_labels_in(row, len(found["C"])) for row in rows[:first]]
    beside = [labels for labels in above if len(labels.cells) > 1]
    if first >= 2:
        beside = with_heading_above(beside, rows[first - 2])
    return _in_order(found["C"], found["D"], beside)


def _labels_in(row: FileRow, payoff_count: int) -> Labels:
    if len(row.cells) == payoff_count and row.cells[0].isdecimal():  # R leaves out the corner
        return Labels(row.line, "", row.cells)
    return Labels(row.line, row.cells[0], row.cells[1:])


def _actions_in(labels: list[str]) -> list[str | None]:
    """Return the action that each label names. In 'd, C, D', the d heads a count instead."""
    actions = [*map(action_of, labels)]
    for action in "CD":
        places = [at for at, named in enumerate(actions) if named == action]
        if len(places) == 2:
            lower_case = [at for at in places if labels[at] == action.lower()]
            actions[(lower_case or places)[0]] = None
    return actions


def _in_order(c: Cells, d: Cells, beside: list[Labels]) -> dict[str, list[float]]:
    """Return the payoffs of C and of D, sorted by the number of defecting partners."""
    if len(c) == len(d) == 2:
        _check_not_pairs(c, d)
    payoffs = {"C": [number_in(*cell) for cell in c], "D": [number_in(*cell) for cell in d]}
    if len(c) != len(d) or len(c) < 2:
        return payoffs  # which the game refuses
    counts = defector_counts(beside, len(c))
    order = sorted(range(len(c)), key=counts.__getitem__)
    return {name: [values[at] for at in order] for name, values in payoffs.items()}


def _check_not_pairs(c: Cells, d: Cells) -> None:
    """Refuse four cells such as 3,3 and 0,5 that would also be the pairs of a symmetric game."""
    (reward, line), (sucker, _) = c
    (temptation, _), (punishment, _) = d
    if mirrors(reward, reward) and mirrors(sucker, temptation) and mirrors(punishment, punishment):
        raise number_or_pair_error(line, reward)
