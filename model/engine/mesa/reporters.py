"""Users' reporters: calling them as Mesa does, and keeping what they report."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from copy import copy, deepcopy
from functools import partial
from types import FunctionType
from typing import Any

import mesa
import numpy as np

from ....agents.common.errors import InputError, quoted, unknown

Columns = dict[str, list[Any]]
KEYS = ("cycle", "Step", "AgentID")  # which say what a row is about


class Reports:
    """Columns of reported values, in order of cycle. A value that was not reported is NaN."""

    def __init__(self, columns: Mapping[str, Sequence[Any]] | None = None) -> None:
        self.columns: Columns = {"cycle": [], **{k: list(v) for k, v in (columns or {}).items()}}

    def span(self, cycle: int) -> slice:
        """Where this cycle's rows are."""
        cycles = self.columns["cycle"]
        return slice(bisect_left(cycles, cycle), bisect_right(cycles, cycle))

    def put(self, cycle: int, rows: Columns) -> None:
        """Add the latest cycle's rows, in place of any that were collected in it before."""
        start, count = self.span(cycle).start, len(next(iter(rows.values())))
        rows = {**rows, "cycle": [cycle] * count}
        for name in rows:
            if name not in self.columns:
                self.columns[name] = [np.nan] * start
        for name, values in self.columns.items():
            values[start:] = rows.get(name) or [np.nan] * count


def check_reporters(reporters: Any) -> dict[str, Any]:
    if not isinstance(reporters, Mapping | None):
        raise InputError(f"Reporters are a dict from column names, not {quoted(reporters)}.")
    for name, reporter in (reporters or {}).items():
        with_arguments = isinstance(reporter, list) and len(reporter) == 2 and callable(reporter[0])
        if not (with_arguments or isinstance(reporter, str) or callable(reporter)):
            raise InputError(
                f"The reporter {quoted(name)} should be an attribute's name, a function, or "
                "[function, arguments]."
            )
        if name in KEYS and (name, reporter) != ("cycle", "cycle"):
            raise InputError(f"The column {name} is already there. Give yours another name.")
    return {name: each for name, each in (reporters or {}).items() if name not in KEYS}


def model_report(reporter: Any, model: mesa.Model) -> Any:
    if isinstance(reporter, str):
        _check_attribute(reporter, [model], "the model")
        return _copy(getattr(model, reporter), model)
    if isinstance(reporter, list):
        return _copy(reporter[0](*reporter[1]), model)
    takes_model = isinstance(reporter, FunctionType | partial)
    return _copy(reporter(model) if takes_model else reporter(), model)


def agent_reports(reporter: Any, agents: Sequence[Any], model: mesa.Model) -> list[Any]:
    """Copies, as values may go on changing. An attribute that only some agents have is None."""
    if isinstance(reporter, str):
        if agents and not any(hasattr(agent, reporter) for agent in agents):
            _check_attribute(reporter, model.agents, "the agents")
        values = [getattr(agent, reporter, None) for agent in agents]
    else:
        function, arguments = reporter if isinstance(reporter, list) else (reporter, ())
        values = [function(agent, *arguments) for agent in agents]
    return [_copy(value, model) for value in values]


def _copy(value: Any, model: mesa.Model) -> Any:
    """Agents stay themselves, and no copy takes the whole model along."""
    if type(value) in (list, tuple, set, frozenset):
        return type(value)(_copy(each, model) for each in value)
    if type(value) is dict:
        return {key: _copy(each, model) for key, each in value.items()}
    if np.isscalar(value) or isinstance(value, mesa.Agent):
        return value
    is_agent_set = hasattr(value, "shuffle_do")
    return copy(value) if is_agent_set else deepcopy(value, {id(model): model})


def _check_attribute(name: str, owners: Iterable[Any], whose: str) -> None:
    if not any(hasattr(owner, name) for owner in owners):
        known = (each for each in dir(next(iter(owners))) if not each.startswith("_"))
        raise unknown(f"attribute of {whose} to report:", name, known)
