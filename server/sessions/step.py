"""One step of Undo, in memory and as the browser keeps it."""

import json
import secrets
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import Field

from ...agents.common.errors import InputError
from ...agents.common.spec import Spec
from ..pages.common.base import Page
from ..pages.index import PAGES
from .recipes import Files, Recipes, files_apart, with_files
from .work import Kept


@dataclass(eq=False)
class Step:
    title: str
    made_on: str  # the page that was shown
    work: dict[str, Kept]  # what the command replaced, by page
    command: str = ""
    at_stake: list[str] = field(default_factory=list)  # the pages that had work when it began
    key: str = field(default_factory=lambda: secrets.token_hex(6))  # its name in the browser
    _text: str = ""

    def add(self, work: dict[str, Kept]) -> None:
        """A long job may change a page many times. The earliest work is the one to go back to."""
        if not work.keys() <= self.work.keys():
            self.work, self._text = work | self.work, ""

    def rename(self, title: str) -> None:
        self.title, self._text = title, ""

    def pages(self) -> list[Page]:
        return [kept.page for kept in self.work.values() if kept.page]

    def keep_only_recipes(self) -> None:
        self.work = {name: Kept(recipe) for name, recipe in self._recipes().items()}

    def _recipes(self) -> Recipes:
        return {name: kept.recipe for name, kept in self.work.items()}

    def files(self) -> Files:
        return files_apart(self._recipes())[1]

    def text(self) -> str:
        """Return the step as JSON, without its files. Every answer needs it, so it is cached."""
        if not self._text:
            recipes, _ = files_apart(self._recipes())
            data = {"title": self.title, "made_on": self.made_on, "recipes": recipes}
            self._text = json.dumps(data)
        return self._text


class StepRecipe(Spec):
    title: Annotated[str, Field(max_length=100)]
    made_on: str
    recipes: Recipes


def steps_in(recipe: dict[str, Any], pile: str, files: Files) -> list[Step]:
    """Return one pile of the steps that the browser has sent back."""
    try:
        texts = [recipe[key] for key in dict.fromkeys(recipe.get(pile, ())) if key in recipe]
        known = [StepRecipe.of(json.loads(text)) for text in texts]
    except (TypeError, ValueError, RecursionError):
        raise InputError("This browser's record of what can be undone is damaged.") from None
    return [Step(each.title, each.made_on, _work_in(each.recipes, files)) for each in known]


def _work_in(recipes: Recipes, files: Files) -> dict[str, Kept]:
    return {name: Kept(with_files(recipes[name], files)) for name in PAGES if name in recipes}
