"""Strategies that never learn. Before the first cycle, all count as having played C.

A second mover counts the move that it is answering as its partners' latest.
"""

from ..common.errors import InputError
from ..explanation import Account
from ..now import Now
from ..parts import MAX_ACTIONS, Memory, Parameter
from ..rules import C, D
from .base import Method


def most_defected(now: Now) -> bool:
    return 2 * now.defectors > now.met


def any_defected(now: Now) -> bool:
    return now.action == D or now.defectors > 0


def is_answering_d(now: Now) -> bool:
    return now.moves_second and now.defectors > 0


class Fixed(Method):
    needs_c_and_d = True

    def greedy(self, now: Now, state: int) -> int:
        return 0  # Having one tells `until_stable` that it can play. Its strategy never changes.

    def explain(self, now: Now) -> str | Account:
        return f"It never learns. It {self.summary}."


class AlwaysC(Fixed):
    """Always cooperates."""

    name = "always-C"

    def choose(self, now: Now) -> int:
        return C


class AlwaysD(Fixed):
    """Always defects."""

    name = "always-D"

    def choose(self, now: Now) -> int:
        return D


class Always(Fixed):
    """Always plays the same move."""

    name, needs_c_and_d = "always", False

    plays = Parameter(0, "Number of its move, from 0", at_least=0, below=MAX_ACTIONS, fit=False)

    def begin(self, now: Now) -> None:
        if self.plays >= now.actions:
            raise InputError("`plays` is an action's number, and the game has no such action.")

    def choose(self, now: Now) -> int:
        return self.plays


class TitForTat(Fixed):
    """Defects if most partners just did."""

    name = "tit-for-tat"

    def choose(self, now: Now) -> int:
        return D if most_defected(now) else C


class TitForTwoTats(Fixed):
    """Defects if most partners did in both of the last two cycles."""

    name = "tit-for-two-tats"

    tats = Memory(0, "Defections met in a row, up to two", at_least=0, at_most=2)

    def with_latest(self, now: Now) -> int:
        return min(self.tats + 1, 2) if most_defected(now) else 0

    def choose(self, now: Now) -> int:
        tats = self.with_latest(now) if now.moves_second else self.tats
        return D if tats == 2 else C

    def learn(self, now: Now) -> None:
        self.tats = self.with_latest(now)

    def explain(self, now: Now) -> str:
        plan = f"Next comes {'D' if self.tats == 2 else 'C'}."
        so_far = f"Defections met in a row: {self.tats}."
        return f"{super().explain(now)} {so_far if now.moves_second else plan}"


class Grim(Fixed):
    """Defects for ever once a partner has."""

    name = "grim"

    def choose(self, now: Now) -> int:
        return D if now.betrayed else C


class WinStayLoseShift(Fixed):
    """Changes its move if most partners just defected."""

    name = "win-stay-lose-shift"

    def choose(self, now: Now) -> int:
        return D if (now.action == D) != most_defected(now) else C


class Trigger(Fixed):
    """Defects for ever once it or a partner has.

    This is the "Grim" of Dal Bó and Fréchette (2011). Unlike `grim`, it minds its own slips.
    """

    name = "trigger"

    triggered = Memory(False, "Somebody has defected")

    def choose(self, now: Now) -> int:
        return D if self.triggered or is_answering_d(now) else C

    def learn(self, now: Now) -> None:
        if any_defected(now):
            self.triggered = True

    def explain(self, now: Now) -> str:
        so_far = "That has happened." if self.triggered else "So far nobody has."
        return f"{super().explain(now)} {so_far}"


class PunishTwice(Fixed):
    """Defects twice once it or a partner has, and then starts again.

    This is the "T2" of Dal Bó and Fréchette (2011).
    """

    name = "punish-twice"

    punishments = Memory(0, "Defections still to come", at_least=0)

    def choose(self, now: Now) -> int:
        return D if self.punishments > 0 or is_answering_d(now) else C

    def learn(self, now: Now) -> None:
        if self.punishments > 0:
            self.punishments -= 1
        elif any_defected(now):
            self.punishments = 1 if is_answering_d(now) else 2  # Its answer was the first.

    def explain(self, now: Now) -> str:
        plan = f"Defections to come: {self.punishments}." if self.punishments else "Next comes C."
        if now.moves_second and not self.punishments:
            plan = "No punishment is left."
        return f"{super().explain(now)} {plan}"
