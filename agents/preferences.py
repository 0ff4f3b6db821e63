"""For a run that stops once no agent's greedy action changes.

The two looks at a table lie apart, since reading a row just after writing to it stalls a processor.
"""

from .methods.base import Method
from .now import Now
from .parts import Block, Field, Part, view
from .turn import Turn

UNNOTED = -1


class Preferences(Part):
    """Each of these has a number for every agent, from the first such run on."""

    learnt_in = Block("i8")  # the state
    preferred = Block("i8")  # its greedy action there before it learnt, or UNNOTED
    last_change = Block("i8")  # the cycle


class Before(Now):
    """`now`, with the state in which the agent has just learnt."""

    state = Field[int]("learnt_in", writable=True)
    preferred = Field[int](writable=True)
    last_change = Field[int](writable=True)


def note(method: Method, agent: Turn) -> None:
    """Before it learns."""
    before = view(Before, agent.world, agent.index)
    before.state, before.preferred = agent.state, int(method.greedy(agent.now, agent.state))


def compare(method: Method, agent: Turn) -> None:
    """Once all have learnt."""
    before = view(Before, agent.world, agent.index)
    if before.preferred != UNNOTED:
        has_changed = int(method.greedy(before, before.state)) != before.preferred
        note_change(agent, has_changed or not method.is_settled(agent.now))
    before.preferred = UNNOTED


def note_change(agent: Turn, has_changed: bool) -> None:
    before = view(Before, agent.world, agent.index)
    before.last_change = max(before.last_change, has_changed * agent.world.cycle)
