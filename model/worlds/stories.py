"""What the social rules did to one agent after the last cycle, in words."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...agents.imitation import NOBODY
from ...agents.parts import view
from ..engine.world import World
from ..society.movement import STAY, Whereabouts
from ..society.rewiring import Proposal
from ..society.selection import MUTATED, Lineage


def story_of(world: World, index: int) -> Iterator[str]:
    for setting, given in world.society.rules.items():
        if setting in _TELLERS and world.cycle and world.cycle % given.every == 0:
            rule, books = (view(kind, world.view, index) for kind in (type(given), given.books))
            now = view(rule.now_type, world.view, index)
            why = rule.explain(now) if getattr(books, "was_asked", True) else ""
            if sentence := f"{_TELLERS[setting](world, books)} {why}".strip():
                yield sentence


def _selection(world: World, books: Lineage) -> str:
    method, is_new = world.labels[books.next_label], books.changed_at == world.cycle
    outcome = f"took up {method}, with fresh tables" if is_new else f"stayed with {method}"
    if books.copied == NOBODY:
        return "In selection, it copied nobody."
    how = "mutated" if books.copied == MUTATED else f"copied agent {world.name_of(books.copied)}"
    return f"In selection, it {how}, and {outcome}."


def _rewiring(world: World, books: Proposal) -> str:
    """What others did to it, and then what it did."""
    told, deeds, is_done = [], [], world.storage[Proposal.declarations["is_done"].key]
    for name, verb, past in (("dropped", "drop", "dropped"), ("joined", "link to", "linked to")):
        proposals = world.storage[Proposal.declarations[name].key]
        if len(others := np.flatnonzero(is_done & (proposals == books.index))):
            told.append(f"A{_agents(world, others)[1:]} {past} it.")
        if (other := proposals[books.index]) != NOBODY:
            deeds.append(f"{past if books.is_done else verb} agent {world.name_of(other)}")
    if deeds and books.is_done:
        told.append(f"It {' and '.join(deeds)}.")
    elif deeds:
        told.append(f"It meant to {' and '.join(deeds)}, but the links did not allow that.")
    return " ".join(told)


def _movement(world: World, books: Whereabouts) -> str:
    if books.target == STAY:
        return ""
    height = world.society.space.height
    start, target = (divmod(cell, height) for cell in (books.came_from, books.target))
    if books.cell != books.target:
        return f"It meant to move to {target}, but another got there first."
    before = world.storage[Whereabouts.declarations["came_from"].key]
    left = np.flatnonzero(np.isin(before, world.society.near.of(books.came_from)))
    left = np.setdiff1d(left, world.partners.of(books.index))
    leaving = f", leaving {_agents(world, left)}" if len(left) else ""
    return f"It moved from {start} to {target}{leaving}."


def _agents(world: World, indices: np.ndarray) -> str:
    names = [world.name_of(index) for index in indices[:5].tolist()]
    noun = "agents" if len(names) > 1 else "agent"
    more = f" and {len(indices) - 5:,} more" if len(indices) > 5 else ""
    return f"{noun} {', '.join(names)}{more}"


_TELLERS: dict[str, Any] = {"selection": _selection, "rewiring": _rewiring, "movement": _movement}
