"""Users' code in the golden runs. It keeps to the manual, so it must always give the same."""

import math

import numpy as np

from dilemmas import (
    NOBODY,
    Learner,
    Mean,
    Measure,
    Memory,
    Method,
    Parameter,
    Rewiring,
    Selection,
    StageGame,
    Sum,
    Table,
)


def envious(now):
    now.memory1 += 0.1 * (now.neighbor_reward / now.neighbors - now.memory1)
    return now.reward - max(now.memory1 - now.reward, 0)


class Conformist(Learner):
    alpha = 0.1

    def choose(self):
        if self.luck() < 0.5:
            return super().choose()
        return int(2 * sum(partner.action for partner in self.partners) > len(self.partners))


class Hindsight(Method):
    earned = Table("state", "action")

    def choose(self, now):
        return np.argmax(self.earned[now.state]) if now.luck > 0.1 else int(now.draw(0) < 0.5)

    def learn(self, now):
        for action in range(now.actions):
            self.earned[now.state, action] += now.payoff_of(action)


class Restless(Method):
    fading = Parameter(0.9, at_least=0, at_most=1)
    mood = Memory(0.0)

    def choose(self, now):
        return now.luck < 1 / (1 + math.exp(self.mood))

    def learn(self, now):
        self.mood = self.fading * self.mood + math.tanh(now.reward - now.previous_reward)


class Pasture(StageGame):
    actions, sights = ("rest", "graze"), ("bare", "green")
    grass = Memory(1.0)

    def payoff(self, now, action):
        return action * self.grass

    def move_on(self, now):
        resting = (now.count(0) + (now.action == 0)) / (now.partners + 1)
        target = 0.0 if now.common_draw(0) < 0.1 else resting
        self.grass += 0.1 * (target - self.grass)

    def show(self, now):
        return int(self.grass > 0.4)


class Moodiness(Mean):
    mood = Memory(0.0)

    def value(self, now):
        return abs(self.mood)


class Spread(Measure):
    total, squares, variance = Sum(), Sum(), Sum()

    def add(self, now):
        self.total += now.reward
        self.squares += now.reward * now.reward

    def close(self):
        self.variance = self.squares / 4 - self.total * self.total / 16

    def finish(self, cycles, agents):
        return self.variance / cycles


class Anybody(Selection):
    def pick(self, now):
        other = now.anyone_else(now.draw(0))
        lead = self.fitness_of(other) - self.fitness_of(now.index)
        return other if now.draw(1) < (1 + math.tanh(lead)) / 20 else NOBODY


class Snob(Rewiring):
    def drop(self, now):
        if now.partners == 0:
            return NOBODY
        other = now.partner(int(now.luck * now.partners))
        return other if now.reward_of(other) < now.reward else NOBODY


PARTS = {
    "method": [Hindsight, Restless, Restless(fading=0.5), "AR"],
    "measures": [Moodiness, Spread],
}
