"""Reputation: after each cycle, a norm judges everyone's move as good or bad."""

from ...agents.methods.discriminator import GOOD, REPUTATIONS, meets_the_good
from ...agents.parts import Field, Lifetime, Parameter, Stored, Trait, phase, view
from ...agents.rules import C
from .rule import SOCIETY, Books, Member, SocialRule


def _flag(name: str) -> Stored[bool]:
    """It lies apart, so that judging a crowd need not read every agent's whole record."""
    return Stored("?", Lifetime.KEPT, apart=True, key=f"verdict.{name}")


class Verdict(Books):
    """What was known of the agent when it was last judged, and what the norm then said."""

    was_asked, was_good = _flag("was_asked"), _flag("was_good")
    partner_was_good, deserved_good = _flag("partner_was_good"), _flag("deserved_good")
    was_misjudged = _flag("was_misjudged")


class Witness(Member):
    """`now` as a norm gets it. With several partners, "good" means more than half of them."""

    stream, common_source = 4, 6
    was_good = Field[bool](Verdict.declarations["was_good"].key)
    partner_was_good = Field[bool](Verdict.declarations["partner_was_good"].key)

    @property
    def helped(self) -> bool:
        """Whether it really played C."""
        return self.action == C


class Rumour(Member):
    stream = 5


class Norm(SocialRule):
    """Write `is_good`. Everyone starts good, and all are judged at once."""

    summary = ""  # completes "By that norm, ..."; by default, from the docstring
    owner, setting, books, now_type = f"{SOCIETY}reputation.", "reputation", Verdict, Witness
    needs_c_and_d = True

    error = Parameter(0.0, "Chance that a verdict is reversed", at_least=0, at_most=1)
    reputation = Trait("good", among=REPUTATIONS, changes=True)

    def is_good(self, now: Witness) -> bool:
        """Whether the agent's move in this cycle earns it a good name."""
        raise ValueError("The norm has no is_good(self, now)")

    def explain(self, now: Member) -> str:
        return f"By that norm, {self.summary}." if self.summary else ""

    @phase(before="learn")
    def judge(self, now: Witness) -> None:
        books = view(Verdict, self.world, self.index)
        books.was_asked = now.partners > 0
        if not books.was_asked:
            return
        books.was_good, books.partner_was_good = self.reputation == GOOD, meets_the_good(self, now)
        verdict = self.is_good(now)
        if verdict is None or not (verdict == 0 or verdict == 1):
            raise ValueError("is_good() must return True or False")
        books.deserved_good = verdict == 1
        books.was_misjudged = (
            self.error > 0 and view(Rumour, self.world, self.index).luck < self.error
        )
        self.reputation = books.deserved_good != books.was_misjudged  # True is GOOD.


class ImageScoring(Norm):
    """Helping is good and refusing is bad, whoever the partner is."""

    name = "image-scoring"

    def is_good(self, now: Witness) -> bool:
        return now.helped


class SimpleStanding(Norm):
    """The only bad deed is to refuse a good partner."""

    name = "simple-standing"

    def is_good(self, now: Witness) -> bool:
        return now.helped or not now.partner_was_good


class SternJudging(Norm):
    """It is good to help the good and to refuse the bad, and all else is bad."""

    name = "stern-judging"

    def is_good(self, now: Witness) -> bool:
        return now.helped == now.partner_was_good


class Shunning(Norm):
    """The only good deed is to help a good partner."""

    name = "shunning"

    def is_good(self, now: Witness) -> bool:
        return now.helped and now.partner_was_good
