"""Who is linked to whom, in memory proportional to the number of links."""

from collections.abc import Iterable
from typing import NamedTuple

import networkx as nx
import numpy as np
from scipy import sparse

from .. import limits

BYTES_A_LINK = 32  # at the peak, while a list is being built
BYTES_A_GROUP_LINK = 8  # a whole group's list is written directly, with nothing to sort


class Links(NamedTuple):
    """Agent i's list is `targets[starts[i]:starts[i + 1]]`. It is built in rising order."""

    starts: np.ndarray
    targets: np.ndarray
    weights: np.ndarray | None = None  # beside `targets`, where some links count more than others

    @classmethod
    def from_counts(cls, counts: np.ndarray, targets: np.ndarray) -> "Links":
        starts = np.concatenate([[0], np.cumsum(counts, dtype=np.int64)])
        return cls(starts, np.ascontiguousarray(targets, np.uint32))

    @classmethod
    def from_pairs(cls, size: int, sources: np.ndarray, targets: np.ndarray) -> "Links":
        """One-way links. A repeat counts once, and a link to oneself not at all."""
        keep = sources != targets
        entries = np.ones(keep.sum(), bool), (sources[keep], targets[keep])
        matrix = sparse.csr_array(entries, shape=(size, size))
        return cls.from_counts(np.diff(matrix.indptr), matrix.indices)

    @classmethod
    def from_edges(cls, size: int, edges: Iterable[tuple[int, int]] | np.ndarray) -> "Links":
        """Links in both directions."""
        pairs = edges if isinstance(edges, np.ndarray) else list(edges)
        a, b = np.array(pairs, np.int32).reshape(-1, 2).T
        return cls.from_pairs(size, np.concatenate([a, b]), np.concatenate([b, a]))

    @property
    def size(self) -> int:
        return len(self.starts) - 1

    @property
    def degrees(self) -> np.ndarray:
        return self.starts[1:] - self.starts[:-1]

    @property
    def most(self) -> int:
        """The length of the longest list."""
        return int(self.degrees.max(initial=0))

    @property
    def is_mutual(self) -> bool:
        """Whether each link joins two agents, once in each direction."""
        forth, back = self._codes(), self.targets * np.int64(self.size) + self.sources()
        has_loops, rising = (forth == back).any(), np.sort(forth)
        return not has_loops and 0 not in np.diff(rising) and np.array_equal(rising, np.sort(back))

    def of(self, agent: int) -> np.ndarray:
        return self.targets[self.starts[agent] : self.starts[agent + 1]]

    def sources(self) -> np.ndarray:
        """The agent at the start of each link."""
        return np.repeat(np.arange(self.size, dtype=np.uint32), self.degrees)

    def weighted(self, sources: np.ndarray, targets: np.ndarray, weights: np.ndarray) -> "Links":
        """The same links, each with the weight that is listed for its two ends."""
        listed = sources * np.int64(self.size) + targets
        order = np.argsort(listed)
        return self._replace(weights=weights[order[listed[order].searchsorted(self._codes())]])

    def mean_weights(self) -> np.ndarray:
        """The mean of each agent's weights. It is 1 for an agent who has none."""
        sums = np.bincount(self.sources(), self.weights, self.size)
        return np.where(self.degrees > 0, sums / np.maximum(self.degrees, 1), 1.0)

    def relative_weights(self) -> np.ndarray:
        """The weights, scaled so that each agent's have a mean of 1. It is empty without any."""
        if self.weights is None:
            return np.zeros(0)
        return self.weights / np.repeat(self.mean_weights(), self.degrees)

    def shares_of(self, agent: int) -> np.ndarray:
        """How much each on the agent's list counts, as shares that add up to 1."""
        span = slice(self.starts[agent], self.starts[agent + 1])
        weights = np.ones(len(self.of(agent))) if self.weights is None else self.weights[span]
        return weights / weights.sum() if len(weights) else weights

    def edge_weights(self) -> np.ndarray | None:
        """The weight of each of `edges()`."""
        return None if self.weights is None else self.weights[self.sources() < self.targets]

    def edges(self) -> np.ndarray:
        """Each two-way link once, with shape (edges, 2)."""
        pairs = np.column_stack([self.sources(), self.targets])
        return pairs[pairs[:, 0] < pairs[:, 1]]

    def graph(self) -> nx.Graph:
        graph = nx.empty_graph(self.size)
        graph.add_edges_from(self.edges().tolist())
        return graph

    def matrix(self) -> sparse.csr_array:
        """True at [i, j] if i lists j."""
        entries = np.ones(len(self.targets), bool), self.targets, self.starts
        return sparse.csr_array(entries, shape=(self.size, self.size))

    def replaced(self, lists: dict[int, Iterable[int]]) -> "Links":
        """A copy in which some agents have new lists."""
        sources = self.sources()
        keep = ~np.isin(sources, list(lists))
        added = np.array([(i, j) for i in lists for j in lists[i]], np.uint32).reshape(-1, 2).T
        sources, targets = np.append(sources[keep], added[0]), self.targets[keep]
        return Links.from_pairs(self.size, sources, np.append(targets, added[1]))

    def following(self, before: "Links", after: "Links") -> "Links":
        """These neighbours, after a change of partners. Who counted just those still does."""
        if self is before:
            return after
        strays = np.setxor1d(self._codes(), before._codes()) // self.size
        codes = [links._codes() for links in (self, after)]
        kept, new = (np.isin(each // self.size, strays) for each in codes)
        return Links.from_pairs(
            self.size, *np.divmod(np.append(codes[0][kept], codes[1][~new]), self.size)
        )

    def _codes(self) -> np.ndarray:
        return self.sources() * np.int64(self.size) + self.targets

    def within(self, radius: int) -> "Links":
        """Links to all who are at most `radius` links away."""
        step = self.matrix()
        inner, ring = sparse.eye_array(self.size, dtype=bool, format="csr"), step
        rings, links = [ring], ring.nnz
        while len(rings) < radius and ring.nnz:
            # The work of reaching the next ring bounds its size.
            needed = (links + (ring @ self.degrees).sum() / 4) * BYTES_A_LINK
            what = f"Neighbours within {radius} links"
            limits.check_memory(needed, what, "Use a smaller radius.", "neighbors")
            inner, ring = ring, (ring @ step) > (ring + inner)
            rings.append(ring)
            links += ring.nnz
        return Links.from_pairs(self.size, *np.concatenate([r.nonzero() for r in rings], axis=1))
