"""The links that follow from who names whom, and an account of how they were found."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ....agents.common.errors import InputError, look_up
from .ties import Ties
from .weights import Codes, weigh, weights_between

MUTUAL = ("either", "both", "one-way")
WEIGHTS_NOTE = (
    "Weights count only as link or no link, unless you ask for them: 0 is no link, and all others "
    "are alike."
)
_SPREAD = 2_654_435_761  # more than any number of nodes; a prime, so that codes hash evenly


class NetworkOrigin(NamedTuple):
    """What a network remembers of the file or graph that it came from."""

    layout: str
    rule: str  # by which two were linked, in words
    unused: list[str]
    has_weights: bool  # that are not used
    arrows: np.ndarray | None  # who names whom, if neighbours would differ from partners
    arrow_weights: tuple[float, ...]  # if weights are used
    is_direction_clear: bool  # False if the arrows could be two-way links, each listed once

    def account(self, is_directed: bool) -> str:
        """Return the words in which `Network.describe` says what was read and what was not used."""
        rule = ", in which each counts those whom it names" if is_directed else self.rule
        sentences = [f"from {self.layout}{rule}."]
        if self.unused:
            sentences.append(f"Not used: {'; '.join(self.unused)}.")
        if self.has_weights:
            sentences.append(WEIGHTS_NOTE)
        return " ".join(sentences)


def linked(
    ties: Ties, mutual: str | None, codes: Codes | None, is_weighted: bool
) -> tuple[list[str], np.ndarray, NetworkOrigin]:
    """Return the nodes, the two-way edges between their positions, and how they were found."""
    has_weights = weigh(ties, codes, is_weighted)
    nodes = _in_order(ties.nodes)
    given = _positions(ties.pairs, nodes)
    is_returned = _keys(given).isin(_keys(given[:, ::-1])) | (not ties.directed)
    _note_loops_and_repeats(ties, given)
    edges = given[is_returned] if mutual == "both" else given
    if len(given) and not len(edges):
        raise InputError('No two nodes name each other, so mutual="both" leaves no link.', "space")
    one_way = _keys(given[~is_returned]).nunique()
    if mutual == "both":
        ties.skip(one_way, "one-way tie")
    nodes, edges = _without_stranded(ties, nodes, given, edges)
    differ = one_way or (is_weighted and ties.directed)  # Two may give each other unlike weights.
    arrows = _arrows(edges) if differ and mutual in (None, "one-way") else None
    arrow_weights: tuple[float, ...] = ()
    if arrows is not None and is_weighted:
        arrow_weights = tuple(weights_between(ties, nodes, arrows, one_way=True).tolist())
    if one_way or not ties.from_graph:  # a graph's own edges stay as they are: they seed sweeps
        edges = _each_once(edges)
    shows_direction = bool((is_returned & (given[:, 0] != given[:, 1])).any())
    is_clear = ties.says_direction or shows_direction or mutual == "one-way"
    rule = _rule(ties, mutual, one_way)
    return (
        nodes,
        edges,
        NetworkOrigin(ties.layout, rule, ties.unused, has_weights, arrows, arrow_weights, is_clear),
    )


def checked_mutual(mutual: str | None, ties: Ties) -> str | None:
    choice = None if mutual is None else look_up("choice of mutual", mutual, MUTUAL)
    if choice == "one-way" and not ties.directed:
        raise InputError('These ties have no direction, so leave out mutual="one-way".')
    return choice


def _in_order(nodes: list[str]) -> list[str]:
    """Return nodes 0 to n-1 sorted by their numbers, and any others in the order given."""
    by_number = {node.removesuffix(".0"): node for node in nodes}
    if all(str(number) in by_number for number in range(len(nodes))):
        return [by_number[str(number)] for number in range(len(nodes))]
    return nodes


def _positions(pairs: list[tuple[str, str]], nodes: list[str]) -> np.ndarray:
    index = {node: at for at, node in enumerate(nodes)}
    return np.array([index[node] for pair in pairs for node in pair], np.int64).reshape(-1, 2)


def _keys(pairs: np.ndarray) -> pd.Index:
    """Return one number for each pair. pandas finds repeats among many far sooner than NumPy."""
    return pd.Index(pairs[:, 0] * _SPREAD + pairs[:, 1])


def _each_once(pairs: np.ndarray) -> np.ndarray:
    """Return each two-way edge once, in the order in which a NetworkX graph lists them."""
    pairs = np.sort(pairs, axis=1)
    pairs = pairs[~_keys(pairs).duplicated()]
    return pairs[np.argsort(pairs[:, 0], kind="stable")]


def _arrows(pairs: np.ndarray) -> np.ndarray:
    """Return each tie to another node once, in an order that does not depend on the file's."""
    codes = _keys(pairs[pairs[:, 0] != pairs[:, 1]]).unique()
    return np.column_stack(np.divmod(np.sort(codes), _SPREAD))


def _note_loops_and_repeats(ties: Ties, pairs: np.ndarray) -> None:
    others = pairs[pairs[:, 0] != pairs[:, 1]]
    distinct = _keys(others if ties.directed else np.sort(others, axis=1)).nunique()
    ties.skip(len(pairs) - len(others), "self-loop")
    ties.skip(len(others) - distinct, "repeated tie")


def _without_stranded(
    ties: Ties, nodes: list[str], given: np.ndarray, edges: np.ndarray
) -> tuple[list[str], np.ndarray]:
    """Leave out the nodes whose every tie was set aside, as they have nobody to play with."""
    stranded = np.zeros(len(nodes), bool)
    stranded[given[given[:, 0] != given[:, 1]]] = True
    stranded[_positions(ties.no_ties, nodes)] = True
    stranded[edges[edges[:, 0] != edges[:, 1]]] = False
    ties.skip_named([nodes[at] for at in np.flatnonzero(stranded)], "node", " left with no link")
    new_position = np.cumsum(~stranded) - 1
    kept = [nodes[at] for at in np.flatnonzero(~stranded).tolist()]
    return kept, new_position[edges[~stranded[edges[:, 0]]]]


def _rule(ties: Ties, mutual: str | None, one_way: int) -> str:
    """Return the words that say which two nodes were linked."""
    if not ties.directed:
        return " with no direction"
    if mutual == "both" or not one_way:
        return ", linking two where both name each other"
    return ", linking two where either names the other"
