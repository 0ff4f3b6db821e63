"""Refuses names in a table of ties that are more likely slips than nodes."""

import re
import unicodedata

from ....agents.common.errors import InputError, quoted
from .ties import Ties

_UNSEEN = re.compile("[\0\u00ad\u200b-\u200f\u2060\ufeff]")  # characters that take no room


def with_checked_names(ties: Ties) -> Ties:
    """Return the ties with each accent in one Unicode form. Refuse names that look like slips."""
    if not all(unicodedata.is_normalized("NFC", node) for node in ties.nodes):
        name = {node: unicodedata.normalize("NFC", node) for node in ties.nodes}
        ties.nodes = list(dict.fromkeys(name.values()))
        ties.pairs = [(name[a], name[b]) for a, b in ties.pairs]
        ties.no_ties = [(name[a], name[b]) for a, b in ties.no_ties]
    _check_spellings(ties.nodes)
    _check_one_to_a_cell(ties.nodes)
    return ties


def _check_spellings(nodes: list[str]) -> None:
    seen: dict[str, str] = {}
    for node in nodes:
        if (other := seen.setdefault(_essence(node), node)) != node:
            raise InputError(
                f"{quoted(other)} and {quoted(node)} differ only in letter case or form. Spell "
                "one node one way, or give two nodes different names."
            )


def _essence(name: str) -> str:
    """Return what is alike in 'Bob', 'BOB' and 'Bob.', or in 2 and 2.0."""
    if not (name.isascii() and name.isprintable()):
        name = _UNSEEN.sub("", unicodedata.normalize("NFKC", name)).replace("’", "'")
    name = " ".join(name.casefold().split())
    return name.rstrip(".,; ").removesuffix(".0") or name


def _check_one_to_a_cell(nodes: list[str]) -> None:
    known, separator = set(nodes), re.compile(r"[,;\n]")
    for node in filter(separator.search, nodes):
        if all(part.strip() in known for part in separator.split(node)):
            raise InputError(f"{quoted(node)} names several nodes. Give each a cell of its own.")
