"""Waiting for a loop that is being compiled in the background, and saying so on the page."""

import time
from collections.abc import Iterator
from concurrent.futures import Future, wait
from typing import Any

from ...model import CycleModel
from ...model.clock import clock_of
from ...model.engine.compiler import background
from ...model.engine.world import Compiling
from ..jobs import Status

SHORT = 30_000  # agent-cycles that are sooner played in Python than waited for


def is_slow(model: CycleModel) -> bool:
    """Have the model's loop compiled in the background, and say whether it is still without it."""
    model.world.compiling = Compiling.IN_BACKGROUND
    return _ask(model) is not None


def waiting_for(model: CycleModel) -> Iterator[Status]:
    """A job that ends when the model's loop is ready, or has turned out not to compile."""
    started, compiled = time.monotonic(), _ask(model)
    while compiled and not wait([compiled], 0.1).done:
        seconds = time.monotonic() - started
        yield f"Compiling a fast loop for these settings, once only: {seconds:.0f} s", None


def waiting_if_long(model: CycleModel, cycles: int) -> Iterator[Status]:
    if cycles > 1 and cycles * model.world.size > SHORT:
        yield from waiting_for(model)


def progress(model: CycleModel) -> dict[str, Any]:
    """For the page: whether the model's loop is on its way, or why there will be none."""
    compiled = background.asked.get(model.world.structure)
    fault = compiled.exception() if compiled and compiled.done() else None
    return {"under_way": bool(compiled) and not fault, "fault": fault and str(fault)[:1000]}


def _ask(model: CycleModel) -> Future[None] | None:
    return background.ask_for(model.world.structure, clock_of(model).loop_body())
