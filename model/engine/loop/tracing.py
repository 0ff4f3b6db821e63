"""While a past is replayed: one agent's every cycle, and how often all are in each state."""

from typing import Any

import numpy as np

from ....agents.methods.base import Method
from ....agents.methods.self_evaluating import SelfEvaluating
from ....agents.parts import Block, Field, Memory, Part, Scalar, view
from ....agents.parts.traits import THEN
from ....agents.turn import METHOD, Turn, attempt, sits_out
from ...traits.columns import grouping, holder
from ...traits.known import MOST_OBSERVED, KnownTrait
from ..state.structure import Structure
from .combinators import Step, by_method, in_turn, nothing

# `trace` holds one real column after another: these, each action's chance, two for each trait (its
# own and its partners'), and the method's memory.
REALS = ("reward", "evaluation", "bonus", "value_before", "value", "q_recog_before", "q_recog")
REWARD, EVALUATION, BONUS, VALUES, _, RECOGNISED, _, CHANCES = range(len(REALS) + 1)
HOOKS = ("trace_choice", "trace_before", "trace_after")


class Tracing(Part):
    """What tracing needs of the world."""

    traced = Scalar()  # the agent
    traced_from, traced_cycles = Scalar(), Scalar()
    visits = Block("i8")  # for each row of the tables
    trace, traced_columns = Block("f8"), Scalar()
    # The whole numbers that are kept of the traced agent, each with one value for every cycle.
    trace_state, trace_next_state = Block("u4"), Block("u4")
    trace_met, trace_label = Block("u4"), Block("u2")
    trace_action, trace_cause = Block("i1"), Block("i1")
    trace_mode, trace_conditions = Block("i1"), Block("i1")


class Trace:
    """Room for some cycles of one agent: `trace["mode"]` is a column. A real one starts as NaN."""

    def __init__(self, structure: Structure, cycles: int) -> None:
        self.cycles, self.width = cycles, count_reals(structure)
        reals = np.full((self.width, cycles), np.nan)
        starts = [CHANCES, first_trait(structure), first_memory(structure)]
        _, self.chances, self.traits, self.memories = np.split(reals, starts)
        self.blocks = {"trace": reals.ravel()}
        self._columns = dict(zip(REALS, reals, strict=False))
        for name, block in Tracing.declared(Block).items():
            if name.startswith("trace_"):
                self.blocks[name] = np.zeros(cycles, block.dtype)
                self._columns[name.removeprefix("trace_")] = self.blocks[name]

    def __getitem__(self, name: str) -> np.ndarray:
        return self._columns[name]


def first_trait(structure: Structure) -> int:
    return CHANCES + max(structure.actions.counts)


def first_memory(structure: Structure) -> int:
    return first_trait(structure) + 2 * len(structure.traits)


def count_reals(structure: Structure) -> int:
    return first_memory(structure) + max(len(each.declared(Memory)) for each in structure.methods)


def tracing_constants(structure: Structure) -> dict[str, Step]:
    """The three functions that turn.py calls. Unless the world is traced, they do nothing."""
    if not structure.traces:
        return dict.fromkeys(HOOKS, nothing)
    methods, first = structure.methods, first_memory(structure)
    traits = [
        _trait(each, first_trait(structure) + 2 * n) for n, each in enumerate(structure.traits)
    ]
    chances = by_method([_chances(each) for each in methods])
    before = by_method([_values(each, is_after=0) for each in methods])
    after = by_method([in_turn([_values(m, is_after=1), *_memories(m, first)]) for m in methods])
    return {
        "trace_choice": _of_the_traced(chances),
        "trace_before": _of_the_traced(in_turn([before, *traits])),
        "trace_after": in_turn([_outcome, _of_the_traced(after)]),
    }


def is_traced(agent: Turn) -> bool:
    world = agent.world
    return (
        agent.index == world.traced and 0 <= world.cycle - world.traced_from < world.traced_cycles
    )


def write(agent: Turn, column: int, value: float) -> None:
    world = agent.world
    if column < world.traced_columns:
        world.trace[column * world.traced_cycles + world.cycle - world.traced_from] = value


def _of_the_traced(function: Step) -> Step:
    def step(agent: Turn) -> None:
        if is_traced(agent) and not sits_out(agent):
            attempt(function, agent, METHOD)

    return step


def _outcome(agent: Turn) -> None:
    world, row = agent.world, agent.world.cycle - agent.world.traced_from
    if row >= 0 and not sits_out(agent):
        world.visits[world.first_row[agent.index] + agent.state] += 1
    if is_traced(agent):
        world.trace_label[row], world.trace_met[row] = agent.label, agent.partners
        world.trace_state[row], world.trace_next_state[row] = agent.state, agent.next_state
        world.trace_action[row], world.trace_cause[row] = agent.action, agent.cause
        world.trace_mode[row], world.trace_conditions[row] = agent.mode, agent.conditions
        if not sits_out(agent):
            write(agent, REWARD, agent.reward)
            write(agent, EVALUATION, agent.evaluation)
            write(agent, BONUS, agent.bonus)


def _chances(method: type[Method]) -> Step:
    def step(agent: Turn) -> None:
        for action in range(agent.actions):
            chance = view(method, agent.world, agent.index).chance_of(agent.now, action)
            write(agent, CHANCES + action, chance)

    return nothing if method.chance_of is Method.chance_of else step


def _values(method: type[Method], is_after: int) -> Step:
    def value(agent: Turn) -> None:
        mind = view(method, agent.world, agent.index)
        write(agent, VALUES + is_after, mind.value_of(agent.state, agent.action))

    def recognised(agent: Turn) -> None:
        table = view(SelfEvaluating, agent.world, agent.index).q_recog
        write(agent, RECOGNISED + is_after, table[agent.state, agent.action])

    steps: list[Step] = []
    if method.value_of is not Method.value_of:
        steps.append(value)
    if issubclass(method, SelfEvaluating):
        steps.append(recognised)
    return in_turn(steps)


def _trait(trait: KnownTrait, column: int) -> Step:
    """As the moves were made. Of its partners' it takes the commonest word, or the mean number."""
    held, groups = holder(trait), grouping(trait, THEN)

    def own(agent: Turn) -> None:
        write(agent, column, 1.0 * view(held, agent.world, agent.index).then)

    def commonest(agent: Turn) -> None:
        write(agent, column + 1, 1.0 * view(groups, agent.world, agent.index).commonest(agent.now))

    def mean(agent: Turn) -> None:
        total = 0.0
        for number in range(agent.partners):
            total += view(held, agent.world, agent.now.partner(number)).then
        write(agent, column + 1, total / agent.partners)

    if len(trait.words) > MOST_OBSERVED:
        return own
    return in_turn([own, commonest if trait.words else mean])


def _memories(method: type[Method], first: int) -> list[Step]:
    memories = enumerate(method.declared(Memory).values(), first)
    return [_memory(each.key, column) for column, each in memories]


def _memory(key: str, column: int) -> Step:
    class Holder(Part):
        number = Field[Any](key)

    def step(agent: Turn) -> None:
        write(agent, column, 1.0 * view(Holder, agent.world, agent.index).number)

    return step
