"""Q-learning with random moves, as in Calvano, Calzolari, Denicolò and Pastorello (2020)."""

import math
from typing import Any

from ..explanation import Account, Update, valued
from ..luck import happens
from ..now import EXPLORED, Now
from ..parts import Note, Notes, Parameter, Table
from ..rows import best_action, best_value, copy_row
from ..rules import q_update, random_action
from .base import Method


class EpsilonGreedy(Method):
    """Takes the move that it has learnt is best, and now and then a random one."""

    name = "epsilon-greedy"

    epsilon = Parameter(0.1, "Chance of a random move", symbol="ε", at_least=0, at_most=1)
    decay = Parameter(
        0.0, "Fading of that chance", symbol="β", at_least=0, at_most=1, fit=False, drifts=False
    )

    q_act = Table("state", "action", title="Feels")  # the same table as the paper's learners'

    values, q_after = Notes(), Note(0.0)
    epsilon_then, faded_by = Note(0.0), Note(0.0)

    @staticmethod
    def implied(given: dict[str, Any]) -> dict[str, Any]:
        """With a decay, it starts wholly at random, unless `epsilon` says otherwise."""
        return {"epsilon": 1.0} if given.get("decay") else {}

    def choose(self, now: Now) -> int:
        luck, epsilon = now.luck, self.epsilon
        if luck < epsilon and happens(luck / epsilon, fading, self.decay * (now.cycle - 1)):
            self.cause = EXPLORED
            return random_action(now.draw(0), now.actions)
        return self.greedy(now, now.state)

    def greedy(self, now: Now, state: int) -> int:
        return best_action(self.q_act, state)

    def learn(self, now: Now) -> None:
        q, cell = self.q_act, (now.state, now.action)
        copy_row(q, now.state, self.values)
        self.epsilon_then, self.faded_by = self.epsilon, self.decay * (now.cycle - 1)
        best_next = best_value(q, now.next_state)
        q[cell] = self.q_after = q_update(q[cell], now.reward, best_next, self.alpha, self.gamma)

    def value_of(self, state: int, action: int) -> float:
        return self.q_act[state, action]

    def chance_of(self, now: Now, action: int) -> float:
        exploration = self.epsilon * fading(self.decay * (now.cycle - 1))
        return with_exploring(action == self.greedy(now, now.state), now.actions, exploration)

    def explain(self, now: Now) -> Account:
        best, explored_at = int(self.values.argmax()), self.epsilon_then * fading(self.faded_by)
        return Account(
            f"It valued {valued(now.action_names, self.values)}, so it would play "
            f"{now.action_names[best]}, but for a {explored_at:.1%} chance of a random move.",
            chances=tuple(
                with_exploring(a == best, now.actions, explored_at) for a in range(now.actions)
            ),
            q_act=Update(self.values.item(now.action), self.q_after),
        )


def fading(time: float) -> float:
    return math.exp(-time)


def with_exploring(is_best: bool, actions: int, exploration: float) -> float:
    return exploration / actions + (1 - exploration) * is_best
