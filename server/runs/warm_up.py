"""Compiles the loops that tabs start with, before anybody asks for them."""

import threading

from ...model import MODELS, CycleModel
from ..jobs import finished
from . import compiling


def start(served: CycleModel | None = None) -> None:
    threading.Thread(target=_compile_all, args=(served,), daemon=True).start()


def _compile_all(served: CycleModel | None) -> None:
    """One after another, so that a tab that needs some other loop gets the next turn."""
    for model in filter(None, [served, *(kind() for kind in MODELS.values())]):
        finished(compiling.waiting_for(model))
