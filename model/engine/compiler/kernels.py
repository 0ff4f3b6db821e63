"""The compiled loop for a structure: from memory, from disk, or made afresh."""

import threading
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from types import FunctionType
from typing import Any

import numpy as np
from numba import types

from ....agents.code.fingerprint import fingerprint
from ....agents.parts import Part
from ..loop import cycles as loop
from ..loop.composing import constants_of
from ..state.layout import Structure
from ..versions import version_of
from . import cache, intrinsics
from .jitted import refresh_jitted
from .unit import Unit

Kernel = Callable[[np.ndarray], None]
_kernels: dict[str, Kernel] = {}  # by fingerprint
_compiling = threading.Lock()

_LOOP: Any = None  # these two are given to each copy of `_kernel`
_BODY: Any = None


def _kernel(header: Any) -> None:
    world: Any = intrinsics.enter(_LOOP, header)  # type: ignore[call-arg]
    _BODY(world)
    intrinsics.leave(world, header)


def kernel_of(structure: Structure, body: Callable = loop.play) -> Kernel:
    """The compiled `body`, for the code and outside constants as they are now."""
    name = _name_of(structure, body, _state_of_code(structure))
    refresh_jitted(structure.users_parts)
    if name not in _kernels:
        with _compiling:
            if name not in _kernels:
                _kernels[name] = _compile(Unit(structure), body, name)
    return _kernels[name]


def is_compiled(structure: Structure, body: Callable = loop.play) -> bool:
    return _name_of(structure, body, _state_of_code(structure)) in _kernels


def _state_of_code(structure: Structure) -> tuple:
    """Changes when a part or an equation is replaced, or a user's constant changes."""
    own = structure.users_parts
    return version_of(structure.parts), fingerprint(own) if own else ""


@lru_cache(maxsize=256)
def _name_of(structure: Structure, body: Callable, _state: tuple) -> str:
    """A digest of the engine, and of all the code and constants that this loop reaches."""
    folder, layout = Path(__file__).parent.parent, structure.layout
    engine = [path.read_bytes() for path in sorted(folder.rglob("*.py"))]
    code = body, constants_of(structure), structure.known, structure.measuring
    return fingerprint([code, engine, layout.slots, layout.tables], with_ours=True)


def _compile(unit: Unit, body: Callable, name: str) -> Kernel:
    given = {"_LOOP": unit.stand_in(Part), "_BODY": unit.stand_in(body)}
    function = FunctionType(_kernel.__code__, {**globals(), **given})
    function.__qualname__ = f"loop_{name}"
    kernel = cache.compiled(function, name)
    try:
        kernel.compile((types.int64[::1],))
    finally:
        unit.forget()
    return kernel
