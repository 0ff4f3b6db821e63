"""The setting `place`: what the agents at some positions, or with some traits, are given."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ...agents.common.errors import InputError, quoted, unknown
from ...agents.common.other_names import SIMILAR, ours_for
from ..games.game import Game
from ..traits.values import checked_name, trait_name, trait_value

Places = dict[str, dict[str, Any]]  # by where, and then by what
Checks = dict[str, Callable[[Any], Any]]
OF_THE_GAME = "game."  # before one of its parameters
_AS_TEXT = "game:"  # before a game, where text would otherwise name a method


def places_given(places: Any, checks: Checks) -> Places:
    """`checks` are those of an agent's settings. A bare value is a method, or a game."""
    if not isinstance(places, Mapping):
        raise InputError(f"place should map positions to methods, not {quoted(places)}.")
    checks, checked = checks | {"game": Game.of}, {}
    for where, given in places.items():
        position = ",".join(map(str, where)) if isinstance(where, tuple) else str(where)
        values = _by_name(given).items()
        checked[position] = dict(_placed(name, value, checks) for name, value in values)
    return checked


def _by_name(given: Any) -> Mapping[Any, Any]:
    if isinstance(given, str) and given.strip().lower().startswith(_AS_TEXT):
        return {"game": given.strip()[len(_AS_TEXT) :].strip()}
    if isinstance(given, str) and given.strip().startswith(OF_THE_GAME):
        name, _, value = given.partition("=")
        return {name.strip(): value}
    if isinstance(given, Mapping):
        return given
    return {"game" if isinstance(given, Game) else "method": given}


def _placed(name: Any, value: Any, checks: Checks) -> tuple[str, Any]:
    """Any name that is not among `checks`, and no parameter of the game, is a trait's."""
    if name in checks:
        return name, checks[name](value)
    if str(name).startswith(OF_THE_GAME):
        return name, value  # which the game checks
    if trait_name(name) in checks or ours_for(name, SIMILAR["setting of an agent"], checks):
        raise unknown("setting of an agent", name, checks)
    if (checked := trait_value(value)) is None:
        raise InputError(f"place gives the trait {name} no value.")
    return checked_name(name), checked


def is_about_the_game(name: str) -> bool:
    return name == "game" or name.startswith(OF_THE_GAME)


def without_game(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if not is_about_the_game(name)}


def game_in(values: Mapping[str, Any], usual: Game) -> Game | None:
    """Return the game that an entry gives, or None. With only parameters, it is the usual one."""
    if not any(map(is_about_the_game, values)):
        return None
    changes = {
        n.removeprefix(OF_THE_GAME): v for n, v in values.items() if n.startswith(OF_THE_GAME)
    }
    game = values.get("game", usual)
    return game.with_parameters(**changes) if changes else game


# As text, in commands and in the app: 0:5=NR, or side=east=game:independent


def place_entry(text: str) -> tuple[str, str]:
    """Split "0:5=NR" or "tag=red=NR" into where and what. Signs in parameters follow a colon."""
    match = re.fullmatch(r"(.*?)=(\s*game\.\w+=.*|[^=:]+(?::.*)?)", text)
    where, method = match.groups() if match else text.partition("=")[::2]
    return where.strip(), method


def places_in(entries: Iterable[tuple[str, str]]) -> Places:
    """Join entries. One place may have a method and a game, but not two of either."""
    found: Places = {}
    for where, text in entries:
        values = _by_name(text)
        if values.keys() & found.setdefault(where, {}).keys():
            raise InputError(f"The place {where} is given twice. Keep one.", "place")
        found[where] |= values
    return found
