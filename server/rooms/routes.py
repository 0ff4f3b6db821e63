"""The paths of class games: two light pages, the phones' websocket and the teacher's requests."""

from functools import partial
from pathlib import Path
from typing import Any

from starlette.responses import FileResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles

from .phones.phone_line import serve_phone
from .teacher.desk import Desk

STATIC = Path(__file__).parent / "static"
SHARED_JS = Path(__file__).parents[1] / "shared_js"
PAGES = {"join": STATIC / "phone/join.html", "class": STATIC / "teacher/class.html"}
PHONE_PATH = "/rooms/line"
_FRESH = {"Cache-Control": "no-cache"}  # so that phones get a new release's files
_HEADERS = _FRESH | {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; "
    "connect-src 'self' ws: wss:; frame-ancestors 'self'",  # A rehearsal shows phones in frames.
    "Referrer-Policy": "no-referrer",
}


class _Files(StaticFiles):
    def file_response(self, full_path: Any, *others: Any, **options: Any) -> Response:
        response = super().file_response(full_path, *others, **options)
        response.headers.update(_FRESH)
        if str(full_path).endswith(".js"):  # Windows may say otherwise, and browsers then refuse it
            response.headers["Content-Type"] = "text/javascript; charset=utf-8"
        return response


def routes(desk: Desk) -> list[BaseRoute]:
    """Return the routes. The pages link only to relative paths, so they work under any prefix."""
    found: list[BaseRoute] = [
        WebSocketRoute(PHONE_PATH, partial(serve_phone, hall=desk.hall)),
        Mount("/rooms/static", _Files(directory=STATIC)),
        Mount("/shared_js", _Files(directory=SHARED_JS)),
        Mount("/rooms/desk", routes=desk.routes()),
    ]
    for name in PAGES:
        found += [
            Route(f"/{name}", partial(_page, name)),
            Route(f"/{name}/", partial(_without_slash, name)),
        ]
    return found


async def _page(name: str, _: Any) -> Response:
    return FileResponse(PAGES[name], headers=_HEADERS)


async def _without_slash(name: str, _: Any) -> Response:
    return RedirectResponse(f"../{name}")
