"""A user's subclasses of Learner, and a rule."""

import random

from dilemmas.agents import Learner


class Envious(Learner):
    alpha = 0.25

    def evaluate(self):
        return self.reward - max(other.evaluation for other in self.neighbors) / 10


class Contrary(Learner):
    def choose(self):
        return 1 - super().choose() if self.luck() < 0.5 else 0


class Moody(Learner):
    calls = 0

    def choose(self):
        self.calls += 1
        return self.calls % 7 == 0 or super().choose()


class Fickle(Learner):
    """It does more than answer, so its answers alone do not give its past."""

    def choose(self):
        self.alpha = random.random()
        return random.getrandbits(1)


def averaging(now):
    now.memory1 += 0.1 * (now.reward - now.memory1)
    return now.memory1 + now.neighbor_reward
