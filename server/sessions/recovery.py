"""The commands that bring earlier work back: Undo, Redo, and rebuilding after a restart."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Annotated, Any

from pydantic import Field

from ...agents.common.errors import InputError
from ...agents.common.spec import Spec, checker
from ..jobs import Status
from ..messages import Request
from ..pages.index import PAGES
from . import commands, recipes
from .undo import Step, Undo
from .work import Work

JobRecipe = tuple[dict[str, Any], str]  # its request, and its title
_files = checker(recipes.Files, "An opened file")


class TabRecipe(Spec):
    page: Annotated[str, Field(max_length=20)] = "dilemma"
    jobs: dict[str, list[JobRecipe]] = {}  # by page


class Recovery:
    """Its long job is the rebuilding. While that runs, the tab shows nothing new."""

    def __init__(self, session: Any, work: Work, undo: Undo) -> None:
        self.session, self.work, self.undo = session, work, undo
        self.cut_off: dict[str, list[JobRecipe]] = {}  # jobs that wait for their page to be whole

    def recipes(self) -> recipes.Recipes:
        """Return all that the browser must keep."""
        tab = {"page": self.session.page_name, "jobs": self.jobs()}
        pages, files = recipes.files_apart(self.work.recipes())
        undo, files = self.undo.recipe(files)
        return pages | {"tab": tab, "undo": undo, "files": files}

    def jobs(self) -> dict[str, list[JobRecipe]]:
        """Return each page's jobs, under way or cut off."""
        under_way = {
            name: [(job.request.changed(), job.status[0]) for job in jobs if job.status]
            for name, page in self.work.pages.items()
            if (jobs := self.session.jobs.of(page))
        }
        return self.cut_off | under_way

    def due_jobs(self) -> Iterator[tuple[Any, Request]]:
        """Yield the page and request of each job that was cut off, and can now begin again."""
        for name in [name for name in self.cut_off if name not in self.work.unbuilt]:
            page = self.work.page(name)
            for data, title in self.cut_off.pop(name):
                request = Request.of(data)
                if request.do in commands.NOT_RESUMED or not hasattr(page, f"do_{request.do}"):
                    self.session.say(f"Stopped before the end: {title}.")
                else:
                    yield page, request

    def do_undo(self, request: Request) -> Iterator[Status]:
        return self._return_to(self.undo.undo(self.session.page_name), "Undid")

    def do_redo(self, request: Request) -> Iterator[Status]:
        return self._return_to(self.undo.redo(self.session.page_name), "Redid")

    def _return_to(self, step: Step, verb: str) -> Iterator[Status]:
        """Rebuild the step's pages where needed, and show one. A lesson shows beside its run."""
        changed = [name for name in PAGES if name in step.work and name != "lessons"]
        here = self.session.page_name
        for name in step.work:
            self.cut_off.pop(name, None)
        yield from self._rebuild(step.work, changed[0] if changed and here not in changed else here)
        self.session.say(f"{verb} {step.title}.")

    def do_rebuild(self, request: Request) -> Iterator[Status]:
        """Make every page's work again, from the recipe that the browser has kept."""
        self.session.awaits_recipe = False
        parts = recipes.recipes_in(request.value)
        files = _files(parts.get("files", {}))
        self.work.unbuilt = {n: recipes.with_files(parts[n], files) for n in PAGES if n in parts}
        tab = TabRecipe.of(parts.get("tab", {}))
        self.cut_off = {name: jobs for name, jobs in tab.jobs.items() if name in PAGES}
        self.undo.rebuild(parts.get("undo", {}), files)
        yield from self._rebuild(PAGES, tab.page)
        self.session.say("The server had lost this tab's work, so it was rebuilt.")

    def do_resume(self, request: Request) -> Iterator[Status]:
        """Go on with a rebuilding that was stopped, or that failed."""
        return self._rebuild(PAGES, self.session.page_name)

    def _rebuild(self, names: Iterable[str], shown: str) -> Iterator[Status]:
        try:
            yield from self.work.rebuild(names)
        finally:
            self.session.show("dilemma")
            with suppress(InputError):  # A What if that is not built has no page.
                self.session.show(shown)
