"""Where this server can be reached: on this computer, from phones, or through a proxy."""

import os
import re
import socket
from ipaddress import ip_address
from typing import NamedTuple
from urllib.parse import urlsplit

import psutil
import segno

from ...agents.common.errors import InputError, quoted

LOOPBACK, EVERYWHERE = ("127.0.0.1", "localhost", "::1"), ("0.0.0.0", "::")
_VIRTUAL = re.compile(
    r"docker|veth|br-|bridge|virbr|vbox|virtual|vmnet|vmware|tun|tap|tailscale|wg|zt", re.I
)


class Addresses(NamedTuple):
    host: str
    port: int
    public_url: str = ""  # ends in a slash

    @property
    def prefix(self) -> str:
        """The start of every path, such as /dilemmas, or "" if there is none."""
        return urlsplit(self.public_url).path.rstrip("/")

    @property
    def here(self) -> str:
        return self._url("localhost" if self.host in EVERYWHERE else self.host)

    def _url(self, host: str) -> str:
        return f"http://{f'[{host}]' if ':' in host else host}:{self.port}{self.prefix}/"

    def for_phones(self) -> list[str]:
        """Return the addresses that phones might reach, the likeliest first.

        They are looked up each time, since a laptop changes networks.
        """
        if self.public_url:
            return [self.public_url]
        if self.host in LOOPBACK:
            return []
        family = socket.AF_INET6 if self.host == "::" else socket.AF_INET
        return [*map(self._url, _own_addresses(family) if self.host in EVERYWHERE else [self.host])]


def _own_addresses(family: int) -> list[str]:
    """Return this computer's addresses: real adapters before virtual, and private before public."""
    try:
        states, adapters, found = psutil.net_if_stats(), psutil.net_if_addrs(), []
    except (OSError, RuntimeError):  # the Class page then says that phones cannot connect
        return []
    for name, addresses in adapters.items():
        if name in states and not states[name].isup:
            continue
        for each in (ip_address(a.address) for a in addresses if a.family == family):
            if not (each.is_loopback or each.is_link_local):
                found.append((bool(_VIRTUAL.search(name)), not each.is_private, str(each)))
    return [address for *_, address in sorted(found)]


def is_free(port: int) -> bool:
    """Return whether nobody listens on this port, on loopback or on every address.

    Without this check, Windows and macOS would let `serve` and `class` share a port, and mix up
    their visitors.
    """
    for host in ("127.0.0.1", "0.0.0.0"):
        with socket.socket() as probe:  # which never listens, so that no firewall asks about it
            # As in socket.create_server: a server that has just stopped does not count.
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name != "nt")
            try:
                probe.bind((host, port))
            except OSError:
                return False
    return True


def checked_url(url: str | None) -> str:
    """Return a public URL as browsers write it, ending in a slash, or "" for None."""
    if url is None:
        return ""
    parts = re.fullmatch(
        r"(https?)://([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?((?:/[\w~-][\w.~-]*)*)/?",
        url.strip(),
        re.I | re.A,
    )
    if not parts:
        raise InputError(
            f"--public-url is an address such as https://example.org/dilemmas/, not {quoted(url)}."
        )
    scheme, host, port, path = parts[1].lower(), parts[2].lower(), parts[3] or "", parts[4]
    port = "" if (scheme, port) in (("http", ":80"), ("https", ":443")) else port
    return f"{scheme}://{host}{port}{path}/"


def qr_code(link: str) -> str:
    """Return a link's QR code, as the data URL of an image."""
    return segno.make(link, error="m", micro=False).svg_data_uri(
        border=3, light="#fff", omitsize=True
    )
