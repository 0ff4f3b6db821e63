"""Two functions of C's mathematics that Numba does not offer as they are."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.cpu import CPUContext
from numba.core.typing import Signature
from numba.extending import intrinsic

of_reals: Callable[[Any], Callable[..., float]] = intrinsic


@of_reals
def c_pow(_: object, base: types.Number, exponent: types.Number) -> tuple:
    """The C library's, which Python calls. The optimiser may not put anything in its place."""

    def emit(
        context: CPUContext, builder: ir.IRBuilder, signature: Signature, args: list
    ) -> ir.Value:
        shape = ir.FunctionType(ir.DoubleType(), [ir.DoubleType()] * 2)
        function = cgutils.get_or_insert_function(builder.module, shape, "pow")
        function.attributes.add("nobuiltin")
        return builder.call(function, args)

    return types.float64(types.float64, types.float64), emit


@of_reals
def fma(_: object, a: types.Number, b: types.Number, c: types.Number) -> tuple:
    """a * b + c, rounded only once."""

    def emit(
        context: CPUContext, builder: ir.IRBuilder, signature: Signature, args: list
    ) -> ir.Value:
        return builder.fma(*args)

    return types.float64(types.float64, types.float64, types.float64), emit
