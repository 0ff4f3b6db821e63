"""Imports the library when a command runs, and not for its `--help`."""

import gc
from collections.abc import Callable
from functools import cache, wraps
from importlib import import_module
from typing import Any


def with_library(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def run(**options: Any) -> None:
        _import_library()
        command(**options)

    return run


@cache
def _import_library() -> None:
    """Import the library. Its many objects last to the end, so the garbage collector skips them."""
    gc.disable()
    import_module("..model", __package__)
    gc.freeze()
    gc.enable()
