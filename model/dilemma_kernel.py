"""The compiled scheduler of the dilemma model: the same turns as `step()`, in tight loops."""

from ..agents import rules, turn
from ..agents.compiler import Array, indices, kernel, prefetch, record, rule, scratch_like
from ..agents.methods import ADAPTIVE
from ..agents.population import AT_THE_END, EACH_CYCLE, EACH_ROW, Population
from . import tally

CHOOSE, PAY, LEARN = range(3)
BLOCK = 16_000  # the fewest agents worth a thread of their own

AGENT_ROW = record(
    cycle="i8",
    reward="f8",
    bonus="f8",
    evaluation="f8",
    agent="u4",
    kind="u4",
    action="i1",
    mode="i1",
    condition1="?",
    condition2="?",
)


@rule
def look_ahead(pop: Population, i: int, last: int) -> None:
    """Fetch the Q-values of an agent whose turn comes soon, so that it need not wait for memory."""
    if i + 16 < last:
        soon = pop.agents[i + 16]
        prefetch(pop.q, 4 * (soon.table + soon.next_state))
        prefetch(pop.q, 4 * (soon.table + soon.state))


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
def learn_all(pop: Population, first: int, last: int, cycle: int, occasion: int) -> None:
    """Notes that nobody will read on this occasion are not kept, which is much quicker."""
    for i in indices(first, last):
        look_ahead(pop, i, last)
        me = pop.agents[i]
        if me.keeps_notes < occasion and pop.traits[me.kind].judge < ADAPTIVE:
            turn.learn(pop, i, scratch_like(pop.notes), cycle)
        else:
            turn.learn(pop, i, pop.notes[i], cycle)


@rule
def occasion_of(note: bool, row_ends: bool) -> int:
    return AT_THE_END if note else EACH_ROW if row_ends else EACH_CYCLE


@rule
def count_all(
    pop: Population, first: int, last: int, verdicts: Array, totals: Array, sums: Array
) -> None:
    """Add these agents' cycle to `totals` and `sums`. Only a single group has `verdicts`."""
    sums[tally.PLAYED_D] = tally.count_agents(pop, first, last, totals)
    if not len(verdicts):
        tally.count_links(pop, first, last, sums)


@rule
def end_cycle(pop: Population, verdicts: Array, totals: Array, sums: Array) -> bool:
    """Finish the cycle's measures, and cool the temperatures. Returns whether a rule failed."""
    totals[tally.SPAN] += 1
    if len(verdicts):
        tally.close_in_group(totals, verdicts, int(sums[tally.PLAYED_D]))
    else:
        tally.close_in_space(totals, sums, len(pop.agents))
    failed = False
    for kind in range(len(pop.traits)):
        t = pop.traits[kind]
        t.temperature = rules.cooled(t.temperature, t.temperature_decay, t.min_temperature)
        failed |= t.failed
    return failed


@rule
def end_row(pop: Population, watched: Array, agent_row: Array) -> None:
    for place in range(min(len(watched), len(agent_row))):
        now, row = pop.notes[watched[place]], agent_row[place]
        row.cycle, row.agent, row.kind = now.cycle, watched[place], now.kind
        row.action, row.reward, row.mode = now.action, now.reward, now.mode
        row.bonus, row.evaluation = now.bonus, now.evaluation
        row.condition1, row.condition2 = now.condition1, now.condition2


@kernel
def play(
    pop: Population,
    verdicts: Array,
    watched: Array,
    sums: Array,
    key: int,
    cycle: int,
    stop: int,
    note: bool,
    rows: Array,
    agent_rows: Array,
) -> int:
    """Whole cycles, on one thread. Returns the cycle reached."""
    size, row = len(pop.agents), 0
    while cycle < stop:
        cycle += 1
        totals = rows[row]
        choose_all(pop, 0, size, key, cycle)
        pay_all(pop, 0, size)
        learn_all(
            pop, 0, size, cycle, occasion_of(note & (cycle == stop), cycle == totals[tally.CYCLE])
        )
        count_all(pop, 0, size, verdicts, totals, sums)
        if end_cycle(pop, verdicts, totals, sums):
            totals[tally.CYCLE] = stop = cycle
        if cycle == totals[tally.CYCLE]:
            end_row(pop, watched, agent_rows[row])
            row += 1
    return cycle


# The same cycle in pieces, for threads and for populations in which some agents run in Python.


@kernel
def play_part(
    pop: Population, part: int, key: int, cycle: int, occasion: int, first: int, last: int
) -> None:
    if part == CHOOSE:
        choose_all(pop, first, last, key, cycle)
    elif part == PAY:
        pay_all(pop, first, last)
    else:
        learn_all(pop, first, last, cycle, occasion)


@kernel
def count_part(
    pop: Population, verdicts: Array, totals: Array, sums: Array, first: int, last: int
) -> None:
    count_all(pop, first, last, verdicts, totals, sums)


@kernel
def end_part(
    pop: Population, verdicts: Array, totals: Array, sums: Array, watched: Array, agent_row: Array
) -> None:
    if len(pop.agents) < 2 * BLOCK:  # larger populations have been counted block by block
        count_all(pop, 0, len(pop.agents), verdicts, totals, sums)
    end_cycle(pop, verdicts, totals, sums)
    end_row(pop, watched, agent_row)
