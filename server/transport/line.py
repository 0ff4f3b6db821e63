"""The websocket between a page and its session. views/shell/line.vue is the other end.

The page sends a `Hello`, and then numbered requests. An answer goes out in pieces, so that a slow
line is never silent for long: each begins with MORE, but for the last. MORE alone is a heartbeat.
"""

import asyncio
import json
from contextlib import suppress
from typing import Any

from starlette.responses import Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from ...agents.common.spec import Spec
from ..messages import Token
from ..sessions.tabs import Tab, Tabs

PATH = "/line"
MORE, LAST = "+", "."
PIECE = 2**15  # characters
HEARTBEAT = 0.4  # seconds


class Hello(Spec):
    """A page's first message: its token, its tab's earlier token, and whether it has a recipe."""

    token: Token
    earlier: Token | None = None
    has_recipe: bool = False


def routes(tabs: Tabs) -> list[BaseRoute]:
    async def knock(request: Any) -> Response:
        """Tells a page that has lost its line that the server can be reached again."""
        return Response(status_code=204, headers={"Connection": "close"})

    async def connect(socket: WebSocket) -> None:
        await socket.accept()
        heart = asyncio.create_task(_beat(socket))
        try:
            with suppress(WebSocketDisconnect, RuntimeError):  # RuntimeError: it is already closed
                await _converse(socket, tabs)
        finally:
            heart.cancel()

    return [Route(PATH, knock), WebSocketRoute(PATH, connect)]


async def _beat(socket: WebSocket) -> None:
    with suppress(WebSocketDisconnect, RuntimeError):
        while True:
            await socket.send_text(MORE)
            await asyncio.sleep(HEARTBEAT)


async def _converse(socket: WebSocket, tabs: Tabs) -> None:
    try:
        hello = Hello.of(await _receive(socket))
    except ValueError:
        return await socket.close(1008)
    tab = tabs.arrive(socket, hello.token, hello.earlier, hello.has_recipe)
    try:
        await _answer_requests(socket, tabs, tab)
    finally:
        tabs.leave(socket, hello.token)


async def _answer_requests(socket: WebSocket, tabs: Tabs, tab: Tab) -> None:
    """Answer until a request has no number, or a newer connection has taken the tab over."""
    while True:
        request = await _receive(socket)
        if type(request.get("id")) is not int or tab.line is not socket:
            break
        text = await tabs.answer(tab, request) or ""
        for start in range(0, len(text), PIECE):
            end = start + PIECE
            await socket.send_text((MORE if end < len(text) else LAST) + text[start:end])
    await socket.close(1008)


async def _receive(socket: WebSocket) -> dict[str, Any]:
    """Return the next message, or an empty one if it is not a JSON object."""
    with suppress(KeyError, TypeError, ValueError, RecursionError):
        if isinstance(message := json.loads(await socket.receive_text()), dict):
            return message
    return {}
