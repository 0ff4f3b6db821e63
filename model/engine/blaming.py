"""Raises the faults in users' code that play has put off, and says whose they are."""

from functools import lru_cache

import numpy as np

from ...agents import turn
from ...agents.code.fingerprint import is_library
from ...agents.common.errors import InputError
from ...agents.methods.base import Method
from ...agents.parts import Table
from .world import World


def raise_any_fault(world: World) -> None:
    if world.fault is None:
        return
    fault, world.fault = world.fault, None
    label = world.labels[world.storage["label"][fault.agent]]
    culprit, field = {
        turn.METHOD: (f"The method {label}", "method"),
        turn.MEASURE: ("A measure", "measures"),
        turn.GAME: (f"The game {world.stage.name}", "game"),
        turn.SOCIETY: (f"The rule {' or '.join(map(str, world.society.rules.values()))}", None),
    }[fault.whose]
    raise InputError(
        f"{culprit} failed in cycle {world.cycle}, for agent {world.name_of(fault.agent)}: "
        f"{fault.describe(world.structure.users_parts)}The rest of that cycle was played.",
        field,
    ) from fault.error


def check_tables(world: World) -> None:
    """A user's method can fill a table with NaN in ways that no single step notices."""
    if not world.has_own_code:
        return
    for table in _users_tables(world.roster.classes):
        values = world.storage.table(table.key) if table.by_state else world.storage[table.key]
        if not np.isfinite(values).all():
            fault = f"The table {table.name} holds NaN or infinity by cycle {world.cycle}."
            raise InputError(fault, "method")


@lru_cache(maxsize=64)
def _users_tables(methods: tuple[type[Method], ...]) -> list[Table]:
    own = (method for method in methods if not is_library(method))
    return [table for method in own for table in method.declared(Table).values()]
