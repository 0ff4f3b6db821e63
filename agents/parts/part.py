"""A part, and the views through which its code reaches one agent's numbers."""

from collections.abc import Callable
from copy import copy
from functools import lru_cache, partial
from typing import Any, ClassVar, TypeAlias, TypeVar

import numpy as np

from ..code.fingerprint import count_as_users
from ..common.errors import InputError, look_up
from . import accessors
from .declarations import Array, Field
from .traits import Trait

Columns: TypeAlias = Any  # the world as parts see it: `world.reward[i]`, `world.cycle`
P = TypeVar("P", bound="Part")
F = TypeVar("F", bound=Callable)
# The phases before which a part may bring one. What comes before "all" opens the agents' turns.
PLACES = ("all", "choose", "be paid", "learn", "measure")


def phase(before: str) -> Callable[[F], F]:
    """Make a function `(self, now)` of a part into a phase of every cycle.

    All agents finish it before the phase that is named begins.
    """
    if callable(before):
        raise InputError('Say where the phase goes, as in @phase(before="learn").')
    return partial(placed, look_up("phase", before, PLACES[1:]))


def placed(before: str, function: F) -> F:
    vars(function)["comes_before"] = before
    return function


def is_phase(member: object) -> bool:
    return hasattr(member, "comes_before")


class _PartType(type):
    """Turns declarations into properties. Other attributes would be neither compiled nor saved."""

    def __new__(cls, name: str, bases: tuple[type, ...], members: dict[str, Any]) -> Any:
        count_as_users(members.get("__module__", __name__))
        parents: list[Any] = [base for base in bases if isinstance(base, _PartType)]
        inherited = {k: v for base in reversed(parents) for k, v in base.declarations.items()}
        members = parents[0].prepare(name, members, inherited) if parents else members
        own = {k: copy(v).named(k) for k, v in members.items() if isinstance(v, Field | Array)}
        members = members | {key: each.as_property() for key, each in own.items()}
        traits = {key: each for key, each in own.items() if isinstance(each, Trait)}
        members |= {f"{k}_of": accessors.reader_of_anybody(v.key) for k, v in traits.items()}
        declarations = {k: v for k, v in inherited.items() if k in own or k not in members} | own
        return super().__new__(
            cls, name, bases, {"__slots__": (), **members, "declarations": declarations}
        )


class Part(metaclass=_PartType):
    __slots__ = ("_tables", "index", "world")
    declarations: ClassVar[dict[str, Any]]  # by name, those of its bases first
    world: Columns
    index: int  # of the agent
    _tables: dict[Array, np.ndarray]

    @classmethod
    def prepare(
        cls, name: str, members: dict[str, Any], inherited: dict[str, Any]
    ) -> dict[str, Any]:
        """The members that a subclass is to have, from those that were written."""
        return members

    @classmethod
    @lru_cache(maxsize=1024)
    def declared(cls, *kinds: type) -> dict[str, Any]:
        """Its declarations of these kinds, by name. All callers share the dict."""
        return {name: each for name, each in cls.declarations.items() if isinstance(each, kinds)}

    @classmethod
    def brought_phases(cls) -> list[tuple[str, Callable]]:
        """Each phase's place and function, those of its bases first. Overrides keep the place."""
        members = (each for base in reversed(cls.__mro__) for each in vars(base).items())
        places = {name: each.comes_before for name, each in members if is_phase(each)}
        return [(place, getattr(cls, name)) for name, place in places.items()]


def view(kind: type[P], world: Columns, index: int) -> P:
    """The agent at `index`, seen as this part."""
    try:
        return world.views[kind][index]
    except KeyError:
        part = world.views.setdefault(kind, {})[index] = object.__new__(kind)
        part.world, part.index, part._tables = world, index, {}
        return part
