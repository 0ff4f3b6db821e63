"""Slips: with some chance a person makes another move than their method chose, as with `noise`.

Likelihoods are worked out at a few such chances, the nodes, and are smooth between them.
"""

import math
from functools import cache

import numba
import numpy as np

NODES = -13 * np.linspace(1, 0, 16) ** 1.8  # logarithms of a slip, as a share of the highest
GRID = -13 * np.linspace(1, 0, 1200) ** 2.5  # likewise, those that can be estimated


def chance_at(place: np.ndarray, actions: int) -> np.ndarray:
    """At the highest, all actions are equally likely."""
    return np.exp(place) * (actions - 1) / actions


@cache
def between() -> np.ndarray:
    """`between() @ values` turns values at the nodes into values on the grid."""
    from scipy.interpolate import CubicSpline  # slow to import

    return CubicSpline(NODES, np.eye(len(NODES)))(GRID)


def log_likelihoods(
    chances: np.ndarray, starts: np.ndarray, counts: np.ndarray, actions: int
) -> np.ndarray:
    """By person, point and node, from what `Guide.lead` gives. Only moves that count are scored."""
    slip = chance_at(NODES, actions)
    by_slip = slip / (actions - 1)  # the chance of a move that the method never makes
    found = np.zeros((len(starts) - 1, len(chances) // (starts[-1] - starts[0]), len(NODES)))
    _add_up(chances, starts, counts, by_slip, 1 - slip - by_slip, found)
    return found


@numba.njit(nogil=True, cache=True)
def _add_up(
    chances: np.ndarray,
    starts: np.ndarray,
    counts: np.ndarray,
    base: np.ndarray,
    slope: np.ndarray,
    found: np.ndarray,
) -> None:
    """Logarithms are slow, so they are taken of products of 40 moves, which cannot underflow."""
    place, products = 0, np.ones(len(base))
    for person in range(found.shape[0]):
        first, end = starts[person], starts[person + 1]
        for point in range(found.shape[1]):
            for move in range(first, end):
                chance, place = chances[place], place + 1
                for node in range(len(base) if counts[move] else 0):
                    products[node] *= base[node] + slope[node] * chance
                if (end - move) % 40 == 1:
                    for node in range(len(base)):
                        found[person, point, node] += math.log(products[node])
                        products[node] = 1.0
