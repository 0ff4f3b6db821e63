"""Who names whom in a user's file or graph."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import networkx as nx

from ....agents.common.errors import quoted
from ..tables import value_of

WEIGHTS = ("weight", "weights", "value", "strength", "tie", "count", "freq", "frequency")
MISSING = frozenset(["NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL"])
_WORDS = {"true": 1, "false": 0, "yes": 1, "no": 0, "x": 1, "-": 0, ".": 0}


@dataclass
class Ties:
    layout: str  # such as "an edge list"
    directed: bool = True
    nodes: list[str] = field(default_factory=list)
    pairs: list[tuple[str, str]] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)  # of each pair, if any has one
    no_ties: list[tuple[str, str]] = field(default_factory=list)  # pairs that were set aside
    unused: list[str] = field(default_factory=list)
    from_graph: bool = False
    is_matrix: bool = False
    says_direction: bool = True  # False where two-way links would be written just the same

    def skip(self, count: int, noun: str, more: str = "") -> None:
        if count:
            self.unused.append(counted(count, noun) + more)

    def skip_named(self, names: Sequence[str], noun: str, more: str = "") -> None:
        shown = ", ".join(map(quoted, names[:3])) + ", ..." * (len(names) > 3)
        self.skip(len(names), noun, f"{more} ({shown})")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


@lru_cache(1024)
def number_of(cell: str) -> float | None:
    """The number that a cell holds or stands for, if any."""
    return _WORDS.get(cell.lower(), value_of(cell))


def weight_of(given: object) -> float:
    """NaN if it is missing, 1 if it is blank, and infinity for a word such as "strong"."""
    if isinstance(given, float):  # as most are, in a graph
        return given
    cell = str(given)
    if cell in MISSING:
        return math.nan
    number = number_of(cell or "1")
    return math.inf if number is None else number


def ties_of(graph: nx.Graph, layout: str = "a graph") -> Ties:
    """Of a user's graph, or of one that NetworkX has read from a file."""
    pairs = [(str(a), str(b)) for a, b in graph.edges()]
    ties = Ties(layout, graph.is_directed(), [*map(str, graph)], pairs)
    ties.from_graph = layout in ("a graph", "GraphML")
    attributes = sorted({name for _, _, data in graph.edges(data=True) for name in data}, key=str)
    weights = [name for word in WEIGHTS for name in attributes if str(name).lower() == word]
    if weights:
        ties.weights = [_weight_in(data, weights) for _, _, data in graph.edges(data=True)]
    others = [str(name) for name in attributes if str(name).lower() not in (*WEIGHTS, "id")]
    ties.skip_named(others, "edge attribute")
    return ties


def _weight_in(attributes: dict[str, object], names: list[str]) -> float:
    for name in names:
        if attributes.get(name) is not None:
            return weight_of(attributes[name])
    return 1
