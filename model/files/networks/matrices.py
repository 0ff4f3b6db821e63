"""The ties in an edge list, in nomination lists, and in an adjacency matrix."""

import re
from itertools import chain

from ....agents.common.errors import InputError, quoted
from ..tables import FileRow, value_of
from .ties import MISSING, Ties, number_of, weight_of
from .weights import USUAL_CODES, Codes

TOP_ROWS = 20  # among which a header may be
_WIDEST_EDGE_LIST = 4  # without a header: two nodes, a weight and a time
_NO_NAME = re.compile(r"[-.?_\N{EN DASH}\N{EM DASH}]+")
_NOBODY = re.compile(r"(?i)none|nobody|no one|missing|null|n/a|-\d+(\.0)?")


def plain(label: str) -> str:
    return "".join(filter(str.isalnum, label.lower()))


def are_whole(cells: list[str]) -> bool:
    return all(cell.isdecimal() or cell in MISSING for cell in cells)


def edge_list(
    rows: list[FileRow], ends: list[int], weight: int | None = None, kind: int | None = None
) -> Ties:
    """An edge in each row. The other arguments say which columns hold what."""
    first, second = ends
    ties, kept, lone = Ties("an edge list", says_direction=False), [], []
    for row in rows:
        pair = row.cell(first), row.cell(second)
        if not (pair[0] and pair[1]):
            raise InputError(f"Row {row.line} needs the two nodes of an edge. Fill or delete it.")
        if MISSING.isdisjoint(pair) and (weight is None or row.cell(weight) not in MISSING):
            ties.pairs.append(pair)
            kept.append(row)
        else:
            lone += [node for node in pair if node not in MISSING]
    ties.nodes = list(dict.fromkeys(chain(*ties.pairs, lone)))
    missing = len(rows) - len(kept)
    if kind is not None:
        kept += _add_directions(ties, kept, kind)
    if weight is not None:
        ties.weights = [weight_of(row.cell(weight)) for row in kept]
    ties.no_ties += [(node, node) for node in lone]
    ties.skip(missing, "row", " with NA")
    return ties


def _add_directions(ties: Ties, rows: list[FileRow], kind: int) -> list[FileRow]:
    """Gephi marks each row. Among directed ones an undirected row counts twice, and is returned."""
    two_way = [at for at, row in enumerate(rows) if row.cell(kind).lower() == "undirected"]
    ties.directed = len(two_way) < len(rows)
    ties.says_direction = any(row.cell(kind).lower() == "directed" for row in rows)
    if not ties.directed:
        return []
    ties.pairs += [ties.pairs[at][::-1] for at in two_way]
    return [rows[at] for at in two_way]


def nomination_lists(rows: list[FileRow]) -> Ties:
    """In each row, the first cell names all the others."""
    ties, placeholders = Ties("nomination lists"), _placeholders(rows)
    absent = MISSING.union(placeholders)
    for row in rows:
        chooser, *chosen = row.cells
        if not chooser or chooser in absent:
            raise InputError(f"Row {row.line} does not say who names these. Fill or delete it.")
        ties.pairs += [(chooser, node) for node in chosen if node and node not in absent]
        ties.no_ties.append((chooser, chooser))  # so that one who has no tie is left out
    cells = [cell for row in rows for cell in row.cells if cell]
    ties.nodes = [node for node in dict.fromkeys(cells) if node not in absent]
    ties.skip(sum(cell in MISSING for cell in cells), "cell", " with NA")
    ties.skip_named(placeholders, "placeholder", " for nobody")
    return ties


def _placeholders(rows: list[FileRow]) -> list[str]:
    """What surveys write for nobody. A word or number that has a row of its own is a node."""
    choosers = {row.cells[0] for row in rows}
    zeros = ("0", "0.0") if all(value_of(name) is None for name in choosers) else ()
    cells = dict.fromkeys(cell for row in rows for cell in row.cells if cell not in MISSING)
    return [
        cell
        for cell in cells
        if _NO_NAME.fullmatch(cell)
        or (cell not in choosers and (cell in zeros or _NOBODY.fullmatch(cell)))
    ]


def labelled_matrix(rows: list[FileRow], codes: Codes = frozenset()) -> Ties | None:
    """A square of numbers with the nodes above it, and perhaps beside it too."""
    for place, header in enumerate(rows[:TOP_ROWS]):
        body = rows[place + 1 :]
        if len(body) > 1 and len(header.cells) - len(body) in (0, 1):
            ties = _labelled_twice(header, body) or _labelled_above(header, body, codes)
            if ties and not any(value_of(row.cell(1)) is not None for row in rows[:place]):
                ties.skip(place, "row", " above the header")
                return ties
    return None


def _labelled_twice(header: FileRow, body: list[FileRow]) -> Ties | None:
    size, nodes = len(body), [row.cells[0] for row in body]
    if len(header.cells) == size:  # R leaves out the corner
        if any(len(row.cells) != size + 1 for row in body):
            return None
    elif value_of(header.cells[0]) is not None or any(len(r.cells) > size + 1 for r in body):
        return None
    if _is_edge_list_from_r(header, body):
        return None
    for spelt in (str, _as_r_spells):
        by_label = {spelt(node): node for node in nodes}
        labels = [spelt(label) for label in header.cells[-size:]]
        if len(by_label) == size and by_label.keys() == set(labels):
            cells = [FileRow(row.line, row.cells[1:]) for row in body]
            if header.cells[0] and not _are_numbers(cells):
                return None  # lists in which the first row names everyone else
            return _matrix(nodes, [by_label[label] for label in labels], cells)
    return None


def _is_edge_list_from_r(header: FileRow, body: list[FileRow]) -> bool:
    """R labels any table V1, V2 and 1, 2, so only the numbers can show that it is a matrix."""
    numbers = [str(number) for number in range(1, len(body) + 1)]
    headings = [cell for cell in header.cells if cell]
    if len(body) > 4 or [row.cells[0] for row in body] != numbers:
        return False
    if not any(headings == [stem + number for number in numbers] for stem in "VX"):
        return False
    cells = [FileRow(row.line, row.cells[1:]) for row in body]
    has_diagonal = any(number_of(row.cell(at)) for at, row in enumerate(cells))
    is_binary = all(set(row.cells) <= {"0", "1"} for row in cells)
    return has_diagonal and not is_binary and not _is_square(cells)


def _as_r_spells(label: str) -> str:
    """R heads the column of 'Ann Lee' Ann.Lee, and that of 1 X1 or V1."""
    return re.sub(r"^[XV](?=\d)|[\W_]", "", label).lower()


def _labelled_above(header: FileRow, body: list[FileRow], codes: Codes) -> Ties | None:
    labels = header.cells
    counting = [[str(start + at) for at in range(len(labels))] for start in (0, 1)]
    are_names = all(label and value_of(label) is None for label in labels)
    are_numbered = labels in counting and any(number_of(cell) == 0 for cell in body[0].cells)
    if (are_names or are_numbered) and len(set(labels)) == len(body) and _is_square(body, codes):
        return _matrix(labels, labels, body)
    return None


def unlabelled_matrix(rows: list[FileRow], codes: Codes) -> Ties | None:
    nodes = [*map(str, range(len(rows)))]
    return _matrix(nodes, nodes, rows) if _is_square(rows, codes) else None


def _are_numbers(rows: list[FileRow]) -> bool:
    cells = {cell for row in rows for cell in row.cells} - MISSING - {""}
    return None not in map(number_of, cells)


def _is_square(rows: list[FileRow], codes: Codes = frozenset()) -> bool:
    """A short edge list can be square too, so the numbers must look like a network's."""
    if len(rows) < 3 or any(len(row.cells) != len(rows) for row in rows) or not _are_numbers(rows):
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


def _matrix(nodes: list[str], columns: list[str], rows: list[FileRow]) -> Ties:
    ties = Ties("an adjacency matrix", nodes=nodes, is_matrix=True)
    value = {cell: number_of(cell) for cell in {cell for row in rows for cell in row.cells}}
    for node, row in zip(nodes, rows, strict=True):
        for other, cell in zip(columns, row.cells, strict=False):
            if weight := value[cell]:
                ties.pairs.append((node, other))
                ties.weights.append(weight)
            elif value[cell] is None and cell and cell not in MISSING:
                raise InputError(f"Row {row.line}: {quoted(cell)} is not a number. Write 1 or 0.")
    # With blanks, or with all ties on one side, it may be one triangle of a symmetric matrix.
    is_full = "" not in value and all(len(row.cells) == len(nodes) for row in rows)
    ties.says_direction = is_full and _has_both_triangles(ties)
    ties.skip(sum(cell in MISSING for row in rows for cell in row.cells), "cell", " with NA")
    return ties


def _has_both_triangles(ties: Ties) -> bool:
    place = {node: at for at, node in enumerate(ties.nodes)}
    sides = (place[a] - place.get(b, 0) for a, b in ties.pairs)
    return len({side > 0 for side in sides if side}) == 2
