"""How two settings differ, in the words of the forms."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ....agents.common.spec import number_text
from ....agents.methods.base import SHARED
from ....model import Lattice, Map, Network
from ....model.interface import DilemmaOutline
from ....model.settings.mixes import bare_name, values_in
from ... import catalogue, words
from ...forms import game_form, setup, society_form, trait_form

_LABELS = {
    **{name: parameter.title for name, parameter in SHARED.items()},
    "memory": "Cycles remembered",
    "neighbors": "Neighbours: links away",
    "initial_q": "Worth of a move at first",
    "start": "First move",
    "place": "Methods and games by position",
    "heritable": "Traits that are copied",
}
_SPACES = {"group": "group", "ring": "ring", "lattice": "lattice", "matching": "reshuffled crowd"}
_SIZES = ("size", "width", "height")
_AROUND = {"von-neumann": 4, "hexagonal": 6, "moore": 8}
_DETAILS = {
    "degree": "{} partners",
    "rewire": "{} of links rewired",
    "group": "{} in a group",
    "every": "matched every {} cycles",
}


class Difference(NamedTuple):
    label: str
    values: list[str]  # A's and B's
    meanings: Sequence[str] = ("", "")


def differences(worlds: Sequence[DilemmaOutline]) -> list[Difference]:
    """Return each setting in which the two worlds differ, in the order of the form."""
    first, second = (world.given for world in worlds)
    found = list(_of_games(worlds))
    if first.text("method") != second.text("method"):
        mixes = first.method, second.method
        names, meanings = [*map(words.of_mix, mixes)], [*map(_does, mixes)]
        found.append(Difference("How they learn", names, meanings))
    if first.actual_space().to_data() != second.actual_space().to_data():
        found.append(_told_apart("Who plays with whom", [*map(_space, worlds)], "other links"))
    for name, (label, nothing) in society_form.LABELS.items():
        rules = (getattr(each, name) for each in (first, second))
        found.append(Difference(label, [words.of_part(r) if r else nothing for r in rules]))
    found.append(Difference(trait_form.LABEL, [*map(trait_form.in_words, worlds)]))
    if first.observe or second.observe or bool(first.reputation) == bool(second.reputation):
        found.append(Difference("What each one sees", [*map(_seen, worlds)]))  # Else the norm says.
    for name, label in _LABELS.items():
        found.append(Difference(label, [_text(world, name) for world in worlds]))
    return [each for each in found if each.values[0] != each.values[1]]


def in_common(worlds: Sequence[DilemmaOutline]) -> list[str]:
    """Return the game, the space and the methods, as far as they read the same for both."""
    first, second = (
        [_games(world), _space(world), words.of_mix(world.given.method)] for world in worlds
    )
    return [ours for ours, theirs in zip(first, second, strict=True) if ours == theirs]


def _games(world: DilemmaOutline) -> str:
    return " and ".join(
        dict.fromkeys(game_form.words(game)["title"] for game in world.regions.games)
    )


def common_sight(worlds: Sequence[DilemmaOutline]) -> str:
    """Return a sentence if a side sees less than it would alone, so as to match the other."""
    for side, world in zip("AB", worlds, strict=True):
        if world.settings.observation() != world.given.observation():
            seen = words.uncapitalised(_seen(world))
            return (
                f"So that it is fair, agents on both sides see {seen}. "
                f"Alone, {side}'s would see something else, and get other results."
            )
    return ""


def _of_games(worlds: Sequence[DilemmaOutline]) -> Iterator[Difference]:
    games = [world.game for world in worlds]
    if games[0].name == games[1].name and all(map(game_form.is_listed, games)):
        for pair in zip(*map(game_form.fields, games), strict=True):
            yield Difference(pair[0]["title"], [field["value"] for field in pair])
    elif games[0] != games[1]:
        titles = [game_form.words(game)["title"] for game in games]
        yield _told_apart("Game", titles, "other payoffs")


def _told_apart(label: str, values: list[str], remark: str) -> Difference:
    """Return a difference, with a remark on B's value if it reads the same as A's."""
    first, second = values
    return Difference(label, [first, f"{second}, with {remark}" if first == second else second])


def _does(mix: Any) -> str:
    """Return in sentences what the methods of a mix do."""
    methods = {bare_name(each): each for each in values_in(mix)}
    if len(methods) == 1:
        return words.what_each_does(*methods.values())
    summaries = {name: catalogue.summary_of(each) for name, each in methods.items()}
    return " ".join(f"{name} {summary}." for name, summary in summaries.items() if summary)


def _space(world: DilemmaOutline) -> str:
    space = world.given.actual_space()
    if isinstance(space, Network):
        options = space.linking.changed() if isinstance(space, Map) else {}
        linking = "".join(f", {name} {number_text(value)}" for name, value in options.items())
        return f"{space.name}, of {space.agent_count:,} agents{linking}"
    size = f"{space.width} × {space.height}" if isinstance(space, Lattice) else space.agent_count
    kind = _SPACES.get(space.kind, f"{space.kind} network")
    details = (_detail(*each) for each in space.changed().items() if each[0] not in _SIZES)
    return ", ".join([f"{kind} of {size}", *details])


def _detail(name: str, value: Any) -> str:
    """Return one of a space's parameters that is not at its default, in words."""
    if name == "torus":
        return "wraps around" if value else "with edges"
    if name == "neighborhood":
        return f"{_AROUND[value]} around"
    return _DETAILS.get(name, name + " {}").format(value)


def _seen(world: DilemmaOutline) -> str:
    return dict(setup.form(world)["observations"])[world.settings.observation()]


def _text(world: DilemmaOutline, name: str) -> str:
    given = world.given
    is_set = getattr(given, name) not in (None, {}, ())
    return words.without_exponents(given.text(name)) if is_set else "not set"
