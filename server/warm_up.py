"""Compiles the fast loops in the background, so that the page can say so and stay alive."""

import threading
import time
from collections.abc import Iterator
from functools import cache

from ..model import MODELS

_ready = {kind: threading.Event() for kind in MODELS}
Status = tuple[str, float | None]  # what a long job is doing, and the share done if it is known


def _compile_all() -> None:
    for kind, model in MODELS.items():
        try:
            model().run(1)
        finally:
            _ready[kind].set()


@cache
def start() -> float:
    """Returns when it was first called."""
    threading.Thread(target=_compile_all, daemon=True).start()
    return time.monotonic()


def waiting_for(kind: str) -> Iterator[Status]:
    started = start()
    while not _ready[kind].wait(0.1):
        seconds = time.monotonic() - started
        yield f"Compiling the fast loop, on the first start only: {seconds:.0f} s", None
