"""Which websocket connections and messages come from our own page."""

import json
from urllib.parse import urlsplit

from ..rooms.addresses import LOOPBACK

_HOUSEKEEPING = ("kernel_info_request", "comm_info_request", "comm_close", "shutdown_request")


def is_expected(text: str | None) -> bool:
    """Whether a message to Solara's kernel is one that our page sends."""
    try:
        message = json.loads(text or "")
        kind, content = message["header"]["msg_type"], message["content"]
        if kind == "comm_open":
            return content["target_name"] in ("solara.control", "jupyter.widget.control")
        if kind != "comm_msg":
            return kind in _HOUSEKEEPING
        return content["data"]["method"] in ("run", "app-status", "request_state", "request_states")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return False


def is_our_page(headers: dict[bytes, bytes], host: str, public_url: str = "") -> bool:
    """Return whether a websocket with these headers may connect.

    Other web sites may not connect, nor reach a loopback server under a name of their own.
    """
    origin = headers.get(b"origin", b"").decode("latin-1")
    if origin and public_url.startswith(f"{origin}/") and origin.count("/") == 2:
        return True
    try:
        asked, site = urlsplit("//" + headers.get(b"host", b"").decode("latin-1")), urlsplit(origin)
    except ValueError:
        return False
    names = (*LOOPBACK, urlsplit(public_url).hostname) if public_url else LOOPBACK
    return (not origin or site.netloc == asked.netloc) and (
        host not in LOOPBACK or asked.hostname in names
    )
