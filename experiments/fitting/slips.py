"""Slips: with some chance a person makes another move than their method chose, as with `noise`.

A slip's `level` is the logarithm of the odds of one particular other action against the chosen
one. At 0, all actions are equally likely. Likelihoods are worked out at some levels, the nodes, and
a spline joins them. In a game of two actions it is good to 1e-7 a move.
"""

import math
from collections.abc import Callable
from functools import cache

import numpy as np

from ...agents.code.fingerprint import fingerprint
from ...model.engine.compiler.cache import compiled

NODES = 2 - np.geomspace(22, 2, 32)  # from -20 to 0, and closest where likelihoods bend most
ROUGH = slice(1, None, 2)  # the nodes at which a method's parameters are estimated
_GRID, _GRID_STEP = np.linspace(NODES[0], NODES[-1], 801, retstep=True)


def chance_at(level: np.ndarray, actions: int) -> np.ndarray:
    """Return the chance of a slip at this level, in a game with this many actions."""
    odds = np.exp(level) * (actions - 1)
    return odds / (1 + odds)


def nearest_rough_node(level: np.ndarray) -> int:
    return int(np.abs(NODES[ROUGH] - level).argmin())


def weights_at(level: np.ndarray) -> np.ndarray:
    """`weights_at(level) @ values` turns values at the nodes into the value at that level."""
    return _spline()(level)


@cache
def _spline() -> Callable[[np.ndarray], np.ndarray]:
    from scipy.interpolate import make_interp_spline  # slow to import

    return make_interp_spline(NODES, np.eye(len(NODES)), k=5)


def best_level(values: np.ndarray) -> np.ndarray:
    """Return, for each row of values at the nodes, the level at which their spline is highest.

    It is the top of the parabola through the best point of a grid and the two beside it.
    """
    heights = np.einsum("sn,gn->sg", values, _grid_weights())
    best = heights.argmax(1)
    middle = best.clip(1, len(_GRID) - 2)
    left, centre, right = (heights[np.arange(len(best)), middle + side] for side in (-1, 0, 1))
    bend = np.maximum(2 * centre - left - right, 1e-12)
    top = _GRID[middle] + _GRID_STEP * (right - left) / (2 * bend)
    return top.clip(NODES[0], NODES[-1])


@cache
def _grid_weights() -> np.ndarray:
    return weights_at(_GRID)


def log_likelihoods(
    chances: np.ndarray, starts: np.ndarray, counts: np.ndarray, actions: int, slip: np.ndarray
) -> np.ndarray:
    """Return log-likelihoods by person, point and chance of a `slip`.

    `chances` are those that `Guide.lead` gives. Only the moves that count are scored.
    """
    by_slip = slip / (actions - 1)  # the chance of a move that the method never makes
    found = np.zeros((len(starts) - 1, len(chances) // (starts[-1] - starts[0]), len(slip)))
    _add_up_compiled(chances, starts, counts, by_slip, 1 - slip - by_slip, found)
    return found


def _add_up(
    chances: np.ndarray,
    starts: np.ndarray,
    counts: np.ndarray,
    base: np.ndarray,
    slope: np.ndarray,
    found: np.ndarray,
) -> None:
    """Add the logarithm of each move's chance, `base + slope * chance`, into `found`.

    Logarithms are slow, so they are taken of products of 32 moves, which cannot underflow.
    """
    place, products = 0, np.ones(len(base))
    for person in range(found.shape[0]):
        first, end = starts[person], starts[person + 1]
        for point in range(found.shape[1]):
            for move in range(first, end):
                chance, place = chances[place], place + 1
                for node in range(len(base) if counts[move] else 0):
                    products[node] *= base[node] + slope[node] * chance
                if (end - move) % 32 == 1:
                    for node in range(len(base)):
                        found[person, point, node] += math.log(products[node])
                        products[node] = 1.0


_add_up_compiled = compiled(_add_up, fingerprint(_add_up, with_ours=True))
