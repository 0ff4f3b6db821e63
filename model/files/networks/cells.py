"""What the cells of a table of ties may hold."""

from collections.abc import Iterable
from functools import lru_cache

from ..tables import FileRow, value_of

TOP_ROWS = 20  # among which a header may be
MISSING = frozenset(["NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL"])
_WORDS = {"true": 1, "false": 0, "yes": 1, "no": 0, "x": 1, "-": 0, ".": 0}


@lru_cache(1024)
def number_of(cell: str) -> float | None:
    """Return the number that a cell holds or stands for, such as 1 for 'yes', or else None."""
    return _WORDS.get(cell.lower(), value_of(cell))


def plain(heading: str) -> str:
    """Return a heading's letters and digits, in lower case."""
    return "".join(filter(str.isalnum, heading.lower()))


def are_whole(cells: Iterable[str]) -> bool:
    return all(cell.isdecimal() or cell in MISSING for cell in cells)


def are_nodes(row: FileRow, columns: Iterable[int], rows: list[FileRow]) -> bool:
    """Return whether any of these cells of a row comes up in a row that is no copy of it."""
    cells = {row.cells[column] for column in columns}
    return any(other.cells != row.cells and not cells.isdisjoint(other.cells) for other in rows)


def are_headings_from_r(cells: list[str], count: int) -> bool:
    """Return whether these are the names that R gives `count` columns: V1, V2 or X1, X2."""
    return any(cells == [f"{stem}{n}" for n in range(1, count + 1)] for stem in "VX")
