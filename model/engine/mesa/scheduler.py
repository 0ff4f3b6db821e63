"""The pieces of a cycle in which Mesa agents take some or all of the turns."""

from collections.abc import Mapping
from copy import deepcopy
from typing import TYPE_CHECKING

import numpy as np

from ....agents.turn import OF_ALL
from ...cycle import ANSWER, CHOOSE, MOVE_FIRST, Phase
from .. import playing
from ..blaming import raise_any_fault
from ..loop.cycles import AFTER_TURNS, BEFORE_TURNS, play_part
from ..world import World
from .overrides import agents_in_python

if TYPE_CHECKING:
    from ...base import CycleModel


def before_turns(world: World, is_mixed: bool) -> None:
    if "matching" in world.society.rules:
        _play(world, is_mixed, BEFORE_TURNS, range(world.size))


def play_turn(world: World, phase: Phase, agents: range, is_mixed: bool = False) -> None:
    """Play one phase for these agents, without their Mesa agents."""
    turns = world.structure.turns
    if agents and phase in turns:  # An agent may have changed the game during this cycle.
        _play(world, is_mixed, turns.index(phase), agents)


def before_choosing(world: World, cycle: int | None = None) -> World:
    """Return a copy that has played the next cycle, or this one, up to the first choices."""
    ahead = deepcopy(world)
    _play_until(ahead, cycle or world.cycle + 1, MOVE_FIRST if world.stage.sequential else CHOOSE)
    return ahead


def before_answering(world: World, forced: Mapping[int, int]) -> World:
    """Return a copy that has played the next cycle's first moves, some of them as `forced`."""
    ahead = deepcopy(world)
    ahead.storage["forced"][[*forced]] = [*forced.values()]
    _play_until(ahead, world.cycle + 1, ANSWER)
    raise_any_fault(ahead)
    return ahead


def _play_until(world: World, cycle: int, end: Phase) -> None:
    world.cycle, turns = cycle, world.structure.turns
    before_turns(world, is_mixed=False)
    for phase in turns[: turns.index(end)]:
        play_turn(world, phase, range(world.size))


def play_mixed_turns(model: "CycleModel") -> None:
    """The turns of `play_cycle` in the same order, but compiled for those who override nothing."""
    world, overriding = model.world, agents_in_python(model)
    for phase in world.structure.turns:
        first = 0
        for index, hooks in overriding.items():
            if not hooks.isdisjoint(phase.hooks) and phase.role in (None, world.roles[index]):
                play_turn(world, phase, range(first, index), is_mixed=True)
                getattr(model.players[index], phase.hooks[0])()
                first = index + 1
        play_turn(world, phase, range(first, world.size), is_mixed=True)


def after_turns(world: World, is_mixed: bool, rows: np.ndarray, agent_rows: np.ndarray) -> None:
    """Measure and revise, and record the cycle in this one row."""
    _play(world, is_mixed, AFTER_TURNS, range(world.size), rows=rows, agent_row=agent_rows)
    world.make_room_or_fail()
    if not is_mixed:
        playing.count_work(world, 1)


def _play(world: World, is_mixed: bool, turn: int, agents: range, **blocks: np.ndarray) -> None:
    kernel = playing.loop_for(world, 1, play_part) if is_mixed else None
    scalars = {"turn": turn, "first": agents.start, "last": agents.stop, "keeps_notes": OF_ALL}
    scalars["watching"] = len(world.watched)
    world.call(kernel, play_part, scalars, blocks)
