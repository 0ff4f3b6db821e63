"""How the app offers a game's actions: their buttons and keys."""

from collections.abc import Sequence
from typing import Any

from ...model.actions import are_ordered
from ...model.interface import DilemmaOutline
from ...model.plots.actions import colours_by_role, names_in, noun, short_roles


def role_of(world: DilemmaOutline, agent: int) -> str | None:
    return short_roles(world)[world.roles[agent]] if len(world.action_names) > 1 else None


def keys(names: Sequence[str], last: int) -> tuple[dict[str, int], str]:
    """Return the action that each key plays, after the move `last`, and a sentence that says so."""
    initials = [name[0].lower() for name in names]
    if are_ordered(names) and any(len(name) > 1 for name in names):
        steps = {"arrowleft": max(last - 1, 0), "arrowright": min(last + 1, len(names) - 1)}
        return steps | {"arrowdown": last}, "Keys ← and → play one lower or higher, and ↓ the same."
    by_letter = {
        key: action
        for action, key in enumerate(initials)
        if len(names[action]) == 1 or initials.count(key) == 1
    }
    if any(map(str.isdigit, by_letter)):
        return by_letter, f"Keys {', '.join(by_letter)} work too."
    by_digit = {str(action + 1): action for action in range(min(len(names), 9))}
    span = "1 and 2" if len(names) == 2 else f"1 to {len(by_digit)}"
    return by_letter | by_digit, f"Keys {span} work too."


def _scales(world: DilemmaOutline) -> Sequence[Sequence[str]]:
    """Return the lists of moves that run from low to high: each role's, unless they share some."""
    by_role, names = world.action_names, names_in(world)
    return by_role if sum(map(len, by_role)) == len(names) else [names]


def describe(world: DilemmaOutline) -> dict[str, Any]:
    names = names_in(world)
    return {
        "names": names,
        "colours": colours_by_role(world.action_names),
        "are_c_and_d": bool(world.actions.are_c_and_d),
        "noun": noun(world),
        "heights": [n / (len(each) - 1) for each in _scales(world) for n in range(len(each))],
        "spans": " or ".join(f"{each[0]} (bottom) to {each[-1]} (top)" for each in _scales(world)),
    }
