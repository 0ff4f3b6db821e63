"""The settings with which a game from the Games page is watched."""

from typing import Any

from ....model import DilemmaSettings, Game, Group
from ....model.settings import DEFAULT_METHOD
from ....model.settings.mixes import bare_name, values_in
from ... import catalogue
from ...forms import game_form
from ...forms.edits import changed


def new_group(game: Game, players: int, before: DilemmaSettings) -> DilemmaSettings:
    """Return the settings of a plain group of learners who play this game.

    Of the run before, only the seed, the user's measures and a learning method stay. Its mix,
    space and social rules were chosen for another question, and may not suit a group at all.
    """
    method = _learner(before.method, game, players)
    settings = DilemmaSettings(seed=before.seed, measures=before.measures, method=method)
    if game_form.is_listed(game):  # Some games bring their own learners.
        settings = changed(settings, {"game.pick": game.name})
    return changed(settings, {"game": game, "space": Group(size=players), "size": ""})


def _learner(mix: Any, game: Game, players: int) -> Any:
    """Return the mix's only method if it learns and can play the game, or else the default."""
    method, *others = values_in(mix)
    is_fixed = catalogue.never_learns(method)
    if others or is_fixed or not catalogue.can_play(method, game, in_pairs=players == 2):
        return DEFAULT_METHOD
    return bare_name(method) if isinstance(method, str) else method
