"""Helping those who have a good name, as in Nowak and Sigmund (1998)."""

from typing import Any

from ..now import Now
from ..parts import Memory, Trait
from ..rules import C, D
from .fixed import Fixed

REPUTATIONS = ("bad", "good")
BAD, GOOD = range(2)


def meets_the_good(part: Any, now: Now) -> bool:
    """Whether more than half of its partners are good. `part` declares the trait `reputation`."""
    good = 0
    for number in range(now.partners):
        good += part.reputation_of(now.partner(number)) == GOOD
    return 2 * good > now.partners


class Discriminator(Fixed):
    """Cooperates with those who have a good reputation."""

    name = "discriminator"

    reputation = Trait(among=REPUTATIONS)
    saw_good = Memory(True, "Its last partner was good")

    def choose(self, now: Now) -> int:
        self.saw_good = meets_the_good(self, now)
        return C if self.saw_good else D

    def explain(self, now: Now) -> str:
        seen = (
            "a good name, which calls for C" if self.saw_good else "a bad name, which calls for D"
        )
        return f"{super().explain(now)} It saw {seen}."
