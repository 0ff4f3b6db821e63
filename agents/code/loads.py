"""What a function really loads, read from its bytecode.

A name alone says little: `reward` may be a global, a local, an attribute of `now` or one of a
module. So each load comes with its variable, and with the attributes that follow that.
"""

import dis
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FunctionType
from typing import NamedTuple

_OF_ATTRIBUTES = ("LOAD_ATTR", "LOAD_METHOD", "LOAD_SUPER_ATTR")
_OF_GLOBALS = ("LOAD_GLOBAL", "LOAD_NAME")
_OF_IMPORTS = ("IMPORT_NAME", "IMPORT_FROM")
_IN_BETWEEN = ("COPY", "EXTENDED_ARG")


class Load(NamedTuple):
    """`np.random.rand` is the variable np with two attributes."""

    variable: str  # It is empty for an expression, as in f(x).real.
    is_outside: bool  # whether the variable is a global, or one of an enclosing function
    attributes: tuple[str, ...]
    line: int | None

    @property
    def owner(self) -> str:
        """Of its last attribute, such as np.random."""
        return ".".join([self.variable, *self.attributes[:-1]])


def loads_of(function: FunctionType) -> tuple[Load, ...]:
    """Those of its lambdas and comprehensions too."""
    return _loads_in(function.__code__, function.__code__.co_freevars)


def attributes_read(function: FunctionType) -> set[str]:
    """Those of its arguments and its own values, and not those of modules or other globals."""
    return {name for load in loads_of(function) if not load.is_outside for name in load.attributes}


def attributes_asked(function: FunctionType, part: type) -> set[str]:
    """The same, without those that are the part's own. So `now.reward` counts, and a memory not."""
    itself = {*function.__code__.co_varnames[:1]} - {"now"}  # A rule or a helper has no `self`.
    names: set[str] = set()
    for load in loads_of(function):
        if load.attributes and not load.is_outside:
            is_own = load.variable in itself and hasattr(part, load.attributes[0])
            names.update(load.attributes[1:] if is_own else load.attributes)
    return names


@lru_cache(maxsize=4096)
def imports_in(code: CodeType) -> frozenset[str]:
    """The modules and names that it imports while it runs."""
    steps = dis.get_instructions(code)
    return frozenset(step.argval for step in steps if step.opname in _OF_IMPORTS)


@lru_cache(maxsize=4096)
def _loads_in(code: CodeType, enclosing: tuple[str, ...]) -> tuple[Load, ...]:
    loads = list(_own_loads(code, enclosing))
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            loads += _loads_in(inner, enclosing)
    return tuple(loads)


def _own_loads(code: CodeType, enclosing: tuple[str, ...]) -> Iterator[Load]:
    load = None
    for step in dis.get_instructions(code):
        goes_on = step.opname in (*_OF_ATTRIBUTES, *_IN_BETWEEN) and not step.is_jump_target
        if load and not goes_on:
            yield load
            load = None
        line = step.positions.lineno if step.positions else None
        if step.opname in _OF_ATTRIBUTES:
            load = load or Load("", False, (), line)
            load = load._replace(attributes=(*load.attributes, step.argval))
        elif step.opname in _OF_GLOBALS:
            load = Load(step.argval, True, (), line)
        elif step.opname == "LOAD_DEREF":
            load = Load(step.argval, step.argval in enclosing, (), line)
        elif "LOAD_FAST" in step.opname:  # One such step may load two variables.
            variable = step.argval if isinstance(step.argval, str) else step.argval[-1]
            load = Load(variable, False, (), line)
