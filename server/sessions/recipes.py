"""The recipe of a tab's work, which its browser keeps in case the server forgets the tab.

It travels in parts named "page.key", so that only what has changed is sent. Each part is JSON
text, since JavaScript would round large seeds and reorder keys.
"""

import copy
import json
import time
from typing import Any

from ...agents.common.errors import InputError

SECONDS_APART = 0.5  # between two recipes during play or a long job
Recipes = dict[str, dict[str, Any]]  # by page
Files = dict[str, str]  # the saved runs that were opened, in base64, by a short name


class SentRecipe:
    """Remembers which parts the browser has, so that only changes are sent."""

    def __init__(self) -> None:
        self.parts: dict[str, Any] = {}
        self.sent_at = 0.0

    def is_due(self) -> bool:
        return time.monotonic() > self.sent_at + SECONDS_APART

    def update(self, recipes: Recipes) -> dict[str, Any] | None:
        """Return all the parts' names and the changed parts' text, or None if nothing changed."""
        old, self.sent_at = self.parts, time.monotonic()
        new = {f"{page}.{k}": v for page, recipe in recipes.items() for k, v in recipe.items()}
        changed = {name: v for name, v in new.items() if name not in old or old[name] != v}
        if not changed and new.keys() == old.keys():
            return None
        self.parts = {name: old.get(name) for name in new} | copy.deepcopy(changed)
        return {"names": list(new), "changed": {name: json.dumps(v) for name, v in changed.items()}}


def files_apart(recipes: Recipes) -> tuple[Recipes, Files]:
    """Return the recipes with a name in place of each file, so that the browser keeps it once."""
    short, files = {page: dict(recipe) for page, recipe in recipes.items()}, {}
    for recipe in short.values():
        if file := recipe.pop("file", None):
            recipe["opened"] = name = f"{hash(file):x}"
            files[name] = file
    return short, files


def with_files(recipe: dict[str, Any], files: Files) -> dict[str, Any]:
    """Undo `files_apart` for one page. A file that the browser had no room for stays out."""
    whole = dict(recipe)
    if file := files.get(str(whole.pop("opened", None))):
        whole["file"] = file
    return whole


def recipes_in(parts: Any) -> Recipes:
    """Return each page's recipe, from the parts that the browser has sent back."""
    recipes: Recipes = {}
    try:
        for name, text in parts.items():
            page, key = name.split(".", 1)
            recipes.setdefault(page, {})[key] = json.loads(text)
        json.dumps(recipes, allow_nan=False)
        _migrate(recipes)
    except (AttributeError, TypeError, ValueError, RecursionError):
        raise InputError("This browser's record of your work is damaged.") from None
    return recipes


def _migrate(recipes: Recipes) -> None:
    """Rewrite the recipe of a tab that has stayed open since 0.2.3, or earlier."""
    compare = recipes.get("compare", {})
    if "round_robin" in compare:
        recipes["tournament"] = dict(compare.pop("round_robin"))
        recipes["table3"] = {"seed": compare.pop("table_seed", None)}
        compare.pop("tab", None)
    for recipe in recipes.values():
        if "moves" in (recipe.get("seat") or ()):  # which has only totals, so the score starts anew
            seat = recipe["seat"]
            recipe["seat"] = {"agent": seat.get("agent"), "cycle": seat.get("cycle"), "played": []}
