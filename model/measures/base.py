"""What every measure is made of."""

import math
import re
from collections.abc import Mapping
from copy import copy
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np

from ...agents.common.errors import InputError, quoted
from ...agents.now import Now
from ...agents.parts import Array, Declared, Part, Public
from ...agents.parts.part import is_phase

Results: TypeAlias = dict[str, np.ndarray]  # by column, with one value for each row
MAX_SUMS = 1000


def ratio(part: Any, whole: Any) -> np.ndarray:
    """part / whole, and NaN where there is no whole."""
    return part / np.where(whole == 0, np.nan, whole)


class Tally(Declared[Any]):
    """A number that the agents of a cycle work out together, in a measure's `add`.

    Many agents are counted in blocks, whose results are then joined. So `add` may change a tally
    only as `usage` shows, which gives the same however they are divided.
    """

    role = "sum"
    usage: ClassVar[str]
    measure = ""  # the name of the one that declares it

    def named(self, name: str) -> Self:
        self.name, self.column = name, f"sum.{self.measure}.{name}"
        self.key = f"{self.column}.{self.kind.__name__}"
        return self

    @property
    def columns(self) -> list[str]:
        """In a row of totals."""
        return [self.column]

    def in_rows(self, totals: Mapping[str, np.ndarray]) -> np.ndarray:
        """What `finish` sees of it."""
        return totals[self.column]


class Sum(Tally):
    """A total. In `add` and `close` it is this cycle's; in `finish`, each row's."""

    usage = "self.{0} += value"

    def __init__(self, start: float = 0.0) -> None:
        """`Sum(0)` counts in whole numbers, which is quicker."""
        super().__init__(start)
        if start != 0:
            raise InputError("A sum starts at 0, or at 0.0.")


class Extreme(Tally):
    """In `finish`, it is the mean of its values in a row's cycles, or NaN if it had none."""

    @property
    def columns(self) -> list[str]:
        return [self.column, f"{self.column}.cycles"]

    def in_rows(self, totals: Mapping[str, np.ndarray]) -> np.ndarray:
        return ratio(*(totals[name] for name in self.columns))


class Maximum(Extreme):
    """The highest value of a cycle."""

    usage = "self.{0} = max(self.{0}, value)"

    def __init__(self) -> None:
        super().__init__(-math.inf)


class Minimum(Extreme):
    """The lowest value of a cycle."""

    usage = "self.{0} = min(self.{0}, value)"

    def __init__(self) -> None:
        super().__init__(math.inf)


class Sums(Array):
    """Several totals, such as a histogram's. In `finish`, `self.counts[n]` is each row's."""

    role, usage, measure = "sum", "self.{0}[place] += value", ""

    def __init__(self, count: int) -> None:
        if type(count) is not int or not 0 < count <= MAX_SUMS:
            raise InputError(
                f"Sums takes a whole number from 1 to {MAX_SUMS}, not {quoted(count)}."
            )
        super().__init__(count)
        self.count = count

    def named(self, name: str) -> Self:
        self.name, self.key = name, f"sum.{self.measure}.{name}.{self.count}.array"
        return self

    @property
    def columns(self) -> list[str]:
        return [f"sum.{self.measure}.{self.name}.{place}" for place in range(self.count)]

    def in_rows(self, totals: Mapping[str, np.ndarray]) -> np.ndarray:
        return np.array([totals[name] for name in self.columns])


class Measure(Part):
    """Declare tallies, `add` each agent's cycle to them, and `finish` them into columns."""

    name: ClassVar[str] = ""  # of its column; by default from the class's name
    title: ClassVar[str] = ""
    titles: ClassVar[dict[str, str]] = {}  # of all its columns, if it has several
    shares: ClassVar[tuple[str, ...]] = ()  # the columns that lie between 0 and 1

    def add(self, now: Now) -> None:
        """Called for each agent, once all have learnt."""

    def close(self) -> None:
        """Called once a cycle, after all `add`s, to work out further sums from those."""

    def finish(self, cycles: np.ndarray, agents: int) -> Results | np.ndarray:
        """The column, or several by name. `cycles` is each row's span. It runs in Python.

        Where some sit out, `agents` is each row's mean number of players.
        """
        return {}

    @classmethod
    def prepare(
        cls, name: str, members: dict[str, Any], inherited: dict[str, Any]
    ) -> dict[str, Any]:
        for key, member in members.items():
            if isinstance(member, Public) or is_phase(member):
                raise InputError(
                    f"{name}.{key}: a measure only adds up what has happened. Put a phase, or "
                    "what is public, in a method, a game or a social rule."
                )
        name = members.get("name") or re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()
        title = members.get("title") or name.replace("_", " ").capitalize()
        made: dict[str, Any] = {"name": name, "title": title, "titles": {name: title}} | members
        for key, each in (inherited | members).items():
            if isinstance(each, Tally | Sums):
                made[key] = copy(each)  # Each measure has its own, even if it inherits them.
                made[key].measure = name
        return made

    @classmethod
    def tallies(cls) -> list[Tally | Sums]:
        return list(cls.declared(Tally, Sums).values())


class Mean(Measure):
    """The mean of `value` over agents and cycles."""

    total = Sum()

    def value(self, now: Now) -> float:
        raise ValueError("The measure has no value(self, now)")

    def add(self, now: Now) -> None:
        self.total += self.value(now)

    def finish(self, cycles: np.ndarray, agents: int) -> Results | np.ndarray:
        return ratio(self.total, cycles * agents)


def is_measure(value: Any) -> bool:
    return isinstance(value, type) and issubclass(value, Measure)
