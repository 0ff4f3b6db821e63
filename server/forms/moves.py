"""What someone in an agent's seat can play, and what that pays."""

from typing import Any

import numpy as np

from ...agents.learner import Learner
from ...agents.now import Now
from ...agents.parts import Memory
from ...model import Game
from ...model.interface import DilemmaOutline, dilemma_of
from ..messages import finite
from . import actions

MOST_SPELT_OUT = 4  # actions of a game whose payoffs are listed


def describe(agent: Learner) -> dict[str, Any]:
    """Return the buttons, keys and payoffs for someone who sits in this agent's seat."""
    world, now = dilemma_of(agent.model), agent.now
    names, has_played = now.action_names, agent.model.cycle > 0
    knows_partners = now.partners > 0 and not world.society.changes_degrees  # of the last cycle
    keys, key_words = actions.keys(names, int(agent.action))
    return {
        "names": names,
        "titles": actions.commands(world, names),
        "role": actions.role_of(world, agent.index),
        "keys": keys,
        "key_words": key_words,
        "payoffs": _payoffs(world, now),
        "alone": now.partners == 0 and "matching" not in world.society.rules,
        "pair": now.partners == 1,
        "would": [finite(now.payoff_of(a)) for a in range(len(names))]
        if has_played and knows_partners
        else None,
    }


def _payoffs(world: DilemmaOutline, now: Now) -> list[tuple[str, list[float]]]:
    """Return what each action pays if all partners play alike, or [] if no table can show that."""
    others = world.action_names[now.role - 1]
    if (
        not now.partners
        or world.stage.declared(Memory)
        or max(now.actions, len(others)) > MOST_SPELT_OUT
    ):
        return []
    paid = paid_against(world.game, len(others), now.role, now.partners)
    return list(zip(others, paid.tolist(), strict=True))


def paid_against(game: Game, their_actions: int, role: int, partners: int) -> np.ndarray:
    """Return a role's payoffs, by the action that all its partners play and then by its own."""
    if game.is_by_defectors:
        return game.payoffs(partners)[:, [0, -1]].T
    against = game.stage.payoffs_against
    return np.array([against([theirs] * partners, role) for theirs in range(their_actions)])
