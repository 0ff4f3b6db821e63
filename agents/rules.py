"""The equations of Moriyama and Numao's self-evaluating learners, by their numbers in the paper.

Both `step()` and `run()` call these functions: edit one, and both change.
"""

import math

from .compiler import rule

C, D = 0, 1  # actions
NO_MODE, DR, NR = 0, 1, 2
ACTION_NAMES = ("C", "D")
MODE_NAMES = (None, "DR", "NR")


@rule
def self_evaluation(reward: float, bonus: float) -> float:
    """Eq. 1: r' = r + lambda."""
    return reward + bonus


@rule
def neighbors_rewards(neighbor_reward: float, weight: float) -> float:
    """Eq. 2: lambda in NR is the sum of the neighbours' rewards. The paper's weight is 1."""
    return weight * neighbor_reward


@rule
def difference_of_rewards(reward: float, previous_reward: float) -> float:
    """Eq. 3: lambda in DR is the change in the agent's own reward."""
    return reward - previous_reward


@rule
def no_future(q_c: float, q_d: float) -> bool:
    """Eq. 4, condition 1: every action in this state has a negative value."""
    return max(q_c, q_d) < 0


@rule
def expected_reward(q: float, best_next: float, gamma: float) -> float:
    """The right side of eq. 5: the reward at which the value `q` would not change."""
    return q - gamma * best_next


@rule
def worse_than_learnt(reward: float, expected: float) -> bool:
    """Eq. 5, condition 2. Strict, with no tolerance: near-ties decide many modes."""
    return reward < expected


@rule
def auto_select(condition1: bool, condition2: bool) -> int:
    """NR if either condition holds, else DR."""
    return NR if condition1 | condition2 else DR


@rule
def q_update(q: float, reward: float, best_next: float, alpha: float, gamma: float) -> float:
    """Q-learning: move `q` towards the reward plus the discounted best value of the next state."""
    return q + alpha * (reward + gamma * best_next - q)


@rule
def chance_of_worse(gap: float) -> float:
    """Softmax over two actions: the chance of the one whose value / temperature is `gap` lower."""
    odds = math.exp(-gap)  # gap >= 0, so this cannot overflow
    return odds / (1 + odds)


@rule
def softmax_choice(q_0: float, q_1: float, temperature: float, luck: float) -> int:
    """Action 0 or 1 by softmax, where `luck` is uniform in [0, 1)."""
    better = int(q_1 > q_0)
    gap = abs(q_1 - q_0) / temperature
    # The series' first terms are less than 1 + exp(gap), so most draws are settled without exp.
    if luck * (2 + gap * (1 + gap * (1 / 2 + gap * (1 / 6)))) >= 1:
        return better
    return better ^ int(luck < chance_of_worse(gap))


def softmax(q_0: float, q_1: float, temperature: float) -> tuple[float, float]:
    """The chances with which `softmax_choice` picks action 0 and action 1."""
    worse = chance_of_worse(abs(q_1 - q_0) / temperature)
    return (worse, 1 - worse) if q_1 > q_0 else (1 - worse, worse)


@rule
def cooled(temperature: float, decay: float, floor: float) -> float:
    """The next cycle's temperature. The paper's decay is 1: no cooling."""
    return max(temperature * decay, min(temperature, floor))
