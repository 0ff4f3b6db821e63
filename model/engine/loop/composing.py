"""Joins the parts in use into a few plain functions, which both schedulers call."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from ....agents import preferences, turn
from ....agents.code.fingerprint import is_library
from ....agents.methods.base import Method
from ....agents.parts import Columns, Field, Memory, Part, view
from ....agents.round import LastRound
from ....agents.turn import Turn
from ...cycle import PHASES
from ...games.stage import ByDefectors, as_it_was, key_before
from ...measures.base import Measure
from ...measures.built_in import SittingOut
from ..state.layout import BY_METHOD, Actions, Structure
from ..state.recording import CLOCK
from . import cycles as loop
from . import extremes, threads
from .combinators import Step, by_method, in_turn, nothing
from .cycles import each_in_range, each_of_few
from .revising import society_constants
from .tracing import tracing_constants

AGENTS, DEFECTORS, REWARD, ABSENT = range(len(BY_METHOD))


@lru_cache(maxsize=64)
def constants_of(structure: Structure) -> dict[str, Any]:
    """What a world has besides its columns and scalars."""
    return (
        _facts(structure)
        | _places(structure)
        | _playing(structure)
        | _measuring(structure)
        | _meeting(structure)
        | society_constants(structure.society)
        | tracing_constants(structure.methods, max(structure.actions.counts), structure.traces)
    )


def _facts(structure: Structure) -> dict[str, Any]:
    return {
        "traces": structure.traces,
        "has_loners": structure.has_loners,
        "neighbors_follow": structure.neighbors_follow,
        "follows_policy": structure.follows_policy,
        "is_stacked": structure.is_stacked,
        "is_by_defectors": structure.game is ByDefectors,
        "checks_payoffs": not is_library(structure.game),
        "roles": len(structure.actions.counts),
    }


def _places(structure: Structure) -> dict[str, Any]:
    """Where things lie in an agent's record, and in a row of results."""
    layout, tallies = structure.layout, structure.tallies
    column_of = {name: column for column, name in enumerate(layout.row_names)}
    return {
        "own_words": layout.dtypes["own"].itemsize // 8,
        "parameter_words": layout.parameter_words,
        "method_words": layout.method_words,
        "row_width": layout.row_width,
        "tally_count": tallies.count,
        "sum_count": len(tallies.sum_columns),
        "whole_sums": tallies.whole_count,
        "sum_columns": np.array([column_of[name] for name in tallies.sum_columns]),
        "extreme_starts": np.array([each.start for each in tallies.extremes], float),
        "extreme_columns": np.array([column_of[each.column] for each in tallies.extremes], int),
        "first_by_role": len(CLOCK) + len(layout.sums),
        "role_width": 1 + max(structure.actions.counts),
        "first_by_method": len(layout.row_names),
    }


def _playing(structure: Structure) -> dict[str, Any]:
    methods = structure.methods
    noting = [_by_method(preferences.note, methods)] * structure.follows_policy
    over = each_of_few if "size" in dict(structure.known) else each_in_range
    return {
        "begin": _beginning(methods),
        "ask": _by_method(turn.ask, methods),
        "teach": in_turn([*noting, _by_method(turn.teach, methods)]),
        "game": structure.game,
        "game_before": as_it_was(structure.game),
        "keep_game_state": in_turn(_keepers(structure.game)),
        "observation": structure.observation,
        "play_phases": in_turn([_whole(phase.play, over) for phase in PHASES]),
        "play_one_phase": in_turn([_if_asked(n, phase.play) for n, phase in enumerate(PHASES)]),
    }


def _measuring(structure: Structure) -> dict[str, Step]:
    adding = [_add(each) for each in structure.measuring if each.add is not Measure.add]
    adding += [_add_by_role] * (structure.actions != Actions())
    adding += [_add_by_method] * structure.by_method
    adding += [_comparing(structure.methods)] * structure.follows_policy
    closing = [_close(each) for each in structure.measuring if each.close is not Measure.close]
    add = in_turn(adding)
    of_extremes = (
        extremes.STEPS if structure.tallies.extremes else dict.fromkeys(extremes.STEPS, nothing)
    )
    return of_extremes | {
        "add": _unless_alone(add, structure.by_method) if structure.has_loners else add,
        "close": in_turn(closing),
    }


def _meeting(structure: Structure) -> dict[str, Step]:
    """How threads wait for each other, unless there is only one."""
    steps: dict[str, Step] = {
        "meet": threads.meet,
        "arrive": loop.arrive,
        "go_on": loop.go_on,
        "join_blocks": loop.join_blocks,
    }
    return dict.fromkeys(steps, nothing) if "threads" in dict(structure.known) else steps


def _comparing(methods: Sequence[Any]) -> Step:
    compare = _by_method(preferences.compare, methods)

    def step(agent: Turn) -> None:
        turn.attempt(compare, agent, turn.METHOD)

    return step


def _by_method(function: Any, methods: Sequence[Any]) -> Step:
    """Calls `function` with the agent's own method."""
    return by_method([_with(function, method) for method in methods])


def _beginning(methods: Sequence[Any]) -> Step:
    """Most methods have no `begin`, and each function takes time to compile."""
    return by_method(
        [_with(turn.begin, m) if m.begin is not Method.begin else nothing for m in methods]
    )


def _with(function: Any, method: Any) -> Step:
    def step(agent: Turn) -> None:
        function(view(method, agent.world, agent.index), agent)

    return step


def _whole(play: Callable[[Turn], None], over: Any) -> Callable[[Columns], None]:
    looks_ahead, takes_notes = play is not turn.be_paid, play is turn.learn
    is_many = over is each_in_range

    def phase(world: Columns) -> None:
        if takes_notes and world.keeps_notes:
            each_in_range(play, world, is_many)
        else:  # here the compiler knows that no note is kept, and drops the work of taking them
            over(play, world, looks_ahead)
        world.meet(world)

    return phase


def _if_asked(number: int, play: Callable[[Turn], None]) -> Callable[[Columns], None]:
    def phase(world: Columns) -> None:
        if world.phase == number:
            each_in_range(play, world, False)

    return phase


def _keepers(game: Any) -> list[Callable[[Turn], None]]:
    """They note the state in which a round is played, for asking later what else it could pay."""
    keepers = [_keeper(each.key, key_before(each)) for each in game.declared(Memory).values()]
    return keepers + [_keep_cycle] * (not is_library(game))


def _keeper(key: str, kept_key: str) -> Callable[[Turn], None]:
    class Pair(Part):
        present, kept = Field[Any](key), Field[Any](kept_key, writable=True)

    def keep(agent: Turn) -> None:
        pair = view(Pair, agent.world, agent.index)
        pair.kept = pair.present

    return keep


class _Played(Part):
    cycle = Field[int](LastRound.declarations["cycle"].key, writable=True)


def _keep_cycle(agent: Turn) -> None:
    view(_Played, agent.world, agent.index).cycle = agent.world.cycle


def _add(measure: type[Measure]) -> Callable[[Turn], None]:
    def add(agent: Turn) -> None:
        view(measure, agent.world, agent.index).add(agent.now)

    return add


def _close(measure: type[Measure]) -> Callable[[Turn], None]:
    def close(agent: Turn) -> None:
        view(measure, agent.world, 0).close()

    return close


def _unless_alone(add: Step, has_labels: bool) -> Step:
    def add_or_not(agent: Turn) -> None:
        world = agent.world
        if agent.partners:
            add(agent)
        else:
            view(SittingOut, world, agent.index).total += 1
            if has_labels:
                world.tallies[_first_of_method(agent) + ABSENT] += 1

    return add_or_not


def _first_of_method(agent: Turn) -> int:
    return agent.world.tally + agent.world.first_by_method + len(BY_METHOD) * agent.label


def _add_by_role(agent: Turn) -> None:
    """Each role has a column for its rewards, and then one for each action."""
    world = agent.world
    first = world.tally + world.first_by_role + world.role_width * agent.role
    world.tallies[first] += agent.reward
    world.tallies[first + 1 + agent.action] += 1


def _add_by_method(agent: Turn) -> None:
    world, first = agent.world, _first_of_method(agent)
    world.tallies[first + AGENTS] += 1
    world.tallies[first + DEFECTORS] += agent.action
    world.tallies[first + REWARD] += agent.reward
