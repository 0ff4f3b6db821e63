"""A trait: a named value of an agent, which every part can read of every agent.

Each trait has three columns in the world. Code reads the present one. What it writes waits in the
next one until the phase is over, so the order of the agents cannot matter. The third holds the
value that the trait had when the latest moves were made.
"""

from collections.abc import Sequence
from copy import copy
from typing import Any, Self

from ..common.errors import InputError, quoted
from .declarations import Declared

PRESENT, NEXT, THEN = "trait.present.", "trait.next.", "trait.then."  # how the three keys begin
FLAG_WORDS = ("False", "True")


class Trait(Declared[Any]):
    """A trait that a part uses. `self.tag` is the agent's own, and `self.tag_of(index)` anybody's.

    tag = Trait()                       # whatever the model's settings give
    tag = Trait(among=("red", "blue"))  # a category, read as its place: red is 0
    mood = Trait(0.5, changes=True)     # a number that starts at 0.5, and that it may write
    """

    role = "trait"
    column = PRESENT  # the one that it reads

    def __init__(
        self,
        start: float | str | None = None,
        title: str = "",
        *,
        among: Sequence[str] = (),
        changes: bool = False,
        heritable: bool = False,
        at_least: float | None = None,
        at_most: float | None = None,
    ) -> None:
        """`start` is for agents to whom the settings give no value."""
        if isinstance(start, bool):
            start, among = str(start), FLAG_WORDS
        _check_words(start, among)
        if among and (at_least is not None or at_most is not None):
            raise InputError("A trait has either words or a range of numbers.")
        number = start if isinstance(start, int | float) else at_least or min(at_most or 0, 0)
        super().__init__(0 if among else float(number), title, at_least=at_least, at_most=at_most)
        self.start = start if start is None or among else float(start)
        self.among, self.writable, self.heritable = tuple(among), changes, heritable

    def named(self, name: str) -> Self:
        self.name = name.lower()
        self.key = self.column + self.name
        return self

    def as_it_was(self) -> Self:
        """Return a declaration that reads the value with which the latest moves were made."""
        other = copy(self)
        other.column, other.writable = THEN, False
        return other

    @property
    def is_a_number(self) -> bool:
        """Only a bare `Trait()` may be either a number or a category."""
        return not self.among and (self.writable or bool(self.bounds) or self.start is not None)

    @property
    def written_key(self) -> str:
        return NEXT + self.name

    @property
    def too_narrow(self) -> str:
        return f"{self.name} has words, so it is set to a word's place among them, from 0"

    @property
    def why_read_only(self) -> str:
        return f"{self.name} can be read, but not changed: declare it with changes=True"


def _check_words(start: Any, among: Any) -> None:
    are_words = isinstance(among, list | tuple) and all(isinstance(word, str) for word in among)
    if not are_words or len(set(among)) < len(among):
        raise InputError(f"among lists a trait's words, each once, not {quoted(among)}.")
    if start is not None and not (start in among if among else isinstance(start, int | float)):
        raise InputError(
            f"A trait cannot start at {quoted(start)}. Give a number, or one of its words, as in "
            'Trait("red", among=("red", "blue")).'
        )
