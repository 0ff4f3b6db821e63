"""The tab's one Undo. No command knows of it: a step is whatever made a page's recipe change."""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import Field

from ...agents.common.errors import InputError
from ...agents.common.spec import Spec
from ..jobs import Steps
from ..pages.common.base import Page, memory_of
from ..pages.index import PAGES
from . import commands
from .work import Kept, Work

MOST_STEPS = 100
MOST_MEMORY = 128 * 2**20  # of earlier runs. Older ones are kept as recipes, and played again.
MOST_IN_BROWSER = 500_000  # characters of steps that outlast a restart of the server


@dataclass(eq=False)
class Step:
    """What one command replaced, by page."""

    command: str
    title: str
    work: dict[str, Kept] = field(default_factory=dict)
    _text: str = ""

    def add(self, work: dict[str, Kept]) -> None:
        """A long job may change a page many times. The earliest work is the one to go back to."""
        if not work.keys() <= self.work.keys():
            self.work, self._text = work | self.work, ""

    def rename(self, title: str) -> None:
        self.title, self._text = title, ""

    def text(self) -> str:
        if not self._text:
            recipes = {name: kept.recipe for name, kept in self.work.items()}
            self._text = json.dumps({"title": self.title, "recipes": recipes})
        return self._text

    def pages(self) -> list[Page]:
        return [kept.page for kept in self.work.values() if kept.page]

    def keep_only_recipes(self) -> None:
        self.work = {name: Kept(kept.recipe) for name, kept in self.work.items()}


class StepRecipe(Spec):
    title: Annotated[str, Field(max_length=100)]
    recipes: dict[str, dict[str, Any]]


class Undo:
    def __init__(self, work: Work) -> None:
        self.work = work
        self.done: list[Step] = []  # The latest is the last, in both.
        self.undone: list[Step] = []
        self._latest: Step | None = None  # of the last command, even if it changed nothing

    # Noting what commands replace

    def step_for(self, command: str) -> Step | None:
        """Return the step that notes this command's changes. Moves in a row share one."""
        if command in commands.VIEWING | commands.STEERING:
            return None
        if not (command == "move" and self._latest and self._latest.command == command):
            self._latest = Step(command, commands.title_of(command))
        return self._latest

    @contextmanager
    def noting(self, step: Step | None) -> Iterator[None]:
        """Add to the step whatever work the block replaces, even if it then fails."""
        if step is None:
            yield
            return
        discards_nothing = step.command in commands.MOVING  # unless the page is half built
        replaced = self.work.watch([*(self.work.unbuilt if discards_nothing else self.work.pages)])
        try:
            yield
        finally:
            if work := replaced():
                self._add(step, work)

    def noted(self, step: Step | None, job: Steps) -> Steps:
        """Return the same long job, with each of its pieces noted."""
        with closing(job):
            while True:
                with self.noting(step):
                    status = next(job, None)
                if status is None:
                    return
                yield status

    def _add(self, step: Step, work: dict[str, Kept]) -> None:
        step.add(work)
        if step not in self.done:
            for each in self.undone:  # A new change would put these out of Redo's reach.
                each.rename("an earlier Undo")
            self.done, self.undone = [*self.done, *self.undone, step][-MOST_STEPS:], []
        self._make_room()

    def _make_room(self) -> None:
        """Keep the latest runs themselves, and the one that was just replaced at any cost."""
        kept = [*self.work.pages.values()]
        most = MOST_MEMORY + memory_of(kept)
        for age, step in enumerate(reversed(self.done)):
            if age and step.pages() and memory_of(kept + step.pages()) > most:
                step.keep_only_recipes()
            kept += step.pages()

    # Undoing

    def undo(self) -> Step:
        return self._swap(self.done, self.undone, "undo")

    def redo(self) -> Step:
        return self._swap(self.undone, self.done, "redo")

    def _swap(self, source: list[Step], other: list[Step], verb: str) -> Step:
        """Put back the latest step's work. What that replaces goes onto the other pile."""
        if not source:
            raise InputError(f"There is nothing to {verb}.")
        step, self._latest = source.pop(), None
        other.append(Step(step.command, step.title, {n: self.work.keep(n) for n in step.work}))
        self.work.put_back(step.work)
        return step

    def titles(self) -> dict[str, str | None]:
        """Return what the two buttons would do."""
        piles = {"undo": self.done, "redo": self.undone}
        return {verb: pile[-1].title if pile else None for verb, pile in piles.items()}

    def pages(self) -> list[Page]:
        return [page for step in self.done + self.undone for page in step.pages()]

    # Through a restart of the server

    def recipe(self) -> dict[str, str]:
        """Return the latest steps that fit, each under its pile and its place there."""
        parts, room = {}, MOST_IN_BROWSER
        for pile, steps in (("undone", self.undone), ("done", self.done)):
            for place, step in reversed([*enumerate(steps)]):
                if len(text := step.text()) <= room:
                    parts[f"{pile}-{place}"], room = text, room - len(text)
        return parts

    def rebuild(self, recipe: dict[str, Any]) -> None:
        for pile, steps in (("undone", self.undone), ("done", self.done)):
            texts = (recipe.get(f"{pile}-{place}") for place in range(MOST_STEPS))
            steps[:] = [_step_in(text) for text in texts if text]


def _step_in(text: Any) -> Step:
    try:
        known = StepRecipe.of(json.loads(text))
    except (TypeError, ValueError, RecursionError):
        raise InputError("This browser's record of what can be undone is damaged.") from None
    work = {name: Kept(recipe) for name, recipe in known.recipes.items() if name in PAGES}
    return Step("", known.title, work)
