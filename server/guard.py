"""Solara's web application, cut down to what our page needs.

As it comes, it trusts the browser like a notebook does: a widget message can make it import any
module and call into it, and a request for an asset can make it download files or delete folders.
"""

import json
from typing import Any
from urllib.parse import urlsplit

from solara.server import settings
from solara.server import starlette as solara_server
from starlette.applications import Starlette
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

_ASSETS = "/_solara/cdn"
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_HOUSEKEEPING = ("kernel_info_request", "comm_info_request", "comm_close", "shutdown_request")


def is_expected(text: str | None) -> bool:
    """Whether a websocket message is one that our page sends."""
    try:
        message = json.loads(text or "")
        kind, content = message["header"]["msg_type"], message["content"]
        if kind == "comm_open":
            return content["target_name"] in ("solara.control", "jupyter.widget.control")
        if kind != "comm_msg":
            return kind in _HOUSEKEEPING
        data = content["data"]
        if data["method"] == "custom":
            return data["content"].keys() == {"event", "data"} and data["content"]["event"] == "ask"
        return data["method"] in ("run", "app-status", "request_state", "request_states")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return False


def is_our_page(headers: dict[bytes, bytes], host: str) -> bool:
    """Other web sites may not connect, nor reach a loopback server under a name of their own."""
    asked = urlsplit("//" + headers.get(b"host", b"").decode("latin-1"))
    origin = urlsplit(headers.get(b"origin", b"").decode("latin-1")).netloc
    return origin in ("", asked.netloc) and (host not in _LOOPBACK or asked.hostname in _LOOPBACK)


def guarded_app(host: str) -> Any:
    routes: list[Any] = [Mount(_ASSETS, StaticFiles(directory=settings.assets.proxy_cache_dir))]
    routes += [r for r in solara_server.routes if r.path not in (_ASSETS, "/resourcez")]  # type: ignore[attr-defined]
    app = Starlette(routes=routes, lifespan=solara_server.lifespan)

    async def guarded(scope: Any, receive: Any, send: Any) -> None:
        async def receive_expected() -> Any:
            while True:
                event = await receive()
                if event["type"] != "websocket.receive" or is_expected(event.get("text")):
                    return event

        if scope["type"] != "websocket":
            await app(scope, receive, send)
        elif is_our_page(dict(scope["headers"]), host):
            await app(scope, receive_expected, send)
        else:
            await send({"type": "websocket.close", "code": 1008})

    return guarded
