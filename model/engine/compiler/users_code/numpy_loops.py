"""Lets compiled code call NumPy's own inner loops, and so get the same last digit as NumPy.

On many processors, NumPy's `exp` is not the C library's, and its sums go in an order of its own.
"""

import ctypes
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.core.cpu import CPUContext
from numba.core.typing import Signature
from numba.extending import intrinsic

from ..numba_types import BYTES, INT

# Where one of these gives infinity, NumPy reports a division by zero.
WITH_POLES = (np.log, np.log2, np.log10, np.log1p, np.arctanh, np.power)
ROUNDING = (
    *WITH_POLES,
    *(np.exp, np.exp2, np.expm1, np.cbrt, np.hypot, np.logaddexp),
    *(np.sin, np.cos, np.tan, np.arcsin, np.arccos, np.arctan, np.arctan2),
    *(np.sinh, np.cosh, np.tanh, np.arcsinh, np.arccosh),
)
_address_in = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def _publish(ufunc: Any) -> object:
    """Give the loop for real numbers a name, by which code from the cache can find it too."""
    _, capsule = ufunc._resolve_dtypes_and_context((*[np.dtype(float)] * ufunc.nin, None))
    ufunc._get_strided_loop(capsule)
    address = _address_in(capsule, b"numpy_1.24_ufunc_call_info")
    binding.add_symbol(f"loop_of_numpy_{ufunc.__name__}", address)
    return capsule


_kept_alive = [_publish(ufunc) for ufunc in (*ROUNDING, np.add, np.matmul)]


@intrinsic(prefer_literal=True)
def run_loop(
    _: object,
    name: types.StringLiteral,
    operands: Any,
    sizes: types.UniTuple,
    steps: types.UniTuple,
) -> tuple:
    """Call that ufunc's loop on real arrays or numbers, the last of which is for the result.

    `sizes` and `steps` are as NumPy's C interface has them. A number comes back as the result.
    """

    def emit(
        context: CPUContext, builder: ir.IRBuilder, signature: Signature, args: list
    ) -> ir.Value:
        values = zip(operands, cgutils.unpack_tuple(builder, args[1]), strict=True)
        places = [_place_of(context, builder, kind, value) for kind, value in values]
        pointers = cgutils.pack_array(builder, [builder.bitcast(each, BYTES) for each in places])
        lists = [cgutils.alloca_once_value(builder, each) for each in (pointers, *args[2:])]
        loop, loop_context, loop_data = _published(builder, name.literal_value)
        shape = ir.FunctionType(ir.IntType(32), [BYTES] * 5).as_pointer()
        given = [loop_context, *(builder.bitcast(each, BYTES) for each in lists), loop_data]
        builder.call(builder.bitcast(loop, shape), given)
        is_number = isinstance(operands[-1], types.Float)
        return builder.load(places[-1]) if is_number else ir.DoubleType()(0)

    return types.float64(name, operands, types.unliteral(sizes), types.unliteral(steps)), emit


def _place_of(context: CPUContext, builder: ir.IRBuilder, kind: Any, value: ir.Value) -> ir.Value:
    if isinstance(kind, types.Array):
        return context.make_array(kind)(context, builder, value).data
    return cgutils.alloca_once_value(builder, value)


def _published(builder: ir.IRBuilder, name: str) -> list[ir.Value]:
    """The three pointers with which NumPy's `ufunc_call_info` begins."""
    module, symbol = builder.module, f"loop_of_numpy_{name}"
    info = module.globals.get(symbol) or ir.GlobalVariable(module, BYTES, symbol)
    return [builder.load(builder.gep(info, [INT(place)])) for place in range(3)]
