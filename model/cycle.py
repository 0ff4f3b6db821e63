"""The phases of a cycle, in order. Every agent finishes a phase before any begins the next.

Both schedulers walk these lists. In `CycleModel.play_cycle`, Mesa agents take their turns in
Python. In engine/loop/composing.py, the same functions are joined into one loop, to be compiled.
"""

from collections.abc import Callable, Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from ..agents import turn
from ..agents.methods.base import Method
from ..agents.parts import PLACES, Part, Trait
from ..agents.round import FIRST_MOVER, SECOND_MOVER
from .games.stage import StageGame
from .measures import adding, recent
from .society import inheritance, relinking
from .society.matching import Matching
from .society.movement import Movement
from .society.rewiring import Rewiring
from .society.selection import Selection
from .traits.columns import showing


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
    # The kind of part whose code it calls. Such a part may change its traits here.
    calls: type[Part] | None = None
    # Of a phase that a part has brought. `play` is then a function of that part.
    part: type[Part] | None = None
    # Only the agents of this role take the turn. With None, all do.
    role: int | None = None


BEFORE_TURNS = (
    Phase("rank", relinking.propose_rank, needs="ranking", calls=Matching),
    Phase("deal into groups", relinking.deal, Over.WORLD, needs="matching"),
)
CHOOSE = Phase("choose", turn.choose, hooks=("step", "choose"), calls=Method)
TURNS = (
    CHOOSE,
    Phase("be paid", turn.be_paid, hooks=("collect_payoff",), calls=StageGame),
    Phase("learn", turn.learn, hooks=("end_turn", "learn", "pick_mode", "evaluate"), calls=Method),
)
# In a sequential game, these three take the place of CHOOSE.
MOVE_FIRST = CHOOSE._replace(role=FIRST_MOVER)
SHOW_FIRST_MOVE = Phase("show the first move", turn.show_first_move)
ANSWER = CHOOSE._replace(name="answer", role=SECOND_MOVER)
AFTER_TURNS = (
    Phase("measure", adding.add_up, Over.BLOCKS),
    Phase("remember", recent.remember, Over.BLOCKS),
    # All agents propose from the same state...
    Phase("pick whom to copy", inheritance.consider, needs="selection", calls=Selection),
    Phase("propose a link", relinking.propose_link, needs="rewiring", calls=Rewiring),
    Phase("propose a move", relinking.propose_move, needs="movement", calls=Movement),
    # ...and then that is carried out.
    Phase("copy traits", inheritance.copy_traits, needs="heredity"),
    Phase("take up traits", inheritance.take_up_traits, needs="heredity"),
    Phase("put parameters aside", inheritance.put_aside, needs="selection"),
    Phase("take up a method", inheritance.adopt, needs="selection", calls=Method),
    Phase("rewire", relinking.rewire, Over.WORLD, needs="rewiring"),
    Phase("move", relinking.move, Over.WORLD, needs="movement"),
)


def turns_with(parts: Sequence[type[Part]], is_sequential: bool = False) -> tuple[Phase, ...]:
    """TURNS, and among them the phases that these parts bring with `@phase(before=...)`."""
    brought = [(part, *each) for part in parts for each in part.brought_phases()]
    turns = []
    for place in PLACES:
        for part, before, function in brought:
            if before == place:
                turns.append(Phase(function.__name__, function, part=part))
        turns += [each for each in TURNS if each.name == place]
    if is_sequential:
        at = turns.index(CHOOSE)
        turns[at : at + 1] = MOVE_FIRST, SHOW_FIRST_MOVE, ANSWER
    return with_traits_shown(turns, parts)


def with_traits_shown(phases: Iterable[Phase], parts: Sequence[type[Part]]) -> tuple[Phase, ...]:
    """After each phase in which a part may change a trait comes one that shows the new values."""
    found = []
    for phase in phases:
        found.append(phase)
        for part in parts:
            if part is phase.part or (phase.calls and issubclass(part, phase.calls)):
                found += _showing_traits_of(part, phase)
    return tuple(found)


def _showing_traits_of(part: type[Part], after: Phase) -> list[Phase]:
    changing = (trait for trait in part.declared(Trait).values() if trait.writable)
    return [
        Phase(f"show {t.name}", showing(t.name, len(t.among)), needs=after.needs, part=part)
        for t in changing
    ]
