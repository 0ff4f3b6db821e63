"""One agent's every cycle, and how often all have been in each state."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...agents.common.errors import InputError
from ...agents.methods.base import Method
from ...agents.now import CAUSES, SAT_OUT
from ...agents.parts import Memory
from ...agents.rules import MODE_NAMES
from .. import limits
from ..engine.loop.tracing import Trace, count_reals
from ..engine.world import World
from ..measures.built_in import condition_columns
from .replay import Replay, check_cycle, find_in_past
from .timeline import timeline_of

if TYPE_CHECKING:
    from ..base import CycleModel


def history_of(model: "CycleModel", agent: int, first: Any, last: Any) -> pd.DataFrame:
    last = check_cycle(model, model.cycle if last is None else last, 1)
    first = check_cycle(model, timeline_of(model).first + 1 if first is None else first, 1)
    if first > last:
        raise InputError(f"first is {first:,}, which comes after last, {last:,}.", "first")

    def traced(replay: Replay) -> Trace:
        trace = blank_trace(model.world, last - first + 1)
        replay.play_to(first - 1)
        replay.model.world.trace(agent, trace)
        replay.play_just_to(last)
        replay.confirm()
        return trace

    table = as_table(model.world, agent, first, find_in_past(model, first - 1, traced))
    cut = timeline_of(model).answers.cut_cycles()
    return table[~table["cycle"].isin(cut)].reset_index(drop=True) if len(cut) else table


def explanation_of(model: "CycleModel", agent: int, cycle: Any) -> Any:
    """What the agent's `explain()` gave just after that cycle."""
    cycle = check_cycle(model, cycle, 1)

    def explained(replay: Replay) -> Any:
        replay.play_just_to(cycle)
        explanation = replay.model.players[agent]._explanation()
        replay.confirm()
        return explanation

    return find_in_past(model, cycle - 1, explained)


def blank_trace(world: World, cycles: int) -> Trace:
    what, remedy = f"A history of {cycles:,} cycles", "Ask for fewer, with first and last."
    limits.check_memory((96 + 12 * count_reals(world.structure)) * cycles, what, remedy, "last")
    return Trace(world.structure, cycles)


def as_table(world: World, agent: int, first: int, trace: Trace) -> pd.DataFrame:
    """Columns that never apply to this agent are left out."""
    names, sat_out = world.names_of_actions(agent), trace["cause"] == SAT_OUT
    action, conditions = trace["action"].astype(int), trace["conditions"]
    columns: dict[str, Any] = {
        "cycle": np.arange(first, first + trace.cycles),
        "method": _coded(trace["label"], world.labels),
        "state": _states(world, agent, trace["state"], trace["met"]),
        **{f"chance_{name}": row for name, row in zip(names, trace.chances, strict=False)},
        "action": pd.arrays.IntegerArray(action, sat_out) if sat_out.any() else action,
        "played": _coded(np.where(sat_out, np.int8(-1), trace["action"]), names),
        "cause": _coded(trace["cause"], CAUSES),
        "reward": trace["reward"],
        "next_state": _states(world, agent, trace["next_state"], trace["met"]),
        "mode": _coded(trace["mode"] - 1, MODE_NAMES[1:]),
    }
    if conditions.any():
        columns |= condition_columns(conditions)
    columns |= {"lambda": trace["bonus"], "evaluation": trace["evaluation"]}
    methods = {label: world.roster.class_of(label) for label in _runs_in(trace["label"]).tolist()}
    learners = [each for each in methods.values() if each.value_of is not Method.value_of]
    value = "q_act" if all("q_act" in each.declarations for each in learners) else "value"
    columns |= {f"{value}_before": trace["value_before"], value: trace["value"]}
    columns |= {name: trace[name] for name in ("q_recog_before", "q_recog")}
    columns |= _traits(world, trace.traits, columns)
    columns |= _memories(methods, trace["label"], trace.memories, columns)
    optional = (name for name, v in columns.items() if getattr(v, "dtype", 0) == np.float64)
    for name in [name for name in optional if name != "reward" and _is_blank(columns[name])]:
        del columns[name]
    return pd.DataFrame(columns, copy=False)


def _is_blank(values: np.ndarray) -> bool:
    return bool(np.isnan(values[0]) and np.isnan(values).all())


def _coded(codes: np.ndarray, names: Any) -> pd.Categorical:
    return pd.Categorical.from_codes(codes, names, validate=False)


def _states(world: World, agent: int, states: np.ndarray, partners: np.ndarray) -> pd.Categorical:
    """Only those that occur are named. A name can depend on the number of partners then."""
    names: dict[str, int] = {}
    counts = _runs_in(partners).tolist()

    def codes_of(seen: np.ndarray, count: int) -> np.ndarray:
        occurs = np.zeros(seen.max() + 1, bool)
        occurs[seen] = True
        found = np.flatnonzero(occurs).tolist()
        known = [names.setdefault(world.state_name(s, agent, count), len(names)) for s in found]
        codes = np.zeros(len(occurs), np.min_scalar_type(-len(names) - 1))
        codes[found] = known
        return codes.take(seen)

    if len(counts) == 1:
        return _coded(codes_of(states, counts[0]), list(names))
    codes = np.empty(len(states), np.int32)
    for count in counts:
        codes[partners == count] = codes_of(states[partners == count], count)
    return _coded(codes, list(names))


def _runs_in(values: np.ndarray) -> np.ndarray:
    """The distinct values, quickly where they seldom change."""
    return np.unique(np.append(values[0], values[1:][values[1:] != values[:-1]]))


def _traits(world: World, rows: np.ndarray, taken: dict[str, Any]) -> dict[str, Any]:
    """Its own and its partners', as they were when the moves were made."""
    found = {}
    for trait, own, theirs in zip(world.traits.values(), rows[::2], rows[1::2], strict=True):
        name = f"trait_{trait.name}" if trait.name in taken else trait.name
        found[name] = trait.as_column(own)
        if not _is_blank(theirs):
            found[f"partner_{trait.name}"] = trait.as_column(theirs)
    return found


def _memories(
    methods: dict[int, Any], labels: np.ndarray, rows: np.ndarray, taken: dict[str, Any]
) -> dict[str, np.ndarray]:
    """As they were after each cycle."""
    found: dict[str, np.ndarray] = {}
    for label, method in methods.items():
        for name, row in zip(method.declared(Memory), rows, strict=False):
            name = f"memory_{name}" if name in taken else name
            found[name] = np.where(labels == label, row, found.get(name, np.nan))
    return found


def visits_of(model: "CycleModel", since: int) -> list[np.ndarray]:
    """For each agent, how often it has chosen in each of its states after that cycle."""

    def counted(replay: Replay) -> list[np.ndarray]:
        replay.play_to(since)
        world = replay.model.world
        world.trace(-1, Trace(world.structure, 0))
        replay.play_to(model.cycle)
        visits = [visits_by(world, agent) for agent in range(world.size)]
        replay.confirm()
        return visits

    return find_in_past(model, since, counted)


def new_trace(model: "CycleModel", cycles: int) -> Trace:
    """Return room for that many cycles of one of this model's agents."""
    return Trace(model.world.structure, cycles)


def trace_into(trace: Trace, model: "CycleModel", agent: int) -> None:
    """From the next cycle on, fill the trace from its start, and count the agent's visits."""
    model.world.trace(agent, trace)


def stop_tracing(model: "CycleModel", agent: int) -> np.ndarray:
    """Stop, and return how often the agent has chosen in each state meanwhile."""
    visits = visits_by(model.world, agent).copy()
    model.world.trace(0, None)
    return visits


def visits_by(world: World, agent: int) -> np.ndarray:
    """How often the agent has chosen in each state since the world began to trace."""
    first = world.view.first_row[agent]
    return world.storage["visits"][first : first + world.view.states[agent]]
