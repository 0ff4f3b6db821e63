"""Tells which action a label in a game file names, and whose action that is."""

import re
from collections.abc import Iterable

from ....agents.common.errors import InputError, quoted
from ..tables import FileRow

_ACTIONS = {
    **dict.fromkeys(["c", "cooperate", "cooperates", "cooperation"], "C"),
    **dict.fromkeys(["d", "defect", "defects", "defection"], "D"),
}
OWN = frozenset(["i", "me", "my", "you", "own", "row"])
PARTNER = frozenset(["partner", "other", "opponent", "they", "column", "vs", "against"])
FILLERS = frozenset(["if", "the", "play", "plays", "player", "s"])
OWN_ACTION = OWN | {"action", "move", "strategy"}  # the words of a heading such as "my move"


def words_in(label: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", label.lower().replace("co-op", "coop"))


def action_of(label: str, whose: frozenset[str] = OWN) -> str | None:
    """Return "C" or "D" for a label such as 'c', 'I cooperate' or 'Defect (D)', or else None.

    `whose` has the words by which the label may name the player: OWN or PARTNER.
    """
    words = set(words_in(label)) - whose - FILLERS
    actions = {_ACTIONS.get(word) for word in words}
    return actions.pop() if len(actions) == 1 and "#" not in label else None


def names_c_and_d(labels: Iterable[str]) -> bool:
    return {"C", "D"} <= set(map(action_of, labels))


def mentions_an_action(label: str) -> bool:
    return any(word in _ACTIONS for word in words_in(label))


def counts_partners(heading: str) -> bool:
    return bool({"defectors", "cooperators"} & set(words_in(heading)))


def check_corner(header: FileRow) -> None:
    """Refuse a corner such as 'partner', which may say that the rows are the partner's actions."""
    for cell in header.cells:
        owners = [word for word in words_in(cell) if word in OWN | PARTNER]
        if owners and owners[0] in PARTNER and not action_of(cell, PARTNER):
            raise InputError(
                f"Row {header.line}: {quoted(cell)} could name the rows or the columns. Give each "
                "of your own actions a row, and leave that cell empty."
            )
