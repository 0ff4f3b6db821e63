"""dilemmas serve, and dilemmas class"""

import gc
from pathlib import Path
from typing import Annotated, Any

import typer

from .options import LoadMethods, load_methods

Host = Annotated[
    str, typer.Option(help="0.0.0.0 serves a class on your network. There is no login.")
]
Port = Annotated[int | None, typer.Option(min=1, max=65535, help="By default 8765, or a free one.")]
Open = Annotated[bool, typer.Option("--open/--no-open", help="Open a browser.")]
Lessons = Annotated[Path | None, typer.Option(help="A folder of further lessons.")]
Data = Annotated[Path | None, typer.Option(metavar="DIR", help="Where class games are kept.")]
PublicUrl = Annotated[
    str | None, typer.Option(metavar="URL", help="Behind a proxy: the address that students open.")
]
NewKey = Annotated[bool, typer.Option("--new-key", help="Replace the teacher's link.")]


def serve(
    host: Host = "127.0.0.1",
    port: Port = None,
    open_browser: Open = True,
    load: Annotated[Path | None, typer.Option(help="Start each tab on this saved run.")] = None,
    lessons: Lessons = None,
    data: Data = None,
    public_url: PublicUrl = None,
    new_key: NewKey = False,
    code: LoadMethods = None,
) -> None:
    """Open the app."""
    _serve(**locals())


def serve_class(
    host: Host = "0.0.0.0",
    port: Port = None,
    open_browser: Open = True,
    lessons: Lessons = None,
    data: Data = None,
    public_url: PublicUrl = None,
    new_key: NewKey = False,
    code: LoadMethods = None,
) -> None:
    """Play a game with a class, on their phones. It serves the whole app to your network."""
    _serve(**locals(), for_class=True)


def _serve(code: list[Path] | None, load: Path | None = None, **options: Any) -> None:
    gc.disable()  # importing makes many objects and hardly any garbage
    from .. import model, server

    gc.enable()
    load_methods(code)
    server.serve(model.load(load) if load else None, **options)
