"""Tells a user why a function cannot be compiled, and quotes its line."""

import re
from pathlib import Path
from types import FunctionType

from ....agents.code.fingerprint import outside_values
from ....agents.code.loads import loads_of
from ....agents.common.errors import InputError
from ..faults import source_of, where_is
from .numba_types import advice_on_constant

_ONLY_IN_PYTHON = {
    "print": "print works with step(), but not with run()",
    "breakpoint": "a breakpoint works with step(), but not with run()",
    "super": "name the base class in place of super(), as in AR.learn(self, now)",
}
_PLAINER = {
    r"No implementation of function .* >>> (.*)": r"there is no compiled form of \1",
    r"The use of yield in a closure.*": "put [ and ] around what it loops over, to make a list",
}


def refusal(function: FunctionType, cause: str, number: int | None = None) -> InputError:
    code, name = function.__code__, function.__qualname__.split("<locals>.")[-1]
    line = code.co_filename, number or code.co_firstlineno
    return InputError(
        f"{name} cannot be compiled, {where_is(line)}: {cause}.{source_of(line)}\n"
        "Compiled code can use numbers, tables, `math`, much of NumPy and functions of your own. "
        "step() runs any Python, as does a subclass of Learner.",
        "method",
    )


def refusal_for(error: Exception, function: FunctionType) -> InputError:
    """From one of Numba's errors, which are long."""
    return refusal(function, _cause_of(error), _line_of(error, function))


def check_function(function: FunctionType) -> None:
    """Refuse what Numba would, in plainer words."""
    if function.__code__.co_kwonlyargcount:
        raise refusal(function, "leave out the * before its arguments")
    values = outside_values(function)
    for load in (each for each in loads_of(function) if each.is_outside):
        if load.variable in _ONLY_IN_PYTHON and load.variable not in values:
            raise refusal(function, _ONLY_IN_PYTHON[load.variable], load.line)
        for length in range(len(load.attributes) + 1):
            name = ".".join([load.variable, *load.attributes[:length]])
            if advice := advice_on_constant(name, values.get(name)):
                raise refusal(function, advice, load.line)


def line_that_reads(attribute: str, function: FunctionType) -> int | None:
    return next((load.line for load in loads_of(function) if attribute in load.attributes), None)


def _cause_of(error: Exception) -> str:
    lines = (re.sub(r"\x1b\[\d*m", "", line).strip() for line in str(error).splitlines())
    causes = [line for line in lines if line and "pipeline" not in line] or [type(error).__name__]
    cause = " ".join(causes[: 1 + causes[0].endswith(":")])
    for numbas, ours in _PLAINER.items():
        cause = re.sub(numbas, ours, cause)
    return cause[:300].rstrip(".")


def _line_of(error: Exception, function: FunctionType) -> int | None:
    file = re.escape(Path(function.__code__.co_filename).name)
    found = re.search(rf'{file}(?:", line | \()(\d+)', str(error))
    return int(found[1]) if found else getattr(getattr(error, "loc", None), "line", None)
