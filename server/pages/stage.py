"""The picture of a population: where each agent is, and what colour it has."""

from itertools import cycle
from typing import Any

import networkx as nx
import numpy as np

from ...agents.errors import look_up
from ...agents.explanation import MODE_MEANINGS
from ...experiments.palette import COLORS
from ...model import Lattice
from .base import Page, Request, packed

COLOURINGS = ("mode", "action", "reward", "method")
LABELLED = 12  # up to this many agents are drawn with their mode, action and reward written out
MAX_EDGES = 6000
GREY = "#d5d9e0"
_METHOD_COLOURS = ("#332288", "#ddcc77", "#117733", "#88ccee", "#882255", "#cc6677")  # dark, light
_REWARD_COLOURS = ("#00224e", "#2a3f6d", "#575d6d", "#7d7c78", "#a59c74", "#d2c060", "#fee838")


class Coloured(Page):
    """A page on which the user chooses what the colours show."""

    colour = "mode"

    def do_colour(self, request: Request) -> None:
        self.colour = look_up("colouring", request.name, COLOURINGS)


def layout(world: Any) -> dict[str, Any]:
    space, size = world.space, world.size
    if isinstance(space, Lattice):
        shape = {"width": space.width, "height": space.height}
        return {"kind": "lattice", "size": size, "hex": space.neighborhood == "hexagonal", **shape}
    points = _positions(world)
    points = (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-9)
    return {
        "kind": "network",
        "size": size,
        "points": packed(points),
        "round": _is_round(world) and size <= 120,
    }


def _is_round(world: Any) -> bool:
    return world.space.kind in ("group", "ring", "small-world")


def _positions(world: Any) -> np.ndarray:
    size, turns = world.size, np.arange(world.size)
    if _is_round(world) and size <= 120:
        angles = 2 * np.pi * (turns - 0.5) / size
        zigzag = 1 - 0.16 * (turns % 2) * (size > LABELLED)  # so that short links can be seen
        return zigzag[:, None] * np.column_stack([np.sin(angles), -np.cos(angles)])
    if _is_round(world):  # wound up, so that neighbours stay side by side
        angles = np.sqrt(4 * np.pi * (turns + 20))
        return angles[:, None] * np.column_stack([np.sin(angles), np.cos(angles)])
    if size <= 300:
        return np.array(list(nx.spring_layout(world.partners.graph(), seed=1).values()))
    rank = np.argsort(np.argsort(-world.partners.degrees, kind="stable"))  # hubs in the middle
    angles = rank * np.pi * (3 - 5**0.5)
    return np.sqrt(rank + 0.5)[:, None] * np.column_stack([np.sin(angles), np.cos(angles)])


def links(world: Any) -> dict[str, str]:
    drawn = not isinstance(world.space, Lattice) and len(world.partners.targets) <= 2 * MAX_EDGES
    return {"edges": packed(world.partners.edges() if drawn else [], "<u4")}


def picture(model: Any, colouring: str) -> dict[str, Any]:
    """Each agent's code, and a legend of [short label, meaning, colour] for each code."""
    world = model.world
    codes, legend = _coloured(world, colouring)
    if model.cycle == 0 and colouring != "method":
        codes, legend = np.full(world.size, len(legend)), [*legend, ["", "yet to play", GREY]]
    present = np.bincount(codes, minlength=len(legend)) > 0
    agents = [
        {
            "name": agent.name,
            "method": agent.method,
            "mode": agent.mode,
            "action": agent.action.name if model.cycle else None,
            "reward": agent.reward,
        }
        for agent in (model.players if world.size <= LABELLED else ())
    ]
    shown = [c for c in range(len(legend)) if present[c] or legend[c][2] != GREY]
    return {
        "colouring": colouring,
        "codes": packed(codes, "u1"),
        "legend": legend,
        "shown": shown,
        "agents": agents,
    }


def _coloured(world: Any, colouring: str) -> tuple[np.ndarray, list[list[str]]]:
    pop = world.pop
    if colouring == "mode":
        modes = [["DR", MODE_MEANINGS["DR"], COLORS[1]], ["NR", MODE_MEANINGS["NR"], COLORS[0]]]
        return pop.modes, [["", "has no mode", GREY], *modes]
    if colouring == "action":
        return pop.actions, [["C", "cooperates", "#006b52"], ["D", "defects", "#f0b6d6"]]
    if colouring == "method":
        labels = [[name, "", c] for name, c in zip(world.labels, cycle(_METHOD_COLOURS))]
        return pop.traits["label"][pop.agents["kind"]], labels
    low, high, top = pop.payoffs.min(), pop.payoffs.max(), len(_REWARD_COLOURS) - 1
    shares = np.clip((pop.rewards - low) / ((high - low) or 1), 0, 1)
    levels = zip(np.linspace(low, high, top + 1), _REWARD_COLOURS, strict=True)
    return np.rint(shares * top).astype(int), [[f"{x:.2g}", "", colour] for x, colour in levels]
