"""Which layout a table of ties has: an edge list, nomination lists or an adjacency matrix."""

import re

from ....agents.common.errors import InputError, quoted
from ..tables import FileRow, FileTable
from .headers import Header, find_header
from .headless import are_weighted, without_header
from .matrices import are_whole, edge_list, labelled_matrix, nomination_lists, plain
from .names import with_checked_names
from .ties import MISSING, WEIGHTS, Ties
from .weights import Codes


def read_table(table: FileTable, codes: Codes) -> Ties:
    if re.match(r"\s*%\s*bip\b", table.comments):
        raise InputError("This network is bipartite: its two columns number different nodes.")
    table = _with_commented_header(table)
    if header := find_header(table.rows):
        ties = _under_header(table, header)
    else:
        ties = labelled_matrix(table.rows, codes) or without_header(table, codes)
    if mark := re.match(r"\s*%\s*(a?sym)\b", table.comments):  # as KONECT gives the direction
        ties.directed, ties.says_direction = mark[1] == "asym", True
    return with_checked_names(ties)


def has_header(table: FileTable) -> bool:
    return bool(find_header(table.rows) or labelled_matrix(table.rows))


def _with_commented_header(table: FileTable) -> FileTable:
    """NumPy writes a header as a comment: `# source,target,weight`."""
    comment = table.comments.strip().rpartition("\n")[2]
    header = FileRow(0, re.split(r"[\s,;]+", comment.lstrip("#% ")))
    if len(header.cells) == len(table.rows[0].cells) > 2 and find_header([header]):
        return table if find_header(table.rows) else table._replace(rows=[header, *table.rows])
    return table


def _under_header(table: FileTable, header: Header) -> Ties:
    headings = table.rows[header.place].cells
    rows = [row for row in table.rows[header.place + 1 :] if row.cells != headings]
    ends = [header.chooser, *header.chosen]
    names = [*map(plain, headings)]
    weight = next((names.index(name) for name in WEIGHTS if name in names), None)
    if weight is None and not header.of_lists:
        _check_no_lone_answer(table.rows[header.place], ends, rows)
    if header.of_lists:
        ties = nomination_lists(_lists_under(header, rows))
    elif not (long := next((row for row in rows if len(row.cells) > len(headings)), None)):
        ties = edge_list(rows, ends, weight, names.index("type") if "type" in names else None)
    elif _has_row_names(rows, len(headings), ends, table.is_quoted):
        ties = edge_list([FileRow(row.line, row.cells[1:]) for row in rows], ends, weight)
        ties.unused.append("row numbers")
    elif len(headings) == 2 and are_weighted(rows):
        ties = edge_list(rows, ends, 2)
    else:
        raise InputError(
            f"Row {long.line} has more cells than the header. Head every column; for lists of "
            "nominations, use headings such as name, friend1, friend2."
        )
    used = {*ends} if header.of_lists else {*ends, weight}
    ties.skip_named([h or "unnamed" for at, h in enumerate(headings) if at not in used], "column")
    ties.skip(header.place, "row", " above the header")
    return ties


def _check_no_lone_answer(header: FileRow, ends: list[int], rows: list[FileRow]) -> None:
    """One further column of yes and no may say whether there is a tie, or what kind it is."""
    names = [*map(plain, header.cells)]
    known = ("", "id", "type", "unnamed0")
    further = [at for at, name in enumerate(names) if at not in ends and name not in known]
    if len(further) != 1:
        return
    shift = all(len(row.cells) == len(names) + 1 for row in rows)  # R's row numbers
    cells = {row.cell(further[0] + shift) for row in rows} - MISSING - {""}
    answers = {cell.lower() for cell in cells}
    if answers & {"false", "no"} and answers <= {"true", "false", "yes", "no"}:
        raise InputError(
            f"Row {header.line}: {quoted(header.cells[further[0]])} could say whether there is a "
            "tie, or describe one. Head the column 'tie' if FALSE or no means no tie, or remove it."
        )


def _lists_under(header: Header, rows: list[FileRow]) -> list[FileRow]:
    """Each row as its chooser and the chosen, without the other columns."""
    chosen = set(header.chosen)
    lists = []
    for row in rows:
        names = [name for at, name in enumerate(row.cells) if at in chosen]
        lists.append(FileRow(row.line, [row.cell(header.chooser), *names]))
    return lists


def _has_row_names(rows: list[FileRow], width: int, ends: list[int], is_quoted: bool) -> bool:
    """R's write.table starts each row with its number, which has no heading."""
    firsts = [row.cells[0] for row in rows]
    if any(len(row.cells) != width + 1 for row in rows) or len(set(firsts)) < len(rows):
        return False
    sources, targets = ([row.cells[end + 1] for row in rows] for end in ends)
    if not are_whole(firsts) or are_whole(sources) != are_whole(targets):
        return False
    in_order = firsts == [str(number) for number in range(1, len(rows) + 1)]
    return in_order or is_quoted or not are_whole(sources)
