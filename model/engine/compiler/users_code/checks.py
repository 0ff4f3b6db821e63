"""The errors that Python or NumPy would raise and Numba would not. All are compiled."""

import math
import operator
from collections.abc import Callable
from functools import cache

import numpy as np
from numba import types
from numba.extending import register_jitable

from .....agents.parts import NOT_A_NUMBER, TOO_LARGE
from ..operations import Operation, element_of

Check = Callable[[float], None]
_DIVIDING = (operator.truediv, operator.floordiv, operator.mod)
_NUMPY_DIVIDING = (np.divide, np.floor_divide, np.mod)
_TO_WHOLE = (int, round, math.floor, math.ceil, math.trunc, np.int64, np.astype)


def checks_before(operation: Operation) -> dict[int, Check]:
    """The checks that its operands need, by their places."""
    function = operation.function
    is_whole = isinstance(element_of(operation.result), types.Integer)
    if function in _NUMPY_DIVIDING or (function in _DIVIDING and operation.has_arrays):
        return {1: is_not_zero}
    if function is np.power or (function is operator.pow and operation.has_arrays):
        return {1: is_not_negative} if is_whole else {}
    if function in _TO_WHOLE and isinstance(element_of(operation.kinds[0]), types.Float):
        return {0: can_be_whole} if is_whole else {}
    return {}


@register_jitable
def is_a_number(value: float) -> None:
    if math.isnan(value):
        raise ValueError(NOT_A_NUMBER)


def is_not_zero(divisor: float) -> None:
    if divisor == 0:
        raise ZeroDivisionError("division by zero")


@register_jitable
def is_not_negative(exponent: float) -> None:
    if exponent < 0:
        raise ValueError("A whole number to a negative power would be 0: write 2.0 ** -n")


def can_be_whole(value: float) -> None:
    is_a_number(value)
    if abs(value) >= 2.0**63:
        raise OverflowError(TOO_LARGE)


def is_small(code: float) -> None:
    if not 0 <= code < 128:
        raise ValueError("A mode, a cause or the conditions must be one of their few codes")


def mask_fits(array: np.ndarray, flags: np.ndarray) -> None:
    for side, length in enumerate(flags.shape):
        if array.shape[side] != length:
            raise IndexError("The array of flags is not as long as the one that it picks from")


@cache
def for_each(check: Check) -> Callable[[np.ndarray], None]:
    """The same check, of every element of an array."""
    check_one = register_jitable(check)

    def check_all(array: np.ndarray) -> None:
        for value in array.flat:
            check_one(value)

    return check_all
