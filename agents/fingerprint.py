"""A digest of what a user's class or function does, to tell when it has been changed."""

import hashlib
import inspect
import sys
from argparse import Namespace
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np


def fingerprint(code: Any) -> str:
    """It covers the helpers and constants that the code reaches, and is the same in any process."""
    return hashlib.sha256(repr(_essence(code, set())).encode()).hexdigest()[:12]


def names_in(code: CodeType) -> Iterator[str]:
    """The global names and attributes that the code uses."""
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from names_in(inner)


def outside_values(function: FunctionType) -> dict[str, Any]:
    """What the function takes from around it; from modules, the attributes that it names."""
    names = sorted({*names_in(function.__code__)})
    values = {name: function.__globals__[name] for name in names if name in function.__globals__}
    values.update(inspect.getclosurevars(function).nonlocals)
    for key, module in list(values.items()):
        if isinstance(module, ModuleType):
            values.update(
                {f"{key}.{name}": vars(module)[name] for name in names if name in vars(module)}
            )
    return values


def _is_library(thing: Any) -> bool:
    package = str(thing.__module__).partition(".")[0]
    if package == "__main__":
        return False
    file = getattr(sys.modules.get(package), "__file__", None) or ""
    return package in ("dilemmas", *sys.stdlib_module_names) or "-packages" in file


def _essence(value: Any, seen: set[int]) -> Any:
    if value is None or isinstance(value, int | float | str | bytes | np.generic):
        return value
    if isinstance(value, np.ndarray):
        return value.shape, value.tobytes()
    if isinstance(value, list | tuple):
        return [_essence(each, seen) for each in value]
    if isinstance(value, set | frozenset):
        return sorted(repr(_essence(each, seen)) for each in value)
    if isinstance(value, dict):
        return [_essence(item, seen) for item in value.items()]
    if isinstance(value, CodeType):
        return value.co_code, value.co_names, _essence(value.co_consts, seen)
    if id(value) in seen:
        return "again"
    return _essence(_parts(value), seen | {id(value)})


def _parts(value: Any) -> Any:
    """What decides how a class, a function or some other object behaves."""
    value = getattr(value, "py_func", value)  # of a function that Numba has compiled
    if (
        isinstance(value, ModuleType)
        or isinstance(value, type | FunctionType)
        and _is_library(value)
    ):
        return value.__name__
    if isinstance(value, FunctionType):
        return value.__code__, value.__defaults__, value.__kwdefaults__, outside_values(value)
    if isinstance(value, type):
        defaults = value.class_defaults() if hasattr(value, "class_defaults") else {}
        own = {k: v for k, v in vars(value).items() if k[:2] != "__" or callable(v)}
        return value.__bases__, defaults, {k: v for k, v in own.items() if k not in defaults}
    if isinstance(value, property):
        return value.fget
    if isinstance(value, SimpleNamespace | Namespace) or not _is_library(type(value)):
        return type(value), getattr(value, "__dict__", None)
    return type(value), [getattr(value, n, None) for n in ("__func__", "func", "args", "keywords")]
