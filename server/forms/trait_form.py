"""Traits in the form, and the settings that must follow when a trait comes or goes."""

from collections.abc import Collection
from typing import Any

from ...agents.methods.discriminator import Discriminator
from ...model import Game, Network
from ...model.actions import has_c_and_d
from ...model.interface import DilemmaOutline
from ...model.settings import DilemmaSettings
from ...model.settings.known_traits import criterion_at, traits_of
from ...model.settings.mixes import bare_name, values_in
from ...model.settings.traits import NAMES, traits_given
from ...model.traits.known import KnownTrait
from .map_form import is_relinked

LABEL = "Traits: what others can see"
USUAL_NORM = "stern-judging:error=0.01"
_LISTED = "listed"  # in the menu, for traits that have a value for each agent
_TAGS = {
    "": "No traits",
    "tag:blue=0.5,red=0.5": "Two tags: red and blue",
    "tag:blue=0.8,red=0.2": "A red minority",
    "tag:blue=0.33,green=0.33,red=0.33": "Three tags",
}


def form(world: DilemmaOutline) -> dict[str, Any]:
    """A value for each agent is too long to type, so such traits are only named."""
    given, space = world.given, world.space
    is_listed = any(isinstance(mix, tuple) for mix in given.traits.values())
    value = _LISTED if is_listed else given.text("traits")
    attributes = space.attribute_names if isinstance(space, Network) else []
    choices = _TAGS | {name: f"{name}, from the {space.kind}" for name in attributes}
    choices.setdefault(value, ", ".join(_names_in(given)))
    visible = [[name, name] for name in observations(world) if name in given.traits]
    return {
        "label": LABEL,
        "value": value,
        "choices": list(choices.items()),
        "can_type": bool(value) and not is_listed,
        "seen": given.observe if given.observe in given.traits else "auto",
        "visible": visible and [["auto", "None of them"], *visible],
        "heritable": bool(given.heritable) if given.traits and given.selection else None,
    }


def in_words(world: DilemmaOutline) -> str:
    text = world.given.text("traits")
    return _TAGS.get(text) or (text if len(text) < 60 else ", ".join(_names_in(world.given)))


def _names_in(settings: DilemmaSettings) -> list[str]:
    return [name for name in settings.traits if name != NAMES]


def sight_words(name: str) -> str:
    return f"Its own {name.replace('_', ' ')}, and its partners'"


def observations(world: DilemmaOutline) -> dict[str, str]:
    return {name: sight_words(name) for name, each in world.traits.items() if each.is_observable}


def field(trait: KnownTrait, code: float) -> dict[str, Any]:
    """Return an agent's trait as a form field, like those of catalogue.field."""
    labels = trait.labels if trait.words or trait.has_groups else ()
    return {
        "name": trait.name,
        "title": trait.name.replace("_", " ").capitalize(),
        "options": [[each, each] for each in labels] if 0 < len(labels) <= 100 else None,
        "value": trait.text_of(code),
    }


def changes(settings: DilemmaSettings, parts: dict[str, Any]) -> dict[str, Any]:
    """Return the settings that change with the parts "pick" or "heritable".

    Learners are shown a trait that is picked alone, if they can tell its values apart.
    """
    if "heritable" in parts:
        return {"heritable": _names_in(settings) if parts["heritable"] in (True, "true") else ""}
    picked = parts.get("pick", "")
    if picked == _LISTED:
        return {}
    alone = DilemmaSettings(space=settings.actual_space(), traits=picked)
    visible = [name for name, trait in traits_of(alone).items() if trait.is_observable]
    return {"traits": picked, **({"observe": visible[0]} if len(visible) == 1 else {})}


def following(before: DilemmaSettings, changes: dict[str, Any]) -> dict[str, Any]:
    """Return what else must change, so that no setting speaks of a trait that is gone."""
    found = _with_the_norm(before, changes)
    is_elsewhere = "space" in changes and not is_relinked(before.space, changes["space"])
    if is_elsewhere and "traits" not in changes and _are_bound_to_the_space(before):
        found["traits"] = ""
    after = changes | found
    gone = {"reputation"} if after.get("reputation") == "" else set()
    if "traits" in after:
        gone |= before.traits.keys() - traits_given(after["traits"], None).keys()
    if is_elsewhere and isinstance(before.space, Network):
        gone |= before.space.traits.keys()
    return found | _without(before, gone, after)


def _with_the_norm(before: DilemmaSettings, changes: dict[str, Any]) -> dict[str, Any]:
    """A discriminator brings a norm along, and leaves with it. A norm needs C and D."""
    game, norm = changes.get("game"), changes.get("reputation", before.reputation)
    if norm and isinstance(game, Game) and not has_c_and_d(game.action_names()):
        return {"reputation": ""}
    methods = values_in(changes.get("method", before.method))
    if norm or "reputation" in before.traits or Discriminator.name not in map(bare_name, methods):
        return {}
    return {"method": ""} if before.reputation else {"reputation": USUAL_NORM}


def _are_bound_to_the_space(settings: DilemmaSettings) -> bool:
    return any(mix is None or isinstance(mix, tuple) for mix in settings.traits.values())


def _without(
    before: DilemmaSettings, gone: Collection[str], changes: dict[str, Any]
) -> dict[str, Any]:
    found: dict[str, Any] = {}
    if before.observe in before.traits.keys() | gone and not changes.get("observe"):
        # A trait that stays can be seen in any game and space, though those reset `observe`.
        found["observe"] = "" if before.observe in gone else before.observe
    if before.heritable and "heritable" not in changes:
        kept = [name for name in before.heritable if name not in gone]
        found["heritable"] = "" if changes.get("selection") == "" else kept
    if "place" not in changes and any(_speaks_of(before, where, gone) for where in before.place):
        found["place"] = ""
    return found


def _speaks_of(settings: DilemmaSettings, where: str, traits: Collection[str]) -> bool:
    criterion = criterion_at(settings, where)
    return bool(criterion and criterion.name in traits)
