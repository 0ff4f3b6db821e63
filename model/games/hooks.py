"""Calls a game's Python methods, and checks what they give."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from ...agents.common.errors import InputError, quoted
from ...agents.round import SECOND_MOVER
from ..observations import Scene
from .payoffs import check_names, checked
from .stage import StageGame

Columns = dict[str, np.ndarray]


@contextmanager
def blaming(game: StageGame, hook: str) -> Iterator[None]:
    """Turn any error in one of a game's methods into an InputError that names both."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        cause = f"{str(error).rstrip('.')} ({type(error).__name__})"
        raise InputError(f"The game {game.name} failed in its {hook}: {cause}.", "game") from error


def action_names(game: StageGame, players: int) -> tuple[tuple[str, ...], ...]:
    with blaming(game, "actions"):
        names = tuple(map(check_names, game.name_actions(players)))
    if len(names) not in (1, 2):
        raise InputError(f"A game has one role or two, not {len(names)}.", "game")
    if game.sequential not in (True, False):
        raise InputError(f"sequential is True or False, not {quoted(game.sequential)}.", "game")
    if game.sequential and len(names) == 1:
        raise InputError(
            f"{game.name} is sequential, so it needs a second role: give it column_actions.", "game"
        )
    return names


def scene_of(game: StageGame, names: Sequence[Sequence[str]], partners: Any, role: int) -> Scene:
    """Return what an agent in this role has before it. `names` are those of each role's actions."""
    moves_second = game.sequential and role == SECOND_MOVER
    return Scene(partners, names[role], names[role - 1], game.sights, moves_second)


def check_sights(game: StageGame) -> None:
    if isinstance(game.sights, str) or not isinstance(game.sights, Sequence):
        raise InputError(f"sights is a list of names, not {quoted(game.sights)}.", "game")
    if bool(game.sights) == (type(game).show is StageGame.show):
        raise InputError(f"{game.name} needs both `sights` and `show`, or neither.", "game")


def numbers(game: StageGame, players: int) -> np.ndarray:
    with blaming(game, "tabulate"):
        return checked(game.tabulate(players)).ravel()


def payoff_range(game: StageGame, players: int) -> np.ndarray:
    """Return the least and the most that the game pays, or two NaNs if it does not say."""
    with blaming(game, "payoff_range"):
        span = game.payoff_range(players)
        return np.full(2, np.nan) if span is None else checked(span).reshape(2)


def first_rewards(game: StageGame, players: int, actions: int) -> np.ndarray:
    with blaming(game, "first_rewards"):
        rewards = game.first_rewards(players)
        return np.zeros(actions) if rewards is None else checked(rewards).reshape(actions)


def results(game: StageGame, columns: Columns, players: int) -> Columns:
    with blaming(game, "results"):
        shape = columns["reward"].shape
        found = game.results(dict(columns), players)
        made = {name: np.broadcast_to(v, shape).astype(float) for name, v in found.items()}
    for name in made:
        if name in columns:
            raise InputError(f"There is already a column {name}: {game.name} needs another name.")
    return made
