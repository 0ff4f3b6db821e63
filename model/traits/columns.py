"""Parts that are made for each trait: one holds its columns, and others read or show them."""

from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise
from typing import Any

from ...agents.now import Now
from ...agents.parts import Field, Lifetime, Part, Stored, phase, view
from ...agents.parts.traits import NEXT, PRESENT, THEN
from .known import KnownTrait


class Held(Part):
    """The three columns of one trait. agents/parts/traits.py says what they are for."""

    present: Any
    next: Any
    then: Any

    @phase(before="be paid")
    def note_traits(self, now: Now) -> None:
        self.then = self.present


@lru_cache(maxsize=256)
def holder_of(name: str, is_category: bool) -> type[Held]:
    dtype = "i4" if is_category else "f8"

    class HeldTrait(Held):
        present = Stored[Any](dtype, Lifetime.KEPT, apart=True, key=PRESENT + name)
        next = Stored[Any](
            "i8" if is_category else "f8", Lifetime.KEPT, apart=True, key=NEXT + name
        )
        then = Stored[Any](dtype, Lifetime.KEPT, apart=True, key=THEN + name)

    return HeldTrait


def holder(trait: KnownTrait) -> type[Held]:
    return holder_of(trait.name, bool(trait.words))


@lru_cache(maxsize=256)
def showing(name: str, words: int) -> Callable[[Any, Now], None]:
    """Return the phase in which what has been written becomes the trait's present value.

    `words` is how many it has, or 0 for a number.
    """
    columns = holder_of(name, words > 0)

    def show(part: Part, now: Now) -> None:
        held = view(columns, part.world, part.index)
        if words and not 0 <= held.next < words:
            held.next = held.present
            raise ValueError("A trait with words is set to a word's place among them, from 0")
        held.present = held.next

    return show


class Grouping(Part):
    """Which of a trait's labels an agent has, as its place among them."""

    count: int  # of the labels

    def of(self, agent: int) -> int:
        return 0

    def partners_in(self, now: Now, group: int) -> int:
        found = 0
        for number in range(now.partners):
            found += self.of(now.partner(number)) == group
        return found

    def commonest(self, now: Now) -> int:
        """Among its partners, the first of equals."""
        if now.partners == 1:
            return self.of(now.partner(0))
        commonest = most = 0
        for group in range(self.count):
            found = self.partners_in(now, group)
            commonest, most = (group if found > most else commonest), max(most, found)
        return commonest


@lru_cache(maxsize=256)
def grouping(trait: KnownTrait, column: str) -> type[Grouping]:
    """Return the grouping by the trait's PRESENT column, or by its THEN column."""
    borders = tuple((below + above) / 2 for below, above in pairwise(trait.numbers))

    class ByWord(Grouping):
        count, value = len(trait.labels), Field[Any](column + trait.name)

        def of(self, agent: int) -> int:
            return view(ByWord, self.world, agent).value

    class ByNumber(ByWord):
        def of(self, agent: int) -> int:
            value, group = view(ByWord, self.world, agent).value, 0
            for border in borders:
                group += value > border
            return group

    return ByWord if trait.words else ByNumber
