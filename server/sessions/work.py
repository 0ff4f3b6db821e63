"""A tab's work: its pages, and the recipes of those that are not yet as they should be."""

import copy
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from ...agents.common.errors import InputError
from ..jobs import Status
from ..pages.common.base import Page
from ..pages.index import PAGES
from .recipes import Recipes


class Kept(NamedTuple):
    """One page's work at an earlier moment.

    The recipe alone is enough. The copy of the page only saves playing everything again. It shares
    its runs with the page, so they may have moved on, and rebuilding then takes them back.
    """

    recipe: dict[str, Any]
    page: Page | None = None


class Work:
    def __init__(self, session: Any) -> None:
        self.session = session
        self.pages: dict[str, Page] = {}
        # Until a page is whole, this recipe stands for it. So a half-built page never replaces it.
        self.unbuilt: Recipes = {}

    def page(self, name: str) -> Page:
        """Return the page with this name. Each is made on first use."""
        if name not in self.pages:
            self.pages[name] = PAGES[name](self.session)
        return self.pages[name]

    def name_of(self, page: object) -> str | None:
        return next((name for name, each in self.pages.items() if each is page), None)

    def recipes(self) -> Recipes:
        return {name: page.recipe() for name, page in self.pages.items()} | self.unbuilt

    def keep(self, name: str) -> Kept:
        page = self.page(name)
        return Kept(self.unbuilt.get(name) or page.recipe(), copy.copy(page))

    def changes_to(self, names: Iterable[str]) -> Callable[[], dict[str, Kept]]:
        """Keep these pages' work. The function returned gives it for those that have changed."""
        before = {name: self.keep(name) for name in names}
        shown = {name: kept.recipe for name, kept in before.items()}
        shown |= {name: self.page(name).recipe() for name in before if name in self.unbuilt}

        def replaced() -> dict[str, Kept]:
            changed = [name for name in before if self.page(name).recipe() != shown[name]]
            for name in changed:  # The user has gone on from the half-built page.
                self.unbuilt.pop(name, None)
            return {name: before[name] for name in changed}

        return replaced

    def put_back(self, work: Mapping[str, Kept]) -> None:
        """Put earlier work in the place of the present. `rebuild` must follow."""
        for name, kept in work.items():
            self.session.jobs.stop(self.page(name))
            self.pages[name] = kept.page or PAGES[name](self.session)
            self.unbuilt.pop(name, None)
            if self.pages[name].recipe() != kept.recipe:
                self.unbuilt[name] = kept.recipe

    def rebuild(self, names: Iterable[str]) -> Iterator[Status]:
        """Rebuild these pages in turns, so that a slow or faulty one holds up no other."""
        wanted = self.unbuilt.keys() & set(names)
        left = {name: self._rebuild_page(name) for name in reversed(PAGES) if name in wanted}
        faults = []
        while left:
            shares = []
            for name, steps in list(left.items()):
                try:
                    shares.append(next(steps)[1] or 0.0)
                except StopIteration:
                    del left[name]
                except InputError as error:
                    del left[name]
                    faults.append(str(error))
            if shares:
                yield "Rebuilding your work", min(shares) or None
        if faults:
            raise InputError(f"Some of your work could not be rebuilt. {faults[0]}")

    def _rebuild_page(self, name: str) -> Iterator[Status]:
        as_from_a_browser = json.loads(json.dumps(self.unbuilt[name]))
        yield from self.page(name).rebuild(as_from_a_browser)
        del self.unbuilt[name]
