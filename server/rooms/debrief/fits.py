"""Which rule fits each student's moves, for their phone."""

import math
from typing import Any

import pandas as pd

from ....agents.common.spec import read_shorthand, write_shorthand
from ....experiments import fit
from ....experiments.fitting.candidates import constant_methods
from ....model import DilemmaSettings
from ....model.settings.mixes import bare_name
from ... import catalogue, words
from ..game import export, learners
from ..game.play import Play
from .by_partner import by_partner

# Few, since a dozen moves cannot tell many apart.
RULES = ("always-C", "always-D", "tit-for-tat", "grim", "win-stay-lose-shift", "RD", "NM", "AR")
CLEAR = 0.75  # three times as likely as all others together
WELL = 0.5  # McFadden's R squared, as of two actions with about one slip in nine moves
SHOWN = 3  # rules
CAME_LATE = (
    "No rule is fitted to your moves. You came late, when the game's state had already moved on, "
    "and a fit has to begin where the game did."
)


def fitted(play: Play) -> dict[int, dict[str, Any]]:
    """Return by player the rules that best fit their moves.

    Learners among the rules see as much of the past as the room's learners did.
    """
    if not play.rounds:
        return {}
    if play.before(1):  # A fit knows only moves, and would miss what these turned on.
        return {player: _by_partner(play, player) for player in play.scores}
    settings = DilemmaSettings.of(play.setup["settings"])
    late = play.too_late_to_fit()
    fits: dict[int, dict[str, Any]] = {player: {"rules": [], "why": CAME_LATE} for player in late}
    moves = export.table_of(play, str)
    moves = moves[~moves["player"].isin(map(str, late))]
    if play.can_be_fitted():
        seen: dict[str, Any] = {"memory": settings.memory, "observe": settings.observation()}
        found = fit(moves, _compared(play, settings), game=settings.game, samples=0, **seen)
        counts = found.people.set_index("person")["moves"]
        for person, rows in found.likelihoods.groupby("person"):
            if counts[person]:
                buttons = _buttons_of(play, int(person))
                fits[int(person)] = _likeliest(rows, int(counts[person]), buttons)
    return fits


def _by_partner(play: Play, player: int) -> dict[str, Any]:
    counts = by_partner(play, {player})
    return {"rules": [], "why": " ".join(f"You picked {each}." for each in counts)}


def _compared(play: Play, settings: DilemmaSettings) -> list[str]:
    """Return the usual rules that can play, one for each constant move, and the room's methods."""
    usual = [name for name in RULES if catalogue.can_play(name, settings.game)]
    own = [each for each in play.setup["methods"] if bare_name(each) != "always"]
    listed = [*usual, *constant_methods(play.setup["actions"]), *map(_without_noise, own)]
    return list(dict.fromkeys(listed))


def _without_noise(method: str) -> str:
    """Return a method's text without its `noise`, since the chance of a slip is always fitted."""
    name, _, given = read_shorthand(method)
    return write_shorthand(name, [], {key: v for key, v in given.items() if key != "noise"})


def _buttons_of(play: Play, player: int) -> list[str]:
    seats = range(len(play.players))
    seat = next(s for each in play.rounds for s in seats if play.owner_of(s, each) == player)
    return play.setup["buttons"][play.setup["roles"][seat]]


def _likeliest(rows: pd.DataFrame, moves: int, buttons: list[str]) -> dict[str, Any]:
    """Return one person's likeliest rules, and whether the best is clear and beats guessing."""
    best = rows.sort_values("probability", ascending=False, kind="stable").head(SHOWN)
    rules = [
        {**_in_words(row.method, buttons), "probability": row.probability}
        for row in best.itertuples()
    ]
    top, by_guessing = best.iloc[0], -moves * math.log(len(buttons))
    predicts = bool(1 - (top["log_likelihood"] - top["penalty"]) / by_guessing >= WELL)
    is_clear = predicts and bool(top["probability"] >= CLEAR)
    return {"moves": moves, "predicts": predicts, "is_clear": is_clear, "rules": rules}


def _in_words(method: str, buttons: list[str]) -> dict[str, str]:
    name, _, given = read_shorthand(method)
    if name in ("always", "always-C", "always-D"):
        move = int(given["plays"]) if name == "always" else int(name == "always-D")
        return {"name": f"Always {buttons[move]}", "words": ""}
    return {"name": words.of_part(method), "words": learners.what_it_does(method)}
