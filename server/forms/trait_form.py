"""Traits in the form, and the settings that must follow when a trait comes or goes."""

from collections.abc import Collection
from typing import Any

from ...agents.methods.discriminator import Discriminator
from ...model import Game, Network
from ...model.actions import has_c_and_d
from ...model.interface import DilemmaOutline
from ...model.settings import DilemmaSettings
from ...model.settings.known_traits import criterion_at, traits_of
from ...model.settings.mixes import values_in
from ...model.settings.traits import traits_given
from ...model.traits.known import KnownTrait
from .. import catalogue

LABEL = "Traits: what others can see"
USUAL_NORM = "stern-judging:error=0.01"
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
    value = "listed" if is_listed else given.text("traits")
    attributes = space.attribute_names if isinstance(space, Network) else []
    choices = _TAGS | {name: f"{name}, from the network" for name in attributes}
    choices.setdefault(value, ", ".join(_own(world)))
    return {
        "label": LABEL,
        "value": value,
        "choices": list(choices.items()),
        "can_type": bool(value) and not is_listed,
        "heritable": bool(given.heritable) if given.traits and given.selection else None,
    }


def _own(world: DilemmaOutline) -> list[str]:
    return [name for name in world.traits if name in world.given.traits]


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
    """Return the settings that change with the parts "pick" or "heritable"."""
    if "heritable" in parts:
        names = [name for name in settings.traits if name != "name"]
        return {"heritable": names if parts["heritable"] in (True, "true") else ""}
    picked = parts.get("pick", "")
    if picked == "listed":
        return {}
    space = settings.actual_space()
    is_a_tag = picked in _TAGS and picked != ""
    is_attribute = isinstance(space, Network) and picked in space.attribute_names
    is_seen = is_a_tag or (is_attribute and _can_be_seen(settings, picked))
    return {"traits": picked, **({"observe": picked.partition(":")[0]} if is_seen else {})}


def _can_be_seen(settings: DilemmaSettings, name: str) -> bool:
    return traits_of(settings.replace(traits=name, observe=None, heritable=(), place={}))[
        name
    ].is_observable


def following(before: DilemmaSettings, changes: dict[str, Any]) -> dict[str, Any]:
    """Return what else must change, so that no setting speaks of a trait that is gone."""
    found = _with_the_norm(before, changes)
    if "space" in changes and "traits" not in changes and _are_bound_to_the_space(before):
        found["traits"] = ""
    after = changes | found
    gone = {"reputation"} if after.get("reputation") == "" else set()
    if "traits" in after:
        gone |= before.traits.keys() - traits_given(after["traits"], None).keys()
    if "space" in after and isinstance(before.space, Network):
        gone |= before.space.traits.keys()
    return found | _without(before, gone, after)


def _with_the_norm(before: DilemmaSettings, changes: dict[str, Any]) -> dict[str, Any]:
    """A discriminator brings a norm along, and leaves with it. A norm needs C and D."""
    mix = changes.get("method", before.method)
    is_needed = any(
        catalogue.named(each) is Discriminator or isinstance(each, Discriminator)
        for each in values_in(mix)
    )
    game = changes.get("game")
    if before.reputation and isinstance(game, Game) and not has_c_and_d(game.action_names()):
        return {"reputation": ""}
    if is_needed and changes.get("reputation") == "":
        return {"method": ""}
    if (
        is_needed
        and not changes.get("reputation", before.reputation)
        and "reputation" not in before.traits
    ):
        return {"reputation": USUAL_NORM}
    return {}


def _are_bound_to_the_space(settings: DilemmaSettings) -> bool:
    return any(mix is None or isinstance(mix, tuple) for mix in settings.traits.values())


def _without(
    before: DilemmaSettings, gone: Collection[str], changes: dict[str, Any]
) -> dict[str, Any]:
    found: dict[str, Any] = {}
    if before.observe in gone and not changes.get("observe"):
        found["observe"] = ""
    elif (
        before.observe in before.traits
        and changes.get("observe") == ""
        and before.observe not in gone
    ):
        found["observe"] = before.observe  # A trait can be seen in any game and space.
    if before.heritable and "heritable" not in changes:
        kept = [name for name in before.heritable if name not in gone]
        found["heritable"] = "" if changes.get("selection") == "" else kept
    if "place" not in changes and any(_speaks_of(before, where, gone) for where in before.place):
        found["place"] = ""
    return found


def _speaks_of(settings: DilemmaSettings, where: str, traits: Collection[str]) -> bool:
    criterion = criterion_at(settings, where)
    return bool(criterion and criterion.name in traits)
