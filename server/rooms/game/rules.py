"""A game's rules in the plain words that a phone shows. They are stored when the game starts."""

from statistics import mode
from typing import Any

from ....model import Game
from ....model.games import telling
from ....model.games.matrix import Matrix
from ...forms import game_form
from ...forms.stakes import Stakes
from .plan import GamePlan

ABSENCE = "If time runs out, your last move is repeated. In your first round, one is drawn."


def in_words(plan: GamePlan, game: Game) -> dict[str, Any]:
    """Return the rules that are the same for everybody."""
    length = f"There {'is 1 round' if plan.rounds == 1 else f'are {plan.rounds} rounds'}."
    if plan.going_on:
        length = (
            f"From round {plan.rounds} on, the game goes on with chance {100 * plan.going_on:g}%."
        )
    return {
        "title": _title(game),
        "idea": telling.story(game),
        "roles": telling.role_names(game),
        "length": length,
        "absence": ABSENCE,
    }


def _title(game: Game) -> str:
    if game.name in ("two-by-two", "matrix"):
        return game_form.title_of(name) if (name := telling.known_as(game)) else "The game"
    return game_form.words(game)["title"]


def for_seat(
    plan: GamePlan, game: Game, buttons: telling.Buttons, role: int, partners: int
) -> dict[str, Any]:
    """Return the table of points at the start, and whom this seat plays with."""
    count = "partner" if partners == 1 else f"{partners} partners"
    words = f"You keep the same {count} throughout."
    if plan.arrangement == "strangers":
        words = f"In each round you get {'a partner' if partners == 1 else count}, drawn anew."
    if partners > 1 and isinstance(matrix := getattr(game, "source", None), Matrix):
        words += f" You play with each, and get the {'sum' if matrix.total else 'mean'}."
    return Stakes(game, buttons, role, partners).table() | {"partners": words}


def for_everybody(setup: dict[str, Any]) -> dict[str, Any]:
    """Return the rules for the projector. They are those of the first role's commonest seat."""
    seats = zip(setup["roles"], setup["links"], strict=True)
    partners = mode(len(links) for role, links in seats if role == 0)
    own = {"buttons": setup["buttons"][0], "role": 0}
    return {**setup["words"], **setup["payoffs"][f"0 {partners}"], **own}
