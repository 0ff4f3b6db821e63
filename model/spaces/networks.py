"""Random networks from NetworkX, users' own networks, and any space from its description."""

import hashlib
import os
from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Annotated

import networkx as nx
import numpy as np
from pydantic import Field, model_validator

from ...agents.common.errors import InputError, look_up, quoted, unknown
from ...agents.common.other_names import ours_for
from ...agents.common.spec import Number, Whole, read_shorthand
from .. import files, limits
from ..files.networks.links import WEIGHTS_NOTE, NetworkOrigin, checked_mutual, linked
from ..files.networks.reader import read_network
from ..files.networks.ties import Ties, counted, ties_of
from ..files.networks.weights import Codes, GivenCodes, codes_in
from ..garbage import uncollected
from ..notices import WeightsUnused, tell_once
from ..traits.values import trait_name, trait_value
from .links import Links
from .matching import Matched
from .regular import FEW_PARTNERS, Count, Group, Lattice, Ring, Space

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


class Network(Space):
    """Named nodes, and edges between their positions in `nodes`."""

    kind = "network"
    nodes: tuple[str, ...]
    edges: tuple[tuple[int, int], ...]
    name: Annotated[str, Field(max_length=200)] = "network"
    directed: bool = False  # for neighbours: the first of each edge counts the second
    traits: dict[str, tuple[float | str | None, ...]] = {}  # the nodes' attributes that are in use
    _origin: NetworkOrigin | None = None
    # All of them. They may be private, so only those in use go into saved runs and links.
    _attributes: dict[str, tuple[object, ...]] = {}

    @model_validator(mode="after")
    def _fits(self) -> "Network":
        if len(set(self.nodes)) < len(self.nodes):
            raise InputError("Two nodes of the network have the same name.")
        count = len(self.nodes)
        if not all(0 <= a < count and 0 <= b < count for a, b in self.edges):
            raise InputError("An edge of the network leads to a node that does not exist.")
        if any(len(values) != count for values in self.traits.values()):
            raise InputError("A trait of the network needs one value for each node.")
        return self

    @classmethod
    def from_graph(
        cls,
        graph: nx.Graph,
        name: str = "network",
        mutual: str | None = None,
        missing: GivenCodes = None,
    ) -> "Network":
        """Make a network from a NetworkX graph, whose ties are read as a file's are."""
        with uncollected():
            return cls._from_ties(ties_of(graph), name, mutual, codes_in(missing))

    @classmethod
    def from_file(
        cls, path: str | os.PathLike, mutual: str | None = None, missing: GivenCodes = None
    ) -> "Network":
        """Read a network from a table or a graph file, as docs/spaces.md describes.

        Args:
            mutual: link two if "either" names the other, or only if "both" do; or keep ties
                "one-way". By default partners are linked if either does, and neighbours one-way.
            missing: the numbers that stand for a missing answer, such as [9, 10], or "none"
        """
        return cls.from_bytes(files.read_bytes(path), Path(path).name, mutual, missing)

    @classmethod
    def from_bytes(
        cls, data: bytes, file_name: str, mutual: str | None = None, missing: GivenCodes = None
    ) -> "Network":
        name, codes = Path(file_name.removesuffix(".gz")).stem[:200], codes_in(missing)
        with files.errors_in(file_name), uncollected():
            ties = read_network(data, file_name, codes or frozenset())
            network = cls._from_ties(ties, name, mutual, codes)
            if not network.edges:
                raise InputError("The file has no edges.")
        return network

    @classmethod
    def _from_ties(
        cls, ties: Ties, name: str, mutual: str | None, codes: Codes | None
    ) -> "Network":
        mutual = checked_mutual(mutual, ties)
        nodes, edges, origin = linked(ties, mutual, codes)
        network = cls(nodes=tuple(nodes), edges=_as_tuples(edges), name=name)
        network._origin = origin
        network._attributes = {
            trait_name(name): tuple(map(values.get, nodes))
            for name, values in ties.attributes.items()
            if trait_name(name) not in ("name", "label", "id", "")
        }
        if origin.has_weights:
            unused = "; ".join(origin.unused)
            tell_once(WeightsUnused(f"{WEIGHTS_NOTE} Not used in {quoted(name)}: {unused}."))
        return network.as_neighbors() if mutual == "one-way" else network

    def as_neighbors(self) -> "Network":
        """Return the network with the direction that its ties had, as caring need not be mutual."""
        origin = self._origin
        if self.directed or origin is None or origin.arrows is None:
            return self
        if not origin.is_direction_clear:
            raise InputError(
                f"No tie in {quoted(self.name)} is listed both ways. Read it with "
                'mutual="either" if both nodes of a tie count each other, or mutual="one-way" if '
                "only the first counts the second. In a command or a sweep file, put "
                ":mutual=either or :mutual=one-way after the file's name.",
                "neighbors",
            )
        network = self.replace(edges=_as_tuples(origin.arrows), directed=True)
        network._origin = origin
        return network

    @property
    def attribute_names(self) -> list[str]:
        """The attributes of its nodes, each of which becomes a trait once a setting names it."""
        return list(self._attributes | self.traits)

    def with_traits(self, names: Iterable[str]) -> "Network":
        """Return the network with just those of these attributes in use that it has."""
        known = {**self._attributes, **self.traits}
        wanted = [name for name in names if name in known]
        if {*wanted} == self.traits.keys():
            return self
        traits = {name: tuple(map(trait_value, known[name])) for name in wanted}
        network = self.model_copy(update={"traits": traits})
        network._attributes = known
        return network

    def describe(self) -> str:
        """Say what was read: agents, links, how direction was treated, and anything not used."""
        ends = len(self._links.targets)
        links = counted(ends, "tie") if self.directed else counted(ends // 2, "link")
        size = f"{counted(self.agent_count, 'agent')} and {links}"
        read = f"{size}, {self._origin.account(self.directed)}" if self._origin else f"{size}."
        names = ", ".join(self.attribute_names[:20])
        return f"{read} Its nodes' attributes can be traits: {names}." if names else read

    @property
    def agent_count(self) -> int:
        return len(self.nodes)

    @property
    def mean_degree(self) -> float:
        return len(self._links.targets) / max(len(self.nodes), 1)

    @property
    def has_few_partners(self) -> bool:
        return self._links.most <= FEW_PARTNERS

    def links(self, seed: int) -> Links:
        return self._links

    @cached_property
    def _links(self) -> Links:
        return self._links_between(np.arange(len(self.nodes)), len(self.nodes))

    def links_among(self, space: Space) -> Links:
        """Return these links between the agents of a space, matched by name or else by index."""
        size = space.agent_count
        index = space.index if isinstance(space, Network) else {str(i): i for i in range(size)}
        if strangers := [name for name in self.nodes if name not in index]:
            name = quoted(strangers[0])
            raise InputError(f"neighbors has a node {name} that is no agent.", "neighbors")
        return self._links_between(np.array([index[name] for name in self.nodes], int), size)

    def _links_between(self, agents: np.ndarray, size: int) -> Links:
        """Return the links among `size` agents, where `agents` has the agent of each node."""
        pairs = agents[np.array(self.edges, np.int32).reshape(-1, 2)]
        return Links.from_pairs(size, *pairs.T) if self.directed else Links.from_edges(size, pairs)

    def name_of(self, agent: int) -> str:
        return self.nodes[agent]

    @cached_property
    def index(self) -> dict[str, int]:
        return {name: i for i, name in enumerate(self.nodes)}

    def region(self, text: str) -> np.ndarray:
        """Return the agent whose node has this name, in an array of one."""
        for name in (text, f"({text.replace(',', ', ')})"):  # NetworkX's grids have tuples
            if name in self.index:
                return np.array([self.index[name]])
        raise unknown("node", text, self.nodes[:2000])

    def to_data(self) -> dict[str, object]:
        edges = [list(edge) for edge in self.edges]
        data: dict[str, object] = {"name": self.name, "nodes": list(self.nodes), "edges": edges}
        if self.traits:
            data["traits"] = {name: list(values) for name, values in self.traits.items()}
        return {**data, "directed": True} if self.directed else data

    def __repr__(self) -> str:
        return f"<Network {self.name!r}: {len(self.nodes):,} nodes, {len(self.edges):,} edges>"

    def __str__(self) -> str:
        content = self.nodes, self.edges, *sorted(self.traits.items())
        digest = hashlib.sha256(repr(content).encode()).hexdigest()[:8]
        direction = "one-way, " if self.directed else ""
        return f"{self.name} ({len(self.nodes)} nodes, {direction}{digest})"

    def __eq__(self, other: object) -> bool:
        """Compare the fields alone. Pydantic would also compare the origin and the cached links."""
        return isinstance(other, Network) and dict(self) == dict(other)

    def __hash__(self) -> int:
        return hash((self.name, self.nodes, self.edges))


def linked_pairs(graph: nx.Graph) -> list[tuple[Hashable, Hashable]]:
    """Return the pairs of a graph's own nodes that would be linked if it were a space."""
    nodes = list(graph)
    network = Network.from_graph(nx.convert_node_labels_to_integers(graph), "links")
    kept = [nodes[int(name)] for name in network.nodes]
    return [(kept[a], kept[b]) for a, b in network.edges]


def _as_tuples(pairs: np.ndarray) -> tuple[tuple[int, int], ...]:
    return tuple(zip(*pairs.T.tolist(), strict=True))


_KINDS = (Group, Lattice, Ring, SmallWorld, ScaleFree, RandomGraph, RandomRegular, Matched)
SPACES: dict[str, type[Space]] = {space.kind: space for space in _KINDS}


def space_of(space: object) -> Space:
    """Return the space for whatever a user may give as `space`. Only a `Path` is a file."""
    if isinstance(space, Space):
        return space
    if isinstance(space, nx.Graph):
        return Network.from_graph(space)
    if isinstance(space, os.PathLike):
        return Network.from_file(space)
    if isinstance(space, str):
        kind, plain, named = read_shorthand(space)
        sizes = plain[0].lower().replace("×", "x").split("x") if plain else []
        ours = look_up("space", kind, SPACES)
        if plain[1:] and SPACES[ours].model_fields.get("seed") and not ours_for(kind, {}, [ours]):
            raise InputError(  # NetworkX takes other numbers there, such as half the degree
                f"Name each number after the size, as in {ours}:{plain[0]},degree=4."
            )
        return SPACES[ours](*sizes, *plain[1:], **named)
    if isinstance(space, Mapping):
        fields = dict(space)
        kind = look_up("space", fields.pop("kind", "network"), [*SPACES, "network"])
        return SPACES.get(kind, Network).of(fields)
    raise InputError(f"space should be a space, a graph or its description, not {quoted(space)}.")
