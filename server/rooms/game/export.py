"""A game as one tidy table, with a row for each seat in each round. `dilemmas fit` reads it."""

from collections.abc import Callable, Iterator
from typing import Any

import pandas as pd

from ....agents.common.spec import number_text
from ....agents.rules import MODE_NAMES
from ....experiments.fitting.choices import SEPARATOR
from ....model.spaces.roles import ROLES
from .play import Play, Round, moved_by


def table_of(play: Play, name_of: Callable[[int], str]) -> pd.DataFrame:
    rounds = enumerate(play.rounds, 1)
    return pd.DataFrame(row for n, played in rounds for row in _rows(play, n, played, name_of))


def _rows(
    play: Play, number: int, played: Round, name_of: Callable[[int], str]
) -> Iterator[dict[str, Any]]:
    setup, roles = play.setup, play.setup["roles"]
    actions = [setup["actions"][role][n] for role, n in zip(roles, played["actions"], strict=True)]
    rewards = [number_text(reward) for reward in played["rewards"]]
    for seat, player in enumerate(played["players"]):
        partners = play.partners(seat, played)
        yield {
            "round": number,
            "seat": seat + 1,
            "player": f"learner {seat + 1}" if player is None else name_of(player),
            "moved_by": moved_by(seat, played),
            "method": setup["methods"][seat] if player is None else "",
            **({"role": ROLES[roles[seat]]} if len(setup["actions"]) > 1 else {}),
            "action": actions[seat],
            "reward": played["rewards"][seat],
            "mode": MODE_NAMES[played["modes"][seat]],
            "partner_seats": SEPARATOR.join(str(other + 1) for other in partners),
            "partner_action": SEPARATOR.join(actions[other] for other in partners),
            "partner_rewards": SEPARATOR.join(rewards[other] for other in partners),
            **{f"{title.lower()}_after": values[seat] for title, values in played["state"].items()},
        }
