"""Waiting for a loop that is being compiled in the background, and saying so on the page."""

import time
from collections.abc import Iterator
from concurrent.futures import wait
from typing import Any

from ...model import CycleModel
from ...model.interface import ask_for_loop, compile_in_background, loop_job, outline_of
from ..jobs import Status

SHORT = 30_000  # agent-cycles that are sooner played in Python than waited for


def is_slow(model: CycleModel) -> bool:
    """Have the model's loop compiled in the background, and say whether it is still without it."""
    compile_in_background(model)
    return ask_for_loop(model) is not None


def waiting_for(model: CycleModel) -> Iterator[Status]:
    """A job that ends when the model's loop is ready, or has turned out not to compile."""
    started, compiled = time.monotonic(), ask_for_loop(model)
    while compiled and not wait([compiled], 0.1).done:
        seconds = time.monotonic() - started
        yield f"Compiling a fast loop for these settings, once only: {seconds:.0f} s", None


def waiting_if_long(model: CycleModel, cycles: int) -> Iterator[Status]:
    if cycles > 1 and cycles * outline_of(model).size > SHORT:
        yield from waiting_for(model)


def progress(model: CycleModel) -> dict[str, Any]:
    """For the page: whether the model's loop is on its way, or why there will be none."""
    compiled = loop_job(model)
    fault = compiled.exception() if compiled and compiled.done() else None
    return {"under_way": bool(compiled) and not fault, "fault": fault and str(fault)[:1000]}
