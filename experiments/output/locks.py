"""Keeps two commands from writing to one place."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from ...agents.common.errors import InputError


@contextmanager
def locked(file: Path, place: Path) -> Iterator[None]:
    """Hold a lock on `file`, which stands for `place`.

    It is SQLite's lock, which works on every system and ends with its process, however that ends.
    So a file that a crash has left behind stops nobody.
    """
    try:
        holder = _take(file)
    except (OSError, sqlite3.Error) as error:
        if getattr(error, "sqlite_errorname", "") == "SQLITE_BUSY":
            raise InputError(
                f"Another command is writing to {place}. Wait for it, or choose another name."
            ) from None
        raise InputError(f"Cannot write to {place}: {getattr(error, 'strerror', error)}.") from None
    try:
        with closing(holder):
            try:
                yield
            finally:
                removed = _remove(file)  # while it is held, so that it is nobody else's
    finally:
        if not removed:  # Windows removes no file that anyone has open
            _remove(file)


def _take(file: Path) -> sqlite3.Connection:
    while True:
        with suppress(FileExistsError):
            file.touch(exist_ok=False)
        before = _identity(file)
        holder = sqlite3.connect(file, timeout=0.2, isolation_level=None, check_same_thread=False)
        try:
            holder.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.Error:
            holder.close()
            if _identity(file) == before:
                raise
        else:
            if before is not None and _identity(file) == before:
                return holder
            holder.close()  # its last holder removed the file while we waited


def _identity(file: Path) -> int | None:
    try:
        return file.stat().st_ino
    except FileNotFoundError:
        return None


def _remove(file: Path) -> bool:
    with suppress(OSError):
        file.unlink(missing_ok=True)
        return True
    return False
