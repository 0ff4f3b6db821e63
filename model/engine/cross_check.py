"""A net beneath the compiler: a new loop with users' code plays a few cycles beside Python.

The tests compare the two schedulers far more widely, but not on every user's processor and NumPy.
This plays copies of the world, once for each loop in a process, so it changes no result.
"""

from copy import deepcopy

import numpy as np

from ...agents.common.errors import InputError
from .compiler.kernels import Kernel
from .loop import cycles
from .snapshots import difference, state_of
from .state.recording import blank_rows
from .world import World

MOST_AGENTS = 1000  # For more, even one cycle in Python would be felt.
WARM_UP = 100  # cycles, in which tables fill with numbers that can show a difference
AGENT_CYCLES = 100

_passed: set[Kernel] = set()


def cross_check(world: World, kernel: Kernel) -> None:
    """Refuse to go on if the two differ. A fault in the compiled run is left to the real one."""
    if kernel in _passed or world.size > MOST_AGENTS or world.structure.traces:
        return
    fast = deepcopy(world)
    fast.make_room()
    _play(fast, kernel, WARM_UP)
    slow = deepcopy(fast)
    for _ in range(max(1, AGENT_CYCLES // world.size)):
        fast_row = _play(fast, kernel, 1)
        if fast.fault:
            break
        with np.errstate(over="ignore"):  # The run itself would not warn of it.
            slow_row = _play(slow, None, 1)
        if found := _in_state(fast, slow) or _in_rows(fast, fast_row, slow_row):
            names = " or ".join(part.__name__ for part in world.structure.users_parts)
            raise InputError(
                f"{names} gives different results when it is compiled: in cycle {fast.cycle} of a "
                f"check against Python, {found} Use step(), or write that step more plainly."
            )
    _passed.add(kernel)


def _play(world: World, kernel: Kernel | None, count: int) -> np.ndarray:
    """Play up to so many cycles, and return their row."""
    stop = world.cycle + count
    rows = blank_rows([stop], world.width)
    if not world.fault:
        world.call(kernel, cycles.play, {"stop": stop, "watching": 0}, {"rows": rows})
        world.cycle = world.reached[0]
        world.make_room_or_fail()
    return rows[0]


def _in_state(fast: World, slow: World) -> str | None:
    if slow.fault:
        return f"only Python failed: {slow.fault.describe(slow.structure.users_parts)}"
    name = difference(fast, state_of(slow))
    return name and f"they differ in {name}."


def _in_rows(world: World, fast: np.ndarray, slow: np.ndarray) -> str | None:
    differs = ~np.isclose(fast, slow, rtol=0, atol=0, equal_nan=True)
    return f"they differ in {world.row_names[differs.argmax()]}." if differs.any() else None
