"""The compiled scheduler of the dilemma model: the same turns as `step()`, in a tight loop."""

import numpy as np

from ..agents import rules, turn
from ..agents.compiler import Array, kernel, prefetch, rule
from ..agents.population import Population
from . import tally

CHOOSE, PAY, LEARN, LEARN_AND_NOTE, COUNT, CLOSE = range(6)


@rule
def indices(first: int, last: int) -> range:
    """A range known to be unsigned, which spares the compiled code a test at each look-up."""
    return range(first & 0x7FFFFFFF, last & 0x7FFFFFFF)


@rule
def look_ahead(pop: Population, i: int, last: int) -> None:
    """Fetch the Q-values of an agent whose turn comes soon, so that it need not wait for memory."""
    if i + 16 < last:
        soon = pop.agents[i + 16]
        prefetch(pop.q, 4 * (soon.table + soon.state))
        prefetch(pop.q, 4 * (soon.table + soon.next_state))


@rule
def choose_all(pop: Population, first: int, last: int, key: int, cycle: int) -> None:
    for i in indices(first, last):
        look_ahead(pop, i, last)
        turn.commit(pop, i, turn.choose(pop, i, key, cycle), key, cycle)


@rule
def pay_all(pop: Population, first: int, last: int) -> None:
    for i in indices(first, last):
        turn.be_paid(pop, i)


@rule
def learn_all(pop: Population, first: int, last: int, cycle: int, note: bool, spare: Array) -> None:
    """Notes that nobody will read go to the `spare` one, which stays in the processor's cache."""
    for i in indices(first, last):
        look_ahead(pop, i, last)
        now = pop.notes[i] if note | pop.agents[i].keeps_notes else spare[0]
        turn.learn(pop, i, now, cycle)


@rule
def cool_all(pop: Population) -> None:
    for kind in range(len(pop.traits)):
        t = pop.traits[kind]
        t.temperature = rules.cooled(t.temperature, t.temperature_decay, t.min_temperature)


@rule
def count_all(pop: Population, verdicts: Array, totals: Array, sums: Array) -> None:
    """Add the cycle just played to `totals`. Only a single group has `verdicts`."""
    size = len(pop.agents)
    defectors = tally.count_agents(pop, 0, size, totals)
    if len(verdicts):
        tally.close_in_group(totals, verdicts, defectors)
    else:
        tally.count_links(pop, 0, size, sums)
        tally.close_in_space(totals, sums, size)


@kernel
def play(
    pop: Population,
    verdicts: Array,
    key: int,
    cycle: int,
    rows: Array,
    watched: Array,
    agent_rows: Array,
    spare: Array,
    sums: Array,
) -> None:
    size = len(pop.agents)
    for row in range(len(rows)):
        totals = rows[row]
        end = int(totals[tally.CYCLE])
        while cycle < end:
            cycle += 1
            choose_all(pop, 0, size, key, cycle)
            pay_all(pop, 0, size)
            learn_all(pop, 0, size, cycle, cycle == end and row == len(rows) - 1, spare)
            cool_all(pop)
            count_all(pop, verdicts, totals, sums)
