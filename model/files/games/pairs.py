"""Cells that hold both players' payoffs, such as (0, 5)."""

import re

from ....agents.common.errors import InputError, quoted
from ..tables import value_of

Pair = tuple[float, float]
BRACKETS = "()[] "
_SEPARATORS = [re.compile(each) for each in (r"[;/|]", r",\s", r",", r"\s+")]  # clearest first


def pair_in(cell: str) -> Pair | None:
    """Return both payoffs from a cell such as '0,5', '(0, 5)', '0/5' or '(0,5; 5)', or None."""
    for separator in _SEPARATORS:
        halves = separator.split(cell.strip(BRACKETS))
        if len(halves) == 2:
            mine, theirs = (value_of(half.strip()) for half in halves)
            return None if mine is None or theirs is None else (mine, theirs)
    return None


def joined_in_pairs(cells: list[str]) -> list[str]:
    """Return one cell for every two, where each pair was spread over two cells."""
    halves = [cell.strip(BRACKETS + ",") for cell in cells]
    return [f"({mine}; {theirs})" for mine, theirs in zip(halves[::2], halves[1::2], strict=True)]


def mirrors(cell: str, other: str) -> bool:
    """Return whether two cells hold the same pair, with the players swapped."""
    pair = pair_in(cell)
    return pair is not None and pair[::-1] == pair_in(other)


def number_or_pair_error(line: int, cell: str) -> InputError:
    return InputError(
        f"Row {line}: {quoted(cell)} could be one number or both players' payoffs. Write decimal "
        "points, or label the rows and columns C and D and put a pair in every cell."
    )
