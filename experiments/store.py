"""Finished trials, in SQLite: whatever stops a sweep, a batch is kept whole or not at all."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from ..agents.errors import InputError
from ..agents.fingerprint import fingerprint
from .plan import Cell, Sweep
from .provenance import code_digest, versions
from .trials import Batch

FILE = "trials.sqlite"
_SCHEMA = """
    PRAGMA locking_mode = EXCLUSIVE;
    BEGIN EXCLUSIVE;
    CREATE TABLE IF NOT EXISTS sweep (name TEXT PRIMARY KEY, value TEXT);
    CREATE TABLE IF NOT EXISTS batches (
        cell TEXT, first INTEGER, count INTEGER, columns TEXT, results BLOB, series BLOB,
        PRIMARY KEY (cell, first));
    COMMIT;
"""


def _name(cell: Cell) -> str:
    own = cell.settings.own_code()
    return f"{cell.key}; code={fingerprint(own)}" if own else cell.key


class Store:
    """With no folder, trials are kept in memory."""

    def __init__(self, sweep: Sweep, folder: Path | None) -> None:
        self.folder, self.trials = folder, sweep.trials
        self._names = {cell.key: _name(cell) for cell in sweep.cells}
        self._connection: Any = None
        try:
            with self._database() as database:
                self._check_same(database, sweep)
        except InputError:
            self.close()
            raise

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        try:
            if self._connection is None:
                where = self.folder / FILE if self.folder else ":memory:"
                self._connection = sqlite3.connect(where, timeout=0.5, check_same_thread=False)
                self._connection.executescript(_SCHEMA)
            yield self._connection
        except sqlite3.Error as error:
            if "locked" in str(error):
                raise InputError(f"Another sweep is running in {self.folder}.") from None
            if not isinstance(error, sqlite3.OperationalError):
                raise InputError(f"{FILE} in {self.folder} is damaged. Use a new folder.") from None
            raise InputError(
                f"Cannot keep results in {self.folder}: {error}. Trials kept so far are safe; the "
                "same command continues from them."
            ) from None

    def _check_same(self, database: sqlite3.Connection, sweep: Sweep) -> None:
        """A sweep may continue or extend the one that is here, and nothing else."""
        fields = {name: str(getattr(sweep, name)) for name in ("model", "seed", "cycles", "every")}
        fields.update({"window": str(sweep.measured), "version of the code": code_digest()})
        spaces = (value for cell in sweep.cells for _, value in cell.settings)
        if any(getattr(space, "needs_seed", False) for space in spaces):
            fields["version of NetworkX"] = versions()["networkx"]  # which draws the networks
        kept = database.execute("SELECT cell, MAX(first + count) FROM batches GROUP BY cell")
        trials, ours = dict(kept.fetchall()), set(self._names.values())
        stored = database.execute("SELECT * FROM sweep").fetchall()
        faults = [f"its {name} is {value}" for name, value in stored if fields.get(name) != value]
        faults += [f"it has the settings [{name[:200]}]" for name in trials if name not in ours]
        faults += [f"it has {n - 1} trials" for n in trials.values() if n - 1 > sweep.trials]
        if trials and faults:
            raise InputError(
                f"{self.folder} holds the results of another sweep: {faults[0]}. Use a new folder."
            )
        database.executemany("REPLACE INTO sweep VALUES (?, ?)", fields.items())
        database.commit()

    def add(self, cell: Cell, batch: Batch) -> None:
        blobs = (values.astype("<f8").tobytes() for values in (batch.results, batch.series))
        row = self._names[cell.key], batch.first, len(batch.results), json.dumps(batch.columns)
        with self._database() as database:
            database.execute("INSERT INTO batches VALUES (?, ?, ?, ?, ?, ?)", (*row, *blobs))

    def commit(self) -> None:
        with self._database() as database:
            database.commit()

    def _select(self, what: str, cell: Cell) -> Iterator[tuple]:
        with self._database() as database:
            query = f"SELECT {what} FROM batches WHERE cell = ? AND first <= ? ORDER BY first"
            yield from database.execute(query, (self._names[cell.key], self.trials))

    def missing(self, cell: Cell) -> list[range]:
        """The stretches of trials that have no result yet."""
        gaps, start = [], 1
        for first, count in [*self._select("first, count", cell), (self.trials + 1, 0)]:
            gaps += [range(start, first)] if start < first else []
            start = first + count
        return gaps

    def columns(self, cell: Cell) -> list[str]:
        lists = dict.fromkeys(self._select("columns", cell))
        return list(dict.fromkeys(name for (names,) in lists for name in json.loads(names)))

    def batches(self, cell: Cell, with_series: bool = False) -> Iterator[Batch]:
        """Each with all the cell's columns, though some trials may lack some."""
        wanted = self.columns(cell)
        what = "first, count, columns, results, " + ("series" if with_series else "x''")
        for first, count, names, results, series in self._select(what, cell):
            columns = json.loads(names)
            values = np.frombuffer(results, "<f8").reshape(count, -1)
            over_time = np.frombuffer(series, "<f8").reshape(count, -1, len(columns))
            if columns != wanted:
                at = [columns.index(name) if name in columns else -1 for name in wanted]
                values, over_time = (
                    np.insert(x, len(columns), np.nan, -1)[..., at] for x in (values, over_time)
                )
            yield Batch(first, wanted, values, over_time)

    def close(self) -> None:
        """Release the folder. A later read opens it again."""
        if self.folder and self._connection:
            self._connection.close()
            self._connection = None

    def __del__(self) -> None:
        if self._connection:
            self._connection.close()
