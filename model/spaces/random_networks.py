"""Random networks, drawn by NetworkX."""

from typing import Annotated

import networkx as nx
from pydantic import Field, model_validator

from ...agents.common.errors import InputError
from ...agents.common.spec import Number, Whole
from .. import limits
from .links import Links
from .regular import FEW_PARTNERS, Count, Space

_BYTES_AN_EDGE = 400  # in a NetworkX graph


class RandomSpace(Space):
    """Drawn from the model's seed, or from a `seed` of its own that keeps it across trials."""

    needs_seed = True
    size: Count
    degree: Count = 4
    seed: Annotated[Whole, Field(ge=0)] | None = None

    @model_validator(mode="after")
    def _fits(self) -> "RandomSpace":
        if self.degree >= self.size:
            raise InputError(f"A {self.kind} network's degree must be less than its size.")
        if self.degree % 2 and self.kind in ("small-world", "scale-free"):
            raise InputError(f"A {self.kind} network's degree must be even.")
        return self

    @property
    def is_regular(self) -> bool:
        return False

    @property
    def has_few_partners(self) -> bool:
        if self.is_regular:
            return super().has_few_partners
        return (self.size - 1 if self.seed is None else self.links(0).most) <= FEW_PARTNERS

    def graph(self, seed: int) -> nx.Graph:
        raise InputError("Use one of the kinds of random network, such as SmallWorld.")

    def links(self, seed: int) -> Links:
        needed = self.size * self.degree / 2 * _BYTES_AN_EDGE
        limits.check_memory(needed, "Drawing this network", "Make it smaller.", "space")
        graph = self.graph(seed if self.seed is None else self.seed)
        return Links.from_edges(self.size, graph.edges)


class SmallWorld(RandomSpace):
    """A ring with a share of its links rewired (Watts and Strogatz)."""

    kind = "small-world"
    rewire: Annotated[Number, Field(ge=0, le=1)] = 0.1

    @property
    def is_regular(self) -> bool:
        return self.rewire == 0

    def graph(self, seed: int) -> nx.Graph:
        if 2 * self.degree > self.size:  # there would be almost nowhere to rewire to
            raise InputError("A small world's degree can be at most half its size.", "space")
        return nx.watts_strogatz_graph(self.size, self.degree, self.rewire, seed)


class ScaleFree(RandomSpace):
    """Grown by preferential attachment (Barabási and Albert); `degree` is the mean."""

    kind = "scale-free"

    def graph(self, seed: int) -> nx.Graph:
        return nx.barabasi_albert_graph(self.size, self.degree // 2, seed)


class RandomGraph(RandomSpace):
    """Links by chance (Erdős and Rényi). An agent left alone gets one link at random."""

    kind = "random"

    def graph(self, seed: int) -> nx.Graph:
        random = nx.utils.create_py_random_state(seed)
        graph = nx.fast_gnp_random_graph(self.size, self.degree / (self.size - 1), random)
        for agent in list(nx.isolates(graph)):
            graph.add_edge(agent, (agent + random.randrange(1, self.size)) % self.size)
        return graph


class RandomRegular(RandomSpace):
    """Everyone has `degree` partners, at random: the control for claims about space."""

    kind = "random-regular"

    @property
    def is_regular(self) -> bool:
        return True

    def graph(self, seed: int) -> nx.Graph:
        if self.size * self.degree % 2:
            raise InputError("A random regular network needs an even size or degree.", "space")
        if 2 * self.degree > self.size:  # NetworkX would search for very long
            return nx.complement(
                nx.random_regular_graph(self.size - 1 - self.degree, self.size, seed)
            )
        return nx.random_regular_graph(self.degree, self.size, seed)
