"""All rooms of one server. It is used from the event loop only."""

import asyncio
import logging
import secrets
import time
from functools import cached_property
from pathlib import Path

from cachetools import TTLCache

from ....agents.common.errors import InputError
from .live import CLOSED, Live
from .room import Room
from .store import Entry, Store

LETTERS, CODE_LENGTH = "BCDFGHJKLMNPQRSTVWXZ", 5  # no vowels, so no words
MAX_OPEN, MAX_KEPT = 20, 500
WRONG_CODES = 120  # a minute, from one address, which a whole class may share
TICK, IDLE = 0.2, 600  # seconds. An idle room leaves memory.


class Hall:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.rooms: dict[str, Live] = {}
        self._wrong: TTLCache[str, list[int]] = TTLCache(10_000, 60)
        self._ticking: asyncio.Task[None] | None = None

    @cached_property
    def store(self) -> Store:
        """The file of rooms. It opens on first use, so a server with no class does not lock it."""
        return Store(self.folder)

    def stop(self) -> None:
        """Close the store, which leaves everything in one file that can be copied."""
        if "store" in vars(self):
            self.store.close()

    def live(self, code: str) -> Live:
        """Return the room with this code, and load it into memory if it is not there."""
        if code not in self.rooms:
            self.rooms[code] = Live(Room(self.store, self.entry(code).code))
            self._ticking = self._ticking or asyncio.create_task(self._tick())
        self.rooms[code].used = time.monotonic()
        return self.rooms[code]

    def entry(self, code: str) -> Entry:
        if entry := self.store.entry(code):
            return entry
        raise InputError("There is no such room. It may have been deleted.", "room")

    def is_playing(self) -> bool:
        return any(live.room.live_play and not live.is_waiting for live in self.rooms.values())

    # For the teacher

    def create(self) -> str:
        entries = self.store.entries()
        self._check_open(entries)
        if len(entries) >= MAX_KEPT:
            raise InputError(f"{MAX_KEPT} rooms are kept already. Delete some.")
        code = _letters(CODE_LENGTH)
        while self.store.entry(code):
            code = _letters(CODE_LENGTH)
        self.store.create(code, _letters(8))
        return code

    def _check_open(self, entries: list[Entry]) -> None:
        if sum(each.is_open for each in entries) >= MAX_OPEN:
            raise InputError(f"{MAX_OPEN} rooms are open already. Close one.")

    def reopen(self, code: str) -> None:
        if not self.entry(code).is_open:
            self._check_open(self.store.entries())
        self.store.keep_open(code)

    def close(self, code: str) -> None:
        self.store.keep_open(code, hours=0)
        if code in self.rooms:
            self.rooms[code].dismiss_all()

    def delete(self, code: str) -> None:
        self.close(code)
        self.store.delete(code)
        self.rooms.pop(code, None)

    # For students

    def find(self, code: str, password: str, token: str, address: str) -> Live:
        """Return the open room that a student asks for, or raise an InputError.

        Too many wrong codes from an address keep out only those who type a code, and only for a
        minute. A QR code's password or a known token always gets in.
        """
        entry = self.store.entry("".join(code.split()).upper())
        if entry:
            live = self.live(entry.code)
            has_scanned = secrets.compare_digest(password.encode(), entry.password.encode())
            if has_scanned or live.room.player_with(token):
                if not entry.is_open:
                    raise InputError(CLOSED, "closed")
                return live
        # The count is in a list, since storing a new one would start its minute again.
        wrong = self._wrong.setdefault(address, [0])
        if wrong[0] >= WRONG_CODES:
            raise InputError("Too many wrong codes. Scan the QR code, or wait a minute.", "code")
        if not (entry and entry.is_open):
            wrong[0] += 1
            raise InputError("No open room has that code.", "code")
        return live

    async def _tick(self) -> None:
        """Run every room's clock. A laptop that has slept loses at most a second of a round."""
        before = time.monotonic()
        while True:
            await asyncio.sleep(TICK)
            now = time.monotonic()
            for code, live in list(self.rooms.items()):
                try:
                    live.tick(min(now - before, 1.0))
                except Exception:
                    logging.getLogger(__name__).exception("A room's clock failed")
                if now - live.used > IDLE and not any(live.lines.values()):
                    del self.rooms[code]
            before = now


def _letters(count: int) -> str:
    return "".join(secrets.choice(LETTERS) for _ in range(count))
