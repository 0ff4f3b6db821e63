"""Numba's pipeline for the pieces of a loop, with the checks that Python would make."""

import operator
from functools import partial
from typing import Any

from llvmlite import ir as llvm
from numba import types
from numba.core import cgutils, ir
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import register_pass
from numba.core.errors import TypingError
from numba.core.ir_utils import get_definition, guard
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering

from ....agents.fingerprint import is_library
from ....agents.parts import NOT_A_NUMBER, TOO_LARGE, Declared, Note, Notes
from .numba_types import Function, View, keep_apart, member_of

_REAL = llvm.DoubleType()
_REAL_POINTER = _REAL.as_pointer()
_CAN_OVERFLOW = {
    operator.add: "sadd_with_overflow",
    operator.sub: "ssub_with_overflow",
    operator.mul: "smul_with_overflow",
    operator.pow: "",
    operator.lshift: "",
}


class _CheckedLower(Lower):
    def lower_inst(self, inst: Any) -> Any:
        if isinstance(inst, ir.SetAttr) and isinstance(self.typeof(inst.target.name), View):
            self._check_attribute(inst)
        is_store = isinstance(inst, ir.SetItem | ir.StaticSetItem)
        if is_store and self._is_checked_array(inst.target):
            self._check_stored(inst.value.name)
        return super().lower_inst(inst)

    def _is_checked_array(self, array: ir.Var) -> bool:
        """Notes are not, since a check would keep the work of those that nobody reads."""
        source = guard(get_definition, self.func_ir, array)
        if isinstance(source, ir.Expr) and source.op == "getattr":
            owner = self.typeof(source.value.name)
            if isinstance(owner, View) and isinstance(member_of(owner, source.attr), Notes):
                return False
        return isinstance(self.typeof(array.name), types.Array)

    def _check_attribute(self, inst: ir.SetAttr) -> None:
        member = member_of(self.typeof(inst.target.name), inst.attr)
        kind = types.unliteral(self.typeof(inst.value.name))
        if not getattr(member, "writable", False):
            raise TypingError(f"{inst.attr} can be read, but not changed", inst.loc)
        if isinstance(member, Declared):
            fits = {bool: types.Boolean, int: types.Boolean | types.Integer}.get(
                member.kind, object
            )
            if not isinstance(kind, fits):
                raise TypingError(member.too_narrow, inst.loc)
            if not isinstance(member, Note):
                self._check_stored(inst.value.name)

    def _check_stored(self, name: str) -> None:
        if not self._is_ours:  # our own code works on bounded numbers
            self._check_number(self.typeof(name), self.loadvar(name))

    @property
    def _is_ours(self) -> bool:
        return self.fndesc.modname.partition(".")[0] == __name__.partition(".")[0]

    def lower_expr(self, kind: Any, expr: Any) -> Any:
        """Compiled `math.sqrt(-1)` gives NaN, where Python raises an error."""
        called = self.typeof(expr.func.name) if expr.op == "call" else None
        is_safe = getattr(called, "typing_key", 0) in (max, min, abs)
        if isinstance(called, Function):  # we check what a user's function hands to us
            is_safe = is_library(called.function) or not self._is_ours
        elif called and isinstance(kind, types.Integer) and not self._is_ours:  # as in int(NaN)
            for argument in expr.args:
                self._check_number(self.typeof(argument.name), self.loadvar(argument.name))
        operation = expr._kws.get("immutable_fn", expr._kws.get("fn"))
        if operation in _CAN_OVERFLOW and kind == types.int64 and not self._is_ours:
            self._check_size(operation, expr.lhs.name, expr.rhs.name)
        value = super().lower_expr(kind, expr)
        if (called and not is_safe) or operation is operator.pow:
            self._check_number(kind, value)
        return value

    def _check_size(self, operation: Any, *names: str) -> None:
        """Compiled whole numbers have 64 bits, and would wrap around."""
        builder, cast = self.builder, partial(self.context.cast, self.builder)
        if checked := _CAN_OVERFLOW[operation]:
            sides = (cast(self.loadvar(n), self.typeof(n), types.int64) for n in names)
            too_large = builder.extract_value(getattr(builder, checked)(*sides), 1)
        else:
            base, times = (cast(self.loadvar(n), self.typeof(n), types.float64) for n in names)
            if operation is operator.pow:
                advice = "A whole number to a negative power would be 0: write 2.0 ** -n"
                self._refuse_if(builder.fcmp_ordered("<", times, _REAL(0)), ValueError, advice)
            power = builder.module.declare_intrinsic("llvm.pow", [_REAL])
            size = builder.call(power, [base if operation is operator.pow else _REAL(2), times])
            size = size if operation is operator.pow else builder.fmul(base, size)
            too_large = builder.fcmp_ordered(">=", builder.fmul(size, size), _REAL(2.0**126))
        self._refuse_if(too_large, OverflowError, TOO_LARGE)

    def _check_number(self, kind: Any, value: Any) -> None:
        if isinstance(kind, types.Float):
            is_nan = self.builder.fcmp_unordered("uno", value, value)
            self._refuse_if(is_nan, ValueError, NOT_A_NUMBER)

    def _refuse_if(self, condition: llvm.Value, error: type[Exception], message: str) -> None:
        where = f", in line {self.loc.line} of {self.loc.short().split(':')[0]}"
        with cgutils.if_unlikely(self.builder, condition):
            self.call_conv.return_user_exc(
                self.builder, error, (message + where * (not self._is_ours),)
            )

    def post_lower(self) -> None:
        super().post_lower()
        for step in [each for block in self.function.blocks for each in block.instructions]:
            # Whole numbers wrap around; the optimiser may not assume that they never do.
            step.flags = [flag for flag in step.flags if flag != "nsw"]
            if step.opname in ("load", "store") and "tbaa" not in step.metadata:
                if step.operands[-1].type == _REAL_POINTER:
                    keep_apart(step, "arrays")
            elif step.opname in ("sitofp", "uitofp") and _is_flag(step.operands[0]):
                self._convert_without_branch(step)

    def _convert_without_branch(self, step: llvm.Instruction) -> None:
        """A flag hidden from the optimiser becomes 0.0 or 1.0 with no jump to mispredict."""
        flag = step.operands[0]
        builder = llvm.IRBuilder()
        builder.position_before(step)
        hidden = builder.asm(llvm.FunctionType(flag.type, [flag.type]), "", "=r,0", [flag], False)
        hidden.attributes.update(("readnone", "nounwind"))
        step.replace_usage(flag, hidden)


def _is_flag(value: Any) -> bool:
    return getattr(value, "opname", "") == "zext" and value.operands[0].type == llvm.IntType(1)


@register_pass(mutates_CFG=True, analysis_only=False)
class _CheckedLowering(NativeLowering):
    _name = "checked_lowering"

    @property
    def lowering_class(self) -> type:
        return _CheckedLower


class Pipeline(CompilerBase):
    def define_pipelines(self) -> list[Any]:
        passes = DefaultPassBuilder.define_nopython_pipeline(self.state)
        swap = {NativeLowering: _CheckedLowering}
        passes.passes = [(swap.get(step, step), title) for step, title in passes.passes]
        passes.finalize()
        return [passes]


class Piece(JITCodeLibrary):
    """Code that will only be inlined. Optimising each piece alone would take most of the time."""

    def add_linking_library(self, library: Any) -> None:
        if not isinstance(library, Piece):  # the loop links all pieces, each once
            super().add_linking_library(library)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True
