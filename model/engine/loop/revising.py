"""Joins the social rules in use into the functions `match` and `revise`, for both schedulers."""

from collections.abc import Callable
from typing import Any

from ....agents.parts import Columns, view
from ....agents.turn import Turn
from ...society import inheritance, relinking
from ...society.matching import Matching
from .combinators import Step, in_turn, nothing
from .cycles import each_in_range

_PROPOSALS = {
    "selection": inheritance.consider,
    "rewiring": relinking.propose_link,
    "movement": relinking.propose_move,
}
_CHANGES_OF_LINKS = {"rewiring": relinking.rewire, "movement": relinking.move}


def society_constants(classes: tuple[Any, ...]) -> dict[str, Any]:
    rules = {each.setting: each for each in classes}
    is_ranked = rules.get("matching", Matching).rank is not Matching.rank
    ranking = [_for_each(relinking.propose_rank)] * is_ranked
    steps = [
        _when_due(rules[name], _for_each(f)) for name, f in _PROPOSALS.items() if name in rules
    ]
    if "selection" in rules:
        taking_up = in_turn([_for_each(inheritance.put_aside), _for_each(inheritance.adopt)])
        steps.append(_when_due(rules["selection"], taking_up))
    for name in _CHANGES_OF_LINKS.keys() & rules.keys():
        steps.append(_when_due(rules[name], _on_one_thread(_CHANGES_OF_LINKS[name])))
    dealing = in_turn([*ranking, _on_one_thread(relinking.deal)])
    return rules | {
        "match": _before_a_match(dealing) if "matching" in rules else nothing,
        "can_be_cramped": "rewiring" in rules,
        "line_up": relinking.line_up if is_ranked else nothing,
        "revise": in_turn(steps),
        "keep_score": inheritance.keep_score if "selection" in rules else nothing,
    }


def _for_each(function: Callable[[Turn], None]) -> Step:
    def step(world: Columns) -> None:
        each_in_range(function, world, False)
        world.meet(world)

    return step


def _on_one_thread(function: Step) -> Step:
    def step(world: Columns) -> None:
        if world.thread == 0:
            function(world)
        world.meet(world)

    return step


def _when_due(rule: Any, function: Step) -> Step:
    def step(world: Columns) -> None:
        if world.cycle % view(rule, world, 0).every == 0:
            function(world)

    return step


def _before_a_match(function: Step) -> Step:
    def step(world: Columns) -> None:
        if (world.cycle - 1) % world.match_length == 0:
            function(world)

    return step
