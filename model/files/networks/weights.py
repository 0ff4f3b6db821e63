"""Which ties make a link, by their weights and the codes for a missing answer."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from itertools import compress

import numpy as np
import pandas as pd

from ....agents.common.errors import InputError, quoted
from ....agents.common.spec import number_text
from ..tables import value_of
from .ties import Ties, counted

Codes = frozenset[float]  # numbers that stand for a missing answer
GivenCodes = str | float | Iterable[float] | None

USUAL_CODES: Codes = frozenset([9, 10, 99, 999, -9, -99, -999])
MAX_WEIGHT = 1e15
SAY_WHICH = "Say which"  # opens the remedy, for which the app has words of its own
_CERTAIN_TIE = 11  # RSiena writes it among its 0s and 1s


def codes_in(missing: GivenCodes) -> Codes | None:
    """Return the codes in 9, [9, 10], "9,10" or "none". Return None if the user has not said."""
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


def weigh(ties: Ties, codes: Codes | None, is_weighted: bool) -> bool:
    """Set aside the ties that are missing or weigh 0, and return whether weights go unused."""
    if is_weighted and not ties.weights:
        raise InputError(
            "These ties have no weights. Give them in a column headed weight.",
            "weights",
        )
    if codes and ties.pairs and not ties.weights:
        raise InputError(
            "These ties have no values, so no code can mark one as missing. Leave the codes out.",
            "missing",
        )
    weights = np.array(ties.weights, float)
    is_absent = np.isnan(weights) | np.isin(weights, list(codes or ()))
    is_zero = (weights == 0) & ~is_absent
    _set_aside(ties, is_absent | is_zero)
    if ties.is_matrix and codes != frozenset():
        _check_no_stray_codes(ties, codes or frozenset())
    sizes = weights[~is_absent & ~is_zero & (weights != 1)]
    if len(sizes) and not is_weighted:
        negative = (sizes < 0).sum()
        ties.unused.append(f"weights ({negative:,} negative)" if negative else "weights")
    ties.skip(int(is_zero.sum()), "tie", " of weight 0")
    if is_absent.any() or codes:
        ties.unused.append(f"{counted(int(is_absent.sum()), 'answer')} marked as missing")
    return bool(len(sizes) or is_zero.any()) and not is_weighted


def weights_between(ties: Ties, nodes: list[str], pairs: np.ndarray, one_way: bool) -> np.ndarray:
    """Return the weight of each pair of places in `nodes`: the mean of the ties between the two."""
    for (first, second), weight in zip(ties.pairs, ties.weights, strict=True):
        if not 0 < weight <= MAX_WEIGHT:
            found = "a word" if math.isinf(weight) else number_text(weight)
            raise InputError(
                f"The tie from {quoted(first)} to {quoted(second)} has {found} as its weight. A "
                f"weight is a number from 0 to {MAX_WEIGHT:g}.",
                "weights",
            )
    given = pd.Index(nodes).get_indexer(np.ravel(ties.pairs)).reshape(-1, 2)
    if not one_way:
        given, pairs = np.sort(given), np.sort(pairs)
    means = pd.Series(ties.weights, dtype=float).groupby([*given.T]).mean()
    return means.reindex(pd.MultiIndex.from_arrays(pairs.T)).to_numpy()


def _set_aside(ties: Ties, is_no_tie: np.ndarray) -> None:
    if not is_no_tie.any():
        return
    if not ties.is_matrix:  # which keeps a node that has no tie
        ties.no_ties += compress(ties.pairs, is_no_tie)
    ties.pairs = [*compress(ties.pairs, ~is_no_tie)]
    ties.weights = [*compress(ties.weights, ~is_no_tie)]


def _check_no_stray_codes(ties: Ties, named: Codes) -> None:
    """Refuse a usual code, such as 9, that stands among 0s and 1s or fills a whole row."""
    if USUAL_CODES.isdisjoint(ties.weights):
        return
    weighted = list(zip(ties.pairs, ties.weights, strict=True))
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
