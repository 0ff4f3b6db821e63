"""A saved run holds only the names of a user's classes and functions. This puts them back."""

from collections.abc import Iterable
from typing import Any

from ...agents.common.errors import InputError, quoted
from ...agents.common.spec import read_shorthand
from ...agents.methods import NEWER_NAMES
from ...agents.methods.base import Method
from ..games.catalogue import GAMES, NEWER_GAMES, checked, is_stage
from ..games.game import Game, named_among
from ..games.stage import StageGame
from ..loaded import LOADED
from ..measures.spatial import OPTIONAL
from ..past.timeline import Change, game_brought_by
from ..settings import DilemmaSettings, Settings
from ..settings.mixes import OURS, bare_name, method_of
from ..society.catalogue import KINDS, rule_of, rules_for


def bring_in(header: dict[str, Any], own: dict[str, Any]) -> None:
    """From `own`, by name, or else from what has been loaded from files."""
    _check_newer_names(header, own)
    _bring_in_methods(header, own)
    _bring_in_games(header, own)
    _bring_in_rules(header["settings"], own)


def newer_built_ins(methods: Iterable[Any]) -> list[str]:
    """The built-in methods among these whose names a user's method may have too."""
    return sorted(NEWER_NAMES & {bare_name(each) for each in methods if isinstance(each, str)})


def newer_games(settings: Settings, changes: Iterable[Change]) -> list[str]:
    """The same for the first game, and for those that interventions have brought."""
    first = settings.games() if isinstance(settings, DilemmaSettings) else []
    played = [*first, *map(game_brought_by, changes)]
    games = (each for each in played if isinstance(each, Game) and each.is_built_in)
    return sorted(NEWER_GAMES & {each.name for each in games})


def optional_measures(settings: Settings) -> list[str]:
    """The same for measures."""
    return [name for name, each in OPTIONAL.items() if each in getattr(settings, "measures", ())]


def _check_newer_names(header: Any, own: dict[str, Any]) -> None:
    """Such a name is a user's, unless the run says that it is built in."""
    for name in newer_built_ins(header["state"]["labelled"]):
        was_built_in, is_given = name in header.get("built_in", ()), name in {**LOADED, **own}
        if not was_built_in and not is_given:
            raise _lacking("method", name)
        if was_built_in and is_given:
            raise InputError(f"This run uses the built-in {name}. Open it without yours.")


def _bring_in_methods(header: Any, own: dict[str, Any]) -> None:
    def method(name: str, kind: str = "method") -> Any:
        if name.partition(":")[0] not in {**OURS, **LOADED, **own}:
            raise _lacking(kind, name)  # even if it is another name for one of ours
        try:
            return method_of(name, own)
        except InputError:
            if name.partition(":")[0] in own:
                raise
            raise _lacking(kind, name) from None

    state, settings = header["state"], header["settings"]
    state["labelled"] = [method(name) for name in state["labelled"]]
    played = (method(name) for name in state["played"])
    state["played"] = [type(each) if isinstance(each, Method) else each for each in played]
    optional = {name: each for name, each in OPTIONAL.items() if name in header.get("built_in", ())}
    known = {**LOADED, **own, **optional}
    settings["measures"] = [
        known.get(n) or method(n, "measure") for n in settings.get("measures", ())
    ]
    mix = settings["method"]
    if isinstance(mix, dict):
        settings["method"] = {method(name): share for name, share in mix.items()}
    else:
        settings["method"] = [*map(method, mix)] if isinstance(mix, list) else method(mix)
    for values in (values for values in settings["place"].values() if "method" in values):
        values["method"] = method(values["method"])
    for entry in (entry for entry in header["interventions"] if entry["what"] == "method"):
        entry["value"] = method(entry["value"])


def _bring_in_games(header: Any, own: dict[str, Any]) -> None:
    def game(data: Any) -> Game:
        name, _, parameters = read_shorthand(data) if isinstance(data, str) else ("", [], {})
        if name in NEWER_GAMES and name in header.get("built_in", ()):
            return named_among({}, name, parameters)
        if not name or name in GAMES.keys() - NEWER_GAMES:
            return Game.of(data)
        kind: Any = {**LOADED, **own}.get(name)
        if not is_stage(kind := type(kind) if isinstance(kind, StageGame) else kind):
            raise _lacking("game", name)
        return Game.of(kind(**checked(name, parameters, {name: kind})[1]))

    settings, state = header["settings"], header["state"]
    painted = (entry["value"] for entry in header["interventions"] if entry["what"] == "paint")
    for holder in (settings, state, *settings["place"].values(), *painted):
        if "game" in holder:
            holder["game"] = game(holder["game"])
    if "games" in state:
        state["games"] = [*map(game, state["games"])]
    for entry in (entry for entry in header["interventions"] if entry["what"] == "game"):
        entry["value"] = game(entry["value"])


def _bring_in_rules(settings: dict[str, Any], own: dict[str, Any]) -> None:
    for setting in (each for each in KINDS if settings.get(each)):
        if (name := settings[setting].partition(":")[0]) not in rules_for(setting, own):
            raise _lacking("rule", name)
        settings[setting] = rule_of(setting, settings[setting], own)


def _lacking(kind: str, name: str) -> InputError:
    return InputError(
        f"This run uses a {kind} of your own, {quoted(name)}. Open it in Python with "
        "load(path, methods=[...]), or give the command --load-methods FILE.py."
    )
