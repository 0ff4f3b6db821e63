"""The phases of a cycle, in order. Every agent finishes a phase before any begins the next.

Both schedulers walk these lists. In `CycleModel.play_cycle`, Mesa agents take their turns in
Python. In engine/loop/composing.py, the same functions are joined into one loop, to be compiled.
"""

from collections.abc import Callable, Iterable
from enum import Enum, auto
from typing import NamedTuple

from ..agents import turn
from ..agents.parts import PLACES, Part
from .measures import adding
from .society import inheritance, relinking


class Over(Enum):
    """What the function of a phase is called with."""

    AGENTS = auto()  # each agent, in any order or at the same time
    BLOCKS = auto()  # the world, and the number of each block of agents
    WORLD = auto()  # the world, once


class Phase(NamedTuple):
    name: str
    play: Callable
    over: Over = Over.AGENTS
    # Methods of a Mesa agent. The first takes this turn, and a subclass may override any.
    hooks: tuple[str, ...] = ()
    # A phase that needs a social rule is left out without it, and played only when that is due.
    needs: str = ""
    # Of a phase that a part has brought. `play` is then a function of that part.
    part: type[Part] | None = None


BEFORE_TURNS = (
    Phase("rank", relinking.propose_rank, needs="ranking"),
    Phase("deal into groups", relinking.deal, Over.WORLD, needs="matching"),
)
TURNS = (
    Phase("choose", turn.choose, hooks=("step", "choose")),
    Phase("be paid", turn.be_paid, hooks=("collect_payoff",)),
    Phase("learn", turn.learn, hooks=("end_turn", "learn", "pick_mode", "evaluate")),
)
AFTER_TURNS = (
    Phase("measure", adding.add_up, Over.BLOCKS),
    # All agents propose from the same state...
    Phase("pick whom to copy", inheritance.consider, needs="selection"),
    Phase("propose a link", relinking.propose_link, needs="rewiring"),
    Phase("propose a move", relinking.propose_move, needs="movement"),
    # ...and then that is carried out.
    Phase("put parameters aside", inheritance.put_aside, needs="selection"),
    Phase("take up a method", inheritance.adopt, needs="selection"),
    Phase("rewire", relinking.rewire, Over.WORLD, needs="rewiring"),
    Phase("move", relinking.move, Over.WORLD, needs="movement"),
)


def turns_with(parts: Iterable[type[Part]]) -> tuple[Phase, ...]:
    """TURNS, and among them the phases that these parts bring with `@phase(before=...)`."""
    brought = [(part, *each) for part in parts for each in part.brought_phases()]
    turns = []
    for place in PLACES:
        for part, before, function in brought:
            if before == place:
                turns.append(Phase(function.__name__, function, part=part))
        turns += [each for each in TURNS if each.name == place]
    return tuple(turns)
