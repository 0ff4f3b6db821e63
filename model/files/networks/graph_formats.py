"""The formats that are made for graphs. NetworkX or SciPy parses each of them."""

import io
import re
import shlex
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

import networkx as nx
from scipy import sparse

from ....agents.common.errors import InputError, quoted
from ... import files, limits
from .ties import Ties, ties_of, weight_of

_TOP = 20_000  # characters, in which a format must show itself
_GML = re.compile(r"(?m)^(?:Creator .{0,200} )?[ \t]*+graph\s*+\[")
_PAJEK = re.compile(r"(?im)^[ \t]*+\*vertices\b")
_MATRIX_MARKET = re.compile(r"(?i)\s*+%+MatrixMarket")
_EDGE_DATA = re.compile(r"(?m)^[^{\n]*([ \t,;])\{(?:'.*)?\}\s*?$")


@dataclass
class NetworkFile:
    """A file that is decoded only once its text is needed, as XML declares its own encoding."""

    data: bytes
    name: str  # in lower case

    @cached_property
    def text(self) -> str:
        text = files.text_of(self.data)
        files.check_line_count(text)
        return text

    @cached_property
    def top(self) -> str:
        return self.text[:_TOP]

    def has_tag(self, tag: bytes) -> bool:
        return tag in self.data[:_TOP].replace(b"\0", b"")  # XML may be UTF-16


def find_gexf(file: NetworkFile) -> bytes | None:
    return file.data if file.has_tag(b"<gexf") or file.name.endswith(".gexf") else None


def read_gexf(data: bytes) -> Ties:
    # Nodes and edges are alike in all versions, but NetworkX knows only some by name.
    known = b'xmlns="http://www.gexf.net/1.2draft"'
    data = re.sub(rb'xmlns="[^"]{0,20}gexf\.net/[^"]{0,20}"', known, data.lstrip(), count=1)
    with files.reading("GEXF"):
        return _ties_in(nx.read_gexf(io.BytesIO(data)), "GEXF")


def find_graphml(file: NetworkFile) -> bytes | None:
    is_graphml = file.has_tag(b"<graphml") or file.name.endswith((".graphml", ".xml"))
    return file.data if is_graphml else None


def read_graphml(data: bytes) -> Ties:
    with files.reading("GraphML"):
        graph = nx.read_graphml(io.BytesIO(data.lstrip()), force_multigraph=True)  # saves a copy
        return _ties_in(graph, "GraphML")


def find_matrix_market(file: NetworkFile) -> str | None:
    return file.text if _MATRIX_MARKET.match(file.top) else None


def read_matrix_market(text: str) -> Ties:
    from scipy.io import mminfo, mmread  # slow to import, and seldom needed

    # networkrepository.com starts its files with one % instead of two.
    lines = _MATRIX_MARKET.sub("%%MatrixMarket", text, count=1).replace("\0", "?").splitlines()
    data = "".join(f"{line.strip()}\n" for line in lines).encode()
    with files.reading("Matrix Market"):
        rows, columns, entries, storage, _, symmetry = mminfo(io.BytesIO(data))
        if rows != columns:
            raise InputError(f"The matrix is {rows:,} x {columns:,}, but a network's is square.")
        nodes = _numbered(rows)
        if entries > len(data):
            raise InputError(f"The header claims {entries:,} entries, more than the file holds.")
        matrix = sparse.coo_array(mmread(io.BytesIO(data)))
        matrix = matrix if symmetry == "general" else sparse.tril(matrix)
        pairs = [(nodes[a], nodes[b]) for a, b in zip(matrix.row, matrix.col, strict=True)]
        ties = Ties("Matrix Market", symmetry == "general", nodes, pairs)
        ties.weights = [*map(weight_of, matrix.data.tolist())]
        ties.is_matrix = storage == "array"
    return ties


def find_pajek(file: NetworkFile) -> str | None:
    return file.text if _PAJEK.search(file.top) else None


def read_pajek(text: str) -> Ties:
    """Read each section alone, as NetworkX takes all that follows a list of links for more."""
    lines = [line.strip() for line in text.splitlines()]
    kept = "\n".join(line for line in lines if line and not line.startswith("%"))
    graph = nx.MultiDiGraph()
    two_way = nx.MultiGraph()
    with files.reading("Pajek"):
        for section in re.split(r"(?m)^\*", kept)[1:]:
            heading, *rows = section.splitlines()
            kind, *sizes = heading.lower().split()
            if kind == "vertices":
                if graph:
                    raise InputError("The file holds several networks. Keep one of them.")
                graph.add_nodes_from(_numbered(int(sizes[0])))
                labels = {words[0]: words[1] for words in map(shlex.split, rows) if words[1:]}
                nx.set_node_attributes(graph, labels, "label")
            elif kind != "network":
                target = two_way if kind.startswith("edges") else graph
                target.add_edges_from(_pajek_links(kind, rows, graph))
    if not graph.number_of_edges():
        graph = nx.MultiGraph(graph)
    graph.add_edges_from((two_way.to_directed() if graph.is_directed() else two_way).edges.data())
    ties = _ties_in(graph, "Pajek")
    ties.is_matrix = bool(re.search(r"(?im)^\*matrix\b", kept))
    return ties


def _pajek_links(kind: str, rows: list[str], vertices: nx.Graph) -> list[tuple[str, str, dict]]:
    """Return the links in one section, each as two vertices and its attributes."""
    if kind in ("arcs", "edges"):
        links = list(nx.parse_pajek(["*vertices 0", "*arcs", *rows]).edges.data())
    elif kind in ("arcslist", "edgeslist"):
        links = list(nx.parse_adjlist(rows, create_using=nx.MultiDiGraph).edges.data())
    elif kind == "matrix" and all(len(row.split()) == len(rows) for row in rows):
        cells = ((a, b, w) for a, row in enumerate(rows, 1) for b, w in enumerate(row.split(), 1))
        links = [(str(a), str(b), {"weight": w}) for a, b, w in cells if float(w)]
    else:
        raise InputError(f"Cannot use the section {quoted('*' + kind)}. Keep *Arcs and *Edges.")
    unknown = [node for link in links for node in link[:2] if node not in vertices]
    if unknown:
        raise InputError(f"A link leads to {quoted(unknown[0])}, which is not among the *Vertices.")
    return links


def find_gml(file: NetworkFile) -> str | None:
    return file.text if _GML.search(file.top) or file.name.endswith(".gml") else None


def read_gml(text: str) -> Ties:
    text = _GML.sub(r"\g<0> multigraph 1 ", text, count=1)  # else a repeated edge is an error
    with files.reading("GML"):
        return _ties_in(nx.parse_gml(text, label=None), "GML")


def find_networkx_list(file: NetworkFile) -> tuple[str, str] | None:
    """Find rows such as `a b {'weight': 2}`, and return the text with its separator."""
    first_edge = re.search(r"(?m)^[^#%\r\n].*", file.top)
    edge = _EDGE_DATA.match(first_edge[0]) if first_edge else None
    return (file.text, edge[1]) if edge else None


def read_networkx_list(found: tuple[str, str]) -> Ties:
    text, separator = found
    text = re.sub(r"\bnp\.\w{1,20}\(([^()]*)\)", r"\1", text)  # np.float64(2.0)
    lines = [line.strip() for line in text.splitlines()]
    for number, line in enumerate(lines, 1):
        ends = line.partition("{")[0].strip(separator).split(separator)
        if line and line[0] not in "#%" and len(ends) != 2:
            raise InputError(
                f"Row {number} needs the two nodes of an edge. If names hold spaces, write the "
                'file with delimiter=";".'
            )
    edges = [line for line in lines if line and line[0] not in "#%"]
    with files.reading("as an edge list"):
        graph = nx.parse_edgelist(edges, None, separator, nx.MultiDiGraph)
    ties = _ties_in(graph, "an edge list")
    ties.says_direction = False
    return ties


def _ties_in(graph: nx.Graph, layout: str) -> Ties:
    names = _names_in(graph)
    # Relabelling can reorder edges, and their order seeds sweeps.
    return ties_of(nx.relabel_nodes(graph, names) if names else graph, layout)


def _names_in(graph: nx.Graph) -> dict[Hashable, str] | None:
    """Return each node's name, if all differ. Gephi, igraph and yEd keep it in an attribute."""
    for attribute in ("name", "label"):
        names = {node: str(name) for node, name in graph.nodes(data=attribute) if name}
        if len(set(names.values())) == len(graph):
            return names
    return None


def _numbered(count: int) -> list[str]:
    """Return the names 1 to `count`. Refuse more than a model can have agents."""
    limits.check_agents(count, "space")
    return [str(number) for number in range(1, count + 1)]
