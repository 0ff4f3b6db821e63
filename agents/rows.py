"""One state's row of a table by state and action.

For many actions, the compiler has its own forms of the first two, in its vectors.py.
"""

import numpy as np


def best_value(table: np.ndarray, state: int) -> float:
    best = table[state, 0]
    for action in range(1, table.shape[1]):
        best = max(best, table[state, action])
    return best


def best_action(table: np.ndarray, state: int) -> int:
    """The first of equals."""
    best = 0
    for action in range(1, table.shape[1]):
        best = action if table[state, action] > table[state, best] else best
    return best


def copy_row(table: np.ndarray, state: int, copy: np.ndarray) -> None:
    for action in range(table.shape[1]):
        copy[action] = table[state, action]
