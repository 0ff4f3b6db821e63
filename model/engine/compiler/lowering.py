"""How a piece's typed code becomes LLVM's. A user's code gets more checks, in users_code/."""

import operator
from functools import cache, partial
from typing import Any

from llvmlite import ir as llvm
from numba import types
from numba.core import cgutils, ir
from numba.core.errors import TypingError
from numba.core.lowering import Lower

from ....agents.code.fingerprint import is_library
from ....agents.parts import NOT_A_NUMBER, Array, Declared
from .numba_types import Function, View, keep_apart, member_of
from .origins import Origins

_REAL_POINTER = llvm.DoubleType().as_pointer()


class Lowering(Lower):
    """Our own code works on bounded numbers, so it checks only what others hand to it."""

    def setup_function(self, description: Any) -> None:
        super().setup_function(description)
        traced = partial(Origins, self.func_ir, description.typemap, description.calltypes)
        self.metadata["origins"] = cache(traced)  # A user's function that calls this one may ask.

    def lower_inst(self, inst: ir.Inst) -> None:
        if isinstance(inst, ir.SetAttr) and isinstance(self.typeof(inst.target.name), View):
            self.check_attribute(inst, member_of(self.typeof(inst.target.name), inst.attr))
        super().lower_inst(inst)

    def check_attribute(self, inst: ir.SetAttr, member: Any) -> None:
        if isinstance(member, Array):
            raise TypingError(member.cannot_be_replaced, inst.loc)
        if not getattr(member, "writable", False):
            usual = f"{inst.attr} can be read, but not changed"
            raise TypingError(getattr(member, "why_read_only", usual), inst.loc)
        kind = types.unliteral(self.typeof(inst.value.name))
        if isinstance(member, Declared):
            fitting = {bool: types.Boolean, int: types.Boolean | types.Integer}
            if not isinstance(kind, fitting.get(member.kind, object)):
                raise TypingError(member.too_narrow, inst.loc)

    def lower_expr(self, kind: types.Type, expr: ir.Expr) -> llvm.Value:
        value = super().lower_expr(kind, expr)
        if self.may_give_nan(expr):
            self.check_number(kind, value)
        return value

    def may_give_nan(self, expr: ir.Expr) -> bool:
        """Compiled `math.sqrt(-1)` gives NaN, where Python raises an error."""
        if expr.op != "call":
            return expr.op == "binop" and expr.fn is operator.pow
        called = self.typeof(expr.func.name)
        if isinstance(called, Function):
            return not is_library(called.function)
        return getattr(called, "typing_key", None) not in (max, min, abs)

    def check_number(self, kind: types.Type, value: llvm.Value) -> None:
        if isinstance(kind, types.Float):
            is_nan = self.builder.fcmp_unordered("uno", value, value)
            self.fail_if(is_nan, ValueError, NOT_A_NUMBER)

    def fail_if(self, condition: llvm.Value, error: type[Exception], message: str) -> None:
        with cgutils.if_unlikely(self.builder, condition):
            self.call_conv.return_user_exc(self.builder, error, (message,))

    def post_lower(self) -> None:
        super().post_lower()
        for step in [each for block in self.function.blocks for each in block.instructions]:
            # Whole numbers wrap around; the optimiser may not assume that they never do.
            step.flags = [flag for flag in step.flags if flag != "nsw"]
            if step.opname in ("load", "store") and "tbaa" not in step.metadata:
                if step.operands[-1].type == _REAL_POINTER:
                    keep_apart(step, "arrays")
            elif step.opname in ("sitofp", "uitofp") and _is_flag(step.operands[0]):
                _convert_without_branch(step)


def _convert_without_branch(step: llvm.Instruction) -> None:
    """A flag hidden from the optimiser becomes 0.0 or 1.0 with no jump to mispredict."""
    flag = step.operands[0]
    builder = llvm.IRBuilder()
    builder.position_before(step)
    hidden = builder.asm(llvm.FunctionType(flag.type, [flag.type]), "", "=r,0", [flag], False)
    hidden.attributes.update(("readnone", "nounwind"))
    step.replace_usage(flag, hidden)


def _is_flag(value: Any) -> bool:
    return getattr(value, "opname", "") == "zext" and value.operands[0].type == llvm.IntType(1)
