"""The tab's one Undo. No command knows of it: a step is whatever made a page's recipe change.

It offers only steps that have to do with the page that is shown, so nothing changes out of sight.
"""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import chain
from typing import Any

from ...agents.common.errors import InputError
from ..jobs import Steps
from ..pages.common.base import Page, memory_of
from . import commands
from .recipes import Files
from .step import Step, steps_in
from .work import Kept, Work

MOST_STEPS = 100  # made on one page
MOST_MEMORY = 128 * 2**20  # of earlier runs. Older ones are kept as recipes, and played again.
# The characters of steps, and of opened files, that the browser keeps for a restart of the server.
STEPS_IN_BROWSER, FILES_IN_BROWSER = 500_000, 4_000_000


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
        latest = self._latest
        if not (latest and command == latest.command == "move" and latest.made_on == shown):
            # Moving through a run discards nothing, unless its page is half built.
            recipes = self.work.unbuilt if command in commands.MOVING else self.work.recipes()
            at_stake = [name for name, recipe in recipes.items() if recipe]
            self._latest = Step(commands.title_of(command), shown, {}, command, at_stake)
        return self._latest

    @contextmanager
    def noting(self, step: Step | None) -> Iterator[None]:
        """Add to the step whatever work the block replaces, even if it then fails."""
        replaced = self.work.changes_to(step.at_stake if step else [])
        try:
            yield
        finally:
            if step and (work := replaced()):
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
            self.done += [*overtaken, step]
            for old in [each for each in self.done if each.made_on == step.made_on][:-MOST_STEPS]:
                self.done.remove(old)
        self._make_room()

    def _make_room(self) -> None:
        """Keep the latest runs themselves, and those that Undo and Redo need next at any cost."""
        for pile in (self.done, self.undone):
            kept = [*self.work.pages.values()]
            most = MOST_MEMORY + memory_of(kept)
            files: Files = {}
            for age, step in enumerate(pile[::-1]):
                if age and step.pages() and memory_of(kept + step.pages()) > most:
                    step.keep_only_recipes()
                kept += step.pages()
                files |= step.files()
                if age and step.files() and _size_of(files) > MOST_MEMORY:
                    pile.remove(step)

    # Undoing

    def undo(self, shown: str) -> Step:
        return self._swap(_next_in(self.done, shown), self.done, self.undone)

    def redo(self, shown: str) -> Step:
        return self._swap(_next_in(self.undone, shown), self.undone, self.done)

    def _swap(self, step: Step | None, source: list[Step], other: list[Step]) -> Step:
        """Put back a step's work. What that replaces goes onto the other pile."""
        if step is None:
            verb = "undo" if source is self.done else "redo"
            raise InputError(f"There is nothing to {verb} here.")
        source.remove(step)
        other.append(Step(step.title, step.made_on, {n: self.work.keep(n) for n in step.work}))
        self.work.put_back(step.work)
        self._latest = None
        self._make_room()
        return step

    def titles(self, shown: str) -> dict[str, str | None]:
        """Return what the two buttons would do."""
        steps = {"undo": _next_in(self.done, shown), "redo": _next_in(self.undone, shown)}
        return {verb: step.title if step else None for verb, step in steps.items()}

    def pages(self) -> list[Page]:
        return [page for step in chain(self.done, self.undone) for page in step.pages()]

    # Through a restart of the server

    def recipe(self, files: Files) -> tuple[dict[str, Any], Files]:
        """Return the latest steps that fit in the browser, and these files with theirs added."""
        recipe: dict[str, Any] = {"done": [], "undone": []}
        room, room_for_files = STEPS_IN_BROWSER, max(FILES_IN_BROWSER, _size_of(files))
        for name, pile in (("done", self.done), ("undone", self.undone)):
            for step in reversed(pile):
                if len(step.text()) > room or _size_of(files | step.files()) > room_for_files:
                    break
                recipe[name].insert(0, step.key)
                recipe[step.key] = step.text()
                room, files = room - len(step.text()), files | step.files()
        return recipe, files

    def rebuild(self, recipe: dict[str, Any], files: Files) -> None:
        self.done, self.undone = (steps_in(recipe, pile, files) for pile in ("done", "undone"))


def _size_of(files: Files) -> int:
    return sum(map(len, files.values()))


def _next_in(pile: list[Step], shown: str) -> Step | None:
    """Return the latest step that has to do with this page.

    A step must wait for later ones that changed any of the same pages.
    """
    changed_later: set[str] = set()
    for step in reversed(pile):
        if (shown == step.made_on or shown in step.work) and changed_later.isdisjoint(step.work):
            return step
        changed_later.update(step.work)
    return None
