"""Solara's web application, cut down to what our page needs.

As it comes, it trusts the browser like a notebook does: a widget message can make it import any
module and call into it, and a request for an asset can make it download files or delete folders.
"""

import asyncio
from typing import Any

from solara.server import kernel_context, settings
from solara.server import starlette as solara_server
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from .screening import is_busy_signal, is_expected, is_our_page

_ASSETS = "/_solara/cdn"
_CLOSED_ON_PURPOSE = (1000, 1001)  # any other websocket code is a lost connection, which may return


def guarded_app(host: str) -> Any:
    routes: list[Any] = [Mount(_ASSETS, StaticFiles(directory=settings.assets.proxy_cache_dir))]
    routes += [r for r in solara_server.routes if r.path not in (_ASSETS, "/resourcez")]  # type: ignore[attr-defined]
    app = Starlette(routes=routes, lifespan=solara_server.lifespan)

    async def guarded(scope: Any, receive: Any, send: Any) -> None:
        close_code = None

        async def receive_expected() -> Any:
            nonlocal close_code
            while True:
                event = await receive()
                close_code = event.get("code")
                if event["type"] != "websocket.receive" or is_expected(event.get("text")):
                    return event

        async def send_needed(event: Any) -> None:
            if not is_busy_signal(event.get("text")):
                await send(event)

        if scope["type"] != "websocket":
            await app(scope, receive, send)
        elif is_our_page(dict(scope["headers"]), host):
            await app(scope, receive_expected, send_needed)
            tab = kernel_context.contexts.get(scope.get("path_params", {}).get("kernel_id"))
            if tab and close_code in _CLOSED_ON_PURPOSE:  # Solara's own farewell often gets lost
                await asyncio.to_thread(tab.close)
        else:
            await send({"type": "websocket.close", "code": 1008})

    return guarded
