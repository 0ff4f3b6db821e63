"""Experience-weighted attraction, of Camerer and Ho (1999). Their lambda is 1 / temperature."""

import numpy as np

from ..explanation import Account, leading
from ..now import Now
from ..parts import Memory, Note, Notes, Parameter, Table
from ..rules import softmax, softmax_chance, softmax_choice
from .base import Method


class EWA(Method):
    """Learns from what it got, and from what other moves would have got."""

    name = "ewa"

    delta = Parameter(0.5, "Weight of payoffs forgone", symbol="δ", at_least=0, at_most=1)
    phi = Parameter(0.9, "Share of attraction kept", symbol="φ", at_least=0, at_most=1)
    rho = Parameter(0.9, "Share of experience kept", symbol="ρ", at_least=0, at_most=1)

    attraction = Table("action", title="Attraction")
    experience = Memory(1.0, "Experience", at_least=0, at_most=1e18)  # N

    before, payoffs = Notes(), Notes()
    chosen_at = Note(0.0)  # the temperature

    def attractions(self, state: int) -> np.ndarray:
        """They are the same in every state, except in a sequential game: see by_state.py."""
        return self.attraction

    def gain_experience(self, state: int) -> tuple[float, float]:
        """Count one more cycle. Return N before it, and after."""
        before, self.experience = self.experience, self.rho * self.experience + 1
        return before, self.experience

    def value_of(self, state: int, action: int) -> float:
        return self.attraction[action]

    def choose(self, now: Now) -> int:
        return softmax_choice(self.value_of, now.state, now.actions, self.temperature, now.luck)

    def greedy(self, now: Now, state: int) -> int:
        return int(self.attractions(state).argmax())

    def learn(self, now: Now) -> None:
        earlier, experience = self.gain_experience(now.state)
        attraction, kept = self.attractions(now.state), self.phi * earlier
        self.chosen_at = self.temperature
        for action in range(now.actions):
            self.before[action], self.payoffs[action] = attraction[action], now.payoff_of(action)
            payoff = now.reward if action == now.action else self.delta * self.payoffs[action]
            attraction[action] = (kept * attraction[action] + payoff) / experience

    def chance_of(self, now: Now, action: int) -> float:
        return softmax_chance(self.value_of, now.state, now.actions, self.temperature, action)

    def explain(self, now: Now) -> Account:
        names, after = now.action_names, self.attractions(now.state)
        best = max({*range(now.actions)} - {now.action}, key=self.payoffs.item)
        changes = (f"of {names[a]}: {self.before[a]:.4g} -> {after[a]:.4g}" for a in leading(after))
        return Account(
            f"{names[best]} would have paid {self.payoffs[best]:.4g}.",
            working=f"Attraction {'; '.join(changes)}.",
            chances=softmax(self.before.tolist(), self.chosen_at),
        )
