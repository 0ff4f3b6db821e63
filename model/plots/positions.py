"""Where a network's agents are drawn: where the user has put them, or else by their links alone."""

from typing import Any

import networkx as nx
import numpy as np

from ..interface import DilemmaOutline
from ..spaces.links import Links
from ..spaces.maps import Map
from ..spaces.matching import Matched
from ..spaces.shapes import Outlines
from .palette import GOLDEN

LABELLED = 12  # up to this many agents are drawn with their mode, action and reward written out
MOST_ON_A_CIRCLE, MOST_ON_SPRINGS = 120, 300
_WIDTHS = 0.2, 5


def points(world: DilemmaOutline) -> np.ndarray:
    """Each agent's x and y, from 0 to 1."""
    if (given := world.space.drawn_at) is not None:
        return given
    found = _positions(world)
    return (found - found.min(axis=0)) / np.maximum(np.ptp(found, axis=0), 1e-9)


def outlines_of(world: DilemmaOutline) -> Outlines | None:
    """The borders of its districts, if it is a map of those."""
    space = world.space
    return space.shapes.outlines if isinstance(space, Map) and space.shapes.are_areas else None


def link_widths(world: DilemmaOutline) -> np.ndarray | None:
    """How wide each link is drawn, as a multiple of the usual width, if links have weights."""
    weights = world.partners.edge_weights()
    return None if weights is None else np.clip(weights / weights.mean(), *_WIDTHS)


def is_on_a_circle(world: DilemmaOutline) -> bool:
    return _is_round(world) and world.size <= MOST_ON_A_CIRCLE and not world.society.changes_links


def _is_round(world: DilemmaOutline) -> bool:
    return world.space.kind in ("group", "ring", "small-world")


def _positions(world: DilemmaOutline) -> np.ndarray:
    size, links, turns = world.size, world.partners, np.arange(world.size)
    if isinstance(world.space, Matched):
        places = _places_by_group(links)
        return _circle(places, size) if size <= LABELLED else _at_tables(places, world.space.group)
    if world.society.changes_links:
        return _circle(turns, size) if size <= LABELLED else _in_rings(links.degrees)
    if world.space.kind == "network" and (group := _size_of_groups(links)):
        return _at_tables(_places_by_group(links), group)
    if is_on_a_circle(world):
        inset = 0.16 if size > LABELLED else 0  # so that short links can be seen
        zigzag = 1 - inset * (turns % 2)
        return zigzag[:, None] * _circle(turns, size)
    if _is_round(world):  # wound up, so that neighbours stay side by side
        angles = np.sqrt(4 * np.pi * (turns + 20))
        return angles[:, None] * np.column_stack([np.sin(angles), np.cos(angles)])
    if size <= MOST_ON_SPRINGS:
        return _on_springs(links)
    rank = _ranks(-links.degrees)  # hubs in the middle
    angles = 2 * np.pi * GOLDEN * rank
    return np.sqrt(rank + 0.5)[:, None] * np.column_stack([np.sin(angles), np.cos(angles)])


def _ranks(values: np.ndarray) -> np.ndarray:
    return np.argsort(np.argsort(values, kind="stable"))


def _circle(places: np.ndarray, count: Any) -> np.ndarray:
    angles = 2 * np.pi * (places - 0.5) / count
    return np.column_stack([np.sin(angles), -np.cos(angles)])


def _on_springs(links: Links) -> np.ndarray:
    """Those with no partner go round the rim. Springs would fling them far, and crush the rest."""
    linked, alone = np.flatnonzero(links.degrees), np.flatnonzero(links.degrees == 0)
    graph, found = links.graph(), np.zeros((links.size, 2))
    graph.remove_nodes_from(alone.tolist())
    found[linked] = np.reshape(list(nx.spring_layout(graph, seed=1).values()), (-1, 2))
    found[alone] = 1.1 * np.hypot(*found.T).max(initial=1) * _circle(_ranks(alone), len(alone))
    return found


def _size_of_groups(links: Links) -> int:
    """If the network is several equal groups, in each of which all are linked; or else 0."""
    group = links.most + 1
    if group == links.size or links.degrees.min() < links.most:
        return 0
    tables = _places_by_group(links) // group
    return group if (tables[links.sources()] == tables[links.targets]).all() else 0


def _places_by_group(links: Links) -> np.ndarray:
    """Each agent's place in a line of whole groups, with those left over at its end."""
    firsts = np.arange(links.size)
    np.minimum.at(firsts, links.sources(), links.targets)
    return _ranks(np.where(links.degrees > 0, firsts, links.size))


def _at_tables(places: np.ndarray, group: int) -> np.ndarray:
    tables, seats = np.divmod(places, group)
    rows, columns = np.divmod(tables, int(np.ceil(np.sqrt(tables.max() + 1))))
    return np.column_stack([columns, rows]) + (0.2 if group == 2 else 0.3) * _circle(seats, group)


def _in_rings(degrees: np.ndarray) -> np.ndarray:
    """The more partners, the nearer the middle. Each keeps about its own bearing."""
    rings = np.sqrt(_ranks(-degrees) / np.pi).astype(int)
    counts, bearings = np.bincount(rings), np.arange(len(degrees)) * GOLDEN % 1
    places = _ranks(rings + bearings) - (np.cumsum(counts) - counts)[rings]
    return (rings[:, None] + 0.6) * _circle(places, counts[rings])
