"""Copying a partner's move, by one of the rules of selection."""

from typing import Any

from .. import imitation
from ..common.errors import InputError
from ..explanation import Account
from ..imitation import NOBODY
from ..now import Now
from ..parts import MAX_ACTIONS, Choice, Memory, Note
from .base import Method

BEST, FERMI, PROPORTIONAL, DEATH_BIRTH = range(4)


class Imitate(Method):
    """Takes up the last move of a partner who did better."""

    name, for_one_role = "imitate", True

    rule = Choice(("best", "fermi", "proportional", "death-birth"), "Whom it copies")
    plan = Memory(0, "Its next move", at_least=0, below=MAX_ACTIONS)

    copied, considered, planned = Note(0), Note(0), Note(0)
    chance, own_fitness, their_fitness = Note(0.0), Note(0.0), Note(0.0)
    chosen_at = Note(0.0)  # the temperature

    @staticmethod
    def implied(given: dict[str, Any]) -> dict[str, Any]:
        if given.get("rule", BEST) in (BEST, PROPORTIONAL) and any(
            "temperature" in name for name in given
        ):
            raise InputError("Only the rules fermi and death-birth have a temperature.", "method")
        return {}

    def begin(self, now: Now) -> None:
        self.plan = now.action

    def fitness_of(self, index: int) -> float:
        return self.world.reward[index]

    def choose(self, now: Now) -> int:
        return self.plan

    def greedy(self, now: Now, state: int) -> int:
        return self.plan

    def is_settled(self, now: Now) -> bool:
        """Unless luck could have had it copy another action."""
        for number in range(now.partners):
            other = now.partner(number)
            if self.world.action[other] != self.plan and self.may_copy(now, other):
                return False
        return True

    def may_copy(self, now: Now, other: int) -> bool:
        if self.rule == BEST:
            return imitation.is_best(self, now, other)
        return self.rule != PROPORTIONAL or imitation.is_fitter(self, now, other)

    def learn(self, now: Now) -> None:
        self.considered, self.chosen_at = NOBODY, self.temperature
        if self.rule == BEST:
            self.copied = imitation.best(self, now)
        elif self.rule == FERMI:
            self.copied = imitation.fermi(self, now)
        elif self.rule == PROPORTIONAL:
            self.copied = imitation.proportional(self, now)
        else:
            self.copied = imitation.death_birth(self, now)
        self.planned = now.action if self.copied == NOBODY else self.world.action[self.copied]
        self.plan = self.planned

    def explain(self, now: Now) -> Account:
        action = now.action_names[self.planned]
        reason = f"It copies nobody, and stays with {action}."
        if self.copied != NOBODY:
            reason = f"It copies agent {self.world.name_of(self.copied)}, and will play {action}."
        return Account(reason, working=imitation.comparison(self, now, self.chosen_at))

    @classmethod
    def ignores(cls, name: str) -> bool:
        return "temperature" not in name and super().ignores(name)
