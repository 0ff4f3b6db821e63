"""A graph from an edge-list CSV or a GraphML file."""

import io
import unicodedata
import warnings

import networkx as nx

from ..agents.errors import InputError, quoted
from .files import Row, rows_of

_ENDS = (
    ("source", "target"),
    ("from", "to"),
    ("node1", "node2"),
    ("nodea", "nodeb"),
    ("agent1", "agent2"),
    ("id1", "id2"),
    ("ego", "alter"),
)


def read_network(data: bytes, file_name: str) -> nx.Graph:
    if file_name.lower().endswith((".graphml", ".xml")):
        return _from_graphml(data)
    return _from_edge_list(rows_of(data))


def _from_graphml(data: bytes) -> nx.Graph:
    try:
        with warnings.catch_warnings(action="ignore"):  # about attributes, which we do not use
            graph = nx.read_graphml(io.BytesIO(data.lstrip()))
    except Exception as error:  # NetworkX lets many kinds through
        raise InputError(f"This is not readable GraphML: {str(error)[:200]}.") from None
    # Gephi, igraph and yEd number their nodes and keep the names in an attribute.
    for attribute in ("name", "label"):
        names = {node: str(name) for node, name in graph.nodes(data=attribute) if name}
        if len(set(names.values())) == len(graph):
            return nx.relabel_nodes(graph, names)
    return graph


def _from_edge_list(rows: list[Row]) -> nx.Graph:
    (first, second), rows = _find_header(rows)
    graph = nx.Graph()
    for row in rows:
        if len(row.cells) <= max(first, second) or not (row.cells[first] and row.cells[second]):
            raise InputError(f"Row {row.line} needs the two nodes of an edge.")
        graph.add_edge(*(unicodedata.normalize("NFC", row.cells[end]) for end in (first, second)))
    if not graph:
        raise InputError("The file has no edges.")
    _check_spellings(graph)
    return graph


def _check_spellings(graph: nx.Graph) -> None:
    """Two names that a reader would take for one are more likely a slip than two nodes."""
    seen: dict[str, str] = {}
    for node in graph:
        plain = " ".join(unicodedata.normalize("NFKC", node).casefold().split())
        if (other := seen.setdefault(plain.removesuffix(".0"), node)) != node:
            raise InputError(
                f"{quoted(other)} and {quoted(node)} differ only in letter case or form. Spell "
                "one node one way, or give two nodes different names."
            )


def _find_header(rows: list[Row]) -> tuple[tuple[int, int], list[Row]]:
    """The two columns that hold the nodes, and the rows that hold edges."""
    for place, row in enumerate(rows[:20]):
        names = ["".join(filter(str.isalnum, cell.lower())) for cell in row.cells]
        for source, target in _ENDS:
            if source in names and target in names:
                edges = [other for other in rows[place + 1 :] if other.cells != row.cells]
                return (names.index(source), names.index(target)), edges
    rows = rows[next((place for place, row in enumerate(rows) if len(row.cells) > 1), 0) :]
    others = {cell for row in rows[1:] for cell in row.cells[:2]}
    if len(rows[0].cells) > 2 or others and others.isdisjoint(rows[0].cells):
        raise InputError(
            f"Row {rows[0].line} could be a header or an edge. Head the two columns of nodes "
            "'source' and 'target'."
        )
    return (0, 1), rows
