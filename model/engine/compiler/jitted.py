"""Users' own `numba.njit` functions, which Numba compiles once with their globals of that time."""

from collections.abc import Iterable
from weakref import WeakKeyDictionary

from numba.core.dispatcher import Dispatcher

from ....agents.code.fingerprint import fingerprint, outside_values, users_functions

_compiled_for: WeakKeyDictionary[Dispatcher, str] = WeakKeyDictionary()  # by fingerprint


def refresh_jitted(parts: Iterable[type]) -> None:
    """Compile again those that these parts call, unless they are known to be up to date."""
    for function in users_functions(*parts):
        _refresh_among(outside_values(function).values())


def _refresh_among(values: Iterable[object]) -> None:
    for jitted in (each for each in values if isinstance(each, Dispatcher)):
        if _compiled_for.get(jitted) != (present := fingerprint(jitted)):
            _compiled_for[jitted] = present
            _refresh_among(outside_values(jitted.py_func).values())  # Those that it calls go first.
            jitted.recompile()
