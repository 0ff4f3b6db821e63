"""Rough estimates of the time, memory and disk that trials need."""

import math

from ....model import limits
from ....model.interface import Cost

WORK_A_SECOND = 25_000_000  # on one core; work is in agent-cycles of a small group
_SLOWNESS_OF_PYTHON = 300  # where agents of the user's own class take their turns
_WORK_A_ROW = 100
_BYTES_A_ROW = 250  # of results, on disk


def work_of_trial(size: Cost, cycles: int, rows: int, has_own_agents: bool) -> float:
    slowness = _SLOWNESS_OF_PYTHON if has_own_agents else 1
    return size.start_work + size.cycle_work * cycles * slowness + _WORK_A_ROW * rows


def describe_time(work: float, may_stop_early: bool) -> str:
    bound = "if no trial stops early, " if may_stop_early else ""
    return f"Time: {bound}roughly {math.ceil(work / WORK_A_SECOND):,} s, divided among the cores."


def describe_room(memory: float, rows: int) -> str:
    """State the memory that one model needs, and the disk that this many rows of results do."""
    in_memory, on_disk = limits.size_text(memory), limits.size_text(rows * _BYTES_A_ROW)
    return f"Memory: about {in_memory} for each worker's model. Disk: about {on_disk}."
