"""A variable that is read before it is set is an error in Python, where Numba would read 0."""

from typing import Any

from llvmlite import ir as llvm
from numba import types
from numba.core import analysis, cgutils, ir
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.cpu import CPUContext
from numba.core.errors import TypingError
from numba.core.ir_utils import build_definitions
from numba.core.typing import Signature
from numba.extending import intrinsic


@register_pass(mutates_CFG=False, analysis_only=False)
class CheckVariables(FunctionPass):
    """Gives each doubtful variable a flag. The optimiser drops those that are sure to be set."""

    _name = "check_variables"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        code = state.func_ir
        entry = code.blocks[min(code.blocks)]
        names = _with_copies(_doubtful(code), code)
        flags = {name: entry.scope.make_temp(entry.loc) for name in names}
        for block in code.blocks.values():
            block.body = [each for step in block.body for each in _checked(step, names, flags)]
        entry.body[:0] = [_assign(ir.Const(False, entry.loc), flag) for flag in flags.values()]
        code._definitions = build_definitions(code.blocks)
        return True


def _doubtful(code: ir.FunctionIR) -> list[str]:
    """The variables that some path through the code reads before it sets them."""
    uses = analysis.compute_use_defs(code.blocks)
    wanted = {label: set(names) for label, names in uses.usemap.items()}  # as each block begins
    before = None
    while wanted != before:
        before = {label: set(names) for label, names in wanted.items()}
        for label, block in code.blocks.items():
            for successor in block.terminator.get_targets():
                wanted[label] |= wanted[successor] - uses.defmap[label]
    return sorted(wanted[min(code.blocks)])


def _with_copies(names: list[str], code: ir.FunctionIR) -> dict[str, str]:
    """These variables and those that they are put aside in, each with the name that users know."""
    found = {name: name.partition(".")[0] for name in names}
    steps = [step for block in code.blocks.values() for step in block.find_insts(ir.Assign)]
    while copies := {
        step.target.name: found[step.value.name]
        for step in steps
        if _puts_aside(step, found) and step.target.name not in found
    }:
        found |= copies
    return found


def _puts_aside(step: ir.Inst, names: dict[str, str]) -> bool:
    """From Python 3.12, a comprehension puts its variable aside and back again, set or not."""
    if not isinstance(step, ir.Assign) or not isinstance(step.value, ir.Var):
        return False
    is_back = step.target.name.partition(".")[0] == names.get(step.value.name)
    return step.value.name in names and (step.target.is_temp or is_back)


def _checked(step: Any, names: dict[str, str], flags: dict[str, ir.Var]) -> list[ir.Inst]:
    """The step, after checks of the variables that it reads, and before a note of what it sets."""
    _refuse_the_unchecked(step)
    if _puts_aside(step, names):
        return [step, _assign(flags[step.value.name], flags[step.target.name])]
    read, after = step.list_vars(), []
    if isinstance(step, ir.Assign):
        read.remove(step.target)
        if step.target.name in flags:
            after = [_assign(ir.Const(True, step.loc), flags[step.target.name])]
    doubtful = [var.name for var in read if var.name in flags]
    before = [each for name in doubtful for each in _check(flags[name], names[name], step.loc)]
    return [*before, step, *after]


def _refuse_the_unchecked(step: ir.Inst) -> None:
    if isinstance(step, ir.Assign) and getattr(step.value, "op", None) == "make_function":
        advice = "a function that is handed on must be defined outside this one"
        raise TypingError(advice, step.loc)


def _check(flag: ir.Var, name: str, loc: ir.Loc) -> list[ir.Inst]:
    """The steps of the call `require_set(flag, name)`."""
    function, text, result = (flag.scope.make_temp(loc) for _ in range(3))
    return [
        _assign(ir.Global("require_set", require_set, loc), function),
        _assign(ir.Const(name, loc), text),
        _assign(ir.Expr.call(function, [flag, text], (), loc), result),
    ]


def _assign(value: Any, target: ir.Var) -> ir.Assign:
    return ir.Assign(value, target, value.loc)


@intrinsic(prefer_literal=True)
def require_set(_: object, is_set: types.Boolean, name: types.StringLiteral) -> tuple:
    message = f"The variable {name.literal_value} is read before it has been given a value"

    def emit(
        context: CPUContext, builder: llvm.IRBuilder, signature: Signature, args: list
    ) -> llvm.Value:
        with cgutils.if_unlikely(builder, builder.not_(args[0])):
            context.call_conv.return_user_exc(builder, UnboundLocalError, (message,))
        return context.get_dummy_value()

    return types.none(types.boolean, name), emit
