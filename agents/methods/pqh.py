"""The PQh learner of Mizuno, Matsumoto, Ito and Terada: Q-learning with history and prediction."""

from ..explanation import Account, valued
from ..now import EXPLORED, Now
from ..parts import Note, Notes, Parameter, Table
from ..rules import q_update, random_action, softmax, softmax_chance, softmax_choice
from .base import Method


class PQh(Method):
    """Learns the value of each joint move, and what its one partner will do."""

    name, for_pairs = "PQh", True

    learning_rate = Parameter(0.1, above=0, at_most=1)
    discount = Parameter(0.9, "Weight of the future", at_least=0, below=1)
    prediction_rate = Parameter(0.1, above=0, below=1)
    exploration = Parameter(0.01, "Random moves", at_least=0, at_most=1, fit=False)

    q = Table("state", "action", "action", title="Q")  # by its own action, then the other's
    p = Table("state", "action", "action", start=0.25, title="How often")

    values = Notes()  # Qbar when it chose
    p_same, p_else = Note(0.0), Note(0.0)  # p of what the other did, and of what it did not
    q_before, q_after = Note(0.0), Note(0.0)
    chosen_at = Note(0.0)  # the temperature

    def value_of(self, state: int, own: int) -> float:
        """Qbar: Q over the other's actions, weighted by p(other | S, own)."""
        q, p = self.q, self.p
        weighted = p[state, own, 0] * q[state, own, 0]
        for other in range(1, p.shape[2]):
            weighted += p[state, own, other] * q[state, own, other]
        return weighted / self.often(state, own)

    def often(self, state: int, own: int) -> float:
        p = self.p
        total = p[state, own, 0]
        for other in range(1, p.shape[2]):
            total += p[state, own, other]
        return total

    def choose(self, now: Now) -> int:
        """Softmax over Qbar; or, with chance `exploration`, any action at random."""
        luck, exploration = now.luck, self.exploration
        if luck < exploration:
            self.cause = EXPLORED
            return now.actions - 1 - random_action(luck / exploration, now.actions)
        luck = (luck - exploration) / (1 - exploration)  # uniform again
        return softmax_choice(self.value_of, now.state, now.actions, self.temperature, luck)

    def greedy(self, now: Now, state: int) -> int:
        best = 0
        for action in range(1, now.actions):
            best = action if self.value_of(state, action) > self.value_of(state, best) else best
        return best

    def learn(self, now: Now) -> None:
        state, own, other = now.state, now.action, now.partner_action(0)
        q, p, rate = self.q, self.p, self.prediction_rate
        for action in range(now.actions):
            self.values[action] = self.value_of(state, action)
        best = self.value_of(now.next_state, 0)
        for action in range(1, now.actions):
            best = max(best, self.value_of(now.next_state, action))
        self.p_same = p[state, own, other]
        self.p_else = self.often(state, own) - self.p_same
        self.q_before, self.chosen_at = q[state, own, other], self.temperature

        self.q_after = q_update(self.q_before, now.reward, best, self.learning_rate, self.discount)
        q[state, own, other] = self.q_after
        for action in range(now.actions):
            self.fade(state, action, 1 - rate)
        p[state, own, other] += rate

    def fade(self, state: int, own: int, keep: float) -> None:
        """p[S, own] *= keep, stopping short of 0/0 and of slow denormal numbers."""
        p = self.p
        if self.often(state, own) > 1e-100:
            for other in range(p.shape[2]):
                chance = p[state, own, other]
                p[state, own, other] = chance * keep if chance > 1e-200 else 0.0

    def chance_of(self, now: Now, action: int) -> float:
        by_value = softmax_chance(self.value_of, now.state, now.actions, self.temperature, action)
        return self.with_exploring(by_value, now.actions)

    def with_exploring(self, chance: float, actions: int) -> float:
        return self.exploration / actions + (1 - self.exploration) * chance

    @property
    def predicted(self) -> float:
        """The chance that it had given to what the other did."""
        return self.p_same / ((self.p_same + self.p_else) or 1)

    def explain(self, now: Now) -> Account:
        by_value = softmax(self.values.tolist(), self.chosen_at)
        return Account(
            f"It valued {valued(now.action_names, self.values)}, and had thought its "
            f"partner's move {self.predicted:.0%} likely.",
            working=f"Q of that joint move: {self.q_before:.4g} -> {self.q_after:.4g}.",
            chances=tuple(self.with_exploring(each, now.actions) for each in by_value),
        )
