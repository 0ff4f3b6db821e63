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
_not_begun: dict[Structure, Callable] = {}  # in the order in which they were last asked for
_asking, _one_at_a_time = threading.Lock(), threading.Lock()


def ask_for(structure: Structure, body: Callable) -> Future[None] | None:
    """Return None if this loop is ready. If not, see that it is being made, and return that job."""
    if structure not in asked and is_in_memory(structure, body):
        return None
    with _asking:
        if structure not in asked:
            asked[structure], _not_begun[structure] = Future(), body
            threading.Thread(target=_compile_latest, daemon=True).start()
        elif structure in _not_begun:
            _not_begun[structure] = _not_begun.pop(structure)
        return asked[structure]


def _compile_latest() -> None:
    """Compile the loop that was asked for last, since users have often moved on from the others."""
    with _one_at_a_time, giving_way():
        with _asking:
            structure, body = _not_begun.popitem()
        _compile(structure, body)


def _compile(structure: Structure, body: Callable) -> None:
    try:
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
