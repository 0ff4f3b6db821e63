"""Adjacency matrices: a row and a column for each node, with labels or without."""

import re
from collections import Counter
from itertools import chain
from typing import NamedTuple

from ....agents.common.errors import InputError, quoted
from ..tables import FileRow, are_numbered, value_of, without_first_column
from .cells import MISSING, TOP_ROWS, are_headings_from_r, number_of
from .headless import ADD_A_HEADER, HeadlessTable
from .ties import Ties
from .weights import USUAL_CODES, Codes

_WIDEST_EDGE_LIST = 4  # without a header: two nodes, a weight and a time


class TieMatrix(NamedTuple):
    nodes: list[str]  # of the rows
    columns: list[str]  # the same nodes, in the order of the columns
    rows: list[FileRow]  # without their labels
    rows_above: int = 0  # how many stood above the labels of the columns


def labelled_matrix_in(rows: list[FileRow], codes: Codes = frozenset()) -> TieMatrix | None:
    """Find a square of numbers with the nodes above it, and perhaps beside it too."""
    for place, header in enumerate(rows[:TOP_ROWS]):
        size = len(rows) - place - 1
        if size > 1 and len(header.cells) in (size, size + 1):
            body = rows[place + 1 :]
            matrix = _labelled_twice(header, body) or _labelled_above(header, body, codes)
            if matrix and all(value_of(row.cell(1)) is None for row in rows[:place]):
                return matrix._replace(rows_above=place)
    return None


def _labelled_twice(header: FileRow, body: list[FileRow]) -> TieMatrix | None:
    """Find a matrix that has the same labels above its columns and before its rows."""
    size, nodes = len(body), [row.cells[0] for row in body]
    if len(header.cells) == size:  # R leaves out the corner
        if any(len(row.cells) != size + 1 for row in body):
            return None
    elif value_of(header.cells[0]) is not None or any(len(r.cells) > size + 1 for r in body):
        return None
    columns = _nodes_of_labels(header.cells[-size:], nodes)
    if columns is None or _is_edge_list_from_r(header, body):
        return None
    rows = without_first_column(body)
    words = _words_in(rows)
    if not words:
        return TieMatrix(nodes, columns, rows)
    if header.cells[0]:
        return None  # nomination lists, in which the first row names everyone else
    line, word = next((row.line, cell) for row in rows for cell in row.cells if cell in words)
    raise InputError(f"Row {line}: {quoted(word)} is not a number. Write 1 or 0.")


def _nodes_of_labels(labels: list[str], nodes: list[str]) -> list[str] | None:
    """Return the node that each label stands for, or None unless each node has one label."""
    for spelt in (str, _as_r_spells):
        by_spelling = {spelt(node): node for node in nodes}
        spellings = [spelt(label) for label in labels]
        if len(by_spelling) == len(nodes) and by_spelling.keys() == set(spellings):
            return [by_spelling[spelling] for spelling in spellings]
    return None


def _as_r_spells(label: str) -> str:
    """Return what R keeps of a label: it heads 'Ann Lee' as Ann.Lee, and 1 as X1 or V1."""
    return re.sub(r"^[XV](?=\d)|[\W_]", "", label).lower()


def _is_edge_list_from_r(header: FileRow, body: list[FileRow]) -> bool:
    """Return whether a small square has R's default labels, but not the numbers of a matrix."""
    headings = [cell for cell in header.cells if cell]
    has_default_labels = are_numbered(body) and are_headings_from_r(headings, len(body))
    if len(body) > _WIDEST_EDGE_LIST or not has_default_labels:
        return False
    rows = without_first_column(body)
    has_diagonal = any(number_of(row.cell(at)) for at, row in enumerate(rows))
    is_binary = all(set(row.cells[1:]) <= {"0", "1"} for row in body)
    return has_diagonal and not is_binary and not _is_square(rows)


def _labelled_above(header: FileRow, body: list[FileRow], codes: Codes) -> TieMatrix | None:
    """Find a matrix that has labels only above its columns."""
    labels = header.cells
    counting = [[str(start + at) for at in range(len(labels))] for start in (0, 1)]
    are_names = all(label and value_of(label) is None for label in labels)
    are_numbers = labels in counting and any(number_of(cell) == 0 for cell in body[0].cells)
    if (are_names or are_numbers) and len(set(labels)) == len(body) and _is_square(body, codes):
        return TieMatrix(labels, labels, body)
    return None


def find_unlabelled_matrix(table: HeadlessTable) -> TieMatrix | None:
    """Find a bare square of numbers. Refuse a table that could only be a faulty matrix."""
    rows = table.rows
    if _is_square(rows, table.codes):
        nodes = [*map(str, range(len(rows)))]
        return TieMatrix(nodes, nodes, rows)
    if not rows[0].cells[0]:
        raise InputError(
            f"Row {rows[0].line} starts with an empty cell. {ADD_A_HEADER}, or give a matrix the "
            "same labels on its rows and its columns, and a number in each cell."
        )
    height, width = len(rows), table.width
    if min(height, width) > 2 and all(set(row.cells) <= {"0", "1"} for row in rows):
        raise InputError(f"The matrix is {height:,} x {width:,}, but a network's is square.")
    return None


def _words_in(rows: list[FileRow]) -> set[str]:
    """Return the cells that are neither numbers, nor blank, nor marked as missing."""
    cells = {cell for row in rows for cell in row.cells} - MISSING - {""}
    return {cell for cell in cells if number_of(cell) is None}


def _is_square(rows: list[FileRow], codes: Codes = frozenset()) -> bool:
    """Return whether the rows are a square of a network's numbers, and no short edge list."""
    if len(rows) < 3 or any(len(row.cells) != len(rows) for row in rows) or _words_in(rows):
        return False
    values = [[number_of(cell) or 0 for cell in row.cells] for row in rows]
    diagonal = {row[at] for at, row in enumerate(values)} - codes
    if len(rows) > _WIDEST_EDGE_LIST:
        diagonal -= USUAL_CODES
    numbers = set(chain(*values)) - codes
    if 0 in numbers:
        numbers -= USUAL_CODES
    return (
        diagonal <= {0}
        or numbers <= {0, 1}
        or values == [list(column) for column in zip(*values, strict=True)]
    )


def read_matrix(matrix: TieMatrix) -> Ties:
    nodes, columns, rows, rows_above = matrix
    ties = Ties("an adjacency matrix", nodes=nodes, is_matrix=True)
    counts = Counter(chain.from_iterable(row.cells for row in rows))
    value = {cell: number_of(cell) for cell in counts}
    for node, row in zip(nodes, rows, strict=True):
        for other, cell in zip(columns, row.cells, strict=False):
            if weight := value[cell]:
                ties.pairs.append((node, other))
                ties.weights.append(weight)
    # With blanks, or with all ties on one side, it may be one triangle of a symmetric matrix.
    is_full = "" not in counts and all(len(row.cells) == len(nodes) for row in rows)
    ties.says_direction = is_full and _has_both_triangles(ties)
    ties.skip(sum(counts[cell] for cell in MISSING), "cell", " with NA")
    ties.skip(rows_above, "row", " above the header")
    return ties


def _has_both_triangles(ties: Ties) -> bool:
    place = {node: at for at, node in enumerate(ties.nodes)}
    sides = (place[a] - place.get(b, 0) for a, b in ties.pairs)
    return len({side > 0 for side in sides if side}) == 2
