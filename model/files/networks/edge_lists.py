"""Edge lists: each row has two nodes, and perhaps a weight."""

from itertools import chain

from ....agents.common.errors import InputError, quoted
from ..tables import FileRow, are_numbered, value_of, without_first_column
from .cells import MISSING, are_whole, plain
from .headers import Header, TieTable
from .headless import HeadlessTable
from .ties import WEIGHTS, Ties, weight_of


def find_headed(table: TieTable) -> Header | None:
    return table.header if table.header and not table.header.of_lists else None


def read_headed(header: Header) -> Ties:
    rows, ends = header.body(), [header.chooser, *header.chosen]
    names = [*map(plain, header.row.cells)]
    weight = next((names.index(name) for name in WEIGHTS if name in names), None)
    if weight is None:
        _check_no_lone_answer(header.row, ends, rows)
    long = next((row for row in rows if len(row.cells) > len(names)), None)
    if long is None:
        ties = _edge_list(rows, ends, weight, names.index("type") if "type" in names else None)
    elif _has_row_names(rows, len(names), ends, header.table.is_quoted):
        ties = _edge_list(without_first_column(rows), ends, weight)
        ties.unused.append("row numbers")
    elif len(names) == 2 and _are_weighted(rows):
        ties = _edge_list(rows, ends, weight=2)
    else:
        raise InputError(
            f"Row {long.line} has more cells than the header. Head every column; for lists of "
            "nominations, use headings such as name, friend1, friend2."
        )
    header.note_unused(ties, weight)
    return ties


def _check_no_lone_answer(header: FileRow, ends: list[int], rows: list[FileRow]) -> None:
    """Refuse one further column of yes and no, which may say whether there is a tie at all."""
    names = [*map(plain, header.cells)]
    known = ("", "id", "type", "unnamed0")
    further = [at for at, name in enumerate(names) if at not in ends and name not in known]
    if len(further) != 1:
        return
    column = further[0]
    if all(len(row.cells) == len(names) + 1 for row in rows):
        column += 1  # for R's row numbers
    cells = {row.cell(column) for row in rows} - MISSING - {""}
    answers = {cell.lower() for cell in cells}
    if answers & {"false", "no"} and answers <= {"true", "false", "yes", "no"}:
        raise InputError(
            f"Row {header.line}: {quoted(header.cells[further[0]])} could say whether there is a "
            "tie, or describe one. Head the column 'tie' if FALSE or no means no tie, or remove it."
        )


def _has_row_names(rows: list[FileRow], width: int, ends: list[int], is_quoted: bool) -> bool:
    """Return whether each row starts with a number that has no heading, as in R's write.table."""
    firsts = [row.cells[0] for row in rows]
    if any(len(row.cells) != width + 1 for row in rows) or len(set(firsts)) < len(rows):
        return False
    sources, targets = ([row.cells[end + 1] for row in rows] for end in ends)
    if not are_whole(firsts) or are_whole(sources) != are_whole(targets):
        return False
    return are_numbered(rows) or is_quoted or not are_whole(sources)


def find_weighted(table: HeadlessTable) -> HeadlessTable | None:
    """Find rows in which the third cell is a weight, and cannot be a further node."""
    if table.width <= 2:
        return None
    if table.is_konect:
        return table
    if table.is_adjacency_list:
        return None
    is_weighted = _are_weighted(table.rows) or (table.skipped and _third_is_no_node(table.rows))
    return table if is_weighted else None


def read_weighted(table: HeadlessTable) -> Ties:
    ties = _edge_list(table.rows, [0, 1], weight=2)
    ties.skip(table.width - 3, "further column")
    return ties


def _are_weighted(rows: list[FileRow]) -> bool:
    """Return whether each row has two nodes, and then numbers that cannot be further nodes."""
    later = {cell for row in rows for cell in row.cells[2:]} - MISSING
    if any(len(row.cells) > 4 for row in rows) or None in map(value_of, later):
        return False
    numbered = [any(row.cell(end).isdecimal() for row in rows) for end in (0, 1)]
    if numbered[0] != numbered[1]:
        return False  # the first column may hold row numbers
    if not numbered[0] or not are_whole(later):
        return True
    if len({row.cells[0] for row in rows}) < len(rows):
        return True  # in nomination lists, no node starts two rows
    is_even = len({len(row.cells) for row in rows}) == 1
    named = [[cell for cell in row.cells if cell not in MISSING] for row in rows]
    return is_even and any(len(set(cells)) < len(cells) for cells in named)


def _third_is_no_node(rows: list[FileRow]) -> bool:
    """Return whether each row has three whole numbers, and no third is ever a first or second."""
    if not all(len(row.cells) == 3 and all(map(str.isdecimal, row.cells)) for row in rows):
        return False
    nodes = {cell for row in rows for cell in row.cells[:2]}
    return nodes.isdisjoint(row.cells[2] for row in rows)


def find_plain(table: HeadlessTable) -> HeadlessTable | None:
    return table if table.width <= 2 else None


def read_plain(table: HeadlessTable) -> Ties:
    table.check_first_row_is_data()
    return _edge_list(table.rows, [0, 1])


def _edge_list(
    rows: list[FileRow], ends: list[int], weight: int | None = None, kind: int | None = None
) -> Ties:
    """Return a tie for each row. `ends`, `weight` and Gephi's `kind` are numbers of columns."""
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
    """Set the direction from the column in which Gephi marks each row directed or undirected.

    Among directed rows, an undirected one also gets the tie back. Return the rows that did.
    """
    two_way = [at for at, row in enumerate(rows) if row.cell(kind).lower() == "undirected"]
    ties.directed = len(two_way) < len(rows)
    ties.says_direction = any(row.cell(kind).lower() == "directed" for row in rows)
    if not ties.directed:
        return []
    ties.pairs += [ties.pairs[at][::-1] for at in two_way]
    return [rows[at] for at in two_way]
