"""A fixed strategy for the ultimatum game."""

from collections.abc import Sequence

from ..now import Now
from ..parts import MAX_ACTIONS, Parameter
from ..round import ACCEPT, FIRST_MOVER, REJECT
from .fixed import Fixed


class Threshold(Fixed):
    """Accepts any offer that is high enough, and always makes the same offer itself.

    Offers count up from 0, so each is its own action's number. With several partners, it goes by
    the mean of their offers.
    """

    name, needs_c_and_d, for_offers = "threshold", False, True

    accepts = Parameter(3, "Least offer accepted", at_least=0, at_most=MAX_ACTIONS)
    offers = Parameter(5, "Its offer, up to the pie", at_least=0, below=MAX_ACTIONS)

    def choose(self, now: Now) -> int:
        if now.role == FIRST_MOVER:
            return min(self.offers, now.actions - 1)
        offered = 0
        for number in range(now.partners):
            offered += now.partner_action(number)
        return ACCEPT if offered >= self.accepts * now.partners else REJECT

    def rule(self, now: Now) -> str:
        """Return what it does in its role, as in "accepts 3 or more"."""
        offers = self.world.action_names[FIRST_MOVER]
        if now.role == FIRST_MOVER:
            return f"offers {offers[self.choose(now)]}"
        return accepting(self.accepts, offers)

    def explain(self, now: Now) -> str:
        return f"It never learns. It {self.rule(now)}."


def accepting(least: int, offers: Sequence[str]) -> str:
    """Return in words the rule that accepts the offers from this number on."""
    if least >= len(offers):
        return "rejects every offer"
    return f"accepts {offers[least]} or more" if least else "accepts any offer"
