"""The classroom app: `serve()` opens it in a browser, and `App()` shows it in a notebook."""

from .launch import serve
from .widget import App

__all__ = ["App", "serve"]
