"""The compiled loop for a structure: from memory, from disk, or made afresh."""

import pickle
import threading
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from types import FunctionType
from typing import Any

import numpy as np
from numba import types
from numba.core.compiler_lock import global_compiler_lock

from ....agents.code.fingerprint import fingerprint
from ....agents.parts import Part
from ..loop.composing import constants_of
from ..state.structure import Structure
from ..versions import watcher_of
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


def kernel_of(structure: Structure, body: Callable) -> Kernel:
    """The compiled `body`, for the code and outside constants as they are now."""
    name = _name_of(structure, body, _state_of_code(structure))
    refresh_jitted(structure.users_parts)
    if name not in _kernels:
        with _compiling:
            if name not in _kernels:
                _kernels[name] = _compile(Unit(structure), body, name)
    return _kernels[name]


def is_in_memory(structure: Structure, body: Callable) -> bool:
    return _name_of(structure, body, _state_of_code(structure)) in _kernels


def is_at_hand(structure: Structure, body: Callable) -> bool:
    """Whether `kernel_of` would find it in memory or on disk, and compile nothing."""
    name = _name_of(structure, body, _state_of_code(structure))
    return name in _kernels or cache.holds(name)


def unpickled(data: bytes) -> Any:
    """Unpickling replaces the methods of a user's class, so no thread may be compiling them."""
    with global_compiler_lock:
        return pickle.loads(data)


def _state_of_code(structure: Structure) -> tuple:
    """Changes when a part or an equation is replaced, or a user's constant changes."""
    watcher = watcher_of(structure.parts)
    version, own = watcher.version(), [*structure.users_parts, *watcher.patches]
    return version, fingerprint(own) if own else ""


@lru_cache(maxsize=256)
def _name_of(structure: Structure, body: Callable, _state: tuple) -> str:
    """A digest of the compiler, and of all the code and constants that this loop reaches."""
    layout = structure.layout
    code = body, constants_of(structure), structure.known, structure.measuring
    places = layout.header, layout.slots, layout.tables, layout.shapes, layout.carried_blocks
    return fingerprint([code, _source_of_compiler(), places], with_ours=True)


@lru_cache(maxsize=1)
def _source_of_compiler() -> str:
    return fingerprint([path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py"))])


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
