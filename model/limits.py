"""Limits of size, checked before anything is allocated."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Annotated, NamedTuple

from pydantic import Field

from ..agents.common.errors import InputError
from ..agents.common.spec import Whole, checker
from ..agents.luck import MAX_AGENTS, MAX_CYCLES

GB = 2**30
MEMORY_VARIABLE = "DILEMMAS_MEMORY_GB"


class Limits(NamedTuple):
    memory: float  # bytes, for one model or one recording
    agents: int
    advice: str = ""


_in_force: ContextVar[Limits | None] = ContextVar("limits", default=None)


def current() -> Limits:
    if narrowed := _in_force.get():
        return narrowed
    text = os.environ.get(MEMORY_VARIABLE, "4")
    if not text.replace(".", "", 1).isdecimal():
        raise InputError(f"{MEMORY_VARIABLE} must be a number of gigabytes, not {text!r}.")
    gigabytes = min(float(text), 64)  # tables are indexed with 32 bits
    return Limits(gigabytes * GB, MAX_AGENTS, f" {MEMORY_VARIABLE} sets the limit.")


@contextmanager
def limited_to(limits: Limits) -> Iterator[None]:
    """Apply other limits to what this thread builds inside the block."""
    token = _in_force.set(limits)
    try:
        yield
    finally:
        _in_force.reset(token)


def size_text(size: float) -> str:
    if size > 1e30:
        return "more memory than exists"
    if size < 2**20:
        return f"{size / 1024:,.0f} kB"
    return f"{size / GB:,.1f} GB" if size >= GB else f"{size / 2**20:,.1f} MB"


def check_memory(size: float, what: str, remedy: str, field: str | None = None) -> None:
    limits = current()
    if size > limits.memory:
        raise InputError(
            f"{what} would need {size_text(size)}; the limit is {size_text(limits.memory)}. "
            f"{remedy}{limits.advice}",
            field,
        )


def check_agents(count: int, field: str) -> None:
    limit = current().agents
    if not 2 <= count <= limit:
        raise InputError(f"A model needs from 2 to {limit:,} agents, not {count:,}.", field)


Cycles = Annotated[Whole, Field(ge=1, le=MAX_CYCLES)]
check_cycles = checker(Annotated[Whole, Field(ge=0, le=MAX_CYCLES)], "cycles")
check_window = checker(Cycles, "window")
