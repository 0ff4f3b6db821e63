"""Finished trials, in SQLite: whatever stops a sweep, a batch is kept whole or not at all."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...agents.common.errors import InputError
from ..trials import Batch

FILE, FORMAT = "trials.sqlite", 2
_BATCH = "cell, first, count, observe, columns, results, series"
_TABLES = {
    "sweep": "name TEXT PRIMARY KEY, value TEXT",
    "batches": """cell TEXT, first INTEGER, count INTEGER, observe TEXT, columns TEXT,
        results BLOB, series BLOB, PRIMARY KEY (cell, first)""",
    "set_aside": _BATCH,  # batches that no result uses any more
    "payoffs": "game TEXT, partners INTEGER, payoffs BLOB, PRIMARY KEY (game, partners)",
}


class StoredBatch(NamedTuple):
    """Which trials a stored batch has, and what their agents observed."""

    trials: range
    observe: str


class TrialStore:
    """A sweep's trials, in its folder or else in memory. A `cell` is always a cell's key.

    Until the first `commit`, nothing in the folder has changed. Open a folder's store through
    `on_disk/migration`, which upgrades one of an older format.
    """

    def __init__(self, folder: Path | None = None) -> None:
        self.folder, self.found_format = folder, FORMAT
        self.is_in_folder = folder is not None
        self._connection: Any = None
        try:
            with self._errors():
                self._connection = _connect(folder / FILE if folder else ":memory:")
                self._connection.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
            self._prepare()
        except InputError:
            self.close()
            raise

    def _prepare(self) -> None:
        tables = {name for (name,) in self.execute("SELECT tbl_name FROM sqlite_master")}
        if tables and not {"sweep", "batches"} <= tables:
            raise InputError(f"{FILE} in {self.folder} is not from a sweep. Use a new folder.")
        found = self.fields().get("format", "1") if tables else str(FORMAT)
        if found not in map(str, range(1, FORMAT + 1)):
            raise InputError(
                f"{FILE} in {self.folder} is in format {found}, from a newer Dilemmas. This one "
                f"reads up to format {FORMAT}: upgrade to continue it."
            )
        self.found_format = int(found)
        for name, columns in _TABLES.items():
            self.execute(f"CREATE TABLE IF NOT EXISTS {name} ({columns})")

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            if "locked" in str(error):
                raise InputError(f"Another program is using {FILE} in {self.folder}.") from None
            if not isinstance(error, sqlite3.OperationalError):
                raise InputError(f"{FILE} in {self.folder} is damaged. Use a new folder.") from None
            raise InputError(
                f"Cannot keep results in {self.folder}: {error}. Trials kept so far are safe; the "
                "same command continues from them."
            ) from None

    def execute(self, statement: str, *values: object) -> list[Any]:
        """Run one SQL statement, and return its rows."""
        with self._errors():
            return self._connection.execute(statement, values).fetchall()

    def commit(self) -> None:
        with self._errors():
            self._connection.commit()
        self.execute("BEGIN")

    # What the trials have in common

    def fields(self) -> dict[str, str]:
        return dict(self.execute("SELECT name, value FROM sweep"))

    def set_fields(self, fields: dict[str, str]) -> None:
        self.execute("DELETE FROM sweep")
        for name, value in {"format": str(FORMAT), **fields}.items():
            self.execute("INSERT INTO sweep VALUES (?, ?)", name, value)

    def payoffs(self) -> dict[tuple[str, int], np.ndarray]:
        """Return the tables that trials were played with, by game and number of partners."""
        rows = self.execute("SELECT game, partners, payoffs FROM payoffs")
        return {(game, k): np.frombuffer(data, "<f8").reshape(2, -1) for game, k, data in rows}

    def add_payoffs(self, game: str, partners: int, table: np.ndarray) -> None:
        self.execute("REPLACE INTO payoffs VALUES (?, ?, ?)", game, partners, _bytes(table))

    # Trials

    def add(self, cell: str, observe: str, batch: Batch) -> None:
        row = cell, batch.first, len(batch.results), observe, json.dumps(batch.columns)
        blobs = _bytes(batch.results), _bytes(batch.series)
        self.execute(f"INSERT INTO batches ({_BATCH}) VALUES (?, ?, ?, ?, ?, ?, ?)", *row, *blobs)

    def stored(self) -> dict[str, list[StoredBatch]]:
        """Return the batches of each cell that has any, in order and without their numbers."""
        found = defaultdict(list)
        query = "SELECT cell, first, count, observe FROM batches ORDER BY cell, first"
        for cell, first, count, observe in self.execute(query):
            found[cell].append(StoredBatch(range(first, first + count), observe))
        return dict(found)

    def last_trial(self) -> int:
        """Return the highest number of any stored trial, or 0 if there is none."""
        [(last,)] = self.execute("SELECT IFNULL(MAX(first + count - 1), 0) FROM batches")
        return last

    def set_observe(self, cell: str, first: int, observe: str) -> None:
        query = "UPDATE batches SET observe = ? WHERE cell = ? AND first = ?"
        self.execute(query, observe, cell, first)

    def set_aside(self, cell: str, first: int) -> None:
        """Keep a batch, but no longer use it."""
        where = "FROM batches WHERE cell = ? AND first = ?"
        self.execute(f"INSERT INTO set_aside SELECT {_BATCH} {where}", cell, first)
        self.execute(f"DELETE {where}", cell, first)

    def cells_set_aside(self) -> set[str]:
        return {cell for (cell,) in self.execute("SELECT DISTINCT cell FROM set_aside")}

    def columns(self, cell: str) -> list[str]:
        """Return the columns that any of the cell's batches has."""
        lists = self.execute("SELECT columns FROM batches WHERE cell = ? ORDER BY first", cell)
        names = (name for (text,) in dict.fromkeys(lists) for name in json.loads(text))
        return list(dict.fromkeys(names))

    def batches(self, cell: str, with_series: bool = False) -> Iterator[Batch]:
        """Yield the cell's batches, each with all its columns. Those it lacked are blank."""
        wanted = self.columns(cell)
        for batch in self._read(with_series, "cell = ?", cell):
            yield batch.with_columns(wanted)

    def batches_among(self, cell: str, trials: range) -> Iterator[Batch]:
        """Yield the cell's batches that have any of these trials, cut to them."""
        start = "SELECT IFNULL(MAX(first), 0) FROM batches WHERE cell = ? AND first <= ?"
        where = f"cell = ? AND first < ? AND first >= ({start})"
        for batch in self._read(True, where, cell, trials.stop, cell, trials.start):
            if batch.trials.stop > trials.start:
                yield batch.cut_to(trials)

    def _read(self, with_series: bool, where: str, *values: Any) -> Iterator[Batch]:
        what = "first, count, columns, results, " + ("series" if with_series else "x''")
        query = f"SELECT {what} FROM batches WHERE {where} ORDER BY first"
        with self._errors():
            for first, count, names, results, series in self._connection.execute(query, values):
                columns = json.loads(names)
                means = np.frombuffer(results, "<f8").reshape(count, -1)
                over_time = np.frombuffer(series, "<f8").reshape(count, -1, len(columns))
                yield Batch(first, columns, means, over_time)

    # Leaving the folder

    def detach(self) -> None:
        """Go on with a private copy, which nothing that happens to the folder can change."""
        copy = _connect("")  # a temporary file, which SQLite removes
        with self._errors():
            self._connection.commit()
            self._connection.backup(copy)
        self.close()
        self._connection, self.is_in_folder = copy, False

    def close(self) -> None:
        """Close the store, and undo whatever was not committed."""
        if self._connection:
            self._connection.close()
            self._connection = None

    __del__ = close

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_connection": self._connection.serialize()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _connection=_connect(":memory:"))
        self._connection.deserialize(state["_connection"])


def _connect(where: Path | str) -> sqlite3.Connection:
    return sqlite3.connect(where, timeout=0.5, isolation_level=None, check_same_thread=False)


def _bytes(values: np.ndarray) -> bytes:
    return values.astype("<f8").tobytes()
