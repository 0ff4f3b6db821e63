"""Every tab's session, under a secret token, whether or not its browser is connected."""

import asyncio
import json
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from cachetools import TTLCache

from .session import Session

ABSENT_TABS, ABSENT_BYTES, ABSENT_SECONDS = 100, 512 * 2**20, 2 * 3600
LONGEST_TURN = 0.25  # seconds


class Tab:
    """A session with a thread of its own, on which each numbered request is carried out once."""

    def __init__(self, new_session: Callable[[], Session]) -> None:
        self.thread = ThreadPoolExecutor(1)
        self.session: Future[Session] = self.thread.submit(new_session)
        self.line: Any = None  # the browser's latest connection
        self.memory = 0.0  # bytes, as of the latest request
        self.number, self.reply = 0, ""

    async def answer(self, request: dict[str, Any]) -> str | None:
        """Return the reply as JSON, or None if a later request has overtaken this one."""
        return await asyncio.wrap_future(self.thread.submit(self._answer, request))

    def _answer(self, request: dict[str, Any]) -> str | None:
        """Carry out a new request. A repeated one gets the same reply, and an older one None."""
        if request["id"] > self.number:
            session = self.session.result()
            self.number, self.reply = request["id"], ""
            self.reply = json.dumps(session.answer(request), allow_nan=False)
            self.memory = session.memory() + len(self.reply)
        return self.reply if request["id"] == self.number else None

    def reloaded(self) -> None:
        """Get ready for a new page, which counts its requests from 1 and has been sent nothing."""
        self.number = 0
        self.session.result().forget_what_was_sent()

    def copy_of_session(self) -> Session | None:
        return self.thread.submit(lambda: self.session.result().copy()).result()

    def close(self) -> None:
        self.thread.submit(lambda: self.session.result().close())
        self.thread.shutdown(wait=False)


class Absent(TTLCache):
    """Tabs with no connection. When there is no room, the one that left first is closed."""

    def __init__(self) -> None:
        least = ABSENT_BYTES // ABSENT_TABS  # each counts for this much, which bounds their number

        def size(tab: Tab) -> float:
            return min(max(tab.memory, least), ABSENT_BYTES)

        super().__init__(ABSENT_BYTES, ABSENT_SECONDS, getsizeof=size)

    def popitem(self) -> Any:
        token, tab = super().popitem()
        tab.close()
        return token, tab

    def expire(self, time: Any = None) -> Any:
        expired = super().expire(time)
        for _, tab in expired:
            tab.close()
        return expired


class Tabs:
    """All the tabs of one server, by token. Only the server's event loop may use it."""

    def __init__(
        self, new_session: Callable[[], Session], must_give_way: Callable[[], bool] = lambda: False
    ) -> None:
        self.new_session, self.must_give_way = new_session, must_give_way
        self._turn = asyncio.Lock()
        self.present: dict[str, Tab] = {}
        self.absent = Absent()

    async def answer(self, tab: Tab, request: dict[str, Any]) -> str | None:
        """Return the tab's reply. In a class game tabs take turns, so that phones do not wait."""
        if not self.must_give_way():
            return await tab.answer(request)
        async with self._turn:
            answer = asyncio.ensure_future(tab.answer(request))
            await asyncio.wait([answer], timeout=LONGEST_TURN)
        return await answer

    def arrive(self, line: Any, token: str, earlier: str | None, has_recipe: bool) -> Tab:
        """Return the tab for a new connection: its own, a reloaded one, a duplicate or a new one.

        Each load of the page draws a new `token`, and names as `earlier` the one that its tab had
        before.
        """
        tab = self.present.get(token) or self.absent.pop(token, None)
        if tab is None and earlier in self.absent:
            tab = self.absent.pop(earlier)
            tab.thread.submit(tab.reloaded)
        if tab is None:
            original = self.present.get(earlier or "")  # still in use, so this is a duplicate
            tab = Tab(lambda: self._session_from(original, has_recipe))
        tab.line, self.present[token] = line, tab
        return tab

    def _session_from(self, original: Tab | None, has_recipe: bool) -> Session:
        session = original.copy_of_session() if original else None
        if session is None:
            session = self.new_session()
            session.awaits_recipe = has_recipe
        return session

    def leave(self, line: Any, token: str) -> None:
        """Mark the tab as absent, unless it already has a newer connection."""
        if token in self.present and self.present[token].line is line:
            self.absent[token] = self.present.pop(token)
            asyncio.get_running_loop().call_later(self.absent.ttl + 1, self.absent.expire)
