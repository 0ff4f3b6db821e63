"""What a part can declare: parameters, memory, notes and tables."""

import operator
from collections.abc import Callable, Sequence
from copy import copy
from enum import Enum, auto
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Generic, Self, TypeVar

import numpy as np
import pydantic

from ..common.errors import InputError, look_up, quoted
from ..common.spec import Number, Whole, checker
from . import accessors

T = TypeVar("T")
MAX_ACTIONS = 32
NOT_A_NUMBER = "A value is NaN (not a number)"
TOO_LARGE = "A whole number is too large: use a real one"
_LARGE = 2**63


class Lifetime(Enum):
    """How long a column's values last. Saving, comparing and restarting all follow from it."""

    FIXED = auto()  # The world sets it up, from its settings and its links.
    KEPT = auto()  # It is carried from each cycle into the next.
    NOTED = auto()  # It is saved for explanations, but no later cycle depends on it.
    SCRATCH = auto()  # Each cycle writes it before reading it.


class Field(Generic[T]):
    """An attribute that is the agent's element of a column, which some part has declared."""

    def __init__(self, key: str = "", writable: bool = False) -> None:
        self.key, self.writable = key, writable

    def named(self, name: str) -> Self:
        self.name, self.key = name, self.key or name
        return self

    @property
    def written_key(self) -> str:
        """The column that a new value goes into."""
        return self.key

    @property
    def why_read_only(self) -> str:
        return f"{self.name} can be read, but not changed"

    def as_property(self) -> property:
        write = self._writer() if self.writable else accessors.refuser(self.why_read_only)
        return property(accessors.reader(self.key), write)

    def _writer(self) -> Callable[[Any, Any], None]:
        return accessors.writer(self.key)

    if TYPE_CHECKING:

        def __get__(self, part: Any, owner: type | None = None) -> T: ...
        def __set__(self, part: Any, value: T) -> None: ...


class Declared(Field[T]):
    """A number of a part's own. It is whole, real or a flag, as `start` is."""

    role: ClassVar[str]
    lifetime = Lifetime.KEPT
    owner = ""  # such as "game.", if it is not a method's

    def __init__(
        self,
        start: T,
        title: str = "",
        *,
        symbol: str = "",
        above: float | None = None,
        at_least: float | None = None,
        below: float | None = None,
        at_most: float | None = None,
    ) -> None:
        """The range is for values that come from outside, not for the part's own code."""
        if type(start) not in (bool, int, float):
            raise InputError(f"A {self.role} is a number, True or False, not {quoted(start)}.")
        super().__init__(writable=True)
        self.start, self.title = start, title
        self.kind: type = type(start)
        self.dtype = np.dtype({bool: "?", int: "i8", float: "f8"}[self.kind])
        self.symbol = symbol
        bounds = {"gt": above, "ge": at_least, "lt": below, "le": at_most}
        self.bounds: dict[str, Any] = {k: v for k, v in bounds.items() if v is not None}
        if not all(getattr(operator, k)(start, bound) for k, bound in self.bounds.items()):
            raise InputError(f"A {self.role} cannot start at {start}, outside its own range.")

    def named(self, name: str) -> Self:
        self.name, self.key = name, f"{self.owner}{self.role}.{name}.{self.kind.__name__}"
        self.title = self.title or name.replace("_", " ").capitalize()
        return self

    def _writer(self) -> Callable[[Any, Any], None]:
        limit = _LARGE if self.kind is int else 1e300
        return accessors.checking_writer(self.written_key, self.kind, limit, self._fitted)

    def _fitted(self, value: Any) -> Any:
        if value != value:
            raise ValueError(NOT_A_NUMBER)
        if self.kind is float or isinstance(value, bool | np.bool_):
            return self.kind(value)
        if self.kind is bool or isinstance(value, float):
            raise TypeError(self.too_narrow)
        if not -_LARGE <= value < _LARGE:
            raise OverflowError(TOO_LARGE)
        return operator.index(value)

    @property
    def too_narrow(self) -> str:
        holds = "only True or False" if self.kind is bool else "whole numbers"
        return (
            f"{self.name} holds {holds}, as it starts at {self.start}: start it at {self.start:.1f}"
        )

    @cached_property
    def check(self) -> Callable[[Any], Any]:
        """Returns a value from outside as this kind of number, or raises an InputError."""
        return checker(self._type(), self.name)

    def _type(self) -> Any:
        whole = Annotated[Whole, pydantic.Field(ge=-(2**62), le=2**62)]
        kind: Any = {bool: bool, int: whole, float: Number}[self.kind]
        return Annotated[kind, pydantic.Field(**self.bounds)]

    def starting_at(self, start: Any) -> Self:
        other = copy(self)
        other.start = self.check(start)
        return other

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "check"}


class Parameter(Declared[T]):
    """A setting of a method. Its title and range serve validation, forms and the reference."""

    role = "parameter"

    def __init__(
        self, start: T, title: str = "", *, fit: Any = True, drifts: bool = True, **others: Any
    ) -> None:
        """`fit` says where `dilemmas fit` looks for it: in its range if that is a narrow one
        (True), from low to high (a pair), among the game's "payoffs", or nowhere (False).

        Under selection with drift, a real one with two bounds evolves, unless `drifts` is False.
        """
        super().__init__(start, title, **others)
        if not isinstance(fit, bool) and fit != "payoffs":
            fit = checker(tuple[Number, Number], "fit")(fit)
        self.fit = fit
        self.drifts = drifts and self.kind is float and len(self.bounds) == 2


class Option(int):
    """A number that reads as a word."""

    word: str

    def __str__(self) -> str:
        return self.word

    def __repr__(self) -> str:
        return repr(self.word)


class Choice(Parameter[int]):
    """A parameter that is one of some words, at first the first. Code reads its place."""

    def __init__(self, options: Sequence[str], title: str = "") -> None:
        super().__init__(0, title, at_least=0, below=len(options), fit=False)
        self.options = tuple(options)

    @cached_property
    def check(self) -> Callable[[Any], Any]:
        def option(value: Any) -> Option:
            words = {str(place): word for place, word in enumerate(self.options)}
            word = look_up(self.name, words.get(str(value), value), self.options)
            found = Option(self.options.index(word))
            found.word = word
            return found

        return option


class Memory(Declared[T]):
    """A number that an agent keeps from cycle to cycle."""

    role = "memory"


class Note(Declared[T]):
    """A number that `learn` jots down for `explain`. It is 0 whenever `learn` begins.

    Notes cost almost nothing, since `run()` keeps them only when they will be read.
    """

    role, lifetime = "note", Lifetime.NOTED

    def _writer(self) -> Callable[[Any, Any], None]:
        return super()._writer() if self.kind is int else accessors.writer(self.key)


class Array:
    """Real numbers. Each side is "state", "action" or a length; "state" comes first.

    A second "action" stands for a partner's, which matters where two roles differ.
    """

    role: ClassVar[str]
    lifetime = Lifetime.KEPT
    owner = ""

    def __init__(self, *sides: str | int, start: float = 0.0, title: str = "") -> None:
        self.sides, self.start, self.title = sides or ("state", "action"), float(start), title
        self.by_state = self.sides[0] == "state"
        if not all(type(length) is int and length > 0 for length in self.shape(2, 2)):
            raise InputError('A table\'s sides are "state" (first), "action", or whole numbers.')

    def shape(self, actions: Any, partner_actions: Any) -> tuple[Any, ...]:
        """For one state."""
        counts = iter([actions])
        sides = self.sides[self.by_state :]
        return tuple(next(counts, partner_actions) if s == "action" else s for s in sides)

    def named(self, name: str) -> Self:
        self.name, self.title = name, self.title or name
        self.key = ".".join([self.role, name, *map(str, self.sides), f"{self.start:g}"])
        return self

    def as_property(self) -> property:
        def read(part: Any) -> np.ndarray:
            try:
                return part._tables[self]
            except KeyError:
                return part._tables.setdefault(self, part.world.table(self, part.index))

        return property(read, accessors.refuser(self.cannot_be_replaced))

    @property
    def cannot_be_replaced(self) -> str:
        return (
            f"self.{self.name} cannot be replaced: write self.{self.name}[:] to change its numbers"
        )

    if TYPE_CHECKING:

        def __get__(self, part: Any, owner: type | None = None) -> np.ndarray: ...


class Table(Array):
    """What a method learns. One by state stays with an agent whose method changes, by its name."""

    role = "table"


class Notes(Array):
    """A note for each action."""

    role, lifetime = "note", Lifetime.NOTED

    def __init__(self) -> None:
        super().__init__("action")
