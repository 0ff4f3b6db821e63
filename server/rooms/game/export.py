"""A game as one tidy table, with a row for each seat in each round. `dilemmas fit` reads it."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import pandas as pd

from ....agents.common.spec import number_text
from ....agents.rules import MODE_NAMES
from ....experiments.fitting.choices import SEPARATOR
from ....model.spaces.roles import ROLES
from .play import Play, Round

DIGITS = 12  # of the largest payoff. What is smaller is a rounding error, such as 2.2e-16 for 0.


def table_of(play: Play, name_of: Callable[[int], str]) -> pd.DataFrame:
    tables = (row for each in play.setup["payoffs"].values() for row in each["yours"])
    paid = (*tables, *(played["rewards"] for played in play.rounds))
    largest = max((abs(reward) for row in paid for reward in row), default=0) or 1
    decimals = DIGITS - math.floor(math.log10(largest))
    rows: list[dict[str, Any]] = []
    for number, played in enumerate(play.rounds, 1):
        rewards = [round(reward, decimals) + 0.0 for reward in played["rewards"]]
        rows += _rows(play, number, played | {"rewards": rewards}, name_of)
    return pd.DataFrame(rows)


def _rows(
    play: Play, number: int, played: Round, name_of: Callable[[int], str]
) -> Iterator[dict[str, Any]]:
    setup, roles = play.setup, play.setup["roles"]
    actions = [setup["actions"][role][n] for role, n in zip(roles, played["actions"], strict=True)]
    rewards = [number_text(reward) for reward in played["rewards"]]
    for seat, player in enumerate(played["players"]):
        partners, owner = play.partners(seat, played), play.owner_of(seat, played)
        yield {
            "round": number,
            "seat": seat + 1,
            "player": f"learner {seat + 1}" if owner is None else name_of(owner),
            "moved_by": play.moved_by(seat, played),
            "method": setup["methods"][seat] if player is None else "",
            **({"role": ROLES[roles[seat]]} if len(setup["actions"]) > 1 else {}),
            "action": actions[seat],
            "reward": played["rewards"][seat],
            "mode": MODE_NAMES[played["modes"][seat]],
            "partner_seats": SEPARATOR.join(str(other + 1) for other in partners),
            "partner_action": SEPARATOR.join(actions[other] for other in partners),
            "partner_rewards": SEPARATOR.join(rewards[other] for other in partners),
            **{f"{title.lower()}_after": values[seat] for title, values in played["state"].items()},
            **_traits(play.before(number).get("traits", {}), seat, partners),
        }


def _traits(traits: dict[str, list[str]], seat: int, partners: list[int]) -> dict[str, str]:
    """As they were when the move was made."""
    columns = {}
    for name, values in traits.items():
        columns[f"own_{name}"] = values[seat]
        columns[f"seen_{name}"] = SEPARATOR.join(values[other] for other in partners)
    return columns


def fit_options(play: Play) -> str | None:
    """Return what `dilemmas fit` needs after this table's name, or None if nobody can be fitted."""
    if not play.can_be_fitted():
        return None
    options = [f'--game "{play.plan.game if isinstance(play.plan.game, str) else "GAME-FILE"}"']
    if memory := play.setup["settings"].get("memory"):
        options.append(f"--set memory={memory}")
    if play.plan.swap:  # Each person is fitted in each role, which they have only now and then.
        options.append("--by role")
    if play.too_late_to_fit() or play.plan.swap:
        options.append(f"--missing {'cut' if play.rounds[0]['state'] else 'skip'}")
    return " ".join(options)
