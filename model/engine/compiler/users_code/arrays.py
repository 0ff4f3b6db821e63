"""NumPy's functions as NumPy does them, where Numba's differ. All but `form_of` are compiled."""

import math
import operator
from collections.abc import Callable
from functools import cache
from inspect import isfunction
from typing import Any

import numpy as np
from numba import types
from numba.extending import register_jitable

from ..operations import Operation, element_of
from . import numpy_loops
from .numpy_loops import ROUNDING, WITH_POLES

run_loop: Any = numpy_loops.run_loop
_SIZE = 8  # of a real number, in bytes
_IN_ORDER = 8  # NumPy adds fewer numbers than this one after another.
_AT_ONCE = 8192  # It adds a larger table in batches, which differ between its versions.


def form_of(operation: Operation) -> Callable | None:
    """None where Numba's own will do."""
    function, kinds = operation.function, operation.kinds
    if not isinstance(element_of(operation.result), types.Float):
        return None
    if function in ROUNDING:
        return _on_arrays(function) if operation.has_arrays else _on_numbers(function)
    if not operation.has_arrays:
        return None
    if function is operator.pow:
        return _on_arrays(np.power) if isinstance(kinds[1], types.Array) else array_power
    if function in (np.dot, operator.matmul):
        product = _PRODUCTS[kinds[0].ndim, kinds[1].ndim]
        return _without_gaps(product) if function is np.dot else product
    if function is np.sum and (operation.keywords or len(kinds) > 1):
        return sums_along
    return {np.sum: total, np.mean: mean, np.var: variance, np.std: deviation}.get(function)


@cache
def in_place(function: Callable) -> Callable:
    """As in `a[1:] += a[:-1]`. Numba would read elements that it has just changed."""
    operate = register_jitable(function) if isfunction(function) else function

    def change(array: np.ndarray, other: Any) -> np.ndarray:
        array[:] = operate(array, other)
        return array

    return change


# Functions such as np.exp


@cache
def _on_numbers(ufunc: np.ufunc) -> Callable:
    name, has_poles = ufunc.__name__, ufunc in WITH_POLES

    def of_one(x: float) -> float:
        return _checked(run_loop(name, (float(x), 0.0), (1,), (0, 0)), has_poles)

    def of_two(x: float, y: float) -> float:
        return _checked(run_loop(name, (float(x), float(y), 0.0), (1,), (0, 0, 0)), has_poles)

    return of_one if ufunc.nin == 1 else of_two


@cache
def _on_arrays(ufunc: np.ufunc) -> Callable:
    name, has_poles = ufunc.__name__, ufunc in WITH_POLES

    def of_one(x: np.ndarray) -> np.ndarray:
        result = np.empty(x.shape)
        line, step = _lined_up(x, result)
        run_loop(name, (line, result), (result.size,), (step, _SIZE))
        return _all_checked(result, has_poles)

    def of_two(x: Any, y: Any) -> np.ndarray:
        result = np.empty((x + y).shape)
        (first, first_step), (second, second_step) = _lined_up(x, result), _lined_up(y, result)
        run_loop(name, (first, second, result), (result.size,), (first_step, second_step, _SIZE))
        return _all_checked(result, has_poles)

    return register_jitable(of_one if ufunc.nin == 1 else of_two)


_power = _on_arrays(np.power)


def array_power(array: np.ndarray, exponent: float) -> np.ndarray:
    """NumPy's operator takes three short cuts."""
    reals = np.ascontiguousarray(array).astype(np.float64)
    if exponent == 2:
        return reals * reals
    if exponent == 0.5:
        return np.sqrt(reals)
    if exponent == -1:
        return _all_checked(1 / reals, True)
    return _power(array, exponent)


@register_jitable
def _lined_up(values: Any, result: np.ndarray) -> tuple[np.ndarray, int]:
    """A real number for each element of the result, and the bytes from one to the next."""
    array = np.asarray(values, np.float64)
    line = _line_of(array)
    if line.size not in (1, result.size):
        line = (array * np.ones(result.shape)).ravel()
    return line, line.strides[0] if line.size > 1 else 0


@register_jitable
def _line_of(array: np.ndarray) -> np.ndarray:
    if array.ndim == 1:
        return array
    return array.ravel()


@register_jitable
def _checked(result: float, has_poles: bool) -> float:
    if has_poles and math.isinf(result):
        raise FloatingPointError("The result is infinite")
    return result


@register_jitable
def _all_checked(results: np.ndarray, has_poles: bool) -> np.ndarray:
    for result in results.flat:
        _checked(result, has_poles)
    return results


# Sums


@register_jitable
def total(array: np.ndarray) -> float:
    if array.ndim > 1 and (array.size > _AT_ONCE or array.strides[0] < array.strides[-1]):
        raise ValueError("So large a table, or a transposed one, must be added up row by row")
    if array.size < _IN_ORDER:
        so_far = 0.0
        for number in array.flat:
            so_far += number
        return so_far
    line, result = _line_of(np.asarray(array, np.float64)), np.zeros(1)
    run_loop("add", (result, line, result), (line.size,), (0, line.strides[0], 0))
    return result[0]


def sums_along(table: np.ndarray, axis: int) -> np.ndarray:
    """NumPy adds along the side that lies close in memory as it adds a line, and else in order."""
    if not -2 <= axis < 2:
        raise ValueError("A table has the axes 0 and 1")
    lines = table.T[:, :] if axis % 2 == 0 else table[:, :]
    is_close = abs(lines.strides[1]) < abs(lines.strides[0]) or len(lines) == 1
    sums = np.zeros(len(lines))
    for place, line in enumerate(lines):
        if is_close:
            sums[place] = total(line)
        else:
            for number in line:
                sums[place] += number
    return sums


@register_jitable
def mean(array: np.ndarray) -> float:
    return total(array) / array.size


@register_jitable
def variance(array: np.ndarray) -> float:
    gaps = array - mean(array)
    return mean(gaps * gaps)


def deviation(array: np.ndarray) -> float:
    return math.sqrt(variance(array))


# Products. A vector counts as a table of one row on the left, and of one column on the right.


def vector_by_vector(left: np.ndarray, right: np.ndarray) -> float:
    steps = (0, left.strides[0], right.strides[0], 0, 0, 0)
    return _product(left, right, 0.0, 1, 1, steps)


def table_by_vector(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    result = np.empty(len(left))
    _product(left, right, result, len(left), 1, (*left.strides, right.strides[0], 0, _SIZE, 0))
    return result


def vector_by_table(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    result = np.empty(right.shape[1])
    _product(left, right, result, 1, len(result), (0, left.strides[0], *right.strides, 0, _SIZE))
    return result


def table_by_table(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    result = np.empty((len(left), right.shape[1]))
    steps = (*left.strides, *right.strides, *result.strides)
    _product(left, right, result, len(left), right.shape[1], steps)
    return result


@register_jitable
def _product(
    left: np.ndarray, right: np.ndarray, result: Any, rows: int, columns: int, steps: tuple
) -> float:
    if left.shape[-1] != len(right):
        raise ValueError("The sides of a product do not match")
    sizes = (1, rows, len(right), columns)
    return run_loop("matmul", (left, right, result), sizes, (0, 0, 0, *steps))


@cache
def _without_gaps(product: Callable) -> Callable:
    """Unlike `@`, np.dot first copies a table whose rows have gaps between them."""
    multiply = register_jitable(product)

    def dot(left: np.ndarray, right: np.ndarray) -> Any:
        return multiply(_packed(left), _packed(right))

    return dot


@register_jitable
def _packed(array: np.ndarray) -> np.ndarray:
    is_packed = array.flags.c_contiguous or array.flags.f_contiguous
    return array if is_packed or (array.ndim == 1 and array.strides[0] > 0) else array.copy()


_PRODUCTS: dict[tuple[int, int], Callable] = {
    (1, 1): vector_by_vector,
    (2, 1): table_by_vector,
    (1, 2): vector_by_table,
    (2, 2): table_by_table,
}
