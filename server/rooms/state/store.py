"""Rooms on disk: for each, everything that has happened in it, in order."""

import json
import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from ....agents.common.errors import InputError
from ....agents.common.spec import Number, checker

FILE, FORMAT = "rooms.sqlite", 3
OPEN_HOURS = 12  # after the last thing that happened in it
Event = dict[str, Any]
_TABLES = f"""
BEGIN;
CREATE TABLE rooms (code TEXT PRIMARY KEY, pass TEXT, created REAL, open_until REAL);
CREATE TABLE events (number INTEGER PRIMARY KEY, room TEXT, kind TEXT, data TEXT);
CREATE INDEX by_room ON events (room, kind);
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class Entry(NamedTuple):
    code: str
    password: str  # in the QR code, so that wrong codes from others never keep a scanner out
    created: Number
    open_until: Number

    @property
    def is_open(self) -> bool:
        return self.open_until > time.time()


_entries = checker(list[Entry], f"{FILE} is damaged: an entry")


class Store:
    """The SQLite file of rooms. What a method has written survives the end of the process."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE
        with self._errors():
            self._db = db = sqlite3.connect(self.path, timeout=0.2, check_same_thread=False)
            try:
                self._prepare()
            except BaseException:
                db.close()
                raise

    def _prepare(self) -> None:
        self._db.execute("PRAGMA locking_mode = EXCLUSIVE")  # until this server ends
        (version,) = self._db.execute("PRAGMA user_version").fetchone()
        if version > FORMAT:
            raise InputError(f"{self.path} is from a newer Dilemmas. Upgrade to open it.")
        self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
        self._db.executescript("PRAGMA secure_delete = ON; BEGIN EXCLUSIVE; COMMIT")
        if not version:
            self._db.executescript(_TABLES)
        elif version < FORMAT:  # Later formats only add events, which older servers cannot apply.
            self.write_format()

    def write_format(self) -> None:
        self._run(f"PRAGMA user_version = {FORMAT}")

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, UnicodeDecodeError) as error:
            if getattr(error, "sqlite_errorname", "") == "SQLITE_BUSY":
                raise InputError(
                    "Another Dilemmas server is using these rooms. Stop it, or give this one a "
                    "folder of its own with --data."
                ) from None
            raise InputError(f"The server cannot use its file of rooms, {FILE}: {error}.") from None

    def _run(self, statement: str, *values: Any) -> list[Any]:
        with self._errors(), self._db:
            return self._db.execute(statement, values).fetchall()

    def entries(self) -> list[Entry]:
        return _entries(self._run("SELECT * FROM rooms ORDER BY created DESC"))

    def entry(self, code: str) -> Entry | None:
        return next(iter(_entries(self._run("SELECT * FROM rooms WHERE code = ?", code))), None)

    def count(self, code: str, kind: str) -> int:
        rows = self._run("SELECT count(*) FROM events WHERE room = ? AND kind = ?", code, kind)
        return rows[0][0]

    def create(self, code: str, password: str) -> None:
        self._run("INSERT INTO rooms VALUES (?, ?, ?, 0)", code, password, time.time())
        self.keep_open(code)

    def keep_open(self, code: str, hours: float = OPEN_HOURS) -> None:
        until = time.time() + 3600 * hours if hours else 0
        self._run("UPDATE rooms SET open_until = ? WHERE code = ?", until, code)

    def append(self, code: str, place: int, kind: str, event: Event) -> None:
        """Store one event. `place` is the number of earlier events in that room."""
        data = json.dumps(event | {"check": _checksum(place, kind, event)}, separators=(",", ":"))
        self._run("INSERT INTO events VALUES (NULL, ?, ?, ?)", code, kind, data)

    def events(self, code: str) -> Iterator[tuple[str, Event]]:
        """Yield a room's events. Raise ValueError at one that has changed or follows a lost one."""
        rows = self._run("SELECT kind, data FROM events WHERE room = ? ORDER BY number", code)
        for place, (kind, data) in enumerate(rows):
            event = json.loads(data)
            if event.pop("check", None) != _checksum(place, kind, event):
                raise ValueError("it is not as it was stored")
            yield kind, event

    def delete(self, code: str) -> None:
        """Delete a room, so that nothing of it stays in the file or in SQLite's log."""
        with self._errors(), self._db:
            self._db.execute("DELETE FROM events WHERE room = ?", [code])
            self._db.execute("DELETE FROM rooms WHERE code = ?", [code])
        self._run("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self._db.close()


def _checksum(place: int, kind: str, event: Event) -> int:
    return zlib.crc32(json.dumps([place, kind, event]).encode())
