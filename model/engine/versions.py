"""Notices when built-in code is replaced while Python runs, as by a patch or a reload."""

import sys
from functools import lru_cache
from itertools import chain
from operator import attrgetter, is_
from types import FunctionType
from typing import Any

from ...agents import imitation, rules
from ...agents.code.fingerprint import is_library

_kept: dict[int, list[Any]] = {}  # alive, so that no later object can have the id of one


def version_of(parts: tuple[type, ...]) -> int:
    """A number that changes with our code behind these parts. It is quick, unlike a fingerprint."""
    return _watcher_of(parts).version()


class _Watcher:
    """Every run and frame asks, so it first checks whether all is just as it last saw it."""

    def __init__(self, parts: tuple[type, ...]) -> None:
        classes = [base for part in parts for base in part.__mro__[:-1] if is_library(base)]
        modules = [sys.modules[each.__module__] for each in classes]
        self.spaces = [*map(vars, dict.fromkeys([rules, imitation, *modules, *classes]))]
        self.contents = [space.values() for space in self.spaces]
        self.last: tuple[list[Any], list[Any], int] = [], [], 0  # functions, all seen, version

    def version(self) -> int:
        functions, seen, version = self.last
        if len(now := self._look(functions)) != len(seen) or not all(map(is_, now, seen)):
            functions = [each for each in self._look([]) if isinstance(each, FunctionType)]
            self.last = functions, self._look(functions), (version := self._number())
        return version

    def _look(self, functions: list[Any]) -> list[Any]:
        """A reload changes a function's code in place."""
        return [*chain(*self.contents, map(attrgetter("__code__"), functions))]

    def _number(self) -> int:
        members = [
            getattr(member, "__code__", member)
            for space in self.spaces
            for name, member in list(space.items())
            if name[-1] != "_"  # Python adds some of its own, such as __warningregistry__
        ]
        number = hash(tuple(map(id, members)))
        _kept.setdefault(number, members)
        return number


_watcher_of = lru_cache(maxsize=64)(_Watcher)
