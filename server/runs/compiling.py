"""Compiles loops in the background. Until its loop is ready, a model plays in plain Python.

The results are the same to the bit, so a run may change from one to the other at any cycle.
"""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from typing import Any

from ...model.engine.mesa.overrides import needs_single_steps
from ..jobs import Status

SHORT = 30_000  # agent-cycles that are sooner played in Python than waited for
SWITCH_INTERVAL = 1e-4  # seconds. At Python's 5 ms, a tab would wait that long at each NumPy call.

_asked: dict[Any, Future[None]] = {}  # by structure: compiles under way, and those that failed
_asking, _one_at_a_time = threading.Lock(), threading.Lock()


def choose_speed(model: Any) -> None:
    """Let the model use its loop if that is ready. If not, ask for it, and play in Python."""
    model._interpreted = _ask(model) is not None


def waiting_for(model: Any) -> Iterator[Status]:
    """A job that ends when the model's loop is ready, or has turned out not to compile."""
    started, compiled = time.monotonic(), _ask(model)
    while compiled and not wait([compiled], 0.1).done:
        seconds = time.monotonic() - started
        yield f"Compiling a fast loop for these settings, once only: {seconds:.0f} s", None


def waiting_if_long(model: Any, cycles: int) -> Iterator[Status]:
    if cycles > 1 and cycles * model.world.size > SHORT:
        yield from waiting_for(model)


def progress(model: Any) -> dict[str, Any]:
    """For the page: whether the model's loop is on its way, or why there will be none."""
    compiled = _asked.get(model.world.structure)
    fault = compiled.exception() if compiled and compiled.done() else None
    return {"under_way": bool(compiled) and not fault, "fault": fault and str(fault)[:1000]}


def _ask(model: Any) -> Future[None] | None:
    """None if the model has all that it needs."""
    structure = model.world.structure
    if earlier := _asked.get(structure):
        return earlier
    is_ready, make = model._compiler()
    if is_ready() or needs_single_steps(model):
        return None
    with _asking:
        if structure not in _asked:
            _asked[structure] = Future()
            threading.Thread(target=_compile, args=(structure, make), daemon=True).start()
        return _asked[structure]


def _compile(structure: Any, make: Callable[[], object]) -> None:
    try:
        with _one_at_a_time, giving_way():
            make()
    except Exception as error:  # in a user's method or measure, most likely
        _asked[structure].set_exception(error)
    else:
        with _asking:
            _asked.pop(structure).set_result(None)


@contextmanager
def giving_way() -> Iterator[None]:
    """The compiler and busy tabs are mostly Python, so they must hand over the interpreter soon."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(SWITCH_INTERVAL)
    try:
        yield
    finally:
        sys.setswitchinterval(usual)
