"""Patterns in space: Moran's I, and the sizes of clusters.

They can halve the speed of a run, so they are recorded only if `measures` names them.
"""

import math

import numpy as np
from scipy import sparse

from ...agents.now import SAT_OUT, Now
from ...agents.parts import Lifetime, Stored, view
from ...agents.rules import NR, C
from ..spaces.links import Links
from .base import Measure, Results, Sum, Sums, ratio

OF_C = ("moran_cooperation", "mean_c_cluster", "largest_c_cluster")  # columns that need C and D


def morans_i(links: Links, values: np.ndarray) -> float:
    """Moran (1950), with weights that add up to 1 for each agent. NaN values are left out."""
    weights = np.ones(len(links.targets)) if links.weights is None else links.weights
    is_known = ~np.isnan(values)
    matrix = sparse.csr_array((weights, links.targets, links.starts), (links.size,) * 2)
    matrix, values = matrix[is_known][:, is_known], values[is_known]
    totals = matrix.sum(axis=1)
    if not totals.any() or values.min() == values.max():
        return math.nan
    gaps, is_linked = values - values.mean(), totals > 0
    around = (matrix @ gaps)[is_linked] / totals[is_linked]
    return float((gaps[is_linked] * around).mean() / (gaps * gaps).mean())


# The sums from which a cycle's I follows: of x, of x squared, of the mean x around, and of both.
SUMS_A_VALUE = 4
OWN, SQUARED, AROUND, PRODUCT = range(SUMS_A_VALUE)
VALUES = 3  # what x stands for
MOVE, MODE, REWARD = range(VALUES)


class Moran(Measure):
    """Moran's I in each cycle, among those who play. Cycles in which all are alike are left out."""

    titles = {
        "moran_cooperation": "Moran's I of playing C",
        "moran_nr": "Moran's I of being in NR",
        "moran_reward": "Moran's I of rewards",
    }
    players, moments = Sum(0), Sums(VALUES * SUMS_A_VALUE)
    found, cycles = Sums(VALUES), Sums(VALUES)

    def value(self, kind: int, agent: int) -> float:
        if kind == REWARD:  # Taken from one agent's, so that nothing cancels.
            return self.world.reward[agent] - self.world.reward[0]
        return self.world.action[agent] == C if kind == MOVE else self.world.mode[agent] == NR

    def add(self, now: Now) -> None:
        self.players += 1
        for kind in range(VALUES):
            own, around, first = self.value(kind, self.index), 0.0, kind * SUMS_A_VALUE
            for number in range(now.partners):
                around += now.partner_weight(number) * self.value(kind, now.partner(number))
            self.moments[first + OWN] += own
            self.moments[first + SQUARED] += own * own
            self.moments[first + AROUND] += around / now.partners
            self.moments[first + PRODUCT] += own * around / now.partners

    def close(self) -> None:
        for kind in range(VALUES if self.players else 0):
            first = kind * SUMS_A_VALUE
            mean, squared = self.moments[first + OWN] / self.players, self.moments[first + SQUARED]
            spread = squared - self.players * mean * mean
            if spread > 1e-12 * squared:
                together = self.moments[first + PRODUCT] - mean * self.moments[first + AROUND]
                self.found[kind] += together / spread
                self.cycles[kind] += 1

    def finish(self, cycles: np.ndarray, agents: int) -> Results:
        return dict(zip(self.titles, ratio(self.found, self.cycles), strict=True))


class Clusters(Measure):
    """A cluster is those who play C, or are in NR, and are joined by links among themselves."""

    titles = {
        "mean_c_cluster": "Mean size of a cluster of C",
        "mean_nr_cluster": "Mean size of a cluster in NR",
        "largest_c_cluster": "Largest cluster of C",
        "largest_nr_cluster": "Largest cluster in NR",
    }
    # Each has a sum for C, and one for NR.
    members, clusters, largest = Sums(2), Sums(2), Sums(2)
    is_reached = Stored[bool]("?", Lifetime.SCRATCH, apart=True)
    queued = Stored[int]("u4", Lifetime.SCRATCH, apart=True)  # the agents of one cluster, in a row

    def close(self) -> None:
        world = self.world
        for kind in (MOVE, MODE):
            for agent in range(world.size):
                is_in = world.action[agent] == C if kind == MOVE else world.mode[agent] == NR
                world.is_reached[agent] = not is_in or world.cause[agent] == SAT_OUT
            largest = 0
            for agent in range(world.size):
                if not world.is_reached[agent]:
                    size = self.size_around(agent)
                    self.members[kind] += size
                    self.clusters[kind] += 1
                    largest = max(largest, size)
            self.largest[kind] += largest

    def size_around(self, agent: int) -> int:
        """Search outwards from one member, and mark all of its cluster as reached."""
        world, done, size = self.world, 0, 1
        world.queued[0], world.is_reached[agent] = agent, True
        while done < size:
            member = view(Now, world, world.queued[done])
            for number in range(member.partners):
                other = member.partner(number)
                if not world.is_reached[other]:
                    world.queued[size], world.is_reached[other] = other, True
                    size += 1
            done += 1
        return size

    def finish(self, cycles: np.ndarray, agents: int) -> Results:
        found = *ratio(self.members, self.clusters), *ratio(self.largest, cycles)
        return dict(zip(self.titles, found, strict=True))


OPTIONAL: dict[str, type[Measure]] = {each.name: each for each in (Moran, Clusters)}
