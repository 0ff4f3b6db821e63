"""Starts the app's web server."""

import gc
import os
import socket
import warnings
import webbrowser
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from ..agents.errors import InputError
from ..model.base import CycleModel
from . import warm_up
from .lesson import lessons_in
from .panels import Panel, checked
from .session import MAX_UPLOAD, Session
from .tabs import Tabs

DEFAULT_PORT = 8765


def serve(
    model: CycleModel | None = None,
    host: str = "127.0.0.1",
    port: int | None = None,
    open_browser: bool = True,
    lessons: str | os.PathLike | None = None,
    panels: Sequence[Panel] = (),
) -> None:
    """Serve the app until Ctrl-C. Each tab starts on its own copy of `model`, if one is given.

    Each of `panels` is a function(model, ax) that draws a panel of your own with matplotlib.
    """
    tabs = Tabs(partial(Session, model, lessons_in(lessons) if lessons else [], checked(panels)))
    with _listen(host, port) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each frame waits 40 ms
        server = _server(host, tabs)
        gc.freeze()  # or each full collection during a compile holds up every tab
        warm_up.start(model)
        everywhere = host in ("0.0.0.0", "::")
        name = "localhost" if everywhere else f"[{host}]" if ":" in host else host
        port = listener.getsockname()[1]
        print(f"Dilemmas is at http://{name}:{port}/  (Ctrl-C stops it)", flush=True)
        if everywhere:
            print(f"Your class can open http://{socket.gethostname()}:{port}/  There is no login.")
        if open_browser:
            webbrowser.open(f"http://{name}:{port}/")
        with suppress(KeyboardInterrupt):
            server.run([listener])
        gc.unfreeze()


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if port is None:
        with suppress(OSError):
            return socket.create_server((host, DEFAULT_PORT), family=family)
    try:
        return socket.create_server((host, port or 0), family=family)
    except (OSError, OverflowError) as error:
        cause = str(getattr(error, "strerror", error)).split(" (while")[0]
        raise InputError(
            f"Cannot listen on {host}, port {port or DEFAULT_PORT}: {cause}."
        ) from None


def _server(host: str, tabs: Tabs) -> Any:
    os.environ["SOLARA_APP"] = f"{__package__}.solara_page"  # read as its server is imported
    warnings.filterwarnings("ignore", "Cookies with samesite|SOCKS support|Attempting to work in")
    import uvicorn

    from .guard import guarded_app

    config = uvicorn.Config(
        guarded_app(host, tabs),
        log_level="error",
        ws_max_size=MAX_UPLOAD * 3 // 2,  # base64 adds a third
        ws_ping_timeout=120,  # the reply may wait behind a slow upload
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=2,
    )
    return uvicorn.Server(config)
