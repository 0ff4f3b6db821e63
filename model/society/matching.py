"""Matching: in a `matching` space, all are dealt into new groups now and then."""

from ...agents.parts import Memory, Parameter
from .rule import SOCIETY, Books, Member, SocialRule


class Seeker(Member):
    stream, common_source = 3, 5


class Standing(Books):
    ranked = Memory(0.0)


class Matching(SocialRule):
    """At random."""

    owner, setting, books, now_type = f"{SOCIETY}matching.", "matching", Standing, Seeker
    name, changes_links = "random", True

    def rank(self, now: Member) -> float:
        """Agents line up by this, equals in random order, and are grouped along the line."""
        return 0.0


class Assortative(Matching):
    """Those who made the same last move tend to meet."""

    name = "assortative"
    strength = Parameter(1.0, "Chance of being sorted by its move", at_least=0, at_most=1)

    def rank(self, now: Member) -> float:
        return now.action if now.luck < self.strength else -1.0
