"""What the value of a tie means: a link, no link, or a missing answer."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from ...agents.errors import InputError, quoted
from ...agents.spec import number_text
from .network_ties import Ties, counted
from .tables import value_of

Codes = frozenset[float]  # numbers that stand for a missing answer
GivenCodes = str | float | Iterable[float] | None

MISSING = frozenset(["NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL"])
USUAL_CODES: Codes = frozenset([9, 10, 99, 999, -9, -99, -999])
SAY_WHICH = "Say which"  # opens the remedy, for which the app has words of its own
_WORDS = {"true": 1, "false": 0, "yes": 1, "no": 0, "x": 1, "-": 0, ".": 0}
_CERTAIN_TIE = 11  # RSiena writes it among its 0s and 1s


@lru_cache(1024)
def weight_of(cell: str) -> float | None:
    return _WORDS.get(cell.lower(), value_of(cell))


def codes_in(missing: GivenCodes) -> Codes | None:
    """From 9, [9, 10], "9,10" or "none". The result is None if the user has not said."""
    if missing is None:
        return None
    if isinstance(missing, str):
        words = re.findall(r"[^\s,;]+", missing.lower())
    else:
        words = [*map(str, missing)] if isinstance(missing, Iterable) else [str(missing)]
    if words == ["none"]:
        return frozenset()
    codes = [code for code in map(value_of, words) if code is not None]
    if len(codes) < len(words) or (isinstance(missing, str) and not words):
        raise InputError(
            f"Codes for a missing answer are numbers such as 9, 10, or the word none, not "
            f"{quoted(missing)}.",
            "missing",
        )
    return frozenset(codes)


def weigh(ties: Ties, codes: Codes | None) -> bool:
    """Set aside the ties that are missing or weigh 0. Returns whether any weight was not 1."""
    if codes and not ties.weights:
        raise InputError(
            "These ties have no values, so no code can mark one as missing. Leave the codes out.",
            "missing",
        )
    cells = Counter(ties.weights)
    value = {cell: weight_of(cell) for cell in cells}
    absent = {cell for cell in cells if cell in MISSING or value[cell] in (codes or ())}
    zeros = {cell for cell in cells if value[cell] == 0} - absent
    _set_aside(ties, absent | zeros)
    if ties.is_matrix and codes != frozenset():
        _check_no_stray_codes(ties, codes or frozenset())
    sizes = {cell for cell in cells.keys() - absent - zeros if cell and value[cell] != 1}
    negative = sum(cells[cell] for cell in sizes if (value[cell] or 0) < 0)
    if sizes:
        ties.unused.append(f"weights ({negative:,} negative)" if negative else "weights")
    ties.skip(sum(cells[cell] for cell in zeros), "tie", " of weight 0")
    if absent or codes:
        marked = counted(sum(cells[cell] for cell in absent), "answer")
        ties.unused.append(f"{marked} marked as missing")
    return bool(sizes or zeros)


def _set_aside(ties: Ties, cells: set[str]) -> None:
    if not cells:
        return
    weighted = list(zip(ties.pairs, ties.weights, strict=True))
    ties.pairs = [pair for pair, cell in weighted if cell not in cells]
    ties.weights = [cell for cell in ties.weights if cell not in cells]
    if not ties.is_matrix:  # which keeps a node that has no tie
        ties.no_ties += [pair for pair, cell in weighted if cell in cells]


def _check_no_stray_codes(ties: Ties, named: Codes) -> None:
    """A usual code is no plain weight among 0s and 1s, or where it fills a whole row."""
    if USUAL_CODES.isdisjoint(map(weight_of, set(ties.weights))):
        return
    weighted = list(zip(ties.pairs, map(weight_of, ties.weights), strict=True))
    values = {weight for (a, b), weight in weighted if a != b}
    strays = USUAL_CODES & values
    is_binary = values - strays - {_CERTAIN_TIE} == {1}
    in_row = Counter(a for (a, _), weight in weighted if weight in strays)
    if strays and (is_binary or len(ties.nodes) in in_row.values()):
        found = " and ".join(map(number_text, sorted(strays)))
        codes = ",".join(map(number_text, sorted(strays | named)))
        where = "among its 0s and 1s" if is_binary else "all along a row"
        raise InputError(
            f'The matrix has {found} {where}, which could mean "no answer" or a strong tie. '
            f'{SAY_WHICH} with missing="{codes}", or missing="none" for ties. In a command or a '
            f"sweep file, put :missing={codes} after the file's name.",
            "missing",
        )
