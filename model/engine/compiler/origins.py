"""Whether a number is Python's or NumPy's. Numba has one type for both, but they differ at times.

`round(2.675, 2)` is 2.67 for a Python number, and 2.68 for an element of a table. Two of Python's
flags add up to 2, and two of NumPy's to True.
"""

import inspect
import math
import operator
from collections.abc import Iterable, Mapping
from enum import Flag, auto
from functools import reduce
from types import FunctionType
from typing import Any

import numpy as np
from numba import types
from numba.core import ir
from numba.core.errors import TypingError

from .numba_types import Class, Function, View, WorldType, member_of
from .operations import Operation, operation_of, plain


class Origin(Flag):
    """All that a value may be, or may hold."""

    PYTHON = auto()
    NUMPY = auto()
    ARGUMENT = auto()  # whatever the function's arguments are


_GIVE_PYTHONS = {int, float, bool, len, range, np.ndarray.item, operator.not_, operator.contains}
_GIVE_PYTHONS |= {operator.is_, operator.is_not, *filter(inspect.isbuiltin, vars(math).values())}
_ADD_TO_A_LIST = (list.append, list.extend, list.insert)
_CHANGING = (types.List, types.DictType)  # What is put into one is there under all its names.
_UNCLEAR = (
    "Python's numbers and NumPy's, such as a table's, differ in {}, and either may reach it. "
    "Put float() or int() around the value, or around each that goes into the list"
)


class Origins:
    """Of the variables of one function. Its callers ask it about its result and its arguments."""

    def __init__(self, code: ir.FunctionIR, kinds: Mapping[str, Any], calls: Mapping) -> None:
        self.code, self.kinds, self.calls = code, kinds, calls
        self.found: dict[str, Origin] = {}
        self.needs_pythons = ""  # what it does to its arguments, if that tells the two apart
        steps = [step for block in code.blocks.values() for step in block.body]
        before = None
        while self.found != before:  # Around a loop, one pass is not enough.
            before = dict(self.found)
            for step in steps:
                self._follow(step)
        self.result = self.of(step.value for step in steps if isinstance(step, ir.Return))
        given = (s.target for s in steps if isinstance(getattr(s, "value", None), ir.Arg))
        self.put_into_lists = self.of(v for v in given if isinstance(kinds[v.name], _CHANGING))

    def of(self, variables: Iterable[ir.Var]) -> Origin:
        return _joined(self.found.get(each.name, Origin(0)) for each in variables)

    def is_numpys(self, variable: ir.Var, use: str) -> bool:
        """For a use that tells the two apart. It is refused if the value may be either."""
        origin = self.of([variable])
        if not origin or (Origin.NUMPY in origin and origin != Origin.NUMPY):
            raise TypingError(_UNCLEAR.format(use))
        if Origin.ARGUMENT in origin:
            self.needs_pythons = use
        return Origin.NUMPY in origin

    def is_flag(self, variable: ir.Var) -> bool:
        """To NumPy, the product of two flags is a flag too."""
        source = self.code._definitions[variable.name][0]
        if isinstance(source, ir.Expr) and source.op == "binop" and source.fn is operator.mul:
            return Origin.NUMPY in self.of([variable]) and all(
                map(self.is_flag, source.list_vars())
            )
        return plain(self.kinds[variable.name]) == types.boolean

    def check_arguments(self, call: ir.Expr) -> None:
        """A function that tells the two apart has been compiled for Python's numbers."""
        callee = self._callee(call)
        if not callee or not callee.needs_pythons:
            return
        for argument in _arguments(call):
            is_array = isinstance(self.kinds[argument.name], types.Array)
            if not is_array and self.is_numpys(argument, callee.needs_pythons):
                raise TypingError(_UNCLEAR.format(callee.needs_pythons))

    def _callee(self, call: ir.Expr) -> "Origins | None":
        """Those of the function that is called, if it is one that we compile."""
        called = self.kinds[call.func.name]
        if not isinstance(called, Function):
            return None
        return _origins_in(called, self.calls[call].as_function().args)

    def _add(self, variable: ir.Var, origin: Origin) -> None:
        self.found[variable.name] = self.of([variable]) | origin

    def _follow(self, step: ir.Inst) -> None:
        if isinstance(step, ir.SetItem | ir.StaticSetItem):
            if not isinstance(self.kinds[step.target.name], types.Array):
                self._add(step.target, self.of([step.value]))
        elif isinstance(step, ir.Assign):
            kind = self.kinds[step.target.name]
            if isinstance(kind, types.Array):
                self._add(step.target, Origin.NUMPY)
            elif not isinstance(kind, View):
                self._add(step.target, self._of_value(step.value))
            if isinstance(kind, _CHANGING) and (other_name := _alias_in(step.value)):
                self._add(other_name, self.of([step.target]))

    def _of_value(self, value: Any) -> Origin:
        if isinstance(value, ir.Var):
            return self.of([value])
        if isinstance(value, ir.Arg):
            return Origin.ARGUMENT
        if not isinstance(value, ir.Expr):
            return _of_constant(value.value)
        if operation := operation_of(value, self.code, self.kinds, self.calls):
            return self._of_operation(operation, value)
        if value.op == "getattr":
            return self._of_attribute(value.value, value.attr)
        if value.op in ("getitem", "static_getitem"):
            return self.of([value.value])
        return self.of(value.list_vars())

    def _of_attribute(self, owner: ir.Var, name: str) -> Origin:
        kind = self.kinds[owner.name]
        if isinstance(kind, types.Module):
            return _of_constant(getattr(kind.pymod, name))
        if isinstance(kind, View | Class) and name not in ("world", "index"):
            member = member_of(kind, name)
            if isinstance(kind, View) and isinstance(getattr(member, "fget", None), FunctionType):
                return _origins_in(Function(kind.world, member.fget), (kind,)).result
            return _of_constant(member)
        if isinstance(kind, WorldType):
            return Origin.PYTHON
        if isinstance(kind, types.Array):
            return Origin.PYTHON if name in ("shape", "size", "ndim") else Origin.NUMPY
        return Origin.PYTHON if isinstance(kind, View) else self.of([owner])

    def _of_operation(self, operation: Operation, expr: ir.Expr) -> Origin:
        function, given = operation.function, self.of(operation.operands)
        if isinstance(function, Function | types.Dispatcher):
            return self._of_result(expr)
        if function in _GIVE_PYTHONS or (function is round and len(operation.operands) == 1):
            return Origin.PYTHON
        if operation.name.startswith("np."):
            return Origin.NUMPY
        if function in _ADD_TO_A_LIST:
            self._add(self.code.get_definition(expr.func).value, self.of(operation.operands[-1:]))
        is_arithmetic = expr.op != "call" or function in (round, divmod, operator.pow)
        is_number = isinstance(operation.result, types.Number | types.Boolean)
        if is_arithmetic and is_number:
            return _of_arithmetic([self.of([each]) for each in operation.operands])
        return given

    def _of_result(self, call: ir.Expr) -> Origin:
        if not (callee := self._callee(call)):
            return Origin.PYTHON
        for argument in _arguments(call):
            if isinstance(self.kinds[argument.name], _CHANGING):
                self._add(argument, callee.put_into_lists & ~Origin.ARGUMENT)
        if Origin.ARGUMENT not in callee.result:
            return callee.result
        return callee.result & ~Origin.ARGUMENT | self.of(_arguments(call))


def _alias_in(value: Any) -> ir.Var | None:
    """The variable that holds the very list which this value is."""
    if not isinstance(value, ir.Expr):
        return value if isinstance(value, ir.Var) else None
    if value.op == "inplace_binop":
        return value.lhs
    return value.value if value.op in ("getitem", "static_getitem") else None


def _of_arithmetic(operands: list[Origin]) -> Origin:
    """One number of NumPy's is enough to make the result NumPy's."""
    if Origin.NUMPY in operands or Origin(0) in operands:
        return _joined(operands) & Origin.NUMPY
    if all(Origin.PYTHON in each for each in operands):
        return _joined(operands)
    return _joined(operands) & ~Origin.PYTHON


def _joined(origins: Iterable[Origin]) -> Origin:
    return reduce(operator.or_, origins, Origin(0))


def _origins_in(called: Function, arguments: tuple) -> Origins:
    return called.world.unit.compiled[called.function, arguments].metadata["origins"]()


def _arguments(call: ir.Expr) -> list[ir.Var]:
    return [*call.args, *dict(call.kws).values(), *filter(None, [call.vararg])]


def _of_constant(value: Any) -> Origin:
    if isinstance(value, tuple):
        return _joined(map(_of_constant, value))
    return Origin.NUMPY if isinstance(value, np.generic | np.ndarray) else Origin.PYTHON
