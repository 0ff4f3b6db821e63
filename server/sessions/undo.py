"""The tab's one Undo. No command knows of it: a step is whatever made a page's recipe change.

The steps of the page that is shown come first, so that getting a run back costs no work elsewhere.
"""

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
    made_on: str  # the page that was shown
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
            self._text = json.dumps(
                {"title": self.title, "made_on": self.made_on, "recipes": recipes}
            )
        return self._text

    def pages(self) -> list[Page]:
        return [kept.page for kept in self.work.values() if kept.page]

    def keep_only_recipes(self) -> None:
        self.work = {name: Kept(kept.recipe) for name, kept in self.work.items()}


class StepRecipe(Spec):
    title: Annotated[str, Field(max_length=100)]
    made_on: str
    recipes: dict[str, dict[str, Any]]


class Undo:
    def __init__(self, work: Work) -> None:
        self.work = work
        self.done: list[Step] = []  # The latest is the last, in both.
        self.undone: list[Step] = []
        self._latest: Step | None = None  # of the last command, even if it changed nothing

    # Noting what commands replace

    def step_for(self, command: str, shown: str) -> Step | None:
        """Return the step that notes this command's changes. Moves in a row share one."""
        if command in commands.VIEWING | commands.STEERING:
            return None
        if not (command == "move" and self._latest and self._latest.command == command):
            self._latest = Step(command, commands.title_of(command), shown)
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
            # These can no longer be redone, so Undo must lead back to them.
            overtaken = [each for each in self.undone if each.work.keys() & work.keys()]
            for each in overtaken:
                each.rename("an earlier Undo")
                self.undone.remove(each)
            self.done = [*self.done, *overtaken, step][-MOST_STEPS:]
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

    def undo(self, shown: str) -> Step:
        return self._swap(_next_in(self.done, shown), self.done, self.undone)

    def redo(self, shown: str) -> Step:
        return self._swap(_next_in(self.undone, shown), self.undone, self.done)

    def _swap(self, step: Step | None, source: list[Step], other: list[Step]) -> Step:
        """Put back a step's work. What that replaces goes onto the other pile."""
        if step is None:
            raise InputError(f"There is nothing to {'undo' if source is self.done else 'redo'}.")
        source.remove(step)
        present = {name: self.work.keep(name) for name in step.work}
        other.append(Step(step.command, step.title, step.made_on, present))
        self.work.put_back(step.work)
        self._latest = None
        return step

    def titles(self, shown: str) -> dict[str, str | None]:
        """Return what the two buttons would do."""
        steps = {"undo": _next_in(self.done, shown), "redo": _next_in(self.undone, shown)}
        return {verb: step.title if step else None for verb, step in steps.items()}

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


def _next_in(pile: list[Step], shown: str) -> Step | None:
    """Return the latest step that has to do with this page, or else the latest of all."""
    here = [step for step in pile if shown == step.made_on or shown in step.work]
    return (here or pile)[-1] if pile else None


def _step_in(text: Any) -> Step:
    try:
        known = StepRecipe.of(json.loads(text))
    except (TypeError, ValueError, RecursionError):
        raise InputError("This browser's record of what can be undone is damaged.") from None
    work = {name: Kept(recipe) for name, recipe in known.recipes.items() if name in PAGES}
    return Step("", known.title, known.made_on, work)
