"""One view of operators and calls: `a ** b`, `pow(a, b)` and `table.sum()` look alike here."""

import operator
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.core import ir

from .numba_types import Function

# These do the same as the function beside them.
_SAME = {pow: operator.pow, np.amax: np.max, np.amin: np.min, np.around: np.round}


class Operation(NamedTuple):
    function: Any  # For a method, it is the one of its class, or NumPy's function of that name.
    operands: list[ir.Var]  # A method's object comes first.
    kinds: list[Any]  # Numba's types of the operands
    keywords: dict[str, ir.Var]
    result: types.Type
    is_in_place: bool = False

    @property
    def name(self) -> str:
        """As a user would write it."""
        name = getattr(self.function, "__name__", str(self.function))
        if self.function is getattr(np, name, None):
            return f"np.{name}"
        module = getattr(self.function, "__module__", None) or "builtins"
        return name if module in ("builtins", "__main__") else f"{module}.{name}"

    @property
    def has_arrays(self) -> bool:
        return any(isinstance(kind, types.Array) for kind in self.kinds)

    @property
    def changes_an_array(self) -> bool:
        return self.is_in_place and isinstance(self.kinds[0], types.Array)


def plain(kind: types.Type) -> types.Type:
    """Without what is known of its value, or that it may be None. A method gives its object."""
    if isinstance(kind, types.BoundFunction):
        return plain(kind.this)
    return types.unliteral(kind.type if isinstance(kind, types.Optional) else kind)


def element_of(kind: types.Type) -> types.Type:
    """The type of an array's elements, or of a single number."""
    return kind.dtype if isinstance(kind, types.Array) else plain(kind)


def is_mask(kind: types.Type) -> bool:
    return isinstance(kind, types.Array) and kind.dtype == types.boolean


def operation_of(
    expr: ir.Expr, code: ir.FunctionIR, kinds: Mapping[str, types.Type], calls: Mapping
) -> Operation | None:
    """None if the expression is no operator or call."""
    if expr.op == "call":
        function, operands = _called(expr, code, kinds[expr.func.name])
    elif expr.op == "unary":
        function, operands = expr.fn, [expr.value]
    elif expr.op == "binop":
        function, operands = expr.fn, [expr.lhs, expr.rhs]
    elif expr.op == "inplace_binop":
        function, operands = expr.immutable_fn, [expr.lhs, expr.rhs]
    else:
        return None
    given = [plain(kinds[each.name]) for each in operands]
    keywords = dict(expr.kws) if expr.op == "call" else {}
    result, is_in_place = calls[expr].return_type, expr.op == "inplace_binop"
    return Operation(_SAME.get(function, function), operands, given, keywords, result, is_in_place)


def _called(call: ir.Expr, code: ir.FunctionIR, called: types.Type) -> tuple[Any, list[ir.Var]]:
    if isinstance(called, types.BoundFunction):
        return _method_of(called.this, code.get_definition(call.func).attr), [call.func, *call.args]
    if isinstance(called, types.NumberClass):
        return np.dtype(str(called.instance_type)).type, [*call.args]
    if isinstance(
        called, Function | types.Dispatcher | types.ExceptionClass | types.NamedTupleClass
    ):
        return called, [*call.args]
    return getattr(called, "typing_key", called), [*call.args]


def _method_of(owner: types.Type, name: str) -> Any:
    if isinstance(owner, types.Array | types.Number) and name != "sort":
        return getattr(np, name, None) or getattr(np.ndarray, name, name)
    classes = {types.Array: np.ndarray, types.List: list, types.BaseTuple: tuple}
    classes |= {types.DictType: dict, types.Set: set}
    found = (getattr(each, name) for kind, each in classes.items() if isinstance(owner, kind))
    return next(found, name)
