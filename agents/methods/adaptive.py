"""`adaptive`: this project's own method, not the paper's. docs/results.md has its results.

It keeps a ledger of how far its neighbours have out-earned it. While the ledger is within its
patience it is in NR and values the neighbourhood's mean reward; beyond that it is in DR, until it
has caught up. It scores a cycle by how far that value falls short of the best it has seen, and in
NR it takes a disappointment only partly to heart, since a neighbour may just be exploring.
"""

from .. import rules
from ..explanation import Condition
from ..now import Now
from ..parts import Memory, Note, Parameter
from ..rules import DR, NR
from .self_evaluating import SelfEvaluating


class Adaptive(SelfEvaluating):
    """Shares until it is exploited (not from the paper)."""

    name, switches = "adaptive", True

    # Found by examples/search_rule.py. Sizes are in units of the range of rewards seen so far.
    gain = Parameter(130.0, "Score of the worst outcome", above=0, at_most=1e6, fit=False)
    softening = Parameter(0.078, "Share of a fall that counts", at_least=0, at_most=1, fit=False)
    patience = Parameter(110.0, "How full the ledger may get", at_least=0, fit=False)
    forgetting = Parameter(0.005, "Fading of the ledger", at_least=0, at_most=1, fit=False)

    lowest, highest = Memory(0.0, "Lowest reward seen"), Memory(0.0, "Highest reward seen")
    ledger = Memory(0.0)
    has_seen = Memory(False, "Has played")
    noted_lowest, noted_highest, noted_ledger = Note(0.0), Note(0.0), Note(0.0)
    noted_patience = Note(0.0)

    def shared_reward(self, now: Now) -> float:
        """Eqs. 1 and 2, as a mean over the agent and its neighbours."""
        bonus = rules.neighbors_rewards(now.neighbor_reward, self.weight)
        return rules.self_evaluation(now.reward, bonus) / (1 + abs(self.weight) * now.neighbors)

    def check_conditions(self, now: Now) -> None:
        """Widen the range seen, bring the ledger up to date, and compare it with the patience."""
        shared = self.shared_reward(now)
        if not self.has_seen:
            self.lowest, self.highest, self.has_seen = shared, shared, True
        self.lowest = min(self.lowest, shared, now.reward)
        self.highest = max(self.highest, shared, now.reward)
        if now.neighbors and self.highest > self.lowest:
            behind = now.neighbor_reward / now.neighbors - now.reward
            kept = 1.0 if self.ledger > self.patience else 1 - self.forgetting  # in DR it stays
            self.ledger = max(0.0, kept * self.ledger + behind / (self.highest - self.lowest))
        self.condition1 = self.ledger > self.patience
        self.noted_lowest, self.noted_highest = self.lowest, self.highest
        self.noted_ledger, self.noted_patience = self.ledger, self.patience

    def pick_mode(self, now: Now) -> int:
        return DR if self.condition1 else NR

    def evaluate(self, now: Now) -> float:
        change = rules.difference_of_rewards(now.reward, now.previous_reward)
        value = self.shared_reward(now) if self.mode == NR else now.reward + change
        span = self.highest - self.lowest
        score = self.gain * (value - self.highest) / span if span > 0 else 0.0
        expected = rules.expected_reward(
            self.q_act[now.state, now.action], self.act_next, self.gamma
        )
        self.value1, self.value2 = score, expected
        if self.mode == NR and rules.worse_than_learnt(score, expected):
            score = expected + self.softening * (score - expected)
        self.bonus = score - now.reward
        return score

    def why(self, now: Now) -> str:
        far = "have out-earned it for too long" if self.condition1 else "are not too far ahead"
        return f"Its neighbours {far}"

    def questions(self, now: Now) -> tuple[Condition, ...]:
        sides = "patience", self.noted_patience, "ledger", self.noted_ledger
        return (Condition("Has it been behind for too long", *sides, self.condition1),)

    def working(self, now: Now) -> str:
        shared = "the mean of its own and its neighbours' rewards"
        text = (
            f"It values {shared if now.mode == NR else 'its reward plus the change in it'}. "
            f"Against the range that it has seen, {self.noted_lowest:.3g} to "
            f"{self.noted_highest:.3g}, that scores {self.value1:.3g}, where 0 is the top."
        )
        if abs(self.evaluation - self.value1) < 0.05 or self.value1 == self.value2:
            return text
        share = (self.evaluation - self.value2) / (self.value1 - self.value2)
        return f"{text} It expected {self.value2:.3g}, and takes {share:.1%} of the fall to heart."
