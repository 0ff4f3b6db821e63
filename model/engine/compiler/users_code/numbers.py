"""Operations on single numbers as Python does them, where Numba's differ. All are compiled."""

import math
import operator
import sys
from collections.abc import Callable, Iterable

from numba import types
from numba.extending import register_jitable

from .....agents.parts import TOO_LARGE
from ..operations import Operation
from ..origins import Origins
from .c_math import c_pow, fma
from .checks import is_not_negative

_SUM_IS_COMPENSATED = sys.version_info >= (3, 12)
_MOST_DIGITS = 22  # Up to 10 ** 22, powers of ten are exact as real numbers.


def form_of(operation: Operation, origins: Origins) -> Callable | None:
    """None where Numba's own will do."""
    function, operands = operation.function, operation.operands
    if operation.has_arrays:
        return None
    is_real = isinstance(operation.result, types.Float)
    if function in (operator.pow, math.pow):
        return real_power if is_real else whole_power
    if function is round and len(operands) == 2:
        return None if origins.is_numpys(operands[0], "round(x, digits)") else round_to_digits
    if function is sum and is_real and _SUM_IS_COMPENSATED:
        if any(origins.is_numpys(each, "sum()") for each in operands[::-1]):
            return None
        return compensated_sum if len(operands) == 1 else compensated_sum_from
    return {operator.lshift: shift_left, operator.rshift: shift_right}.get(function)


def real_power(base: float, exponent: float) -> float:
    """Numba would multiply, which rounds differently."""
    if base == 0 and exponent < 0:
        raise ZeroDivisionError("0 cannot be raised to a negative power")
    result = c_pow(base, exponent)
    if math.isinf(result) and math.isfinite(base) and math.isfinite(exponent):
        raise OverflowError("A power is too large for a real number")
    return result


def whole_power(base: int, exponent: int) -> int:
    is_not_negative(exponent)
    if abs(float(base)) ** exponent >= 2.0**63:
        raise OverflowError(TOO_LARGE)
    return base**exponent if abs(base) > 1 else base ** min(exponent, 2 + exponent % 2)


def shift_left(number: int, places: int) -> int:
    if places < 0:
        raise ValueError("negative shift count")
    places = min(places, 63)
    if (number << places) >> places != number or (number and places == 63):
        raise OverflowError(TOO_LARGE)
    return number << places


def shift_right(number: int, places: int) -> int:
    if places < 0:
        raise ValueError("negative shift count")
    return number >> min(places, 63)


def round_to_digits(number: float, digits: int) -> float:
    """Python rounds the exact value. Scaling it rounds too, so what that lost decides a tie."""
    if abs(digits) > _MOST_DIGITS:
        raise ValueError("round() takes up to 22 digits")
    scale = 10.0 ** abs(digits)
    scaled = number * scale if digits >= 0 else number / scale
    if not abs(scaled) < 2.0**53:  # It has no digits to lose.
        return number
    lost = fma(number, scale, -scaled) if digits >= 0 else fma(-scaled, scale, number)
    whole = float(round(scaled))
    if abs(scaled - whole) == 0.5 and lost != 0:
        whole = scaled + math.copysign(0.5, lost)
    return math.copysign(whole / scale if digits >= 0 else whole * scale, number)


def compensated_sum(numbers: Iterable[float]) -> float:
    return compensated_sum_from(numbers, 0.0)


@register_jitable
def compensated_sum_from(numbers: Iterable[float], start: float) -> float:
    """From Python 3.12, `sum` carries along what each addition loses, as Neumaier proposed."""
    total, lost = float(start), 0.0
    for number in numbers:
        after = total + number
        lost += (total - after) + number if abs(total) >= abs(number) else (number - after) + total
        total = after
    return total + lost if math.isfinite(lost) else total
