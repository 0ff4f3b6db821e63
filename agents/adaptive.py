"""`adaptive`: this project's own method, not the paper's. docs/adaptive.md has its results.

It keeps a ledger of how far its neighbours have out-earned it. While the ledger is within its
patience it is in NR and values the neighbourhood's mean reward; beyond that it is in DR, until it
has caught up. It scores a cycle by how far that value falls short of the best it has seen, and in
NR it takes a disappointment only partly to heart, since a neighbour may just be exploring.
"""

from . import rules
from .compiler import Record, rule
from .rules import DR, NR

# Found by examples/search_rule.py. Sizes are in units of the range of rewards seen so far.
GAIN = 130.0  # a shortfall of the whole range scores -GAIN
SOFTENING = 0.078  # the part of a disappointment that counts in NR
PATIENCE = 110.0  # how full the ledger may get
FORGETTING = 0.005  # the part of the ledger that fades in each cycle of NR

# Its memory in the note: memory1 and memory2 are the lowest and highest rewards seen, memory3 is
# the ledger, and memory4 is 1 once it has seen anything.


@rule
def shared_reward(now: Record, weight: float) -> float:
    """Eqs. 1 and 2, as a mean over the agent and its neighbours."""
    bonus = rules.neighbors_rewards(now.neighbor_reward, weight)
    return rules.self_evaluation(now.reward, bonus) / (1 + abs(weight) * now.neighbors)


@rule
def is_exploited(now: Record, weight: float, patience: float, forgetting: float) -> bool:
    """Widen the range seen, bring the ledger up to date, and compare it with the patience."""
    shared = shared_reward(now, weight)
    if not now.memory4:
        now.memory1, now.memory2, now.memory4 = shared, shared, 1.0
    now.memory1 = min(now.memory1, shared, now.reward)
    now.memory2 = max(now.memory2, shared, now.reward)
    if now.neighbors and now.memory2 > now.memory1:
        behind = (now.neighbor_reward / now.neighbors - now.reward) / (now.memory2 - now.memory1)
        kept = 1.0 if now.memory3 > patience else 1 - forgetting  # in DR it must be paid back
        now.memory3 = max(0.0, kept * now.memory3 + behind)
    return now.memory3 > patience


@rule
def mode_for(exploited: bool) -> int:
    return DR if exploited else NR


@rule
def evaluate(now: Record, weight: float, gamma: float, gain: float, softening: float) -> float:
    """The self-evaluation. It leaves the score in value1 and what was expected in value2."""
    change = rules.difference_of_rewards(now.reward, now.previous_reward)
    value = shared_reward(now, weight) if now.mode == NR else now.reward + change
    span = now.memory2 - now.memory1
    score = gain * (value - now.memory2) / span if span > 0 else 0.0
    expected = rules.expected_reward(now.act_d if now.action else now.act_c, now.act_next, gamma)
    now.value1, now.value2 = score, expected
    if now.mode == NR and rules.worse_than_learnt(score, expected):
        return expected + softening * (score - expected)
    return score
