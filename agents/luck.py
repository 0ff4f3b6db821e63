"""Random draws as a pure function of (seed, cycle, agent, purpose).

The generator is the 64-bit Squares of B. Widynski, "Squares: A Fast Counter-Based RNG"
(arXiv:2004.06278). It has no state, so threads, rewinds and forced moves shift nobody's luck.
Any change here changes every seeded result.
"""

import hashlib
from typing import Any

import numpy as np

from .compiler import Array, kernel, rule

CHOICE, NOISE, PLACEMENT, OWN_USE = range(4)  # what a draw is for

# Counters set aside for each cycle: four for each agent. It is odd, so that one agent's
# successive counters differ in their low bits.
_COUNTERS_A_CYCLE = 10_000_019
MAX_AGENTS = 2_000_000
MAX_CYCLES = 900_000_000_000


def key_of(seed: int) -> int:
    """Squares needs an odd key with irregular bits, so the seed is hashed."""
    digest = hashlib.sha256(str(seed).encode()).digest()
    return int.from_bytes(digest[:8], "little", signed=True) | 1


@rule
def _swap_halves(x: Any) -> Any:
    return (x >> np.uint64(32)) | (x << np.uint64(32))


@kernel
def squares(counter: int, key: int) -> Any:
    """64 random bits. The arithmetic wraps around, so Python calls the compiled form too."""
    y = np.uint64(counter) * np.uint64(key)
    z = y + np.uint64(key)
    x = _swap_halves(y * y + y)
    x = _swap_halves(x * x + z)
    x = _swap_halves(x * x + y)
    fourth = x * x + z
    x = _swap_halves(fourth)
    return fourth ^ ((x * x + y) >> np.uint64(32))


@kernel
def draw(key: int, cycle: int, agent: int, purpose: int) -> float:
    """A number uniform in [0, 1)."""
    bits = squares(cycle * _COUNTERS_A_CYCLE + 4 * agent + purpose, key)
    return np.int64(bits >> np.uint64(11)) * 2.0**-53


@kernel
def _draw_for_all(key: int, cycle: int, purpose: int, out: Array) -> None:
    for agent in range(len(out)):
        out[agent] = draw(key, cycle, agent, purpose)


def shuffled(key: int, size: int, deal: int) -> np.ndarray:
    """Agents 0 to size - 1 in random order. Each `deal` is an independent shuffle."""
    draws = np.empty(size)
    _draw_for_all(key, deal, PLACEMENT, draws)
    return np.argsort(draws, kind="stable")
