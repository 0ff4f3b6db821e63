"""Finds the header of a table of ties, and the columns in which it says that the nodes are."""

import re
from typing import NamedTuple

from ..tables import FileRow, FileTable
from .cells import MISSING, TOP_ROWS, are_nodes, are_whole, plain
from .matrices import labelled_matrix_in
from .ties import WEIGHTS, Ties
from .weights import Codes

ENDS = (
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
    table: FileTable
    place: int  # among the table's rows
    chooser: int  # the column of those who name others
    chosen: list[int]  # the columns of those whom they name
    of_lists: bool = False  # whether it heads nomination lists, and not an edge list

    @property
    def row(self) -> FileRow:
        return self.table.rows[self.place]

    def body(self) -> list[FileRow]:
        """Return the rows under the header, without any that repeat it."""
        headings = self.row.cells
        return [row for row in self.table.rows[self.place + 1 :] if row.cells != headings]

    def note_unused(self, ties: Ties, weight: int | None = None) -> None:
        """Note the rows above the header, and each column that holds neither nodes nor weights."""
        used = {self.chooser, *self.chosen, weight}
        unused = [name or "unnamed" for at, name in enumerate(self.row.cells) if at not in used]
        ties.skip_named(unused, "column")
        ties.skip(self.place, "row", " above the header")


class TieTable(NamedTuple):
    """A table in which a header has been looked for."""

    rows: list[FileRow]
    header: Header | None
    codes: Codes


def with_commented_header(table: FileTable) -> FileTable:
    """Return the table with its last comment as a first row, if that is its only header.

    NumPy writes a header so: `# source,target,weight`.
    """
    comment = table.comments.strip().rpartition("\n")[2]
    row = FileRow(0, re.split(r"[\s,;]+", comment.lstrip("#% ")))
    fits = len(row.cells) == len(table.rows[0].cells) > 2
    if fits and find_header(FileTable([row])) and not find_header(table):
        return table._replace(rows=[row, *table.rows])
    return table


def find_header(table: FileTable) -> Header | None:
    """Return the first of the top rows that heads an edge list or nomination lists, or None."""
    for place in range(min(TOP_ROWS, len(table.rows))):
        if header := _header_of_edges(table, place) or _header_of_lists(table, place):
            return header
    return None


def _header_of_edges(table: FileTable, place: int) -> Header | None:
    """Recognise a header such as `source, target`."""
    row = table.rows[place]
    names = [*map(plain, row.cells)]
    for source, target in ENDS:
        if source in names and target in names:
            first, second = names.index(source), names.index(target)
            if source.endswith(("1", "a")) and are_nodes(row, [first, second], table.rows):
                continue  # node1 and node2, in a list that goes on to node3
            return Header(table, place, first, [second])
    return None


def _header_of_lists(table: FileTable, place: int) -> Header | None:
    """Recognise a header such as `name, friend1, friend2`."""
    rows = table.rows
    names = [*map(_number_last, rows[place].cells)]
    stem = next((name[:-1] for name in names if re.fullmatch(r"\D+1", name)), None)
    if stem is None or len(names) < 2:
        return None
    chosen = [at for at, name in enumerate(names) if re.fullmatch(rf"{stem}\d+", name)]
    if len(chosen) < 2 and not (stem.endswith(_CHOSEN) and _is_top_header(place, rows)):
        return None
    if are_nodes(rows[place], chosen, rows) or labelled_matrix_in(rows):
        return None
    body = rows[place + 1 :]
    if any(len(row.cells) > len(names) for row in body):
        return None
    columns = set(chosen)
    named = {cell for row in body for at, cell in enumerate(row.cells) if at in columns}
    named -= {"", *MISSING}
    if are_whole(named) and not stem.endswith(_CHOSEN):
        return None  # as in `id, person1, person2`, where the id may number the edges
    # The choosers are in the column that shares the most names with the chosen.
    others = [at for at, name in enumerate(names) if name and at not in columns][:TOP_ROWS]
    shared = {at: len(named & {row.cell(at) for row in body}) for at in others}
    chooser = max(shared, key=shared.__getitem__, default=None)
    if chooser is None or not (shared[chooser] or len(names) == 2):
        return None
    of_lists = len(chosen) > 1 or set(names).isdisjoint(WEIGHTS)
    return Header(table, place, chooser, chosen, of_lists)


def _number_last(heading: str) -> str:
    """Return 'choice1' for a heading such as 'First choice', '1st choice' or 'Choice 1'."""
    name = plain(heading)
    for number, word in enumerate(_ORDINALS, 1):
        if name.startswith(word) and name.endswith(_CHOSEN):
            return f"{name.removeprefix(word)}{number}"
    return re.sub(r"^(\d+)(?:st|nd|rd|th)(\D+)$", r"\2\1", name)


def _is_top_header(place: int, rows: list[FileRow]) -> bool:
    """Return whether only titles are above this row, and none of its cells is a node."""
    is_first = all(len(row.cells) == 1 for row in rows[:place])
    columns = [at for at, cell in enumerate(rows[place].cells) if cell]
    return is_first and not are_nodes(rows[place], columns, rows)
