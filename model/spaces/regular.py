"""What every space offers, and the spaces that have a regular shape."""

import re
from itertools import product
from random import Random
from typing import Annotated, Any, ClassVar

import networkx as nx
import numpy as np
from mesa import discrete_space
from pydantic import BeforeValidator, Field, model_validator

from ...agents.common.errors import InputError, look_up, quoted
from ...agents.common.spec import Number, Spec, Whole, write_shorthand
from ...agents.luck import MAX_AGENTS, key_of, shuffled
from .links import Links

Count = Annotated[Whole, Field(ge=1, le=10**9)]
NEIGHBORHOODS = ("von-neumann", "moore", "hexagonal")
_SETTLING = 1002  # the deal in which agents get their cells
FEW_PARTNERS = 4  # beyond which agents observe a count, unless the user says otherwise


class Space(Spec):
    """Says who plays with whom. Agents are numbered from 0."""

    kind: ClassVar[str]
    needs_seed: ClassVar[bool] = False

    @property
    def agent_count(self) -> int:
        return self.size  # type: ignore[attr-defined]  # a field of most spaces

    @property
    def mean_degree(self) -> float:
        """About how many partners an agent has, known before any link is built."""
        return self.degree  # type: ignore[attr-defined]  # likewise

    @property
    def has_few_partners(self) -> bool:
        """Whether nobody has more than FEW_PARTNERS, whatever the model's seed."""
        return self.mean_degree <= FEW_PARTNERS

    @property
    def is_weighted(self) -> bool:
        """Whether some links count more than others."""
        return False

    @property
    def drawn_at(self) -> np.ndarray | None:
        """Each agent's x and y from 0 to 1, with y downwards, if the user has given positions."""
        return None

    def links(self, seed: int) -> Links:
        raise InputError("Use one of the kinds of Space, such as Lattice or Network.")

    def name_of(self, agent: int) -> str:
        return str(agent + 1)

    def region(self, text: str) -> np.ndarray:
        """The agents that '3' or '0:10' stands for."""
        return _span(text, self.agent_count)

    def has_node(self, name: str) -> bool:
        return False

    def cells(self, seed: int) -> np.ndarray:
        """Where each agent starts."""
        return np.arange(self.agent_count)

    def agents_at(self, text: str, seed: int) -> np.ndarray:
        return self.region(text)

    def mesa_space(self, links: Links, random: Random) -> Any:
        """The same space from `mesa.discrete_space`, with its cells in the agents' order."""
        takes_layout = "layout" in discrete_space.Network.__init__.__code__.co_varnames
        points = self.drawn_at
        layout = nx.circular_layout if points is None else dict(enumerate(points * (1, -1)))
        options: dict[str, Any] = {"layout": layout} if takes_layout else {}
        return discrete_space.Network(links.graph(), random=random, **options)

    def to_data(self) -> Any:
        named = self.changed()
        return write_shorthand(self.kind, [named.pop("size")], named)

    def __str__(self) -> str:
        return str(self.to_data())


def _span(text: str, length: int) -> np.ndarray:
    """The positions in 'i' or 'start:stop', counted from 0 as in Python."""
    start, colon, stop = (part.strip() for part in text.partition(":"))
    if colon:
        start, stop = start or "0", stop or str(length)
    if all(part.isdecimal() and len(part) < 10 for part in (start, stop or start)):
        first = int(start)
        last = int(stop) if colon else first + 1
        if first < last <= length:
            return np.arange(first, last)
    raise InputError(f"{quoted(text)} is not a position or range within 0:{length}.", "place")


class Group(Space):
    """Everyone plays with everyone."""

    kind = "group"
    size: Count = 4

    @property
    def mean_degree(self) -> float:
        return self.size - 1

    def links(self, seed: int) -> Links:
        others = np.arange(self.size - 1, dtype=np.uint32)
        targets = others + (others >= np.arange(self.size, dtype=np.uint32)[:, None])
        return Links.from_counts(np.full(self.size, self.size - 1), targets.ravel())

    def to_data(self) -> str:
        return f"group:{self.size}"


class Ring(Space):
    """A circle, in which each plays with the `degree` nearest."""

    kind = "ring"
    size: Count
    degree: Count = 2

    @model_validator(mode="after")
    def _fits(self) -> "Ring":
        if self.degree % 2 or self.degree >= self.size:
            raise InputError(f"A {self.kind}'s degree must be even and less than its size.")
        return self

    def links(self, seed: int) -> Links:
        steps = np.arange(1, self.degree // 2 + 1)
        targets = (np.arange(self.size)[:, None] + np.append(steps, -steps)) % self.size
        targets.sort(axis=1)
        return Links.from_counts(np.full(self.size, self.degree), targets.ravel())


def _neighborhood(name: Any) -> str:
    return look_up("neighborhood", "hexagonal" if name == "hex" else name, NEIGHBORHOODS)


class Lattice(Space):
    """A grid. The cell at (x, y) is number x * height + y, and agents start in that order."""

    kind = "lattice"
    width: Count
    height: Count
    neighborhood: Annotated[str, BeforeValidator(_neighborhood)] = "von-neumann"
    radius: Count = 1
    torus: bool = True
    density: Annotated[Number, Field(gt=0, le=1)] = 1.0  # the share of cells that hold an agent

    @model_validator(mode="after")
    def _fits(self) -> "Lattice":
        across = 2 * self.radius + 1
        if self.torus and min(self.width, self.height) < across:
            raise InputError(
                f"A {self.width} x {self.height} torus is narrower than its neighbourhood, which "
                f"is {across} cells across. Make it larger, or give it edges (torus=False)."
            )
        if self.torus and self.neighborhood == "hexagonal" and (self.width % 2 or self.height % 2):
            raise InputError("A hexagonal torus needs an even width and height.")
        if self.radius > self.width + self.height:
            raise InputError(f"A radius of {self.radius} is wider than the lattice.")
        if self.density < 1 and self.width * self.height > MAX_AGENTS:
            raise InputError(f"A lattice has up to {MAX_AGENTS:,} cells, empty ones included.")
        return self

    @property
    def agent_count(self) -> int:
        return round(self.width * self.height * self.density)

    @property
    def needs_seed(self) -> bool:  # type: ignore[override]
        return self.density < 1

    @property
    def full(self) -> "Lattice":
        """With an agent on each cell."""
        return self.model_copy(update={"density": 1.0})

    def within(self, radius: int) -> "Lattice":
        return self.full.replace(radius=radius)

    def cells(self, seed: int) -> np.ndarray:
        if self.density == 1:
            return super().cells(seed)
        return np.sort(shuffled(key_of(seed), self.full.agent_count, _SETTLING)[: self.agent_count])

    def agents_at(self, text: str, seed: int) -> np.ndarray:
        if self.density == 1:
            return self.region(text)
        if not len(agents := np.flatnonzero(np.isin(self.cells(seed), self.region(text)))):
            raise InputError(f"With this seed, no agent starts at {quoted(text)}.", "place")
        return agents

    @property
    def mean_degree(self) -> float:
        first_ring = {"von-neumann": 4, "hexagonal": 6, "moore": 8}[self.neighborhood]
        return min(first_ring * self.radius * (self.radius + 1) / 2, self.agent_count - 1)

    @property
    def has_few_partners(self) -> bool:
        if self.torus:
            return super().has_few_partners
        sizes = ("width", "height", "radius")  # a corner of it is enough to tell
        corner = self.full.model_copy(
            update={n: min(getattr(self, n), FEW_PARTNERS + 2) for n in sizes}
        )
        return corner.links(0).most <= FEW_PARTNERS

    def links(self, seed: int) -> Links:
        cells = self.cells(seed).astype(np.int32)
        agents = np.arange(self.agent_count, dtype=np.int32)
        x, y = np.divmod(cells, self.height)
        occupant = np.full(self.width * self.height, -1, np.int32)
        occupant[cells] = agents
        sources, targets = [], []
        for dx, dy in self._offsets():
            # Even rows of hexagons sit half a cell to the right.
            slant = (y + dy + 1) // 2 - (y + 1) // 2 if self.neighborhood == "hexagonal" else 0
            to_x, to_y = x + dx + slant, y + dy
            if self.torus:
                to_x, to_y = to_x % self.width, to_y % self.height
            inside = (to_x >= 0) & (to_x < self.width) & (to_y >= 0) & (to_y < self.height)
            there = occupant[(to_x * self.height + to_y)[inside]]
            sources.append(agents[inside][there >= 0])
            targets.append(there[there >= 0])
        return Links.from_pairs(self.agent_count, np.concatenate(sources), np.concatenate(targets))

    def _offsets(self) -> list[tuple[int, int]]:
        """Steps within the radius; for hexagons, along two of their three axes."""
        across = min(self.radius, self.width + self.height * (self.neighborhood == "hexagonal"))
        up = min(self.radius, self.height)
        steps = product(range(-across, across + 1), range(-up, up + 1))
        if self.neighborhood == "von-neumann":
            return [(dx, dy) for dx, dy in steps if abs(dx) + abs(dy) <= self.radius]
        if self.neighborhood == "hexagonal":
            return [(dx, dy) for dx, dy in steps if abs(dx + dy) <= self.radius]
        return list(steps)

    def region(self, text: str) -> np.ndarray:
        """The cells at 'x,y', where each may be a range: '20:30,20:30'."""
        if text.count(",") != 1:
            raise InputError(f"A place on a lattice is 'x,y' or '0:5,0:5', not {quoted(text)}.")
        x, y = text.split(",")
        return (_span(x, self.width)[:, None] * self.height + _span(y, self.height)).ravel()

    def mesa_space(self, links: Links, random: Random) -> Any:
        grid = {
            "von-neumann": discrete_space.OrthogonalVonNeumannGrid,
            "moore": discrete_space.OrthogonalMooreGrid,
            "hexagonal": discrete_space.HexGrid,
        }[self.neighborhood]
        return grid((self.width, self.height), torus=self.torus, random=random)

    def to_data(self) -> str:
        named = self.changed()
        return write_shorthand(self.kind, [f"{named.pop('width')}x{named.pop('height')}"], named)


# Agents by index, in any space: "#0:5,9" is the first five and the tenth.


def indices_in(text: str, size: int) -> np.ndarray | None:
    """Return the agents that such a text lists, or None if it is no such text."""
    if not re.fullmatch(r"#[\d:,]+", text):
        return None
    agents = np.zeros(size, bool)
    for span in text[1:].split(","):
        agents[_span(span, size)] = True
    return np.flatnonzero(agents)


def indices_text(agents: np.ndarray) -> str:
    """The reverse, for agents in rising order."""
    runs = np.split(agents, np.flatnonzero(np.diff(agents) > 1) + 1)
    return "#" + ",".join(
        f"{run[0]}:{run[-1] + 1}" if len(run) > 1 else f"{run[0]}" for run in runs
    )
