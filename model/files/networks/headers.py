"""Finds the header of a table of ties, and the columns in which it says that the nodes are."""

import re
from typing import NamedTuple

from ..tables import FileRow
from .matrices import TOP_ROWS, are_whole, labelled_matrix, plain
from .ties import MISSING, WEIGHTS

_ENDS = (
    ("source", "target"),
    ("from", "to"),
    ("node1", "node2"),
    ("nodea", "nodeb"),
    ("agent1", "agent2"),
    ("id1", "id2"),
    ("ego", "alter"),
    ("var1", "var2"),
    ("sender", "receiver"),
    ("fromnodeid", "tonodeid"),
)
_CHOSEN = ("friend", "choice", "nominee", "nomination", "alter", "neighbor", "neighbour")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")


class Header(NamedTuple):
    place: int  # among the rows
    chooser: int  # the column of those who name others
    chosen: list[int]  # the columns of those whom they name
    of_lists: bool = False


def find_header(rows: list[FileRow]) -> Header | None:
    for place, row in enumerate(rows[:TOP_ROWS]):
        names = [*map(plain, row.cells)]
        for source, target in _ENDS:
            if source in names and target in names:
                ends = [names.index(source), names.index(target)]
                if source.endswith(("1", "a")) and are_nodes(row, ends, rows):
                    continue  # node1 and node2, in a list that goes on to node3
                return Header(place, ends[0], ends[1:])
        if len(names) > 1 and (header := _header_of_lists(place, rows)):
            return header
    return None


def are_nodes(row: FileRow, columns: list[int], rows: list[FileRow]) -> bool:
    """Whether any of these cells comes up in a row that is no copy of this one."""
    cells = {row.cells[column] for column in columns}
    return any(other.cells != row.cells and not cells.isdisjoint(other.cells) for other in rows)


def _header_of_lists(place: int, rows: list[FileRow]) -> Header | None:
    """Such as `name, friend1, friend2`. The choosers are in the column that shares their names."""
    names, body = [*map(_number_last, rows[place].cells)], rows[place + 1 :]
    stem = next((name[:-1] for name in names if re.fullmatch(r"\D+1", name)), "")
    chosen = [at for at, name in enumerate(names) if stem and re.fullmatch(rf"{stem}\d+", name)]
    if len(chosen) < 2 and not (stem.endswith(_CHOSEN) and _is_top_header(place, rows)):
        return None
    if are_nodes(rows[place], chosen, rows) or labelled_matrix(rows):
        return None
    if any(len(row.cells) > len(names) for row in body):
        return None
    columns = set(chosen)
    named = {cell for row in body for at, cell in enumerate(row.cells) if at in columns}
    named -= {"", *MISSING}
    if are_whole([*named]) and not stem.endswith(_CHOSEN):
        return None  # as in `id, person1, person2`, where the id may number the edges
    others = [at for at, name in enumerate(names) if name and at not in columns][:TOP_ROWS]
    shared = {at: len(named & {row.cell(at) for row in body}) for at in others}
    chooser = max(shared, key=shared.__getitem__, default=None)
    if chooser is None or not (shared[chooser] or len(names) == 2):
        return None
    return Header(place, chooser, chosen, len(chosen) > 1 or set(names).isdisjoint(WEIGHTS))


def _number_last(heading: str) -> str:
    """'choice1', from 'First choice', '1st choice' or 'Choice 1'."""
    name = plain(heading)
    for number, word in enumerate(_ORDINALS, 1):
        if name.startswith(word) and name.endswith(_CHOSEN):
            return f"{name.removeprefix(word)}{number}"
    return re.sub(r"^(\d+)(?:st|nd|rd|th)(\D+)$", r"\2\1", name)


def _is_top_header(place: int, rows: list[FileRow]) -> bool:
    """Whether only titles are above this row, and none of its cells is a node."""
    is_first = all(len(row.cells) == 1 for row in rows[:place])
    columns = [at for at, cell in enumerate(rows[place].cells) if cell]
    return is_first and not are_nodes(rows[place], columns, rows)
