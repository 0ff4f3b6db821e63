"""The built-in methods: how each one chooses, and how it judges what it got."""

from typing import NamedTuple

from .compiler import Record, rule
from .rules import C, D

# How an agent chooses.
SOFTMAX, COIN, ALWAYS_C, ALWAYS_D, TIT_FOR_TAT, GRIM, WIN_STAY = range(7)
# How it judges. Those from ADAPTIVE on are not the paper's, and have a memory.
NO_LEARNING, PLAIN, ALWAYS_NR, ALWAYS_DR, AUTO_SELECT, ADAPTIVE, OWN_RULE = range(7)
# Where q_act and q_recog start among the four values of a state.
ACT, RECOG = 0, 2


class Method(NamedTuple):
    summary: str
    policy: int = SOFTMAX
    judge: int = NO_LEARNING
    table1: int = ACT  # the table that condition 1 reads (the paper's Table 1)
    table2: int = RECOG  # the table that condition 2 reads


METHODS = {
    "RD": Method("acts at random", COIN),
    "NM": Method("learns from its own reward", SOFTMAX, PLAIN),
    "NR": Method("always counts neighbours' rewards", SOFTMAX, ALWAYS_NR),
    "DR": Method("always counts its own gain or loss", SOFTMAX, ALWAYS_DR),
    "AA": Method("switches between NR and DR, by what it feels", SOFTMAX, AUTO_SELECT, ACT, ACT),
    "AR": Method(
        "switches between NR and DR, by what it feels and earns", SOFTMAX, AUTO_SELECT, ACT, RECOG
    ),
    "RR": Method(
        "switches between NR and DR, by what it earns", SOFTMAX, AUTO_SELECT, RECOG, RECOG
    ),
    "adaptive": Method("shares until it is exploited (not from the paper)", SOFTMAX, ADAPTIVE),
    "always-C": Method("always cooperates", ALWAYS_C),
    "always-D": Method("always defects", ALWAYS_D),
    "tit-for-tat": Method("defects if most partners just did", TIT_FOR_TAT),
    "grim": Method("defects for ever once a partner has", GRIM),
    "win-stay-lose-shift": Method("changes action if most partners just defected", WIN_STAY),
}
PAPER_METHODS = ("RD", "NM", "NR", "DR", "AA", "AR", "RR")
OWN_RULE_METHOD = Method("learns from a rule of your own", SOFTMAX, OWN_RULE)


@rule
def fixed_choice(policy: int, me: Record, last_action: int, luck: float) -> int:
    """The action of an agent that does not learn. Before the first cycle, all count as C."""
    most_defected = 2 * me.defectors > me.partners
    if policy == COIN:
        return D if luck < 0.5 else C
    if policy == TIT_FOR_TAT:
        return D if most_defected else C
    if policy == GRIM:
        return D if me.betrayed else C
    if policy == WIN_STAY:
        return 1 - last_action if most_defected else last_action
    return D if policy == ALWAYS_D else C
