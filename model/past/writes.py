"""Notices writes into tables between plays, so that they can be logged and made again."""

import weakref
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

import numpy as np

from ...agents.parts import Table
from ..engine.state.storage import Storage


class Shadow:
    """A copy of the tables of those agents whose tables a user has been handed."""

    def __init__(self) -> None:
        self.agents: dict[int, list[weakref.ref]] = {}  # with the arrays that they were handed
        self._storage: Storage | None = None
        self._all: tuple[np.ndarray, np.ndarray] | None = None  # their indices, and their rows

    def hand_out(self, storage: Storage, agent: int, table: np.ndarray) -> np.ndarray:
        """The same memory as a new array, which every slice of it keeps alive."""
        if agent not in self.agents:
            self.agents[agent], self._all = [], None
            self.remember(storage, agent)
        handed = np.asarray(
            SimpleNamespace(__array_interface__=table.__array_interface__, base=table)
        )
        self.agents[agent] = [
            *(ref for ref in self.agents[agent] if ref() is not None),
            weakref.ref(handed),
        ]
        return handed

    def forget_the_unheld(self) -> None:
        """Once their changes are logged: nobody can write through an array that is gone."""
        held = {
            a: refs for a, refs in self.agents.items() if any(ref() is not None for ref in refs)
        }
        if len(held) < len(self.agents):
            self.agents, self._all = held, None

    def remember(self, storage: Storage, agent: int | None = None) -> None:
        """As they are now: one agent's, or all."""
        if self.agents and storage is not self._storage:
            self._storage, self._all, agent = storage, None, None
            self._copies = [np.zeros(each.shape, each.dtype) for each in _blocks(storage)]
        if not self.agents or not (agent is None or agent in self.agents):
            return
        for copy, block, places in zip(
            self._copies, _blocks(storage), self._places(agent), strict=True
        ):
            copy[places] = block[places]

    def changes(self, storage: Storage, agent: int | None = None) -> Iterator[tuple[int, str, Any]]:
        """Since then: each agent, table's name and value, as an intervention takes them."""
        if storage is not self._storage or not (agent is None or agent in self.agents):
            return
        (own, tables), (agents, rows) = _blocks(storage), self._places(agent)
        changed = agents[(own[agents] != self._copies[0][agents]).any(axis=1)]
        rows = rows[(tables[rows] != self._copies[1][rows]).any(axis=1)]
        owners = storage["first_row"].searchsorted(rows, "right") - 1 if len(rows) else rows
        for index in np.union1d(changed, owners).tolist():
            yield from self._changes_of(storage, index)

    def _changes_of(self, storage: Storage, agent: int) -> Iterator[tuple[int, str, Any]]:
        before = storage.with_blocks(
            own=self._copies[0].view(storage.layout.dtypes["own"]).ravel(),
            tables=self._copies[1].view(float).ravel(),
        )
        for table in (each for each in storage.layout.declared.values() if isinstance(each, Table)):
            old, new = before.table_of(table, agent), storage.table_of(table, agent)
            cells = np.argwhere(old != new)
            if 0 < len(cells) <= max(1, new.size // 32):
                yield from (
                    (agent, table.name, {"at": at, "to": new.item(*at)}) for at in cells.tolist()
                )
            elif len(cells):
                yield agent, table.name, new.tolist()

    def _places(self, agent: int | None) -> tuple[np.ndarray, np.ndarray]:
        if agent is not None:
            return self._places_of(np.array([agent]))
        self._all = self._all or self._places_of(np.array(sorted(self.agents)))
        return self._all

    def _places_of(self, agents: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        storage: Any = self._storage
        states = storage["states"][agents].astype(int)
        shifts = storage["first_row"][agents] - (np.cumsum(states) - states)
        return agents, np.repeat(shifts, states) + np.arange(states.sum())


def _blocks(storage: Storage) -> tuple[np.ndarray, np.ndarray]:
    """As plain words, by agent and by row."""
    own, tables = storage.blocks["own"], storage["tables"].view(np.int64)
    return own.view(np.int64).reshape(len(own), -1), tables.reshape(-1, storage.layout.row_width)
