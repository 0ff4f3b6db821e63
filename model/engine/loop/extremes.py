"""The loop's steps for measures' maxima and minima, which lie after the sums of a cycle.

A maximum starts at minus infinity, and a minimum at plus infinity.
"""

from ....agents.parts import Columns
from .combinators import Step


def start(world: Columns) -> None:
    for number, value in enumerate(world.extreme_starts):
        world.sums[world.sum_count + number] = value


def join(world: Columns) -> None:
    """The cycle's, from those of the blocks."""
    for number, value in enumerate(world.extreme_starts):
        place, is_maximum = world.sum_count + number, value < 0
        for block in range(world.blocks):
            part = world.partials[block * world.tally_count + place]
            value = max(value, part) if is_maximum else min(value, part)
        world.sums[place] = value


def record(world: Columns) -> None:
    """Each has two columns in a row: its total, and how many cycles gave it a value."""
    for number, column in enumerate(world.extreme_columns):
        value = world.sums[world.sum_count + number]
        if value != world.extreme_starts[number]:
            world.tallies[column] += value
            world.tallies[column + 1] += 1


STEPS: dict[str, Step] = {"start_extremes": start, "join_extremes": join, "record_extremes": record}
