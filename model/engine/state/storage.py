"""The arrays that hold a world, and their columns as Python reads them."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided

from ....agents.now import FREE
from ....agents.parts import Array
from ...measures.base import Sums
from ...spaces.links import Links
from ..loop.composing import constants_of
from .layout import AGENT, LISTS, PUBLIC, CycleTallies, Layout, Structure, aligned_zeros
from .recording import AGENT_ROW


class Storage:
    """Blocks of memory by name. Each agent's tables end in an unused row, since their equal sizes
    would otherwise crowd a few cache sets."""

    def __init__(self, layout: Layout, states: np.ndarray, starts: dict[str, float]) -> None:
        """Blank, for agents with these numbers of states. `starts` overrides tables' own."""
        size, self.layout = len(states), layout
        self.blocks = {
            name: np.zeros(0 if name in LISTS or name == "agent_rows" else size, dtype)
            for name, dtype in layout.dtypes.items()
        }
        self["states"][:], self["first_row"][:] = states, np.cumsum(states + 1) - (states + 1)
        self["forced"][:] = FREE
        self.blocks["rules"] = np.zeros(1, layout.dtypes["rules"])
        self.blocks["tables"] = aligned_zeros(int((states + 1).sum()) * layout.row_width)
        for key in layout.tables:
            if start := starts.get(key, layout.declared[key].start):
                self.table(key)[:] = start

    def __getitem__(self, key: str) -> np.ndarray:
        block = self.layout.slots[key].block
        if key == "words":
            return self.blocks[block].view(np.int64)
        key = self.layout.aliases.get(key, key)
        return self.blocks[block] if block == key else self.blocks[block][key]

    def table(self, key: str) -> np.ndarray:
        """A table by state, with the rows of all agents one after another."""
        shape, first = self.layout.shapes[key], self.layout.tables[key]
        rows = self.blocks["tables"].reshape(-1, self.layout.row_width)
        return rows[:, first : first + int(np.prod(shape))].reshape(len(rows), *shape)

    def table_of(self, table: Array, index: int) -> np.ndarray:
        """One agent's, without the room that its role does not use."""
        shape = table.shape(self["actions"][index], self["partner_actions"][index])
        used: Any = (..., *map(slice, shape))
        if not table.by_state:
            return self[table.key][index][used]
        first = int(self["first_row"][index])
        return self.table(table.key)[first : first + int(self["states"][index])][used]

    def with_blocks(self, **blocks: np.ndarray) -> "Storage":
        """The same layout over other numbers."""
        other = object.__new__(Storage)
        other.layout, other.blocks = self.layout, self.blocks | blocks
        return other

    def rows_of(self, agents: Any = True) -> np.ndarray:
        """Which rows of the tables are states of these agents, given as a mask."""
        states = self["states"].astype(int)
        rows = np.repeat(np.broadcast_to(agents, states.shape), states + 1)
        rows[self["first_row"].astype(int) - 1] = False
        return rows

    def link(self, partners: Links, neighbors: Links) -> None:
        for name, links in (("partner", partners), ("neighbor", neighbors)):
            self[f"first_{name}"][:], self[f"{name}s"][:] = links.starts[:-1], links.degrees
            self.blocks[f"{name}_list"] = links.targets

    def take_over(self, old: "Storage", kept: np.ndarray) -> None:
        """All that `old` holds, but only the tables of the agents that are `kept`."""
        lists = (name for name in LISTS if name != "tables")
        self.blocks |= {name: old.blocks[name] for name in lists}
        own = (key for key in old.layout.declared if key in self.layout.slots)
        for key in {*(AGENT.names or ()), *PUBLIC, *own} - {"states", "first_row"}:
            self[key][:] = old[key]
        rows, old_rows = self.rows_of(kept), old.rows_of(kept)
        if len(old["visits"]):
            self.blocks["visits"] = np.zeros(len(rows), np.int64)
            self["visits"][rows] = old["visits"][old_rows]
        for key in old.layout.tables.keys() & self.layout.tables.keys():
            self.table(key)[rows] = old.table(key)[old_rows]

    def __getstate__(self) -> dict[str, Any]:
        return {"blocks": self.blocks}  # the world gives it its layout again


class PythonColumns:
    """What parts get as `world` in Python: memory views, which read as plain numbers, quickly."""

    keeps_notes, thread, threads, fault, cycle, first = 0, 0, 1, 0, 0, 0

    def __init__(
        self, storage: Storage, structure: Structure, fail: Callable[..., None], **scalars: Any
    ) -> None:
        self._storage, self.fail, layout = storage, fail, storage.layout
        self.views: dict[type, dict[int, Any]] = {}
        vars(self).update(constants_of(structure), **scalars)
        if not structure.is_built_in:
            for name in ("ask", "teach", "add", "close"):  # NumPy would only warn of 1 / table[0]
                strictly = np.errstate(divide="raise", invalid="raise")
                setattr(self, name, strictly(getattr(self, name)))
        self.sum_columns = constants_of(structure)["sum_columns"].tolist()
        for key, slot in layout.slots.items():
            if slot.block == "rules":  # one element, whichever agent asks
                setattr(self, key, as_strided(storage[key], (scalars["size"],), (0,)).data)
            elif slot.block != "agent_rows":
                setattr(self, key, storage[key].data)
        self._open_tallies(structure.tallies, scalars["size"])
        agent_row = np.zeros(scalars["watching"], AGENT_ROW)
        self.agent_row_bytes = agent_row.view(np.uint8)
        for name in AGENT_ROW.names or ():
            setattr(self, f"row_{name}", agent_row[name].data)
        self._note_bytes = storage.blocks["notes"].view(np.uint8).data
        self._blank = bytes(layout.dtypes["notes"].itemsize)

    def _open_tallies(self, tallies: CycleTallies, size: int) -> None:
        sums = np.zeros(tallies.count)
        counts = sums.view(np.int64)
        self.sums, self.counts = sums.data, counts.data
        self._from_tally = {key: sums[place:] for key, place in tallies.places.items()}
        for key, place in tallies.places.items():  # Each is one element, whichever agent asks.
            values = counts if place < tallies.whole_count else sums
            setattr(self, key, as_strided(values[place:], (size,), (0,)).data)

    def clear_notes(self, index: int) -> None:
        size = len(self._blank)
        self._note_bytes[index * size : (index + 1) * size] = self._blank

    def table(self, table: Array, index: int) -> np.ndarray:
        if isinstance(table, Sums):
            return self._from_tally[table.key][: table.count]
        return self._storage.table_of(table, index)
