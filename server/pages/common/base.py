"""The class from which every page derives."""

from collections.abc import Iterator
from typing import Any

from ....model import CycleModel
from ...jobs import Status
from ...runs.run import Run


class Page:
    """A method `do_x` carries out the command x. If it is a generator, it runs as a long job."""

    def __init__(self, session: Any) -> None:
        self.session = session

    def enter(self) -> None:
        """Called when the user turns to this page."""

    def recipe(self) -> dict[str, Any]:
        """Return plain data from which `rebuild` makes this page's work again on a new server."""
        return {}

    def rebuild(self, recipe: dict[str, Any]) -> Iterator[Status]:
        """Make the page's work again, as a long job. The recipe is checked like any request."""
        yield from ()

    def open_runs(self) -> list[Run]:
        """Return the runs in this page's attributes, which are nearly all of a tab's memory."""
        held = [v.values() if isinstance(v, dict) else [v] for v in vars(self).values()]
        return [each for values in held for each in values if isinstance(each, Run)]

    def other_models(self) -> list[CycleModel]:
        """Return the models that this page holds outside its runs."""
        return []

    def scene(self) -> dict[str, Any]:
        """Return what seldom changes, such as the form. It is sent again after `new_scene`."""
        return {}

    def frame(self) -> dict[str, Any]:
        """Return what may change with every cycle. It is sent with each answer."""
        return {}
