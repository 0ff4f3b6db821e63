"""What a model has recorded, kept in arrays."""

from collections.abc import Sequence

import numpy as np

from ... import limits
from ...measures.adding import CYCLE

AGENT_ROW = np.dtype(
    [
        *[("cycle", "i8"), ("reward", "f8"), ("bonus", "f8"), ("evaluation", "f8")],
        *[("agent", "u4"), ("label", "u2")],
        *[("action", "i1"), ("mode", "i1"), ("conditions", "u1"), ("cause", "u1")],
    ],
    align=True,
)


def blank_rows(ends: Sequence[int] | np.ndarray, width: int) -> np.ndarray:
    """Rows that end at these cycles, for play that no Recording keeps."""
    rows = np.zeros((len(ends), width))
    rows[:, CYCLE] = ends
    return rows


def merged(rows: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """One row for each run of rows that have the same value in `groups`."""
    if not len(rows):
        return rows
    starts = np.flatnonzero(np.diff(groups, prepend=groups[0] - 1))
    sums = np.add.reduceat(rows, starts)
    sums[:, CYCLE] = np.maximum.reduceat(rows[:, CYCLE], starts)
    return sums


class _Log:
    """An array that grows at its end in amortised constant time."""

    def __init__(self, data: np.ndarray) -> None:
        self.store, self.length = data, len(data)

    @property
    def data(self) -> np.ndarray:
        return self.store[: self.length]

    def room(self, count: int) -> np.ndarray:
        """The `count` elements after the end."""
        if self.length + count > len(self.store):
            shape = (max(self.length + count, self.length * 3 // 2), *self.store.shape[1:])
            self.store, old = np.zeros(shape, self.store.dtype), self.data
            self.store[: self.length] = old
        return self.store[self.length : self.length + count]

    def __reduce__(self) -> tuple:
        return _Log, (self.data.copy(),)


class Recording:
    """Rows of totals over spans of cycles, and the watched agents' values at the end of each."""

    def __init__(self, rows: np.ndarray, agent_rows: np.ndarray) -> None:
        self._rows, self._agent_rows = _Log(rows), _Log(agent_rows)
        self._last_watched = 0

    @classmethod
    def blank(cls, width: int) -> "Recording":
        return cls(np.zeros((0, width)), np.zeros(0, AGENT_ROW))

    @property
    def rows(self) -> np.ndarray:
        return self._rows.data

    @property
    def agent_rows(self) -> np.ndarray:
        return self._agent_rows.data

    @property
    def width(self) -> int:
        return self._rows.store.shape[1]

    def replace_rows(self, rows: np.ndarray) -> None:
        self._rows = _Log(rows)

    def check_room(self, count: int, width: int, watched: int) -> None:
        """Refuse if so many more rows would not fit in memory."""
        rows = (self._rows.length + count) * width * 8
        agent_rows = (self._agent_rows.length + count * watched) * AGENT_ROW.itemsize
        remedy = "Record less often (`every`) or watch fewer agents."
        limits.check_memory(rows + agent_rows, f"Recording {count:,} more rows", remedy, "every")

    def open(
        self, ends: Sequence[int] | np.ndarray, watched: int, continuing: bool
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return rows that end at these cycles, and their agent rows. They count once closed.

        They are blank, except that with `continuing` the first is the last one, opened again.
        """
        if continuing:
            self._rows.room(len(ends))  # now, while growing still copies the last row
            self._rows.length -= 1
            self._agent_rows.length -= self._last_watched
        rows = self._rows.room(len(ends))
        rows[int(continuing) :] = 0
        rows[:, CYCLE] = ends
        return rows, self._agent_rows.room(len(ends) * watched)

    def close(self, count: int, watched: int) -> None:
        """Keep the first `count` of the open rows."""
        self._last_watched = watched
        self._rows.length += count
        self._agent_rows.length += count * watched

    def drop_last_agent_rows(self) -> None:
        self._agent_rows.length -= self._last_watched
        self._last_watched = 0

    def until(self, cycle: int, width: int) -> "Recording":
        """A copy that stops at `cycle`, when rows had this width."""
        rows, agent_rows = self.rows[:, :width], self.agent_rows
        return Recording(rows[rows[:, CYCLE] <= cycle], agent_rows[agent_rows["cycle"] <= cycle])
