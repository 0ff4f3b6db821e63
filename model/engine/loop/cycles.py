"""The loop that `run()` compiles. `step()` uses its measuring too, in Python.

Agents are counted in blocks, so that sums round alike on any number of threads.
"""

from collections.abc import Callable

from ....agents.parts import Columns, view
from ....agents.turn import MEASURE, OF_ALL, OF_NONE, OF_WATCHED, Turn, attempt
from ..state.recording import CYCLE, SPAN
from . import threads

AHEAD = 32  # how many agents early their tables are fetched from memory
REACHED, STOPPING, FAULTS = range(3)  # in `outcome`: then each thread's fault, then its line
MEASURING, MATCHING = -1, -2  # in place of a phase's number


def play(world: Columns) -> None:
    """Whole cycles up to `stop`, of this thread's share of the agents. A fault ends them early.

    So does a lack of room for new links, which is then made in Python.
    """
    low = world.blocks * world.thread // world.threads
    high = world.blocks * (world.thread + 1) // world.threads
    world.first, world.last = bound(world, low), bound(world, high)
    notes_at_end, row = world.keeps_notes, 0
    while world.cycle < world.stop and not world.fault:
        end = min(world.stop, int(world.rows[row * world.width + CYCLE]))
        in_last_cycle = OF_ALL if notes_at_end and end == world.stop else OF_WATCHED
        for column in range(world.width if world.thread == 0 else 0):
            world.tallies[column] = world.rows[row * world.width + column]
        while world.cycle < end and not world.fault:
            world.cycle += 1
            world.keeps_notes = in_last_cycle if world.cycle == end else OF_NONE
            world.match(world)
            world.play_phases(world)
            for block in range(low, high):
                add_up(world, block)
            world.revise(world)
            world.arrive(world)
            if world.thread == 0:
                close_cycle(world)
                world.fault |= world.can_be_cramped and world.cramped[0]
                if world.cycle == end or world.fault:
                    end_row(world, row)
            world.go_on(world)
        row += 1
    world.outcome[REACHED] = world.cycle


def play_part(world: Columns) -> None:
    """One phase of agents `first` to `last`, for when others take their turns in Python."""
    if world.phase == MEASURING:
        measure(world)
    elif world.phase == MATCHING:
        world.match(world)
    else:
        world.play_one_phase(world)


def each_of_few(play: Callable[[Turn], None], world: Columns, looks_ahead: bool) -> None:
    """Two to four agents, written out, so that the place of everything is a constant."""
    play(view(Turn, world, 0))
    play(view(Turn, world, 1))
    if world.size > 2:
        play(view(Turn, world, 2))
    if world.size > 3:
        play(view(Turn, world, 3))


def each_in_range(play: Callable[[Turn], None], world: Columns, looks_ahead: bool) -> None:
    for index in range(world.first, world.last):
        if looks_ahead and world.blocks > 1 and index + AHEAD < world.last:
            first_row = world.first_row[index + AHEAD]
            prefetch(world.tables, (first_row + world.state[index + AHEAD]) * world.row_width)
            prefetch(world.tables, (first_row + world.next_state[index + AHEAD]) * world.row_width)
        play(view(Turn, world, index))


def prefetch(column: Columns, index: int) -> None:
    """In compiled code, asks the processor to start loading this element. No result changes."""


def bound(world: Columns, block: int) -> int:
    """The block's first agent."""
    return world.size * block // world.blocks


def arrive(world: Columns) -> None:
    """Thread 0 goes on once all have arrived, and learns of any fault."""
    threads.arrive(world)
    if world.thread == 0:
        world.fault = has_failed(world)


def go_on(world: Columns) -> None:
    """The other threads go on, and stop with thread 0 if it does."""
    if world.thread == 0:
        world.outcome[STOPPING] = world.fault
    threads.go_on(world)
    world.fault |= world.outcome[STOPPING]


def has_failed(world: Columns) -> int:
    faults = 0
    for thread in range(world.threads):
        faults |= world.outcome[FAULTS + thread]
    return faults


def measure(world: Columns) -> None:
    """Add the cycle to the open row, revise, and note the watched agents."""
    for block in range(world.blocks):
        add_up(world, block)
    world.revise(world)
    close_cycle(world)
    note_watched(world, 0)


def add_up(world: Columns, block: int) -> None:
    world.tally = block * world.width
    for number in range(world.sum_count):
        world.counts[number] = 0  # which is 0.0 too
    world.start_extremes(world)
    for index in range(bound(world, block), bound(world, block + 1)):
        attempt(world.add, view(Turn, world, index), MEASURE)
    for number in range(world.tally_count if world.blocks > 1 else 0):
        world.partials[block * world.tally_count + number] = sum_at(world, number)


def sum_at(world: Columns, number: int) -> float:
    """`counts` and `sums` are the same memory, as whole and as real numbers."""
    return world.counts[number] if number < world.whole_sums else world.sums[number]


def close_cycle(world: Columns) -> None:
    world.join_blocks(world)
    attempt(world.close, view(Turn, world, 0), MEASURE)
    world.tallies[SPAN] += 1
    world.record_extremes(world)
    for number in range(world.sum_count):
        counted = world.partials[number] if world.blocks > 1 else 0.0
        world.tallies[world.sum_columns[number]] += sum_at(world, number) - counted


def join_blocks(world: Columns) -> None:
    """Add each block to the row in turn, and leave the cycle's sums for the measures to close."""
    for number in range(world.sum_count):
        total = 0.0
        for block in range(world.blocks):
            part = world.partials[block * world.tally_count + number]
            world.tallies[world.sum_columns[number]] += part
            total += part
        world.sums[number] = world.partials[number] = total
        if number < world.whole_sums:
            world.counts[number] = int(total)
    world.join_extremes(world)
    for block in range(1, world.blocks):
        for column in range(world.first_by_role, world.width):
            world.tallies[column] += world.tallies[block * world.width + column]
            world.tallies[block * world.width + column] = 0


def end_row(world: Columns, row: int) -> None:
    for column in range(SPAN, world.width):
        world.rows[row * world.width + column] = world.tallies[column]
    note_watched(world, row)


def note_watched(world: Columns, row: int) -> None:
    for place in range(world.watching):
        agent, at = view(Turn, world, world.watched[place]), row * world.watching + place
        world.row_cycle[at], world.row_agent[at] = world.cycle, agent.index
        world.row_label[at], world.row_cause[at] = world.kept_label[agent.index], agent.cause
        world.row_action[at], world.row_reward[at] = agent.action, agent.reward
        world.row_mode[at], world.row_conditions[at] = agent.mode, agent.conditions
        world.row_evaluation[at] = world.kept_evaluation[agent.index]
        world.row_bonus[at] = world.kept_bonus[agent.index]
