"""Compiles loops on another thread, one at a time, so that an app can go on answering."""

import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager

from ..state.structure import Structure
from .kernels import is_in_memory, kernel_of

SWITCH_INTERVAL = 1e-4  # seconds. At Python's 5 ms, others would wait that long at each NumPy call.

asked: dict[Structure, Future[None]] = {}  # compiles that are under way, and those that failed
_asking, _one_at_a_time = threading.Lock(), threading.Lock()


def ask_for(structure: Structure, body: Callable) -> Future[None] | None:
    """Return None if this loop is ready. If not, see that it is being made, and return that job."""
    if earlier := asked.get(structure):
        return earlier
    if is_in_memory(structure, body):
        return None
    with _asking:
        if structure not in asked:
            asked[structure] = Future()
            threading.Thread(target=_compile, args=(structure, body), daemon=True).start()
        return asked[structure]


def _compile(structure: Structure, body: Callable) -> None:
    try:
        with _one_at_a_time, giving_way():
            kernel_of(structure, body)
    except Exception as error:  # in a user's method or measure, most likely
        asked[structure].set_exception(error)
    else:
        with _asking:
            asked.pop(structure).set_result(None)


@contextmanager
def giving_way() -> Iterator[None]:
    """Make threads hand over the interpreter soon, since the compiler is mostly Python."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(SWITCH_INTERVAL)
    try:
        yield
    finally:
        sys.setswitchinterval(usual)
