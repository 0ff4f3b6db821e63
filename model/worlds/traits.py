"""The agents' traits in a world: dealing them, and reading them out."""

import zlib
from typing import Any

import numpy as np
import pandas as pd

from ...agents.common.errors import InputError, quoted
from ...agents.parts.traits import NEXT, PRESENT, THEN
from ..engine.state.integrity import require
from ..engine.world import World
from ..settings import DilemmaSettings
from ..settings.known_traits import criterion_at, missing, mix_for
from ..settings.mixes import check_shares_met, deal, values_in
from ..spaces.regular import indices_in
from ..traits.known import KnownTrait

Codes = dict[str, np.ndarray]  # every agent's, by trait
Placed = tuple[np.ndarray, dict[str, Any]]  # agents, and what `place` gives them
_FIRST_TURN = 2000  # of dealing. Each trait's follows from its name, so others do not shift it.


def dealt_traits(world: World, settings: DilemmaSettings) -> tuple[Codes, list[Placed]]:
    """Return the traits, and the agents and values of each entry of `place`.

    A trait has its start, then the values of `traits`, and then what is placed. An entry picks its
    agents by the traits that those before it have left.
    """
    dealt = {name: _dealt(world, settings, trait) for name, trait in world.traits.items()}
    places = []
    for where, values in settings.place.items():
        places.append((agents := _agents_at(world, settings, where, dealt), values))
        for name in world.traits.keys() & values.keys():
            dealt[name][agents] = world.traits[name].code_of(values[name])
    for name, codes in dealt.items():
        if len(lacking := np.flatnonzero(np.isnan(codes))):
            raise missing(name, [world.name_of(agent) for agent in lacking.tolist()])
    return dealt, places


def give(world: World, traits: Codes) -> None:
    for name, codes in traits.items():
        for column in (PRESENT, NEXT, THEN):
            world.storage[column + name][:] = codes


def _dealt(world: World, settings: DilemmaSettings, trait: KnownTrait) -> np.ndarray:
    """Return each agent's code, which is NaN where it has no value."""
    mix = mix_for(settings, trait.name)
    check_shares_met(mix, world.size, trait.name, "traits")
    codes = trait.codes_of(trait.start if value is None else value for value in values_in(mix))
    turn = _FIRST_TURN + zlib.crc32(trait.name.encode())
    return codes[deal(mix, world.size, world.key, turn)]


def _agents_at(world: World, settings: DilemmaSettings, where: str, codes: Codes) -> np.ndarray:
    """Return the agents that a key of `place` stands for: a position, or as in "income>20"."""
    criterion, space = criterion_at(settings, where), settings.actual_space()
    if criterion is None:
        listed = None if space.has_node(where) else indices_in(where, world.size)
        return space.agents_at(where, settings.seed or 0) if listed is None else listed
    trait = world.traits[criterion.name]
    agents = np.flatnonzero(criterion.holds_for(trait, codes[trait.name]))
    is_by_shares = isinstance(settings.traits.get(trait.name), dict)  # A sweep may set one to 0.
    if not len(agents) and not (is_by_shares and criterion.value in trait.labels):
        raise InputError(f"No agent has {quoted(where)}.", "place")
    return agents


def check_restored(world: World) -> None:
    for name, trait in world.traits.items():
        for column in (PRESENT, NEXT, THEN) if trait.words else ():
            codes = world.storage[column + name]
            require((codes >= 0) & (codes < len(trait.words)), name)


def trait_table(world: World) -> pd.DataFrame:
    columns = {n: t.as_column(world.storage[PRESENT + n]) for n, t in world.traits.items()}
    names = pd.Index([world.name_of(agent) for agent in range(world.size)], name="name")
    return pd.DataFrame(columns, index=names)
