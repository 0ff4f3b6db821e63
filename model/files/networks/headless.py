"""Finds where the ties begin in a table that has no header to name its columns."""

import re
from dataclasses import dataclass
from functools import cached_property

from ....agents.common.errors import InputError
from ..tables import FileRow, FileTable, width_of, without_first_column
from .cells import are_headings_from_r, are_nodes
from .ties import Ties
from .weights import Codes

ADD_A_HEADER = "Head the two columns of nodes 'source' and 'target'"
KONECT = re.compile(r"\s*%\s*(a?sym)\b")  # the comment in which its files give their direction


@dataclass
class HeadlessTable:
    """The rows that hold ties, and what stood above them."""

    rows: list[FileRow]
    source: FileTable
    codes: Codes
    titles: int  # how many rows of one cell came first
    skipped: str  # what the row after the titles held, if it held no ties

    @cached_property
    def width(self) -> int:
        return width_of(self.rows)

    @property
    def is_konect(self) -> bool:
        return bool(KONECT.match(self.source.comments))

    @property
    def is_adjacency_list(self) -> bool:
        """Whether it has the comment with which NetworkX starts an adjacency list."""
        return "# GMT" in self.source.comments

    def check_first_row_is_data(self) -> None:
        """Refuse a first row that shares no cell with the others, as it may be a header."""
        if self.skipped or self.is_konect or len(self.rows) == 1:
            return
        first, *others = self.rows
        cells = set(first.cells)
        if all(cells.isdisjoint(row.cells) for row in others):
            raise InputError(f"Row {first.line} could be a header or an edge. {ADD_A_HEADER}.")

    def note_top_rows(self, ties: Ties) -> None:
        """Note which rows were skipped, or that a row like pandas' header was read as an edge."""
        first = self.source.rows[self.titles]
        ties.skip(self.titles, "title row")
        if self.skipped:
            ties.unused.append(f"row {first.line}, which holds {self.skipped}")
        elif first.cells == ["0", "1"] and _may_be_from_pandas(self.source):
            ties.layout += f" (row {first.line}, '0,1', is an edge and no header)"


def headless_part(table: FileTable, codes: Codes) -> HeadlessTable:
    """Return the table without its titles, and without a row of default headings or of counts."""
    titles = next((place for place, row in enumerate(table.rows) if len(row.cells) > 1), 0)
    first, *body = table.rows[titles:]
    if body and _is_default_header(table, first, body):
        return HeadlessTable(_without_row_numbers(first, body), table, codes, titles, "a header")
    if body and _is_counts(first, body):
        return HeadlessTable(body, table, codes, titles, "counts")
    return HeadlessTable([first, *body], table, codes, titles, "")


def _may_be_from_pandas(table: FileTable) -> bool:
    return table.separator != " " and not table.comments.strip()


def _is_default_header(table: FileTable, first: FileRow, body: list[FileRow]) -> bool:
    """Return whether a row heads columns that have no names: V1, V2 in R, and 0, 1 in pandas."""
    has_corner = not first.cells[0]
    start = 1 if has_corner else 0
    names = first.cells[start:]
    if are_headings_from_r(names, len(names)):
        return not are_nodes(first, range(start, len(first.cells)), body)
    if names != [*map(str, range(len(names)))] or not _may_be_from_pandas(table):
        return False
    nodes = {cell.removesuffix(".0") for row in body for cell in row.cells[:2]}
    if has_corner or nodes.isdisjoint("012") or any(row.cells == names for row in body):
        return True
    if "0" not in nodes and len(names) == width_of(body):
        raise InputError(
            f"Row {first.line} could be pandas' header or an edge from node 0. {ADD_A_HEADER}."
        )
    return len(names) > 2 and any(row.cells[:2] == ["0", "1"] for row in body)


def _without_row_numbers(header: FileRow, rows: list[FileRow]) -> list[FileRow]:
    if header.cells[0] and any(len(row.cells) != len(header.cells) + 1 for row in rows):
        return rows
    return without_first_column(rows)


def _is_counts(first: FileRow, rows: list[FileRow]) -> bool:
    """Return whether a row says how many nodes and edges follow: `34 78`, or `34 34 78`."""
    *sizes, count = first.cells
    if len(sizes) > 2 or len(set(sizes)) != 1 or not _has_edge_count(rows, count):
        return False
    nodes = {cell for row in rows for cell in row.cells[:2]}
    largest = max((int(node) for node in nodes if node.isdecimal() and len(node) < 10), default=-2)
    if sizes[0] not in map(str, (len(nodes), largest, largest + 1)):
        return False
    if len(sizes) == 1 and count not in nodes and int(count) < largest:
        return False  # the second number fills a gap among the nodes
    ends = set(first.cells[:2])
    if len(ends) == 1 or not ends <= nodes or len(rows[0].cells) != len(first.cells):
        return True
    if any(set(row.cells[:2]) == ends for row in rows):
        return True  # as an edge, it would add nothing
    raise InputError(
        f"Row {first.line} could be an edge, or count the nodes and edges. Delete it if it "
        f"counts. {ADD_A_HEADER} if not."
    )


def _has_edge_count(rows: list[FileRow], count: str) -> bool:
    """Return whether the rows list `count` edges, each once or once in each direction."""
    if count == str(len(rows) // 2):
        pairs = {(row.cell(0), row.cell(1)) for row in rows}
        return len(pairs) == len(rows) and all(a != b and (b, a) in pairs for a, b in pairs)
    return count == str(len(rows))
