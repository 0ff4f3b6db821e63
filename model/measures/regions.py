"""Results by region, where the game differs by place."""

import numpy as np

from ...agents.now import Now
from ...agents.rules import NO_MODE, NR, C
from .base import Measure, Results, Sums, ratio

MOST_REGIONS = 8  # that get columns
IN = "_in_"  # between a column and its region, as in reward_in_independent
BY_REGION = ("cooperation", "reward", "nr_share")
SUMS_A_REGION = 5
MOVES, OF_C, EARNED, MODED, IN_NR = range(SUMS_A_REGION)


class ByRegion(Measure):
    """It knows the regions only by their numbers. `named_by_region` names its columns."""

    name = "by region"
    titles: dict[str, str] = {}  # type: ignore[misc]
    totals = Sums(MOST_REGIONS * SUMS_A_REGION)

    def add(self, now: Now) -> None:
        region = self.world.regions[self.index]
        if region < MOST_REGIONS:
            first = region * SUMS_A_REGION
            self.totals[first + MOVES] += 1
            self.totals[first + OF_C] += now.action == C
            self.totals[first + EARNED] += now.reward
            self.totals[first + MODED] += now.mode != NO_MODE
            self.totals[first + IN_NR] += now.mode == NR

    def finish(self, cycles: np.ndarray, agents: int) -> Results:
        found: Results = {}
        for region, sums in enumerate(
            self.totals.reshape(MOST_REGIONS, SUMS_A_REGION, len(cycles))
        ):
            means = ratio(sums[[OF_C, EARNED, IN_NR]], sums[[MOVES, MOVES, MODED]])
            found |= dict(zip(_numbered(region), means, strict=True))
        return found


def _numbered(region: int) -> list[str]:
    return [f"{column} of region {region}" for column in BY_REGION]


def named_by_region(measured: Results, labels: list[str], has_c_and_d: bool) -> Results:
    """Return the columns with each region's name in place of its number."""
    found = dict(measured)
    for region in range(MOST_REGIONS):
        for column, numbered in zip(BY_REGION, _numbered(region), strict=True):
            values = found.pop(numbered)
            if region < len(labels) and (has_c_and_d or column != "cooperation"):
                found[column + IN + labels[region]] = values
    return found


def split(name: str) -> tuple[str, str] | None:
    """Return the column and the region in a name such as reward_in_independent, or else None."""
    column, is_by_region, region = name.partition(IN)
    return (column, region) if is_by_region and column in BY_REGION else None
