"""An agent's tables, of any shape, as grids that heatmap.vue shows a page at a time."""

from collections.abc import Mapping, Sequence
from math import prod
from typing import Any

import numpy as np

from ....agents.bargainer import Bargainer
from ....agents.learner import Learner
from ....agents.parts import MAX_ACTIONS, Table
from ....model.interface import mind_of, outline_of
from ...messages import finite

Agent = Learner | Bargainer
ROWS_SHOWN, MOST_COLUMNS = 16, 4


def grids(agent: Agent, tables: Sequence[Table], turned: Mapping[str, int]) -> list[dict[str, Any]]:
    """Return a grid for each of the tables. Those of one shape share a grid, as far as they fit."""
    beside: list[list[Table]] = []
    for table in tables:
        if beside and _fit_together(agent, [*beside[-1], table]):
            beside[-1].append(table)
        else:
            beside.append([table])
    return [grid(agent, each, turned.get(each[0].name)) for each in beside]


def grid(agent: Agent, tables: Sequence[Table], wanted: int | None) -> dict[str, Any]:
    """Return the page of these tables that holds the `wanted` row, or else the agent's state."""
    arrays = [getattr(mind_of(agent), table.name) for table in tables]
    sides = _row_sides(agent, tables[0])
    shape, state = arrays[0].shape[: len(sides)], agent.state if tables[0].by_state else None
    if wanted is None:
        wanted = (state or 0) * prod(shape[1:])
    length = _page_length(shape)
    first = min(wanted, prod(shape) - 1) // length * length
    numbers = range(first, min(first + length, prod(shape)))
    places = [tuple(map(int, np.unravel_index(number, shape))) for number in numbers]
    return {
        "name": tables[0].name,
        "corner": ", ".join(side if isinstance(side, str) else "index" for side in sides),
        "groups": [_group(agent, table) for table in tables],
        "first": first,
        "count": prod(shape),
        "by_state": tables[0].by_state,
        "rows": [
            {
                "at": at,
                "name": _name(agent, tables[0], at),
                "current": at[:1] == (state,),
                "values": [[*map(finite, np.ravel(array[at]))] for array in arrays],
            }
            for at in places
        ],
    }


def _page_length(shape: Sequence[int]) -> int:
    """Return the number of rows on a page, such that the rows of one state stay together."""
    together = prod(shape[1:])
    return together * max(1, ROWS_SHOWN // together) if together <= MAX_ACTIONS else ROWS_SHOWN


def _column_shape(agent: Agent, table: Table) -> tuple[int, ...]:
    """Return the sizes of as many of the table's last sides as fit across a grid."""
    shape = getattr(mind_of(agent), table.name).shape[table.by_state :]
    while prod(shape) > MOST_COLUMNS:
        shape = shape[1:]
    return shape


def _row_sides(agent: Agent, table: Table) -> tuple[str | int, ...]:
    return table.sides[: len(table.sides) - len(_column_shape(agent, table))]


def _fit_together(agent: Agent, tables: Sequence[Table]) -> bool:
    width = len(tables) * prod(_column_shape(agent, tables[0]))
    return width <= MOST_COLUMNS and len({table.sides for table in tables}) == 1


def _group(agent: Agent, table: Table) -> dict[str, Any]:
    first, places = len(_row_sides(agent, table)), np.ndindex(_column_shape(agent, table))
    return {
        "table": table.name,
        "title": table.title,
        "columns": [[at, _name(agent, table, at, first)] for at in places],
    }


def _name(agent: Agent, table: Table, at: Sequence[int], first: int = 0) -> str:
    """Return the name of the place `at`, whose indices run along the sides from `first` on."""
    return ", ".join(_label(agent, table, side, index) for side, index in enumerate(at, first))


def _label(agent: Agent, table: Table, side: int, index: int) -> str:
    if table.sides[side] == "state":
        return agent.state_name(index)
    if table.sides[side] != "action":
        return str(index)
    world, is_partners = outline_of(agent.model), "action" in table.sides[:side]
    return world.action_names[int(world.roles[agent.index]) - is_partners][index]
