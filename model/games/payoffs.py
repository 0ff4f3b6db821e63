"""Checks on what any game gives: its payoffs, and the names of its actions."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from ...agents.common.errors import InputError, quoted
from ...agents.common.spec import Number, number_text
from ...agents.parts import MAX_ACTIONS
from ...agents.rules import ACTION_NAMES
from ...agents.turn import MAX_PAYOFF

Payoff = Annotated[Number, Field(ge=-MAX_PAYOFF, le=MAX_PAYOFF)]
MAX_NAME = 40


def checked(table: ArrayLike) -> np.ndarray:
    """Return payoffs as an array of floats. Refuse any that are NaN or too large."""
    table = np.asarray(table, float) + 0.0  # so that -0.0 is 0.0
    if not np.all(np.abs(table) <= MAX_PAYOFF):
        worst = table.flat[np.argmax(~(np.abs(table) <= MAX_PAYOFF))]
        raise InputError(f"Payoffs must lie between -1e100 and 1e100, not {worst:g}.", "game")
    return table


def check_names(given: Sequence[Any]) -> tuple[str, ...]:
    """Return one role's action names, checked. Letter case does not tell two apart."""
    if isinstance(given, str) or not 2 <= len(given) <= MAX_ACTIONS:
        raise InputError(f"A game lists 2 to {MAX_ACTIONS} actions, not {quoted(given)}.", "game")
    names = tuple(n.strip() if isinstance(n, str) else number_text(n) for n in given)
    lower = [name.lower() for name in names]
    for place, name in enumerate(names):
        if not (0 < len(name) <= MAX_NAME and name.isprintable()):
            length = f"1 to {MAX_NAME} characters on one line"
            raise InputError(f"An action's name has {length}, not {quoted(name)}.", "game")
        if lower[place] in lower[:place]:
            raise InputError(f"Two actions are both called {quoted(name)}. Rename one.", "game")
    return (*ACTION_NAMES, *names[2:]) if lower[:2] == ["c", "d"] else names
