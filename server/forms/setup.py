"""The form for a dilemma's settings, in plain words."""

from typing import Any

import numpy as np

from ...agents.methods.base import SHARED
from ...model import Lattice, Network
from ...model.actions import has_c_and_d
from ...model.games.game import Names
from ...model.interface import DilemmaOutline
from ...model.settings import DilemmaSettings
from ...model.settings.mixes import is_own_class, name_of
from ...model.spaces.regular import Space
from .. import catalogue, words
from . import game_form, mix, society_form

_TEXT_FIELDS = ("seed", "method", "neighbors", "initial_q", "memory")
_SEEN = {
    "joint": "Who played what (joint)",
    "count": "How many played each (count)",
    "share": "Roughly how many played D (share)",
    "majority": "What most played (majority)",
    "stock": "The game's state (stock)",
}
_DROPPED = {
    "start": "no set first move",
    "place": "no methods by position",
    "neighbors": "NR counts partners only",
}


def form(world: DilemmaOutline) -> dict[str, Any]:
    """Return the values and choices of every field in the form."""
    given, space = world.given, world.space
    places = ((where, values.get("method")) for where, values in given.place.items())
    return {
        **{name: given.text(name) for name in _TEXT_FIELDS},
        **game_form.form(world.game),
        "methods": catalogue.method_choices(given, world.game),
        "mix": (pair := mix.pair_in(given.method)) and {**mix.form(pair), "words": _who(world)},
        "shared": [catalogue.field(SHARED[name], given.text(name)) for name in _in_use(world)],
        "start": given.text("start") if given.start else "",
        "starts": _starts(world.action_names),
        "fixed": "always-D" if has_c_and_d(world.action_names) else "always:plays=1",
        "space": _space_fields(space),
        "society": society_form.form(world),
        "observe": given.observe or "auto",
        "observations": _observations(world),
        "place": "; ".join(f"{where}={name_of(method)}" for where, method in places if method),
    }


def notice(changes: dict[str, Any], before: DilemmaSettings, after: DilemmaSettings) -> str:
    """Return a sentence on what had to change with a picked game, rule or space, or ""."""
    if "game.pick" in changes:
        return also_changed(before, after)
    dropped = [
        f"no {name}"
        for name in before.rules()
        if name not in after.rules() and not any(path.startswith(name) for path in changes)
    ]
    if any(f"{name}.pick" in changes for name in society_form.LABELS):
        moved = [_space_words(after.actual_space())] if before.space != after.space else []
        return _to_suit("rule", [*moved, *_differences(before, after), *dropped])
    return _to_suit("space", dropped)


def also_changed(before: DilemmaSettings, after: DilemmaSettings) -> str:
    """Return a sentence on what had to change with the game, or ""."""
    agents = [settings.actual_space().agent_count for settings in (before, after)]
    resized = [f"{agents[1]} agents"] if agents[0] != agents[1] else []
    return _to_suit("game", resized + _differences(before, after))


def _to_suit(what: str, found: list[str]) -> str:
    return f"To suit this {what}: {', '.join(found)}." if found else ""


def _space_words(space: Space) -> str:
    """Describe a space that a social rule has brought with it."""
    if isinstance(space, Lattice):
        return f"a lattice of {space.width} × {space.height} with density {space.density:g}"
    if space.kind == "matching":
        return f"{space.agent_count} strangers, matched anew"
    return f"a random network of {space.agent_count} with equal partners"


def _differences(before: DilemmaSettings, after: DilemmaSettings) -> list[str]:
    found = []
    if before.text("method") != after.text("method"):
        found.append(f"they learn by {words.of_mix(after.method)}")
    for name in ("alpha", "gamma"):
        if before.text(name) != after.text(name):
            found.append(f"{words.uncapitalised(SHARED[name].title)} {after.text(name)}")
    if before.observe != after.observe:
        found.append(f"each one sees {words.uncapitalised(_SEEN[after.observation()])}")
    for name, dropped in _DROPPED.items():
        if getattr(before, name) != getattr(after, name):
            found.append(dropped)
    return found


def _starts(names: Names) -> list[list[str]]:
    """Return [value, label] for each first move. Where the roles differ, it goes by its number."""
    if names[0] == names[-1]:
        return [[name, name] for name in names[0]]
    return [[str(n), " / ".join(pair)] for n, pair in enumerate(zip(*names, strict=False))]


def _observations(world: DilemmaOutline) -> list[list[str]]:
    applies = {"share": has_c_and_d(world.action_names), "stock": bool(world.stage.sights)}
    choices = {"auto": f"Automatic ({world.settings.observe})", **_SEEN}
    return [[name, label] for name, label in choices.items() if applies.get(name, True)]


def _in_use(world: DilemmaOutline) -> list[str]:
    """Return the names of the shared settings that some method in play reads."""
    if any(map(is_own_class, world.roster.labelled)):
        return list(SHARED)
    return [name for name in SHARED if not all(m.ignores(name) for m in world.roster.classes)]


def _who(world: DilemmaOutline) -> str:
    """Return a sentence on what the one method does, or how many agents have each."""
    if len(world.labels) == 1 and (summary := catalogue.summary_of(world.roster.labelled[0])):
        return f"Each {summary}."
    labels = world.agent_values("label")
    if "selection" in world.society.rules:  # a count would soon be out of date
        return "Selection changes how many have each."
    counts = np.bincount(labels, minlength=len(world.labels))
    return ", ".join(f"{count:,} {name}" for count, name in zip(counts, world.labels, strict=True))


def _space_fields(space: Space) -> dict[str, Any]:
    if isinstance(space, Network):
        name = f"{space.name} ({space.agent_count} nodes)"
        return {"kind": "network", "name": name, "words": space.describe()}
    return {"kind": space.kind, **dict(space)}


def read(changes: Any) -> Any:
    """Return a form's changes with the text of `place` made into a dict."""
    if isinstance(changes, dict) and isinstance(changes.get("place"), str):
        entries = [entry.partition("=") for entry in changes["place"].split(";") if entry.strip()]
        return {**changes, "place": {where.strip(): method for where, _, method in entries}}
    return changes
