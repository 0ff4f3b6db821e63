"""The class from which every page derives."""

import copy
from collections.abc import Iterator, Sequence
from typing import Any, Self

from ....model import CycleModel
from ....model.interface import outline_of
from ...jobs import Status
from ...messages import Request
from ...runs.run import Run


class Page:
    """A method `do_x` carries out the command x. If it is a generator, it runs as a long job.

    Undo and restarts need nothing of a page but `recipe` and `rebuild`.
    """

    def __init__(self, session: Any) -> None:
        self.session = session

    def __copy__(self) -> Self:
        """Return a page that shares this one's runs and results, for Undo to keep."""
        other = object.__new__(type(self))
        for name, value in vars(self).items():
            setattr(other, name, copy.copy(value) if type(value) in (dict, list) else value)
        return other

    def as_meant(self, request: Request, under_way: Request | None) -> Request:
        """Return the request to carry out, given that of the page's running job."""
        return request

    def enter(self) -> None:
        """Called when the user turns to this page."""

    def recipe(self) -> dict[str, Any]:
        """Return plain data from which `rebuild` makes this page's present work again."""
        return {}

    def rebuild(self, recipe: dict[str, Any]) -> Iterator[Status]:
        """Bring the page to this recipe, as a long job. The recipe is checked like any request."""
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


def memory_of(pages: Sequence[Page]) -> float:
    """Return roughly how many bytes these pages hold. What they share counts once."""
    runs = {run for page in pages for run in page.open_runs()}
    models = {id(model): model for page in pages for model in page.other_models()}
    files = {getattr(page, "origin", {}).get("file", "") for page in pages}
    in_models = sum(outline_of(model).memory for model in models.values())
    return sum(run.memory for run in runs) + in_models + sum(map(len, files))
