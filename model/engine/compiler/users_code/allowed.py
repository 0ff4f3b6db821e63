"""What a user's compiled code may do: that which is known to give what Python gives.

tests/model/engine/compiler/test_as_python.py tries every function here both ways. Add one there
before you list it.
"""

import inspect
import math
import operator
from collections.abc import Iterator

import numpy as np
from numba import types
from numba.core.errors import TypingError

from .....agents.code.fingerprint import is_library
from ..numba_types import Function
from ..operations import Operation, element_of, is_mask, plain
from ..origins import Origin, Origins
from . import variables
from .numpy_loops import ROUNDING

# These only make arrays, or move their elements about.
ARRANGING = {
    *(np.array, np.asarray, np.zeros, np.ones, np.full, np.empty, np.eye, np.arange),
    *(np.zeros_like, np.ones_like, np.full_like, np.empty_like, np.copy, np.astype),
    *(np.reshape, np.ravel, np.transpose, np.flip, np.roll, np.repeat, np.concatenate, np.append),
    *(np.where, np.sort, np.argsort, np.unique, np.shape, np.float64, np.int64, np.bool_),
    *(np.stack, np.hstack, np.vstack, np.column_stack, np.identity, np.diag, np.size),
    *(np.ndarray.fill, np.ndarray.flatten, np.ndarray.item, np.ndarray.sort),
}
_ADDING = {np.sum, np.mean, np.var, np.std, np.dot}
NUMPY = {
    *ARRANGING,
    *ROUNDING,
    *_ADDING,
    *(np.add, np.subtract, np.multiply, np.divide, np.floor_divide, np.mod, np.negative),
    *(np.abs, np.sign, np.sqrt, np.square, np.floor, np.ceil, np.trunc, np.rint, np.round),
    *(np.max, np.min, np.argmax, np.argmin, np.maximum, np.minimum, np.clip, np.ptp, np.median),
    *(np.prod, np.cumsum, np.cumprod, np.diff, np.outer, np.linspace),
    *(np.all, np.any, np.count_nonzero, np.nonzero, np.flatnonzero, np.array_equal, np.isclose),
    *(np.isnan, np.isinf, np.isfinite, np.logical_and, np.logical_or, np.logical_not),
    *(np.searchsorted, np.digitize, np.bincount, np.argwhere, np.allclose, np.fabs),
    *(np.equal, np.not_equal, np.less, np.less_equal, np.greater, np.greater_equal),
}
PYTHON = {
    *(abs, min, max, sum, round, divmod, int, float, bool, str),
    *(len, range, slice, enumerate, zip, sorted, list, set),
    *(list.append, list.extend, list.insert, list.pop, list.copy, list.sort, list.reverse),
    *(list.count, list.index, list.remove, tuple.index, set.add),
    *(dict.get, dict.keys, dict.values, dict.items),
    *(math.exp, math.expm1, math.log, math.log2, math.log10, math.log1p, math.sqrt, math.pow),
    *(math.sin, math.cos, math.tan, math.asin, math.acos, math.atan, math.atan2),
    *(math.sinh, math.cosh, math.tanh, math.asinh, math.acosh, math.atanh, math.erf, math.erfc),
    *(math.floor, math.ceil, math.trunc, math.fabs, math.copysign, math.degrees, math.radians),
    *(math.isnan, math.isinf, math.isfinite, math.gcd, math.frexp, math.ldexp, math.nextafter),
}
_USUAL = (types.boolean, types.int64, types.float64)
_START_IT_WIDER = "start it with the kind of number that it is to hold or meet, as in [0.0, 0.0]"
_FLAG_ARITHMETIC = (operator.add, operator.sub, operator.neg, operator.pos, abs)


def check_operation(operation: Operation, origins: Origins) -> None:
    """Refuse it if compiled code might give another result than Python."""
    function = operation.function
    if isinstance(function, Function):
        causes = _of_our_own(operation)
    elif isinstance(function, types.Type):  # such as an exception, or a user's numba.njit
        return
    else:
        causes = _of_a_library(operation, origins)
    if cause := next(causes, None):
        raise TypingError(cause)


def check_index(index: types.Type) -> None:
    if any(map(is_mask, getattr(index, "types", ()))):
        raise TypingError("an array of flags must be the only index, as in table[state][flags]")


def check_element(container: types.Type, value: types.Type) -> None:
    """Numba's lists hold one kind of number, and would cut others down to it."""
    if isinstance(container, types.List) and _is_wider(
        getattr(value, "dtype", value), container.dtype
    ):
        raise TypingError(_START_IT_WIDER)


def check_loop(container: types.Type) -> None:
    if isinstance(container, types.Set):
        raise TypingError("a set has no fixed order: loop over sorted(...), or use a list")


def _is_wider(given: types.Type, wanted: types.Type) -> bool:
    kinds = [plain(given), plain(wanted)]
    return all(kind in _USUAL for kind in kinds) and _USUAL.index(kinds[0]) > _USUAL.index(kinds[1])


def _of_our_own(operation: Operation) -> Iterator[str]:
    """Our functions, such as `now.count`, rely on getting whole numbers where they ask for them."""
    called = operation.function
    if not is_library(called.function):
        return
    parameters = list(inspect.signature(called.function).parameters.values())[bool(called.this) :]
    for parameter, kind in zip(parameters, operation.kinds, strict=False):
        if parameter.annotation is int and isinstance(kind, types.Float):
            yield f"{called.function.__name__} takes a whole number: put int() around it"


def _of_a_library(operation: Operation, origins: Origins) -> Iterator[str]:
    function, kinds, name = operation.function, operation.kinds, operation.name
    module = str(getattr(function, "__module__", ""))
    if module == "numba.core.unsafe.eh":
        yield "try and except work with step(), but not with run(): test for the case with an if"
    if module.startswith("numba.") or module == variables.__name__:
        return  # The compiler itself has put this call here.
    if module != operator.add.__module__ and function not in NUMPY and function not in PYTHON:
        yield f"{name} is not known to give the same result when it is compiled"
    if function not in ARRANGING and function not in (int, float, len):
        for kind in map(element_of, [*kinds, operation.result]):
            if isinstance(kind, types.Number) and kind not in _USUAL and _computes(operation):
                yield f"it computes with {kind}: use Python's numbers, or 64 bits"
    yield from _of_arguments(operation)
    if _would_be_cut_down(operation):
        yield _START_IT_WIDER
    if kinds and all(map(origins.is_flag, operation.operands)):
        yield from _of_flags(operation, origins)
    if function not in (len, sorted, min, max, set.add, operator.contains):
        for kind in kinds:
            check_loop(kind)


def _would_be_cut_down(operation: Operation) -> bool:
    """Whether Numba would turn a real number into the whole ones of a list, a set or an array."""
    first, *others = operation.kinds or [types.none]
    extends_list = operation.is_in_place and isinstance(first, types.List)
    clips_array = operation.function is np.clip and isinstance(first, types.Array)
    if not (extends_list or clips_array or isinstance(first, types.Set)):
        return False
    return any(_is_wider(getattr(kind, "dtype", kind), first.dtype) for kind in others)


def _computes(operation: Operation) -> bool:
    return isinstance(element_of(operation.result), types.Number)


def _of_arguments(operation: Operation) -> Iterator[str]:
    """Some functions give the same only in their usual use."""
    function, kinds, name = operation.function, operation.kinds, operation.name
    has_reals = any(isinstance(kind, types.Float) for kind in kinds)
    if function in (range, np.arange, str) and has_reals:
        yield f"{name} takes only whole numbers here"
    if function is np.argsort and "kind" not in operation.keywords:
        yield 'np.argsort orders equal values in a way of its own, unless it has kind="mergesort"'
    if function in ROUNDING and types.boolean in map(element_of, kinds):
        yield f"{name} of True or False is a rough number: put float() around it"
    if function in (operator.lshift, operator.rshift) and operation.has_arrays:
        yield "only single numbers can be shifted"
    if len(kinds) + len(operation.keywords) > _most_arguments(operation):
        yield f"{name} does not take these arguments when it is compiled"


def _most_arguments(operation: Operation) -> float:
    """We have forms of our own for these, with no options but the axis of a table's sum."""
    function = operation.function
    if isinstance(function, np.ufunc):
        return function.nin
    if function is np.sum and getattr(operation.kinds[0], "ndim", 0) == 2:
        return 2 if operation.keywords.keys() <= {"axis"} else 1
    if function in _ADDING:
        return 2 if function is np.dot else 1
    return len(operation.kinds) if function in (round, sum) else math.inf


def _of_flags(operation: Operation, origins: Origins) -> Iterator[str]:
    """Python counts True as 1. For NumPy, True + True is True, and ~True is False."""
    function, operands = operation.function, operation.operands
    if function is operator.invert and origins.of(operands) != Origin.NUMPY:
        yield "in Python, ~True is -2: write `not`"
    is_identity = function in (operator.is_, operator.is_not)
    if is_identity and any(origins.is_numpys(each, "`is`") for each in operands):
        yield "NumPy's True is not Python's: leave out `is`"
    use = "sums of comparisons"
    if function in _FLAG_ARITHMETIC and any(origins.is_numpys(each, use) for each in operands):
        yield "NumPy's True and False, as from a table, are no numbers: put int() around each"
