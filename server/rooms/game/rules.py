"""A game in the plain words that a phone shows."""

from typing import Any

import numpy as np

from ....agents.common.errors import InputError
from ....agents.parts import Memory
from ....model import Game
from ....model.interface import Outline
from ....model.plots import actions
from ...forms import game_form
from ...forms.moves import paid_against
from .plan import GamePlan

MOST_CASES = 5  # numbers of cooperating partners that are spelt out
ABSENCE = "If time runs out, your last move is repeated. In your first round, one is drawn."


def labels(world: Outline) -> list[list[str]]:
    """Return for each role what its buttons say."""
    verbs, noun = actions.verbs(world), actions.noun(world).capitalize()
    return [
        [verbs[name][0] if name in verbs else f"{noun} {name}".strip() for name in names]
        for names in world.action_names
    ]


def in_words(plan: GamePlan, game: Game) -> dict[str, Any]:
    words = _title_and_idea(game)
    length = f"There {'is 1 round' if plan.rounds == 1 else f'are {plan.rounds} rounds'}."
    if plan.going_on:
        length = (
            f"From round {plan.rounds} on, the game goes on with chance {100 * plan.going_on:g}%."
        )
    return {**words, "length": length, "absence": ABSENCE}


def _title_and_idea(game: Game) -> dict[str, str]:
    """Return a game's title and idea. Bare payoffs are named if they make a prisoner's dilemma."""
    if game_form.is_listed(game) and game.name != "two-by-two":
        return game_form.words(game)
    if game.is_by_defectors and game.players == 2:
        (reward, sucker), (temptation, punishment) = game.payoffs(1)
        if temptation > reward > punishment > sucker:
            return game_form.words(Game.named("prisoners-dilemma"))
    return {"title": "The game" if game.name in ("two-by-two", "matrix") else game.name, "idea": ""}


def partners_in_words(plan: GamePlan, partners: int) -> str:
    count = "partner" if partners == 1 else f"{partners} partners"
    if plan.arrangement == "strangers":
        return f"In each round you get {'a partner' if partners == 1 else count}, drawn anew."
    return f"You keep the same {count} throughout."


def payoffs(game: Game, buttons: list[list[str]], role: int, partners: int) -> dict[str, Any]:
    """Return what each action pays in each case of what the partners do. A pair sees both sides."""
    theirs = buttons[role - 1]
    try:
        if game.is_by_defectors and partners > 1:
            defectors = np.unique(np.linspace(0, partners, MOST_CASES).round().astype(int))
            cases = [_case_in_words(partners - d, partners, theirs[0]) for d in defectors.tolist()]
            return {"cases": cases, "yours": game.payoffs(partners)[:, defectors].T.tolist()}
        yours = paid_against(game, len(theirs), role, partners)
        is_long = len(theirs) > MOST_CASES
        found: dict[str, Any] = {
            "cases": [
                f"They: {b}" if is_long else _case_in_words(partners, partners, b) for b in theirs
            ],
            "yours": yours.tolist(),
        }
        if partners == 1:
            other = paid_against(game, len(buttons[role]), (role + 1) % len(buttons), 1)
            found["theirs"] = other.T.tolist()
    except InputError:  # they depend on chance
        return {"cases": [], "yours": []}
    if state := game.stage.declared(Memory):
        starts = (f"{m.title.lower()} {getattr(game.stage, name):g}" for name, m in state.items())
        found["note"] = f"These are the payoffs at the start, with {', '.join(starts)}."
    return found


def _case_in_words(count: int, partners: int, button: str) -> str:
    if partners == 1:
        return f"If your partner picks {button}"
    who = {0: "no partner picks", 1: "1 partner picks", partners: "all partners pick"}
    return f"If {who.get(count, f'{count} partners pick')} {button}"
