"""What a piece of code takes from around it: to copy it, or to tell when it has been changed."""

import hashlib
import inspect
import sys
from argparse import Namespace
from collections.abc import Callable
from types import CellType, CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from .loads import attributes_read, loads_of

_OURS = __name__.partition(".")[0]
_users_packages: set[str] = set()


def outside_values(function: FunctionType) -> dict[str, Any]:
    """What the function takes from around it, by names such as RATE, lab and lab.config.RATE."""
    loads = [load for load in loads_of(function) if load.is_outside]
    names = sorted({load.variable for load in loads} & function.__globals__.keys())
    values = {name: function.__globals__[name] for name in names}
    cells = (cell.cell_contents for cell in function.__closure__ or ())
    values.update(zip(function.__code__.co_freevars, cells, strict=True))
    read = sorted(attributes_read(function))
    for load in sorted(loads, key=lambda load: (load.variable, load.attributes)):
        name = load.variable
        for attribute in load.attributes:
            owner, name = values.get(name), f"{name}.{attribute}"
            if isinstance(owner, ModuleType) and hasattr(owner, attribute):
                values[name] = getattr(owner, attribute)
        # A module that is handed on may be the owner of any attribute that the function reads.
        members = vars(values[name]) if isinstance(values.get(name), ModuleType) else {}
        values |= {f"{name}.{each}": members[each] for each in read if each in members}
    return values


def count_as_users(module: str) -> None:
    """A package that defines a method or a measure is a user's, wherever it is installed."""
    _users_packages.add(module.partition(".")[0])


def is_library(thing: Any, ours: bool = True) -> bool:
    """Whether a module, class or function is from an installed package, rather than a user's."""
    module = thing.__name__ if isinstance(thing, ModuleType) else str(thing.__module__)
    package = module.partition(".")[0]
    if package in ("__main__", _OURS):
        return ours and package == _OURS
    file = getattr(sys.modules.get(package), "__file__", None) or ""
    is_installed = "-packages" in file and package not in _users_packages
    return is_installed or package in sys.stdlib_module_names


def with_outside(function: FunctionType, change: Callable[[Any], Any]) -> FunctionType:
    """A copy in which each value from outside is replaced by what `change` makes of it."""
    values = outside_values(function)

    def changed(name: str) -> Any:
        value = values[name]
        if not isinstance(value, ModuleType) or is_library(value, ours=False):
            return change(value)
        module = ModuleType(value.__name__)
        for member in values:
            owner, _, attribute = member.rpartition(".")
            if owner == name:
                setattr(module, attribute, changed(member))
        return module

    scope = {name: changed(name) for name in values if "." not in name}
    cells = tuple(CellType(scope.pop(name)) for name in function.__code__.co_freevars)
    scope["__name__"] = function.__module__
    copy = FunctionType(function.__code__, scope, function.__name__, function.__defaults__, cells)
    copy.__kwdefaults__, copy.__qualname__ = function.__kwdefaults__, function.__qualname__
    return copy


def frozen(function: FunctionType, callers: tuple[FunctionType, ...] = ()) -> FunctionType:
    """A copy that no later change to the user's variables can alter."""

    def fixed(value: Any) -> Any:
        if isinstance(value, FunctionType) and not is_library(value) and value not in callers:
            return frozen(value, (*callers, function))
        return value.copy() if isinstance(value, np.ndarray) else value

    return with_outside(function, fixed)


def users_functions(*roots: Any) -> list[FunctionType]:
    """The user's functions among these functions and classes, and all that those call."""
    waiting, seen, found = list(roots), set(), []
    while waiting:
        each = waiting.pop()
        each = getattr(each, "fget", None) or getattr(each, "__func__", None) or each
        each = getattr(each, "func", None) or getattr(each, "py_func", each)
        if isinstance(each, type) and is_library(each):
            each = getattr(each, "function", None)  # A user's rule is held by a class of ours.
        if isinstance(each, type | FunctionType) and each not in seen and not is_library(each):
            seen.add(each)
            if isinstance(each, type):
                waiting += [*each.__bases__, *vars(each).values()]
            else:
                found.append(each)
                waiting += outside_values(each).values()
    return found


def functions_reached(part: type, *names: str) -> set[FunctionType]:
    """These methods of a class, and the functions and methods that they may call."""
    waiting, found = [getattr(part, name) for name in names], set()
    while waiting:
        each = waiting.pop()
        each = getattr(each, "fget", each)
        if (
            isinstance(each, FunctionType)
            and each not in found
            and not is_library(each, ours=False)
        ):
            found.add(each)
            waiting += [*outside_values(each).values(), *_methods_of_classes(each)]
            waiting += [getattr(part, name, None) for name in attributes_read(each)]
    return found


def _methods_of_classes(function: FunctionType) -> list[Any]:
    """As in AR.learn(self, now)."""
    outside = outside_values(function)
    loads = (load for load in loads_of(function) if load.is_outside and load.attributes)
    named = ((outside.get(load.owner), load.attributes[-1]) for load in loads)
    return [getattr(owner, name, None) for owner, name in named if isinstance(owner, type)]


class _Scope(NamedTuple):
    with_ours: bool  # whether this package's code counts
    with_lines: bool  # whether it matters where in which file the code stands


def fingerprint(code: Any, with_ours: bool = False, with_lines: bool = True) -> str:
    """It covers the helpers and constants that the code reaches, and is the same in any process."""
    essence = _essence(code, {}, _Scope(with_ours, with_lines))
    return hashlib.sha256(repr(essence).encode()).hexdigest()[:16]


def _essence(value: Any, seen: dict[int, Any], scope: _Scope) -> Any:
    if value is None or isinstance(value, int | float | str | bytes | np.generic | np.dtype):
        return value
    if isinstance(value, np.ndarray):
        return value.shape, value.dtype, hashlib.sha256(value.tobytes()).digest()
    if isinstance(value, set | frozenset):
        return sorted(repr(_essence(each, {}, scope)) for each in value)
    if isinstance(value, list | tuple | dict):
        items = value.items() if isinstance(value, dict) else value
        return [*getattr(value, "_fields", ()), *(_essence(each, seen, scope) for each in items)]
    if isinstance(value, CodeType):
        where = value.co_filename, value.co_firstlineno, value.co_linetable  # which errors quote
        constants = _essence(value.co_consts, seen, scope)
        names = value.co_names, value.co_varnames[: value.co_argcount + value.co_kwonlyargcount]
        return where if scope.with_lines else None, value.co_code, names, constants
    if id(value) in seen:
        return seen[id(value)][0]
    seen[id(value)] = f"again {len(seen)}", value
    return _essence(_pieces(value, scope), seen, scope)


def _pieces(value: Any, scope: _Scope) -> Any:
    """What decides how a class, a function or some other object behaves."""
    value = getattr(value, "py_func", value)  # of a function that Numba has compiled
    if isinstance(value, ModuleType):
        return value.__name__
    if isinstance(value, type | FunctionType) and is_library(value, not scope.with_ours):
        return value.__name__
    if isinstance(value, FunctionType):
        return value.__code__, value.__defaults__, value.__kwdefaults__, outside_values(value)
    if isinstance(value, type):
        return value.__bases__, {k: v for k, v in vars(value).items() if k[:2] != "__"}
    if isinstance(value, property):
        return value.fget
    if inspect.isroutine(value) or isinstance(value, np.ufunc | staticmethod):
        return getattr(value, "__func__", None) or getattr(value, "__name__", None)
    if isinstance(value, SimpleNamespace | Namespace) or not is_library(type(value)):
        return type(value), getattr(value, "__dict__", None)
    return type(value).__name__, [getattr(value, n, None) for n in ("key", "func", "args")]
