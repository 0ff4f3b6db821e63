"""What every measure is made of."""

import re
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np

from ..agents.errors import InputError
from ..agents.now import Now
from ..agents.parts import Declared, Part

Results: TypeAlias = dict[str, np.ndarray]  # by column, with one value for each row


def ratio(part: Any, whole: Any) -> np.ndarray:
    """part / whole, and NaN where there is no whole."""
    return part / np.where(whole == 0, np.nan, whole)


class Sum(Declared[Any]):
    """A total. In `add` and `close` it is this cycle's; in `finish`, each row's."""

    role = "sum"

    def __init__(self, start: float = 0.0, measure: str = "") -> None:
        """`Sum(0)` counts in whole numbers, which is quicker."""
        super().__init__(start)
        if start != 0:
            raise InputError("A sum starts at 0, or at 0.0.")
        self.measure = measure

    def named(self, name: str) -> Self:
        self.name, self.column = name, f"sum.{self.measure}.{name}"
        self.key = f"{self.column}.{self.kind.__name__}"
        return self


class Measure(Part):
    """Declare sums, `add` each agent's cycle to them, and `finish` them into columns."""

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
        name = members.get("name") or re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()
        title = members.get("title") or name.replace("_", " ").capitalize()
        sums = {key: each for key, each in (inherited | members).items() if isinstance(each, Sum)}
        made = {"name": name, "title": title, "titles": {name: title}}
        return made | members | {key: Sum(each.start, name) for key, each in sums.items()}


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
