"""A game's function as a table, once it is clear that it always gives the same payoffs."""

import random
from collections.abc import Callable
from inspect import isfunction
from typing import Any

import numpy as np

from ...agents.code.fingerprint import outside_values
from ...agents.common.errors import InputError
from ...agents.common.spec import Number, checker

check_payoffs = checker(list[Number], "payoffs")
NOTE_START = "In the game"


def tabulate(payoff: Callable[[int, int, int], float], partners: int) -> list[list[float]]:
    """Return the payoffs of C and of D. Each is asked for twice, to see that it stays the same."""
    tables, states = [], [_random_states(payoff)]
    for _ in range(2):
        cases = range(partners + 1)
        tables.append(
            [check_payoffs([_ask(payoff, a, d, partners) for d in cases]) for a in (0, 1)]
        )
        states.append(_random_states(payoff))
    if tables[0] != tables[1] or states[0] != states[1] != states[2]:
        raise InputError(
            "A game's function must give the same payoff each time, since it is tabulated before "
            "play. This one draws random numbers or keeps count: return the expected payoff.",
            "game",
        )
    return tables[0]


def _ask(payoff: Callable[[int, int, int], float], action: int, d: int, k: int) -> float:
    try:
        return payoff(action, d, k)
    except Exception as error:
        name = getattr(payoff, "__name__", type(payoff).__name__)
        case = f"action={action} ({'CD'[action]}), d={d}, k={k}"
        error.add_note(f"{NOTE_START} function {name}, with {case}.")
        raise


def _random_states(function: Callable[..., float]) -> list[Any]:
    """Return the state of each random generator that a function can reach.

    A draw that seldom changes a payoff would not show in two tables, but it shows here.
    """
    reached = outside_values(function).values() if isfunction(function) else ()
    states: list[Any] = []
    for source in (random, np.random, *reached):
        if source is random or type(source) is random.Random:
            states.append(source.getstate())
        elif source is np.random or isinstance(source, np.random.RandomState):
            _, key, position, *_ = source.get_state()
            states.append((key.tobytes(), position))
        elif isinstance(source, np.random.Generator):
            states.append(repr(source.bit_generator.state))
    return states
