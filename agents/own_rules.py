"""Users' self-evaluation rules: plain functions that the compiled loop calls by address.

Only the rule is compiled, in a fraction of a second; the loop stays as it is.
"""

import ctypes
import dis
import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numba
from llvmlite import ir
from numba import types
from numba.core.errors import NumbaError
from numba.extending import intrinsic, overload

from .compiler import Record
from .errors import InputError
from .fingerprint import fingerprint, outside_values
from .population import NOTE

Rule = Callable[[Record], float]
_RuleInC = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_void_p)
_WRITABLE = ("mode", "memory1", "memory2", "memory3", "memory4")


def compile_rule(function: Any) -> Any:
    """The rule as machine code, at `.address`, with outside names fixed at their present values."""
    for step in dis.get_instructions(function):
        if step.opname == "STORE_ATTR" and step.argval not in _WRITABLE:
            raise InputError(
                f"The rule {function.__name__} changes {step.argval}. A rule may change only "
                "mode and memory1 to memory4; use a local variable for anything else.",
                "method",
            )
    for value in outside_values(function).values():
        origin = f"{getattr(value, '__module__', '')}.{getattr(value, '__name__', '')}"
        if "random" in origin.split("."):
            raise InputError(
                f"The rule {function.__name__} draws random numbers, which the model's seed would "
                "not repeat. Subclass Learner, and use self.luck().",
                "method",
            )
    return _compile(function, fingerprint(function))


@lru_cache(maxsize=32)
def _compile(function: Rule, _fingerprint: str) -> Any:
    compiled = numba.njit(error_model="numpy", boundscheck=True)(function)

    def entry(note: Any) -> float:
        now = numba.carray(note, 1)[0]
        try:
            return compiled(now)
        except Exception:  # an exception cannot cross the C call; the model reports the NaN
            return math.nan

    try:
        return numba.cfunc(types.float64(types.CPointer(numba.from_dtype(NOTE))))(entry)
    except (NumbaError, TypeError) as error:
        lines = [line for line in str(error).splitlines() if line and "pipeline" not in line]
        raise InputError(
            f"The rule {function.__name__} cannot be compiled: {lines[0][:200]}\nA rule takes one "
            "argument, uses numbers, `math` and that argument's fields, and returns a number. "
            "For anything else, subclass Learner.",
            "method",
        ) from None


def call_rule(address: int, now: Record) -> float:
    """Call a compiled rule on a note."""
    return _RuleInC(address)(ctypes.addressof(now))


@intrinsic
def _call_address(_context: Any, address: Any, now: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        function = ir.FunctionType(ir.DoubleType(), [args[1].type])
        return builder.call(builder.inttoptr(args[0], function.as_pointer()), [args[1]])

    return types.float64(address, now), generate


@overload(call_rule)
def _call_rule_in_kernels(address, now):  # type: ignore[no-untyped-def]  # must match the lambda
    return lambda address, now: _call_address(address, now)
