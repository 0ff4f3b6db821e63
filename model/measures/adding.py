"""The phase in which the measures add up a cycle, and how that goes into a row of totals.

Agents are counted in blocks, so that sums round alike on any number of threads.
"""

from ...agents.parts import Block, Columns, Part, Scalar, view
from ...agents.turn import MEASURE, Turn, attempt

CLOCK = ("cycle", "span")  # the first two columns of every row of totals
CYCLE, SPAN = 0, 1
BY_METHOD = ("agents", "defectors", "reward", "absent")  # the last columns of a row, for each label
AGENTS, DEFECTORS, REWARD, ABSENT = range(len(BY_METHOD))


class Adding(Part):
    """What this phase needs of the world."""

    blocks = Scalar()  # how many the agents are counted in
    width = Scalar()  # of a row
    tallies = Block("f8")  # the open row, and as much again for each further block
    tally = Scalar()  # where the present block's stretch of that starts
    partials = Block("f8")  # each block's sums of one cycle


def first_of(world: Columns, block: int) -> int:
    """The index of the block's first agent."""
    return world.size * block // world.blocks


def add_up(world: Columns, block: int) -> None:
    """Give each agent of one block to the measures."""
    world.tally = block * world.width
    for number in range(world.sum_count):
        world.counts[number] = 0  # which is 0.0 too
    world.start_extremes(world)
    for index in range(first_of(world, block), first_of(world, block + 1)):
        attempt(world.add, view(Turn, world, index), MEASURE)
    for number in range(world.tally_count if world.blocks > 1 else 0):
        world.partials[block * world.tally_count + number] = sum_at(world, number)


def sum_at(world: Columns, number: int) -> float:
    """`counts` and `sums` are the same memory, as whole and as real numbers."""
    return world.counts[number] if number < world.whole_sums else world.sums[number]


def close_cycle(world: Columns) -> None:
    """Once every block has been added up, add the cycle to the open row."""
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


# Totals by role and by method go straight into the row.


def add_by_role(agent: Turn) -> None:
    """Each role has a column for its rewards, and then one for each action."""
    world = agent.world
    first = world.tally + world.first_by_role + world.role_width * agent.role
    world.tallies[first] += agent.reward
    world.tallies[first + 1 + agent.action] += 1


def add_by_method(agent: Turn) -> None:
    world, first = agent.world, first_of_method(agent)
    world.tallies[first + AGENTS] += 1
    world.tallies[first + DEFECTORS] += agent.action
    world.tallies[first + REWARD] += agent.reward


def first_of_method(agent: Turn) -> int:
    return agent.world.tally + agent.world.first_by_method + len(BY_METHOD) * agent.label


# Maxima and minima lie after the sums of a cycle. They start at minus and plus infinity.


def start_extremes(world: Columns) -> None:
    for number, value in enumerate(world.extreme_starts):
        world.sums[world.sum_count + number] = value


def join_extremes(world: Columns) -> None:
    """Find the cycle's maxima and minima among those of the blocks."""
    for number, value in enumerate(world.extreme_starts):
        place, is_maximum = world.sum_count + number, value < 0
        for block in range(world.blocks):
            part = world.partials[block * world.tally_count + place]
            value = max(value, part) if is_maximum else min(value, part)
        world.sums[place] = value


def record_extremes(world: Columns) -> None:
    """Each has two columns in a row: its total, and how many cycles gave it a value."""
    for number, column in enumerate(world.extreme_columns):
        value = world.sums[world.sum_count + number]
        if value != world.extreme_starts[number]:
            world.tallies[column] += value
            world.tallies[column + 1] += 1
