"""How one function serves both schedulers.

A `@rule` stays an ordinary Python function, which `step()` calls. A `@kernel` is a loop compiled
by Numba, with the rules that it calls compiled into it. Records (NumPy structured arrays) read as
`me.reward` in compiled code; `python_view` makes the same memory read that way in Python.
"""

import hashlib
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic, register_jitable

F = TypeVar("F", bound=Callable[..., Any])

Record: TypeAlias = Any  # one element of a structured array
Array: TypeAlias = Any  # a NumPy array, or its python_view

# Kernels allocate nothing, so they can do without Numba's reference counting (_nrt), which would
# cost more than the rules themselves. No fastmath: near-ties decide modes.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}
_sources = set(Path(__file__).parent.glob("*.py"))
_record_type = cache(np.ctypeslib.as_ctypes_type)


def rule(function: F) -> F:
    """Let compiled loops call this function too."""
    _sources.add(Path(function.__code__.co_filename))
    return cast(F, register_jitable(forceinline=True, **_OPTIONS)(function))


@rule
def indices(first: int, last: int) -> range:
    """A range known not to be negative, which spares compiled code a test at each look-up."""
    return range(first & 0x7FFFFFFF, last & 0x7FFFFFFF)


def digest_of(files: Iterable[Path]) -> str:
    """A short text that changes whenever one of the files does."""
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(files))).hexdigest()[:12]


def kernel(function: F) -> F:
    """Compile a function on first use, and keep the machine code on disk."""
    # Numba notices edits to the kernel's own file only. A digest of every rule in the cached
    # name makes an edit to any of them compile afresh.
    function.__qualname__ += "_" + digest_of(_sources)
    try:
        return cast(F, numba.njit(cache=True, nogil=True, **_OPTIONS)(function))
    except RuntimeError:  # nowhere to write a cache
        return cast(F, numba.njit(nogil=True, **_OPTIONS)(function))


def record(**fields: str) -> np.dtype:
    """A record type from field names and NumPy type codes."""
    return np.dtype(list(fields.items()), align=True)


def aligned_zeros(size: int) -> np.ndarray:
    """Zeros that start on a 64-byte cache line, so that no state's values straddle two."""
    block = np.zeros(size + 8)
    start = -block.ctypes.data % 64 // 8
    return block[start : start + size]


class _Records(dict):
    """A structured array's records by index, each made when it is first needed."""

    def __init__(self, array: np.ndarray) -> None:
        self._all = (_record_type(array.dtype) * len(array)).from_buffer(array)

    def __missing__(self, index: int) -> Record:
        return self.setdefault(index, self._all[index])


def python_view(array: np.ndarray) -> Array:
    """The array's own memory, with elements that Python reads quickly as plain numbers."""
    return _Records(array) if array.dtype.names else array.data


@intrinsic
def _prefetch(_context: Any, array: Any, index: Any) -> Any:
    """In a kernel: ask the processor to start loading array[index]. It changes no result."""

    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        data = context.make_array(array)(context, builder, args[0]).data
        pointer, i32 = ir.IntType(8).as_pointer(), ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [pointer, i32, i32, i32])
        hint = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=shape)
        address = builder.bitcast(builder.gep(data, [args[1]]), pointer)
        builder.call(hint, [address, i32(0), i32(3), i32(1)])
        return context.get_dummy_value()

    return numba.void(array, numba.int64), generate


@intrinsic
def _scratch_like(_context: Any, records: Any) -> Any:
    """In a kernel: a record on the stack. The compiler drops whatever is written and never read."""

    def generate(context: Any, builder: Any, _signature: Any, _args: Any) -> Any:
        place = cgutils.alloca_once(builder, context.get_data_type(records.dtype))
        place.align = 8
        return place

    return records.dtype(records), generate


scratch_like: Any = _scratch_like  # called as scratch_like(array)
prefetch: Any = _prefetch  # called as prefetch(array, index)
