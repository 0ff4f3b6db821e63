"""Refuses a measure whose `add` uses a tally in a way that would depend on the blocks of agents.

It follows each tally's value from where it is read to where it is stored, in the steps into which
Numba breaks a function up. Nothing is compiled, so it guards `step()` too.
"""

import operator
from collections.abc import Iterator
from functools import lru_cache
from types import FunctionType
from typing import Any

from numba.core import ir
from numba.core.compiler import run_frontend
from numba.core.errors import NumbaError, UnsupportedBytecodeError
from numba.core.ir_utils import get_definition, guard

from ....agents.code.fingerprint import functions_reached
from ....agents.common.errors import InputError
from ....agents.now import Now
from ...measures.base import Maximum, Measure, Minimum, Sums, Tally
from ..faults import source_of, where_is


@lru_cache(maxsize=256)
def check_tallies(measure: type[Measure]) -> None:
    for function in functions_reached(measure, "add"):
        for tally in measure.tallies():
            if tally.name not in function.__code__.co_names:
                continue
            if line := _line_of_misuse(function, tally):
                place = function.__code__.co_filename, line
                raise InputError(
                    f"While {measure.__name__} adds up a cycle, it may use {tally.name} only as in "
                    f"`{tally.usage.format(tally.name)}`, and it does otherwise {where_is(place)}."
                    f"{source_of(place)}\nThere are Sum, Sums, Maximum and Minimum, and close() "
                    "can work with their final values.",
                    "measures",
                )


def _line_of_misuse(function: FunctionType, tally: Tally | Sums) -> int | None:
    try:
        code = run_frontend(function)
    except (NumbaError, UnsupportedBytecodeError):  # `run()` will refuse it, and say why.
        return None
    return min((step.loc.line for step in _Flow(code, tally).misuses()), default=None)


class _Flow:
    """`running` are the variables that hold the tally so far, with or without this agent's part."""

    def __init__(self, code: ir.FunctionIR, tally: Tally | Sums) -> None:
        self.code, self.tally = code, tally
        self.steps = [step for block in code.blocks.values() for step in block.body]
        self.running: set[str] = set()
        assignments = [step for step in self.steps if isinstance(step, ir.Assign)]
        while found := {s.target.name for s in assignments if self._carries_on(s)} - self.running:
            self.running |= found

    def misuses(self) -> Iterator[Any]:
        for step in self.steps:
            if isinstance(step, ir.Assign) and step.target.name in self.running:
                is_proper = self._carries_on(step)
            elif isinstance(step, ir.SetAttr) and self._is_tally(step.target, step.attr):
                is_proper = step.value.name in self.running
            elif isinstance(step, ir.SetItem) and step.target.name in self.running:
                is_proper = step.value.name in self.running and self._was_read_at(step.index)
            else:
                is_proper = not self._count_running(step.list_vars()) or self._asks_length(step)
            if not is_proper:
                yield step

    def _carries_on(self, step: ir.Assign) -> bool:
        """Whether it reads the tally, copies it, or joins another value to it."""
        value = step.value
        if not isinstance(value, ir.Expr):
            return isinstance(value, ir.Var) and value.name in self.running
        if value.op == "getattr":
            return self._is_tally(value.value, value.attr)
        if self._count_running(value.list_vars()) != 1:
            return False
        if isinstance(self.tally, Maximum | Minimum):
            return self._called(value) is (max if isinstance(self.tally, Maximum) else min)
        if value.op == "getitem":
            return value.value.name in self.running
        if value.op not in ("binop", "inplace_binop"):
            return False
        takes_away = value.fn in (operator.sub, operator.isub) and value.lhs.name in self.running
        return takes_away or value.fn in (operator.add, operator.iadd)

    def _is_tally(self, owner: ir.Var, name: str) -> bool:
        """A sum may be called `reward`, as an attribute of `now` is."""
        source = self._source_of(owner)
        if name != self.tally.name or not isinstance(source, ir.Arg):
            return False
        stores = (s for s in self.steps if isinstance(s, ir.SetAttr) and s.attr == name)
        is_written = any(self._source_of(each.target) is source for each in stores)
        return source.name == "self" or is_written or not hasattr(Now, name)

    def _was_read_at(self, index: ir.Var) -> bool:
        values = (step.value for step in self.steps if isinstance(step, ir.Assign))
        reads = (each for each in values if getattr(each, "op", "") == "getitem")
        places = (self._first_name(each.index) for each in reads if each.value.name in self.running)
        return self._first_name(index) in places

    def _first_name(self, variable: ir.Var) -> str:
        """Before it was copied."""
        return (guard(get_definition, self.code, variable, lhs_only=True) or variable).name

    def _asks_length(self, step: ir.Inst) -> bool:
        if not isinstance(step, ir.Assign) or not isinstance(step.value, ir.Expr):
            return False
        is_size = step.value.op == "getattr" and step.value.attr in ("size", "shape")
        return is_size or self._called(step.value) is len

    def _count_running(self, variables: list[ir.Var]) -> int:
        return sum(each.name in self.running for each in variables)

    def _called(self, value: Any) -> Any:
        is_call = isinstance(value, ir.Expr) and value.op == "call"
        source = self._source_of(value.func) if is_call else None
        return source.value if isinstance(source, ir.Global) else None

    def _source_of(self, variable: ir.Var) -> Any:
        """The one step that gives it its value, or None if there are several."""
        return guard(get_definition, self.code, variable)
