"""The recipe of a tab's work, which its browser keeps in case the server forgets the tab.

It travels in parts named "page.key", so that only what has changed is sent. Each part is JSON
text, since JavaScript would round large seeds and reorder keys.
"""

import copy
import json
import time
from collections.abc import Iterator, Mapping
from typing import Any

from ...agents.common.errors import InputError
from ..jobs import Status

SECONDS_APART = 0.5  # between two recipes during play or a long job
Recipes = dict[str, dict[str, Any]]  # by page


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


def recipes_in(parts: Any) -> Recipes:
    """Return each page's recipe, from the parts that the browser has sent back."""
    recipes: Recipes = {}
    try:
        for name, text in parts.items():
            page, key = name.split(".", 1)
            recipes.setdefault(page, {})[key] = json.loads(text)
        json.dumps(recipes, allow_nan=False)
    except (AttributeError, TypeError, ValueError, RecursionError):
        raise InputError("This browser's record of your work is damaged.") from None
    return recipes


def side_by_side(rebuilds: Mapping[str, Iterator[Status]]) -> Iterator[Status]:
    """Rebuild the pages a piece at a time in turn, so that Stop or a fault loses no others."""
    left, faults = dict(rebuilds), []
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
