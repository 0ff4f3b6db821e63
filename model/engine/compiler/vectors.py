"""Compiled forms of `agents/rows.py` for many actions, which compare a whole row at once."""

from functools import cache
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.cpu import CPUContext
from numba.core.typing import Signature
from numba.extending import intrinsic

from ....agents import rows
from .numba_types import INT, keep_apart

FEWEST = 5  # actions, below which a plain loop is as quick
_REAL, _LANE = ir.DoubleType(), ir.IntType(32)


@cache
def forms_for(actions: int) -> dict[Any, Any]:
    """For tables whose rows all hold this many values."""
    if actions < FEWEST:
        return {}

    @intrinsic
    def best_value(_: object, table: types.Array, state: types.Integer) -> tuple:
        def emit(context: CPUContext, builder: ir.IRBuilder, sig: Signature, args: list) -> Any:
            pieces = _row(context, builder, table, args, actions)
            return builder.extract_element(_best(builder, pieces), _LANE(0))

        return types.float64(table, types.int64), emit

    @intrinsic
    def best_action(_: object, table: types.Array, state: types.Integer) -> tuple:
        def emit(context: CPUContext, builder: ir.IRBuilder, sig: Signature, args: list) -> Any:
            pieces = _row(context, builder, table, args, actions)
            best, places = _best(builder, pieces), INT(1 << actions - 1)
            for first, piece in pieces.items():
                is_best = builder.fcmp_ordered("==", piece, best)
                bits = builder.zext(builder.bitcast(is_best, ir.IntType(piece.type.count)), INT)
                places = builder.or_(places, builder.shl(bits, INT(first)))
            return builder.cttz(places, cgutils.true_bit)

        return types.int64(table, types.int64), emit

    return {rows.best_value: best_value, rows.best_action: best_action}


def _row(
    context: CPUContext, builder: ir.IRBuilder, kind: types.Array, args: list, actions: int
) -> dict[int, ir.Value]:
    """Vectors that cover the row, by their first action. The last may overlap the one before."""
    table, state = context.make_array(kind)(context, builder, args[0]), args[1]
    cgutils.do_boundscheck(context, builder, state, builder.extract_value(table.shape, 0))
    start = cgutils.get_item_pointer(context, builder, kind, table, [state, INT(0)], True)
    lanes, pieces = 4, {}
    for first in (min(n, actions - lanes) for n in range(0, actions, lanes)):
        vector = ir.VectorType(_REAL, lanes).as_pointer()
        pieces[first] = builder.load(builder.bitcast(builder.gep(start, [INT(first)]), vector))
        pieces[first].align = 8
        keep_apart(pieces[first], "arrays")
    return pieces


def _best(builder: ir.IRBuilder, pieces: dict[int, ir.Value]) -> ir.Value:
    """A vector with the largest of all in each lane."""

    def larger(first: ir.Value, second: ir.Value) -> ir.Value:
        return builder.select(builder.fcmp_ordered(">", first, second), first, second)

    best, *others = pieces.values()
    while others:
        best, *others = *others[1:], larger(best, others[0])
    lanes = best.type.count
    for step in (1 << n for n in range(lanes.bit_length() - 1)):
        swapped = ir.Constant(ir.VectorType(_LANE, lanes), [n ^ step for n in range(lanes)])
        best = larger(best, builder.shuffle_vector(best, best, swapped))
    return best
