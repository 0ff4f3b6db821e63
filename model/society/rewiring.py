"""Rewiring: an agent may drop a partner, and link to somebody else."""

from ...agents.imitation import NOBODY
from ...agents.parts import Lifetime, Memory, Parameter, view
from ...agents.rules import D
from .rule import SOCIETY, Books, Member, SocialRule


class Chooser(Member):
    stream, common_source = 1, 3


class Scratch(Memory[int]):
    lifetime = Lifetime.SCRATCH


class Proposal(Books):
    dropped, joined = Memory(NOBODY), Memory(NOBODY)
    was_linked, is_done = Memory(False), Memory(False)
    degree = Memory(0)  # the length of its next list of partners
    filled = Scratch(0)  # where in memory that list goes on


class Rewiring(SocialRule):
    """Write `drop`, `link` or both. If either cannot be done by its turn, neither is."""

    owner, setting, books, now_type = f"{SOCIETY}rewiring.", "rewiring", Proposal, Chooser
    changes_links = True

    every = Parameter(1, "Cycles between rounds", at_least=1)

    def drop(self, now: Member) -> int:
        """The index of a partner to drop, or NOBODY."""
        return NOBODY

    def link(self, now: Member, dropped: int) -> int:
        """The index of an agent to link to, or NOBODY. By default, any other for one dropped."""
        return NOBODY if dropped == NOBODY else now.anyone_else(now.luck)


class DropDefectors(Rewiring):
    """Swaps a partner who defected for a random other agent."""

    name, needs_c_and_d = "drop-defectors", True
    rate = Parameter(0.2, "Chance of doing so", at_least=0, at_most=1)

    def drop(self, now: Member) -> int:
        if now.partners == 0 or now.defectors == 0 or now.draw(0) >= self.rate:
            return NOBODY
        left, chosen = int(now.draw(1) * now.defectors), 0
        for number in range(now.partners):
            left -= now.partner_action(number) == D
            chosen += left >= 0
        return now.partner(chosen)

    def explain(self, now: Member) -> str:
        dropped = view(Proposal, self.world, self.index).dropped
        return "" if dropped == NOBODY else "That partner had defected."
