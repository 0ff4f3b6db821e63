"""Starts the app's web server."""

import gc
import os
import secrets
import signal
import socket
import threading
import warnings
import webbrowser
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from ..agents.common.errors import InputError
from ..model.base import CycleModel
from ..model.interface import giving_way
from ..model.notices import tell
from .lessons.lesson import lessons_in
from .rooms.addresses import Addresses, checked_url, is_free
from .rooms.state.hall import Hall
from .rooms.teacher import keys
from .rooms.teacher.desk import Desk
from .runs import warm_up
from .sessions.panels import Panel, checked
from .sessions.session import Session
from .sessions.tabs import Tabs

DEFAULT_PORT = 8765
MAX_MESSAGE = 2**14  # bytes, on any websocket but the app's own line


def serve(
    model: CycleModel | None = None,
    host: str = "127.0.0.1",
    port: int | None = None,
    open_browser: bool = True,
    lessons: str | os.PathLike | None = None,
    panels: Sequence[Panel] = (),
    data: str | os.PathLike | None = None,
    public_url: str | None = None,
    new_key: bool = False,
    for_class: bool = False,
) -> None:
    """Serve the app until Ctrl-C. Each tab starts on its own copy of `model`, if one is given.

    Each of `panels` is a function(model, ax) that draws a panel of your own with matplotlib.
    Class games are kept in the folder `data`. `public_url` is the address of a proxy in front of
    this server. `for_class` opens the browser on the Class page.
    """
    own_lessons, public_url = lessons_in(lessons) if lessons else [], checked_url(public_url)
    hall = Hall(keys.data_folder(data))
    new_session = partial(Session, model, own_lessons, checked(panels))
    key = _key_in(hall.folder, new_key, is_needed=bool(data) or for_class)
    with _listen(host, port) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each frame waits 40 ms
        addresses = Addresses(host, listener.getsockname()[1], public_url)
        tabs = Tabs(partial(new_session, addresses.for_phones), hall.is_playing)
        with suppress(KeyboardInterrupt), _stopping_as_by_ctrl_c():
            _announce(addresses, key)
            if open_browser:  # by way of the Class page, which takes the key out of the address
                webbrowser.open(f"{addresses.here}class#key={key}{'' if for_class else '&app'}")
            gc.freeze()  # or each full collection looks at all that was imported, and holds up tabs
            server = _server(tabs, Desk(hall, key, addresses, own_lessons))
            gc.freeze()
            with giving_way():
                if not for_class:
                    warm_up.start(model)  # only now: it puts back the interval that it finds
                server.run([listener])
        hall.stop()
        gc.unfreeze()


@contextmanager
def _stopping_as_by_ctrl_c() -> Iterator[None]:
    """Treat SIGTERM likewise, which would else end the process before the rooms' file is closed."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, usual)


def _key_in(folder: Path, renew: bool, is_needed: bool) -> str:
    """Return the teacher's key from the folder, or a passing one if the folder cannot be written.

    The rest of the app works without the folder, so that is an error only if a class needs it.
    """
    try:
        return keys.teachers_key(folder, renew)
    except InputError as error:
        if is_needed or renew:
            raise
        tell(f"{error} Until then there are no class games.")
        return secrets.token_hex(16)


def _announce(addresses: Addresses, key: str) -> None:
    lines = [f"Dilemmas is at {addresses.here}  (Ctrl-C stops it)"]
    if for_phones := addresses.for_phones():
        lines.append(f"Your class can open {for_phones[0]}  There is no login.")
    link = f"{addresses.public_url or addresses.here}class#key={key}"
    lines.append(f"The teacher's link, for class games. Keep it off the projector: {link}")
    print("\n".join(lines), flush=True)


def _listen(host: str, port: int | None) -> socket.socket:
    """Open the server's socket. With no port, take the default if it is free, or else any."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if port is None and is_free(DEFAULT_PORT):
        with suppress(OSError):
            return socket.create_server((host, DEFAULT_PORT), family=family)
    try:
        return socket.create_server((host, port or 0), family=family)
    except (OSError, OverflowError) as error:
        cause = str(getattr(error, "strerror", error)).split(" (while")[0]
        raise InputError(
            f"Cannot listen on {host}, port {port or DEFAULT_PORT}: {cause}."
        ) from None


def _server(tabs: Tabs, desk: Desk) -> Any:
    """Return the web server, ready to run.

    Its imports take a while, in which a browser can start. Requests wait at the socket.
    """
    # Solara reads this as its server is imported.
    os.environ["SOLARA_APP"] = f"{__package__}.transport.solara_page"
    warnings.filterwarnings("ignore", "Cookies with samesite|SOCKS support|Attempting to work in")
    warnings.filterwarnings("ignore", "Origin as determined|Header x-forwarded")  # for its logins
    import uvicorn

    from .transport.guard import Sockets, guarded_app

    config = uvicorn.Config(
        guarded_app(tabs, desk),
        log_level="error",
        ws=Sockets,
        ws_max_size=MAX_MESSAGE,
        ws_ping_timeout=120,  # the reply may wait behind a slow upload
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=2,
    )
    return uvicorn.Server(config)
