"""Threads that share one compiled loop, and wait for each other inside it.

They meet at Python's own low-level locks, which work without the GIL. A thread spins for a moment
and then sleeps, so that waiting is quick on an idle machine and harmless on a busy one.
"""

import ctypes
import os
import re
from collections.abc import Callable
from functools import cache
from threading import Thread

import numpy as np

from ....agents.common.errors import InputError, quoted
from ....agents.parts import Columns

_new_lock = ctypes.PYFUNCTYPE(ctypes.c_ssize_t)(("PyThread_allocate_lock", ctypes.pythonapi))
_free_lock = ctypes.PYFUNCTYPE(None, ctypes.c_ssize_t)(("PyThread_free_lock", ctypes.pythonapi))
_take_lock = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.c_ssize_t, ctypes.c_int)(
    ("PyThread_acquire_lock", ctypes.pythonapi)
)
ARRIVED, GO = -2, -1  # the two gates of thread t are at 2 * t plus these
_SPINS = 3000


def cores() -> int:
    """How many cores this process may use: those it is given, or DILEMMAS_THREADS if fewer."""
    return min(checked_cap() or _cores_given(), _cores_given())


def checked_cap() -> int | None:
    cap = os.environ.get("DILEMMAS_THREADS", "").strip()
    if cap and not re.fullmatch("[1-9][0-9]{0,8}", cap):
        raise InputError(f"DILEMMAS_THREADS must be a whole number from 1, not {quoted(cap)}.")
    return int(cap) if cap else None


@cache
def _cores_given() -> int:
    import loky  # which knows a container's quota, and is slow to import

    return loky.cpu_count()


def together(count: int, work: Callable[[int, np.ndarray], None]) -> None:
    """Call `work(thread, gates)` on this thread, as thread 0, and on count - 1 others."""
    gates = np.array([_new_lock() for _ in range(2 * (count - 1))], np.int64)
    for lock in gates.tolist():
        _take_lock(lock, 0)
    others = [Thread(target=work, args=[n, gates], daemon=True) for n in range(1, count)]
    for other in others:
        other.start()
    work(0, gates)
    for other in others:
        other.join()
    for lock in gates.tolist():
        _free_lock(lock)


def acquire(lock: int, waits: int) -> int:
    """Take the lock, and say whether that was done. Only compiled code runs on several threads."""
    raise NotImplementedError


def release(lock: int) -> None:
    """Like `acquire`, this has only a compiled form, which compiler/intrinsics.py names."""
    raise NotImplementedError


def _pass(gate: int) -> None:
    for _ in range(_SPINS):
        if acquire(gate, 0):
            return
    acquire(gate, 1)


def arrive(world: Columns) -> None:
    """Thread 0 goes on once all have arrived; the others, once it has called `go_on`."""
    if world.thread:
        release(world.gates[2 * world.thread + ARRIVED])
        _pass(world.gates[2 * world.thread + GO])
    else:
        for other in range(1, world.threads):
            _pass(world.gates[2 * other + ARRIVED])


def go_on(world: Columns) -> None:
    for other in range(1, 1 if world.thread else world.threads):
        release(world.gates[2 * other + GO])


def meet(world: Columns) -> None:
    """Wait for all the other threads."""
    arrive(world)
    go_on(world)
