"""Turns a user's typed code into LLVM's, with the checks that Python would make."""

import math
import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir as llvm
from numba import types
from numba.core import ir
from numba.core.callconv import RETCODE_USEREXC
from numba.core.compiler import Flags
from numba.core.errors import TypingError
from numba.core.typing import Signature, signature

from .....agents.parts import TOO_LARGE, Declared, Note, Notes
from ...faults import number_of_line
from ..lowering import Lowering
from ..numba_types import Function, View, member_of
from ..operations import Operation, element_of, is_mask, operation_of, plain
from ..origins import Origins
from . import allowed, arrays, checks, numbers

_INFINITY = llvm.DoubleType()(math.inf)
_CAN_OVERFLOW = {
    operator.add: "sadd_with_overflow",
    operator.sub: "ssub_with_overflow",
    operator.mul: "smul_with_overflow",
    operator.neg: "ssub_with_overflow",
    abs: "ssub_with_overflow",
}
_KEEP_A_NUMBER = (max, min, abs, float, operator.neg, *allowed.ARRANGING)


class _Builder(llvm.IRBuilder):
    """A function that fails returns a code. Here, the code also tells the user's line."""

    place = 0

    def ret(self, code: llvm.Value) -> llvm.Value:
        has_no_line = self.icmp_signed("==", code, RETCODE_USEREXC)
        return super().ret(self.select(has_no_line, code.type(self.place), code))


class CheckedLowering(Lowering):
    def setup_function(self, description: Any) -> None:
        super().setup_function(description)
        self.builder = _Builder(self.entry_block)
        self.origins: Origins = self.metadata["origins"]()

    # Statements

    def lower_inst(self, inst: Any) -> None:
        self.builder.place = number_of_line(inst.loc.filename, inst.loc.line)
        if isinstance(inst, ir.SetItem | ir.StaticSetItem):
            self._check_stored(inst)
        super().lower_inst(inst)

    def check_attribute(self, inst: ir.SetAttr, member: Any) -> None:
        super().check_attribute(inst, member)
        kind, value = self.typeof(inst.value.name), self.loadvar(inst.value.name)
        if not isinstance(member, Declared):  # Those such as `mode` are kept in a single byte.
            if not isinstance(plain(kind), types.Boolean | types.Integer):
                raise TypingError(f"{inst.attr} is a whole number")
            self._check(checks.is_small, types.int64, self._cast_var(inst.value, types.int64))
        elif not isinstance(member, Note):
            self.check_number(kind, value)

    def _check_stored(self, inst: ir.SetItem | ir.StaticSetItem) -> None:
        container, kind = self.typeof(inst.target.name), self.typeof(inst.value.name)
        self._check_index(inst.target, getattr(inst, "index_var", inst.index))
        allowed.check_element(container, kind)
        if not isinstance(container, types.Array) or not isinstance(element_of(kind), types.Float):
            return
        if isinstance(container.dtype, types.Integer):
            self._check(checks.can_be_whole, kind, self.loadvar(inst.value.name))
        elif not self._is_a_note(inst.target):
            self.check_number(kind, self.loadvar(inst.value.name))

    def _check_index(self, container: ir.Var, index: ir.Var | None) -> None:
        if index is None:
            return
        kinds = self.typeof(container.name), self.typeof(index.name)
        allowed.check_index(kinds[1])
        if is_mask(kinds[1]):
            values = [self.loadvar(container.name), self.loadvar(index.name)]
            self._call(checks.mask_fits, types.none(*kinds), values)

    def _is_a_note(self, array: ir.Var) -> bool:
        """Notes are not checked, since that would keep the work of those that nobody reads."""
        source = self.func_ir._definitions[array.name][0]
        if not isinstance(source, ir.Expr) or source.op != "getattr":
            return False
        owner = self.typeof(source.value.name)
        return isinstance(owner, View) and isinstance(member_of(owner, source.attr), Notes)

    # Expressions

    def lower_expr(self, kind: types.Type, expr: ir.Expr) -> llvm.Value:
        if expr.op in ("getitem", "static_getitem"):
            self._check_index(expr.value, expr.index if expr.op == "getitem" else expr.index_var)
        elif expr.op in ("getiter", "exhaust_iter"):
            allowed.check_loop(self.typeof(expr.value.name))
        operation = operation_of(expr, self.func_ir, self.fndesc.typemap, self.fndesc.calltypes)
        if operation is None:
            return super().lower_expr(kind, expr)
        allowed.check_operation(operation, self.origins)
        if isinstance(operation.function, Function):
            self.origins.check_arguments(expr)
            return super().lower_expr(kind, expr)
        self._check_operands(operation)
        value = self._carry_out(operation, expr)
        self._check_result(operation, value)
        return self.context.cast(self.builder, value, operation.result, kind)

    def may_give_nan(self, expr: ir.Expr) -> bool:
        return False  # `_check_result` sees to it.

    def _carry_out(self, operation: Operation, expr: ir.Expr) -> llvm.Value:
        form = arrays.form_of(operation) or numbers.form_of(operation, self.origins)
        if operation.changes_an_array and (form or isinstance(operation.kinds[1], types.Array)):
            form = arrays.in_place(form or operation.function)
        if form is None:
            return super().lower_expr(operation.result, expr)
        operands = [*operation.operands, *operation.keywords.values()]
        kinds = [plain(self.typeof(each.name)) for each in operands]
        return self._call(
            form, signature(operation.result, *kinds), [*map(self._value_of, operands)]
        )

    def _check_operands(self, operation: Operation) -> None:
        for place, check in checks.checks_before(operation).items():
            self._check(check, operation.kinds[place], self._value_of(operation.operands[place]))
        if operation.function in _CAN_OVERFLOW and operation.result == types.int64:
            self._check_size(operation)

    def _check_size(self, operation: Operation) -> None:
        """Compiled whole numbers have 64 bits, and would wrap around."""
        sides = [self._cast_var(each, types.int64) for each in operation.operands]
        sides = sides if len(sides) == 2 else [sides[0].type(0), sides[0]]
        outcome = getattr(self.builder, _CAN_OVERFLOW[operation.function])(*sides)
        self.fail_if(self.builder.extract_value(outcome, 1), OverflowError, TOO_LARGE)

    def _check_result(self, operation: Operation, value: llvm.Value) -> None:
        result = operation.result
        if not isinstance(element_of(result), types.Float) or operation.function in _KEEP_A_NUMBER:
            return
        if isinstance(result, types.Array):
            self._check(checks.is_a_number, result, value)
        elif not isinstance(operation.function, types.Dispatcher):
            self.check_number(result, value)
        if operation.name.startswith("math."):
            self._check_range(operation, value)

    def _check_range(self, operation: Operation, value: llvm.Value) -> None:
        """Python's `math` never makes an infinity out of finite numbers."""
        failed = self._is_infinite(value)
        for operand in operation.operands:
            given = self._cast_var(operand, types.float64)
            failed = self.builder.and_(failed, self.builder.not_(self._is_infinite(given)))
        self.fail_if(failed, OverflowError, f"{operation.name} would be infinite")

    def _is_infinite(self, value: llvm.Value) -> llvm.Value:
        size = self.builder.module.declare_intrinsic("llvm.fabs", [value.type])
        return self.builder.fcmp_ordered("==", self.builder.call(size, [value]), _INFINITY)

    # Calling the plain functions of checks.py, numbers.py and arrays.py

    def _check(self, check: checks.Check, kind: types.Type, value: llvm.Value) -> None:
        check_all = checks.for_each(check) if isinstance(kind, types.Array) else check
        self._call(check_all, types.none(kind), [value])

    def _call(self, function: Callable, called: Signature, values: list[llvm.Value]) -> llvm.Value:
        flags: Any = Flags()
        flags.nrt = flags.forceinline = True
        piece = self.context.compile_subroutine(self.builder, function, called, flags=flags)
        return self.context.call_internal(self.builder, piece.fndesc, called, values)

    def _value_of(self, operand: ir.Var) -> llvm.Value:
        kind = self.typeof(operand.name)
        if isinstance(kind, types.BoundFunction):
            return self.loadvar(operand.name)
        return self._cast_var(operand, plain(kind))
