"""The classroom app: `serve()` opens it in a browser, and `App()` shows it in a notebook."""

from typing import TYPE_CHECKING

from .launch import serve

__all__ = ["App", "serve"]

if TYPE_CHECKING:
    from .transport.widget import App
else:

    def __getattr__(name: str) -> object:
        """Solara is slow to import, and `serve` opens the browser first."""
        if name == "App":
            from .transport.widget import App

            return App
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
