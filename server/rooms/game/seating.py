"""From a plan and a number of people to a model's settings, and who sits where."""

import math
from itertools import combinations, cycle
from random import Random
from typing import Any, NamedTuple

from ....agents.common.errors import InputError
from ....model import BargainingSettings, DilemmaSettings, Network
from ....model.settings.mixes import bare_name
from ....model.spaces.catalogue import space_of
from ....model.spaces.regular import Space
from .plan import MAX_ROUNDS, TEAMS, GamePlan

MAX_SEATS = 1000
_FEWEST = {"everyone": 2, "ring": 3, "small-world": 8, "scale-free": 5}


class Seating(NamedTuple):
    settings: DilemmaSettings  # in which every seat still has a learner
    of_people: list[int]  # their seats
    rounds: int


def seat(plan: GamePlan, people: int, seed: int) -> Seating:
    """Return the settings, the people's seats and the number of rounds, all drawn from `seed`."""
    learners = plan.learners_among(people)
    space, luck = _space(plan, people + learners), Random(seed)
    size = space.agent_count
    if not people + learners <= size <= MAX_SEATS:
        raise InputError(
            f"This network has {size:,} nodes. It needs one for each of the {people} people and "
            f"{learners} learners, and may have {MAX_SEATS:,}.",
            "network",
        )
    order = _learners_first(size, plan.group if plan.arrangement == "groups" else size, luck)
    dealt = dict(zip(order, cycle(plan.methods)))
    if plan.swap:
        _check_can_swap(plan)
        dealt = _alike_in_pairs(dealt)
    methods = [dealt[seat] for seat in range(size)]
    rounds = plan.rounds
    while rounds < MAX_ROUNDS and luck.random() < plan.going_on:
        rounds += 1
    of_people = order[size - people :]
    luck.shuffle(of_people)
    seen = _teams(plan, of_people, order[: size - people], luck) | {"reputation": plan.reputation}
    settings = DilemmaSettings(game=plan.played, method=methods, space=space, seed=seed, **seen)
    return Seating(as_in_its_paper(settings), of_people, rounds)


def twin(seat: int) -> int:
    """Return the seat to which a swap of roles leads. In fixed pairs, that is the partner's."""
    return seat + 1 if seat % 2 == 0 else seat - 1


def _check_can_swap(plan: GamePlan) -> None:
    if len(plan.played.action_names()) == 1:
        raise InputError("All players of this game are alike, so it has no roles to swap.", "swap")
    if plan.arrangement not in ("groups", "strangers") or plan.group != 2:
        raise InputError("Roles can swap only in pairs, which are fixed or drawn anew.", "swap")
    if plan.teams > 1 or plan.reputation:
        raise InputError("Roles cannot swap where players have teams or reputations.", "swap")
    if plan.swap >= plan.rounds and not plan.going_on:
        raise InputError(f"The game would be over before a swap after round {plan.swap}.", "swap")


def _alike_in_pairs(dealt: dict[int, str]) -> dict[int, str]:
    """Give twin seats the method that was dealt first, so that a swap changes no method."""
    methods: dict[int, str] = {}
    for place, method in dealt.items():
        methods[place] = methods.get(twin(place), method)
    return methods


def _teams(plan: GamePlan, people: list[int], learners: list[int], luck: Random) -> dict[str, Any]:
    """Return the settings for teams with equally many people. Learners observe a norm first."""
    if plan.teams == 1:
        return {}
    dealt = dict(zip([*people, *luck.sample(learners, len(learners))], cycle(TEAMS[: plan.teams])))
    traits = {"team": [dealt[seat] for seat in range(len(dealt))]}
    return {"traits": traits, "observe": "reputation" if plan.reputation else "team"}


def _learners_first(size: int, group: int, luck: Random) -> list[int]:
    """Return all seats in a random order, with one from each group before a second from any."""
    groups = [luck.sample(range(first, first + group), group) for first in range(0, size, group)]
    luck.shuffle(groups)
    return [seat for turn in zip(*groups, strict=True) for seat in turn]


def _space(plan: GamePlan, players: int) -> Space:
    """Return the plan's space, with room for this many players. Further learners fill the rest."""
    kind, step = plan.arrangement, len(plan.played.action_names())  # two roles need even numbers
    if kind == "network":
        if not isinstance(plan.network, dict):
            raise InputError("Choose a file that holds the network.", "network")
        return space_of(plan.network)
    if kind in ("groups", "strangers"):
        size = _rounded_up(players, plan.group)
        if kind == "groups":
            return groups_of(size, plan.group)
        return space_of(f"matching:{size},group={plan.group}")
    if kind == "lattice":
        height = _rounded_up(max(3, math.isqrt(players)), step)
        width = _rounded_up(max(3, math.ceil(players / height)), step)
        return space_of(f"lattice:{width}x{height}")
    size = _rounded_up(max(players, _FEWEST[kind]), step)
    return space_of(f"{'group' if kind == 'everyone' else kind}:{size}")


def _rounded_up(number: int, step: int) -> int:
    return math.ceil(number / step) * step


def groups_of(size: int, group: int) -> Space:
    if size == group:
        return space_of(f"group:{size}")
    members = (range(first, first + group) for first in range(0, size, group))
    edges = [pair for each in members for pair in combinations(each, 2)]
    return Network(
        nodes=tuple(str(n + 1) for n in range(size)), edges=tuple(edges), name=f"groups of {group}"
    )


def as_in_its_paper(settings: DilemmaSettings) -> DilemmaSettings:
    """Return the settings, with a BargainingModel's history and temperatures if PQh bargains."""
    space = settings.actual_space()
    are_all_pqh = {*map(bare_name, settings.methods())} == {"PQh"}
    if settings.game.name != "bargaining" or not are_all_pqh or space.agent_count % 2:
        return settings
    paper: Any = BargainingSettings()
    temperatures = paper.temperature * (space.agent_count // 2)
    return settings.replace(memory=paper.history[0], temperature=temperatures)
