"""Notices when built-in code is replaced while Python runs, as by a patch or a reload."""

import sys
from functools import lru_cache
from itertools import chain
from types import FunctionType

from ...agents import imitation, rules, turn
from ...agents.code.fingerprint import is_library
from ...agents.parts.named import NamedPart

_kept: dict[int, list[object]] = {}  # alive, so that no later object can have the id of one


class Watcher:
    """Watches the equations, an agent's turn, and the classes and files of some built-in parts."""

    def __init__(self, parts: tuple[type, ...]) -> None:
        bases = (base for part in parts for base in part.__mro__ if base not in NamedPart.__mro__)
        classes = list(filter(is_library, bases))
        modules = [sys.modules[each.__module__] for each in classes]
        self._spaces = [*map(vars, dict.fromkeys([rules, imitation, turn, *modules, *classes]))]
        self._contents = [space.values() for space in self._spaces]
        self._last: tuple[list[FunctionType], list[list], int] = [], [], 0
        self.patches: list[FunctionType] = []  # users' functions that stand in for ours

    def version(self) -> int:
        """A number that changes with that code. Every step asks, so it is quick when none has."""
        functions, seen, version = self._last
        try:
            if self._members(functions) == seen:
                return version
        except ValueError:  # An array has been replaced, and NumPy will not call the two unequal.
            pass
        functions = [each for each in chain(*self._contents) if isinstance(each, FunctionType)]
        self.patches = [each for each in functions if not is_library(each)]
        version = self._number()
        self._last = functions, self._members(functions), version
        return version

    def _members(self, functions: list[FunctionType]) -> list[list]:
        """Each space's, and then these functions' code, which a reload changes in place."""
        return [*map(list, self._contents), [function.__code__ for function in functions]]

    def _number(self) -> int:
        members = [
            getattr(member, "__code__", member)
            for space in self._spaces
            for name, member in list(space.items())
            if name[-1] != "_"  # Python adds some of its own, such as __warningregistry__.
        ]
        number = hash(tuple(map(id, members)))
        _kept.setdefault(number, members)
        return number


watcher_of = lru_cache(maxsize=64)(Watcher)
