"""Tells from the cells alone which layout a table of ties has, or asks for a header."""

import re

from ....agents.common.errors import InputError
from ..tables import FileRow, FileTable, value_of
from .headers import are_nodes
from .matrices import are_whole, edge_list, nomination_lists, unlabelled_matrix
from .ties import MISSING, Ties
from .weights import Codes

_ADD_A_HEADER = "Head the two columns of nodes 'source' and 'target'"


def without_header(table: FileTable, codes: Codes) -> Ties:
    titles = next((place for place, row in enumerate(table.rows) if len(row.cells) > 1), 0)
    rows = table.rows[titles:]
    first, note = rows[0], ""
    if _is_default_header(table, rows):
        rows, note = _without_row_numbers(first, rows[1:]), "a header"
    elif len(rows) > 1 and _is_counts(first, rows[1:]):
        rows, note = rows[1:], "counts"
    ties = unlabelled_matrix(rows, codes) or _lists_or_edges(rows, table, bool(note))
    ties.skip(titles, "title row")
    if note:
        ties.unused.append(f"row {first.line}, which holds {note}")
    elif first.cells == ["0", "1"] and _may_be_from_pandas(table):
        ties.layout += f" (row {first.line}, '0,1', is an edge and no header)"
    return ties


def _may_be_from_pandas(table: FileTable) -> bool:
    return table.separator != " " and not table.comments.strip()


def _is_default_header(table: FileTable, rows: list[FileRow]) -> bool:
    """The headings of columns that have no names: V1, V2 in R, and 0, 1 in pandas."""
    first, body = rows[0], rows[1:]
    has_corner = not first.cells[0]
    names = first.cells[has_corner:]
    if not body:
        return False
    if any(names == [f"{stem}{n + 1}" for n in range(len(names))] for stem in "VX"):
        return not are_nodes(first, [*range(has_corner, len(first.cells))], body)
    if names != [*map(str, range(len(names)))] or not _may_be_from_pandas(table):
        return False
    nodes = {cell.removesuffix(".0") for row in body for cell in row.cells[:2]}
    if has_corner or nodes.isdisjoint("012") or any(row.cells == names for row in body):
        return True
    if "0" not in nodes and len(names) == max(len(row.cells) for row in body):
        raise InputError(
            f"Row {first.line} could be pandas' header or an edge from node 0. {_ADD_A_HEADER}."
        )
    return len(names) > 2 and any(row.cells[:2] == ["0", "1"] for row in body)


def _without_row_numbers(header: FileRow, rows: list[FileRow]) -> list[FileRow]:
    if header.cells[0] and any(len(row.cells) != len(header.cells) + 1 for row in rows):
        return rows
    return [FileRow(row.line, row.cells[1:] or [""]) for row in rows]


def _is_counts(first: FileRow, rows: list[FileRow]) -> bool:
    """Whether the first row says how many nodes and edges follow: `34 78`, or `34 34 78`."""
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
        f"counts. {_ADD_A_HEADER} if not."
    )


def _has_edge_count(rows: list[FileRow], count: str) -> bool:
    """With each edge listed once, or once in each direction."""
    if count == str(len(rows) // 2):
        pairs = {(row.cell(0), row.cell(1)) for row in rows}
        return len(pairs) == len(rows) and all(a != b and (b, a) in pairs for a, b in pairs)
    return count == str(len(rows))


def _lists_or_edges(rows: list[FileRow], table: FileTable, follows_header: bool) -> Ties:
    first, width = rows[0], max(len(row.cells) for row in rows)
    if not first.cells[0]:
        raise InputError(
            f"Row {first.line} starts with an empty cell. {_ADD_A_HEADER}, or give a matrix the "
            "same labels on its rows and its columns, and a number in each cell."
        )
    if min(width, len(rows)) > 2 and all(set(row.cells) <= {"0", "1"} for row in rows):
        raise InputError(f"The matrix is {len(rows):,} x {width:,}, but a network's is square.")
    is_konect = re.match(r"\s*%\s*a?sym\b", table.comments)
    is_adjacency_list = "# GMT" in table.comments  # as NetworkX writes one
    is_weighted = are_weighted(rows) or (follows_header and _third_is_no_node(rows))
    if width > 2 and (is_konect or (is_weighted and not is_adjacency_list)):
        ties = edge_list(rows, [0, 1], 2)
        ties.skip(width - 3, "further column")
        return ties
    others = {cell for row in rows[1:] for cell in row.cells}
    if others and others.isdisjoint(first.cells) and not (follows_header or is_konect):
        raise InputError(f"Row {first.line} could be a header or an edge. {_ADD_A_HEADER}.")
    if is_adjacency_list or (width > 2 and _are_lists(rows)):
        ties = nomination_lists(rows)
        ties.says_direction = not is_adjacency_list
        return ties
    if width <= 2:
        return edge_list(rows, [0, 1])
    long = next(row for row in rows if len(row.cells) > 2)
    raise InputError(
        f"Row {long.line}: the cells after the second could be nodes, or facts about an edge. "
        "Add a header: source, target, weight for edges, or name, friend1, friend2 for lists."
    )


def are_weighted(rows: list[FileRow]) -> bool:
    """Two nodes, and then numbers that cannot be further nodes."""
    later = {cell for row in rows for cell in row.cells[2:]} - MISSING
    if any(len(row.cells) > 4 for row in rows) or None in map(value_of, later):
        return False
    numbered = [any(row.cell(end).isdecimal() for row in rows) for end in (0, 1)]
    if numbered[0] != numbered[1]:
        return False  # the first column may hold row numbers
    if not numbered[0] or not are_whole([*later]) or not _each_starts_one(rows):
        return True
    is_even = len({len(row.cells) for row in rows}) == 1
    named = [[cell for cell in row.cells if cell not in MISSING] for row in rows]
    return is_even and any(len(set(cells)) < len(cells) for cells in named)


def _third_is_no_node(rows: list[FileRow]) -> bool:
    """Three whole numbers in each row, and the last is never among the first two of any."""
    if not all(len(row.cells) == 3 and all(map(str.isdecimal, row.cells)) for row in rows):
        return False
    nodes = {cell for row in rows for cell in row.cells[:2]}
    return nodes.isdisjoint(row.cells[2] for row in rows)


def _each_starts_one(rows: list[FileRow]) -> bool:
    return len({row.cells[0] for row in rows}) == len(rows)


def _are_lists(rows: list[FileRow]) -> bool:
    """A row for each chooser, in which the later cells are nodes too."""
    choosers = {row.cells[0] for row in rows}
    second = {row.cell(1) for row in rows} - MISSING - {""}
    later = {cell for row in rows for cell in row.cells[2:]} - MISSING - {""}
    widths = {len(set(row.cells) - MISSING) for row in rows}
    if len(choosers) < len(rows) or choosers.isdisjoint(second | later):
        return False
    if are_whole([*choosers]):  # where a third and a fourth number may be a weight and a time
        is_uneven = len(widths) > 1 and (max(widths) > 3 or later <= choosers)
        return are_whole([*later]) and (is_uneven or min(widths) > 4)
    if any(value_of(cell) is not None for cell in later - choosers):
        return False
    return len(widths) > 1 or not choosers.isdisjoint(later)
