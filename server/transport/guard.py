"""Solara's web application, cut down to what our page needs.

As it comes, it trusts the browser like a notebook does: a widget message can make it import any
module and call into it, and a request for an asset can make it download files or delete folders.
"""

import asyncio
from typing import Any
from urllib.parse import unquote

from solara.server import kernel_context, settings
from solara.server import starlette as solara_server
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.http11 import Request

from ..rooms import routes as rooms
from ..rooms.addresses import Addresses
from ..rooms.teacher.desk import Desk
from ..sessions.session import MAX_UPLOAD
from ..sessions.tabs import Tabs
from . import line
from .screening import is_expected, is_our_page

_ASSETS = "/_solara/cdn"


class Sockets(WebSocketsSansIOProtocol):
    """Lets the app's own line carry uploads, while other websockets keep Uvicorn's small limit."""

    def handle_connect(self, event: Request) -> None:
        path = unquote(event.path.partition("?")[0])
        if path.endswith(line.PATH) and not path.endswith(rooms.PHONE_PATH):
            self.conn.max_message_size = MAX_UPLOAD * 3 // 2  # base64 adds a third
        super().handle_connect(event)


def _set_up_solara(addresses: Addresses) -> None:
    """Set Solara's options directly, since it reads the environment before we can change that."""
    settings.telemetry.mixpanel_enable = False
    settings.main.mode = "production"  # which also skips its version check
    settings.main.root_path = addresses.prefix
    settings.main.base_url = addresses.public_url or addresses.here
    settings.theme.show_banner, settings.theme.title = False, "Dilemmas"
    settings.theme.loader = "plain"
    settings.assets.fontawesome_enabled = False
    settings.kernel.cull_timeout = "1m"  # a kernel only delivers the page


def guarded_app(tabs: Tabs, desk: Desk) -> Any:
    """Return the ASGI application that serves the app, the class pages and their websockets."""
    _set_up_solara(desk.addresses)
    host, _, public_url = desk.addresses
    routes: list[Any] = [Mount(_ASSETS, StaticFiles(directory=settings.assets.proxy_cache_dir))]
    routes += line.routes(tabs) + rooms.routes(desk)
    routes += [r for r in solara_server.routes if r.path not in (_ASSETS, "/resourcez")]  # type: ignore[attr-defined]
    compressing = Middleware(GZipMiddleware, compresslevel=1)  # higher levels keep others waiting
    app = Starlette(routes=routes, middleware=[compressing], lifespan=solara_server.lifespan)

    async def guarded(scope: Any, receive: Any, send: Any) -> None:
        async def receive_expected() -> Any:
            while True:
                event = await receive()
                if event["type"] != "websocket.receive" or is_expected(event.get("text")):
                    return event

        if "path" in scope:
            scope = _without_prefix(scope, desk.addresses.prefix)
        if scope["type"] != "websocket":
            await app(scope, receive, send)
        elif not is_our_page(dict(scope["headers"]), host, public_url):
            await send({"type": "websocket.close", "code": 1008})
        elif scope["path"] in (line.PATH, rooms.PHONE_PATH):
            await app(scope, receive, send)
        else:
            await app(scope, receive_expected, send)
            kernel = kernel_context.contexts.get(scope.get("path_params", {}).get("kernel_id"))
            if kernel:  # it has delivered the page, and holds nothing else
                await asyncio.to_thread(kernel.close)

    return guarded


def _without_prefix(scope: Any, prefix: str) -> Any:
    """Return the request with the public prefix taken off its path, unless a proxy has done so."""
    if prefix and f"{scope['path']}/".startswith(f"{prefix}/"):
        return {**scope, "path": scope["path"].removeprefix(prefix) or "/"}
    return scope
