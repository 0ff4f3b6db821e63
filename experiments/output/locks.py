"""Keeps two commands from writing to one place."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ...agents.common.errors import InputError

_SECONDS_TO_WAIT = 0.2


@contextmanager
def locked(file: Path, place: Path) -> Iterator[None]:
    """Hold a lock on `file`, which stands for `place` in messages, and remove the file afterwards.

    The system ends the lock with its process, so a file that a crash has left stops nobody.
    """
    from filelock import FileLock, Timeout  # slow to import, and only needed for writing

    lock = FileLock(file, timeout=_SECONDS_TO_WAIT, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(
            f"Another command is writing to {place}. Wait for it, or choose another name."
        ) from None
    except OSError as error:
        raise InputError(f"Cannot write to {place}: {error.strerror or error}.") from None
    try:
        yield
    finally:
        # Removed while it is held, so that it is nobody else's; filelock then retries with a new
        # file. Windows refuses to remove an open file, and there filelock does so on release.
        with suppress(OSError):
            file.unlink()
        lock.release()
