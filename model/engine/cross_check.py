"""A net beneath the compiler: a new loop with users' code plays a few cycles beside Python.

The tests compare the two schedulers far more widely, but not on every user's processor and NumPy.
This plays copies of the world, once for each loop in a process, so it changes no result.
"""

from copy import deepcopy
from typing import Any

import numpy as np

from ...agents.common.errors import InputError
from .state.recording import AGENT_ROW, Recording

MOST_AGENTS = 1000  # For more, even one cycle in Python would be felt.
WARM_UP = 100  # cycles, in which tables fill with numbers that can show a difference
AGENT_CYCLES = 100


def cross_check(world: Any) -> None:
    """Refuse to go on if the two differ. A fault in the compiled run is left to the real one."""
    if world.size > MOST_AGENTS or world.structure.traces:
        return
    fast = deepcopy(world)
    _play_compiled(fast, WARM_UP)
    slow = deepcopy(fast)
    for _ in range(max(1, AGENT_CYCLES // world.size)):
        fast_row = _play_compiled(fast, 1)
        if fast.fault:
            return
        slow_row = _play_in_python(slow)
        if difference := _difference(fast, slow) or _in_rows(fast, fast_row, slow_row):
            names = " or ".join(part.__name__ for part in world.structure.users_parts)
            raise InputError(
                f"{names} gives different results when it is compiled: in cycle {fast.cycle} of a "
                f"check against Python, {difference} Use step(), or write that step more plainly."
            )


def _blank_row(world: Any, cycles: int) -> tuple[np.ndarray, np.ndarray]:
    world.make_room()
    recording = Recording(np.zeros((0, world.width)), np.zeros(0, AGENT_ROW))
    return recording.open([world.cycle + cycles], world, continuing=False)


def _play_compiled(world: Any, cycles: int) -> np.ndarray:
    rows, agent_rows = _blank_row(world, cycles)
    world.machine.play(world.cycle + cycles, False, rows, agent_rows)
    return rows[0]


def _play_in_python(world: Any) -> np.ndarray:
    rows, agent_rows = _blank_row(world, 1)
    world.cycle += 1
    with np.errstate(over="ignore"):  # The run itself would not warn of it.
        world.machine.match(compiled=False)
        world.view.play_phases(world.view)
        world.machine.measure(rows[0], agent_rows[0], compiled=False)
    return rows[0]


def _difference(fast: Any, slow: Any) -> str | None:
    if slow.fault:
        return f"only Python failed: {slow.fault.describe(slow.structure.users_parts)}"
    declared = fast.storage.layout.declared
    names = {key: each.name for key, each in declared.items() if each.role != "note"}
    for key, name in {"action": "action", "reward": "reward", **names}.items():
        if not np.array_equal(_column(fast, key), _column(slow, key), equal_nan=True):
            return f"they differ in {name}."
    return None


def _column(world: Any, key: str) -> np.ndarray:
    storage = world.storage
    return storage.table(key) if key in storage.layout.tables else storage[key]


def _in_rows(world: Any, fast: np.ndarray, slow: np.ndarray) -> str | None:
    differs = ~np.isclose(fast, slow, rtol=0, atol=0, equal_nan=True)
    return f"they differ in {world.row_names[differs.argmax()]}." if differs.any() else None
