"""The picture of a population: where each agent is, and what colour it has."""

from typing import Any

import numpy as np

from ....agents.common.errors import look_up
from ....agents.learner import Learner
from ....model import CycleModel, Lattice, Network
from ....model.games import telling
from ....model.interface import DilemmaOutline, dilemma_of
from ....model.plots import actions, colouring, positions
from ....model.plots.colouring import COLOURINGS, GREY, Facts
from ....model.plots.positions import LABELLED
from ....model.traits.known import MOST_GROUPS, MOST_OBSERVED
from ....model.traits.values import checked_name
from ... import catalogue
from ...messages import Request, packed
from .base import Page

MAX_EDGES = 6000
MOST_EXPLAINED = 3  # methods in a legend
_REALS = ("rewards", "levels", "marks")


class Coloured(Page):
    """A page on which the user chooses what the colours show."""

    colour = "mode"

    def do_colour(self, request: Request) -> None:
        traits = (name for run in self.open_runs() for name in dilemma_of(run.model).traits)
        self.colour = look_up("colouring", request.name, [*COLOURINGS, *traits])

    def restore_colour(self, name: str) -> None:
        """From a recipe. It may name a trait that is gone, which then gives way to the usual."""
        self.colour = checked_name(name)


def layout(world: DilemmaOutline) -> dict[str, Any]:
    """Return the shape of the space, and where each agent lies in it."""
    space, size = world.space, world.size
    common = {"size": size, "moves": world.society.changes_links, **_places(world)}
    if isinstance(space, Lattice):
        shape = {"width": space.width, "height": space.height, "torus": space.torus}
        looks = {
            "hex": space.neighborhood == "hexagonal",
            "wired": "rewiring" in world.society.rules,
        }
        return {"kind": "lattice", **common, **shape, **looks}
    return {
        "kind": "network",
        **common,
        "round": positions.is_on_a_circle(world),
        "names": [*map(space.name_of, range(size))] if isinstance(space, Network) else None,
    }


def _places(world: DilemmaOutline) -> dict[str, str]:
    """Return each agent's point or cell. On a full lattice, its index is its cell."""
    if not isinstance(world.space, Lattice):
        return {"points": packed(positions.points(world), "<f4")}
    return {"cells": packed(world.cells, "<u4") if world.space.density < 1 else ""}


def links(world: DilemmaOutline) -> dict[str, str]:
    drawn = not isinstance(world.space, Lattice) and len(world.partners.targets) <= 2 * MAX_EDGES
    return {"edges": packed(world.partners.edges() if drawn else [], "<u4")}


def drawing(model: CycleModel) -> dict[str, Any]:
    """Return its layout and its links together."""
    world = dilemma_of(model)
    return layout(world) | links(world)


def distinct(facts: Facts) -> tuple[Facts, np.ndarray]:
    """Return the rows of facts that differ, and each agent's row. Many agents share each."""
    marks = np.unique(facts.marks)
    if len(facts.levels) or len(marks) > MOST_GROUPS:  # Hardly two agents are alike.
        return facts, np.arange(len(facts.rewards))
    keys = np.searchsorted(np.unique(facts.rewards), facts.rewards)
    if len(marks):
        keys = keys * len(marks) + np.searchsorted(marks, facts.marks)
    for column in (
        facts.modes,
        facts.actions,
        facts.methods,
        facts.roles,
        facts.absent,
        facts.changed,
    ):
        keys = keys * (int(column.max()) + 1) + column
    rows = (np.cumsum(np.bincount(keys) > 0) - 1)[keys]  # each key's rank, with no sorting
    examples = np.empty(rows.max() + 1, int)
    examples[rows] = np.arange(len(rows))
    return Facts(*(column[examples] if len(column) else column for column in facts)), rows


def picture(
    model: CycleModel, wanted: str, marks: colouring.Colours | None = None
) -> dict[str, Any]:
    """Return a table of exact facts with a code in the legend, and each agent's row in it.

    The legend has [short label, meaning, colour] for each code. `marks`, with a code for each
    agent, take the place of the `wanted` colouring.
    """
    world = dilemma_of(model)
    offered = colouring.offered(world)
    shown = wanted if wanted in offered else colouring.usual(world)
    facts = colouring.facts_of(world, shown)
    facts, rows = (facts, np.arange(world.size)) if marks else distinct(facts)
    codes, legend, scale = marks or colouring.coloured(world, facts, shown)
    if shown == "method" and not marks:
        legend = _with_summaries(legend, world)
    shades = scale[-1] if scale else 0
    row_bytes, state = np.min_scalar_type(len(codes)).itemsize, colouring.state_of(world)
    real_bytes = 4 if state else 8  # with a row for each agent, the six digits shown will do
    listed = (
        code for code in range(shades, len(legend)) if legend[code][2] != GREY or code in codes
    )
    return {
        "colouring": "marks" if marks else shown,
        "colourings": list(offered.items()),
        "moved": _places(world) | links(world) if world.society.changes_links else None,
        "played": model.cycle > 0,
        "rows": packed(rows, f"<u{row_bytes}"),
        "row_bytes": row_bytes,
        "real_bytes": real_bytes,
        "table": {
            name: packed(each, f"<f{real_bytes}" if name in _REALS else "<u2")
            for name, each in {**facts._asdict(), "codes": codes}.items()
        },
        "methods": list(world.labels),
        "actions": actions.names_in(world),
        "noun": actions.noun(world),
        "meanings": ", ".join(map(" ".join, actions.meanings(world).items())),
        "roles": actions.role_titles(world) if "role" in offered else None,
        "turns": _turns(world) if world.game.sequential else None,
        "state": state and state.title,
        "trait": {"name": shown, "words": world.traits[shown].words[:MOST_OBSERVED]}
        if shown in world.traits
        else None,
        "legend": legend,
        "scale": scale,
        "shown": list(listed),
        "agents": [_labelled(agent) for agent in model.players] if len(rows) <= LABELLED else [],
    }


def _turns(world: DilemmaOutline) -> dict[str, Any]:
    """Return what the picture needs to show a first move, and then its answer."""
    return {"cycle": world.cycle, "first_move_is": telling.first_move_is(world.game)}


def _with_summaries(legend: list[list[str]], world: DilemmaOutline) -> list[list[str]]:
    """Return the methods' legend with a few words on each, if there is room for them."""
    if len(legend) > MOST_EXPLAINED:
        return legend
    summaries = (catalogue.summary_of(each).partition(", by")[0] for each in world.roster.labelled)
    return [
        [label, summary, colour]
        for (label, _, colour), summary in zip(legend, summaries, strict=True)
    ]


def _labelled(agent: Learner) -> dict[str, Any]:
    return {
        "name": agent.name,
        "method": agent.method,
        "mode": None if agent.sat_out else agent.mode,
        "action": agent.action.name if agent.model.cycle and not agent.sat_out else None,
        "reward": agent.reward,
    }
