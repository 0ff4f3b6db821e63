"""What the pages share."""

from collections.abc import Iterator
from typing import Any

from ...jobs import Status
from ...runs.run import Run


class Page:
    """A method `do_x` carries out the command x. If it is a generator, it runs as a long job."""

    def __init__(self, session: Any) -> None:
        self.session = session

    def enter(self) -> None:
        """Called when the user turns to this page."""

    def recipe(self) -> dict[str, Any]:
        """Plain data from which `rebuild` makes this page's work again, on a new server."""
        return {}

    def rebuild(self, recipe: dict[str, Any]) -> Iterator[Status]:
        """A long job. The recipe comes from the browser, so it is checked like any request."""
        yield from ()

    def open_runs(self) -> list[Run]:
        """The runs that it holds, alone or by name. They are nearly all of a tab's memory."""
        held = [v.values() if isinstance(v, dict) else [v] for v in vars(self).values()]
        return [each for values in held for each in values if isinstance(each, Run)]

    def other_models(self) -> list[Any]:
        """Those that it holds outside its runs."""
        return []

    def scene(self) -> dict[str, Any]:
        return {}

    def frame(self) -> dict[str, Any]:
        return {}
