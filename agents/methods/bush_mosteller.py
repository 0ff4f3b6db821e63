"""Bush and Mosteller's reinforcement learning, in the form of Macy and Flache (2002).

With more than two actions, the others share what is left in the proportions that they had.
"""

import numpy as np

from ..explanation import Account
from ..now import Now
from ..parts import Memory, Note, Notes, Parameter, Table
from .base import Method


class BushMosteller(Method):
    """Does more of what pays above its aspiration, and less of what pays below."""

    name = "bush-mosteller"

    aspiration = Parameter(
        2.0, "Reward that it hopes for", at_least=-1e100, at_most=1e100, fit="payoffs"
    )
    rate = Parameter(0.5, "Speed of learning", at_least=0, at_most=1)
    habituation = Parameter(
        0.0, "How fast its hopes follow rewards", at_least=0, at_most=1, fit=False
    )

    propensity = Table("action", start=1.0, title="Propensity")  # chances are in proportion to it
    drift = Memory(0.0, "How far its aspiration has moved", at_least=-1e101, at_most=1e101)

    chances_before, hoped_for, stimulus = Notes(), Note(0.0), Note(0.0)

    def propensities(self, state: int) -> np.ndarray:
        """They are the same in every state, except in a sequential game: see by_state.py."""
        return self.propensity

    def total(self, now: Now) -> float:
        propensity, total = self.propensities(now.state), 0.0
        for action in range(now.actions):
            if propensity[action] < 0:
                raise ValueError("A propensity cannot be below 0")
            total += propensity[action]
        if total == 0:
            raise ValueError("Some propensity must be above 0")
        return total

    def choose(self, now: Now) -> int:
        propensity = self.propensities(now.state)
        left, action = now.luck * self.total(now), 0
        while action < now.actions - 1 and left >= propensity[action]:
            left -= propensity[action]
            action += 1
        return action

    def greedy(self, now: Now, state: int) -> int:
        return int(self.propensities(state).argmax())

    def learn(self, now: Now) -> None:
        hope = self.aspiration + self.drift
        largest_gap = max(now.highest_payoff - hope, hope - now.lowest_payoff)
        stimulus = (now.reward - hope) / largest_gap if largest_gap > 0 else 0.0
        stimulus = min(max(stimulus, -1.0), 1.0)  # a hub that has grown can earn past the range
        self.hoped_for, self.stimulus, total = hope, stimulus, self.total(now)
        self.drift += self.habituation * (now.reward - hope)

        propensity = self.propensities(now.state)
        p = propensity[now.action] / total  # of the action just taken
        p += self.rate * stimulus * (1 - p if stimulus >= 0 else p)
        p, others = min(max(p, 0.0), 1.0), 0.0
        for action in range(now.actions):
            self.chances_before[action] = propensity[action] / total
            others += propensity[action] * (action != now.action)
        for action in range(now.actions):
            share = propensity[action] / others if others > 1e-200 else 1 / (now.actions - 1)
            propensity[action] = p if action == now.action else (1 - p) * share

    def chance_of(self, now: Now, action: int) -> float:
        return self.value_of(now.state, action) / self.total(now)

    def value_of(self, state: int, action: int) -> float:
        return self.propensities(state)[action]

    def explain(self, now: Now) -> Account:
        verdict = "met" if self.stimulus == 0 else "beat" if self.stimulus > 0 else "fell short of"
        before, after = self.chances_before[now.action], self.chance_of(now, now.action)
        return Account(
            f"Its reward {verdict} its aspiration of {self.hoped_for:.4g}.",
            working=f"Stimulus {self.stimulus:.3g}. "
            f"Chance of {now.action_names[now.action]}: {before:.1%} -> {after:.1%}.",
            chances=tuple(self.chances_before.tolist()),
        )
