"""The method of a seat that a person has taken, in a class game. Their moves are forced."""

from .methods.base import Method
from .now import FORCED, Now
from .parts import Memory
from .rules import random_action


class Person(Method):
    """If they make no move, it repeats their last one, or at first picks one at random."""

    name, summary = "person", "is a person"

    has_moved = Memory(False)

    def choose(self, now: Now) -> int:
        return now.action if self.has_moved else random_action(now.luck, now.actions)

    def learn(self, now: Now) -> None:
        self.has_moved = True

    def explain(self, now: Now) -> str:
        if self.cause == FORCED:
            return "A person made this move."
        return "The person made no move, so their last one was repeated, or at first one was drawn."
