"""What a world reports: its results, and faults in users' code."""

from abc import ABC, abstractmethod
from functools import lru_cache
from typing import Any, NoReturn

import numpy as np

from ...agents import turn
from ...agents.code.fingerprint import is_library
from ...agents.common.errors import InputError
from ...agents.methods.base import Method
from ...agents.parts import Array, Table, view
from ..games.stage import StageGame
from ..measures.base import Measure, Results, ratio
from ..measures.built_in import SittingOut
from .faults import Fault
from .state.layout import BY_METHOD, Structure
from .state.recording import CYCLE, SPAN
from .state.roster import Roster
from .state.society import Society
from .state.storage import Storage


@lru_cache(maxsize=64)
def _users_tables(methods: tuple[type[Method], ...]) -> list[Table]:
    own = (method for method in methods if not is_library(method))
    return [table for method in own for table in method.declared(Table).values()]


class _Finishing:
    """What a measure has as its world in `finish`: its tallies, each with a value for every row."""

    def __init__(self, measure: type[Measure], totals: Results) -> None:
        self.measure, self.views = measure, dict[type, Any]()
        vars(self).update({each.key: [each.in_rows(totals)] for each in measure.tallies()})

    def table(self, table: Array, index: int) -> np.ndarray:
        return getattr(self, table.key)[index]

    def __getattr__(self, key: str) -> NoReturn:
        raise InputError(
            f"In finish(), {self.measure.__name__} has only its sums, maxima and minima, and no "
            "one agent's memory or table. For a histogram, declare Sums(count).",
            "measures",
        )


def _finished(measure: type[Measure], totals: Results, spans: np.ndarray, agents: Any) -> Results:
    result = view(measure, _Finishing(measure, totals), 0).finish(spans, agents)
    columns = result if isinstance(result, dict) else {measure.name: result}
    try:
        return {name: np.full(spans.shape, values) for name, values in columns.items()}
    except ValueError:
        raise InputError(
            f"{measure.__name__}.finish() must give an array with a value for each row. For "
            "several columns, return a dict of such arrays.",
            "measures",
        ) from None


class Reporting(ABC):
    size: int
    width: int  # of a row of totals
    roster: Roster
    stage: StageGame
    society: Society
    storage: Storage
    structure: Structure
    fault: Fault | None = None

    @property
    @abstractmethod
    def cycle(self) -> int: ...

    @abstractmethod
    def agent_columns(self, agent_rows: np.ndarray) -> dict[str, Any]: ...

    @property
    @abstractmethod
    def all_measures(self) -> tuple[type[Measure], ...]: ...

    @property
    def labels(self) -> list[str]:
        return self.roster.labels

    def name_of(self, agent: int) -> str:
        return str(agent + 1)

    # Results

    @property
    def row_names(self) -> list[str]:
        """What the columns of a row of totals are, as they are saved."""
        by_method = (f"{n}.{name}" for n in range(len(self.labels)) for name in BY_METHOD)
        return [*self.storage.layout.row_names, *by_method][: self.width]

    def widened(self, rows: np.ndarray) -> np.ndarray:
        """Earlier rows, at the present width."""
        return np.pad(rows, ((0, 0), (0, self.width)))[:, : self.width].copy()

    def measures(self, rows: np.ndarray) -> Results:
        """Named means from rows of totals. A measure is there if it applies, or has applied."""
        totals = dict(zip(self.storage.layout.row_names, rows.T, strict=False))
        found: Results = {}
        absent = totals.get(SittingOut.declarations["total"].column, 0)
        playing: Any = self.size - ratio(absent, rows[:, SPAN]) if np.any(absent) else self.size
        used = dict(zip(totals, rows.any(axis=0).tolist(), strict=False))
        for measure in self.all_measures:
            columns = (name for each in measure.tallies() for name in each.columns)
            if measure in self.structure.measuring or any(used[name] for name in columns):
                found |= _finished(measure, totals, rows[:, SPAN], playing)
        return found

    def columns(self, rows: np.ndarray) -> Results:
        clock = {"cycle": rows[:, CYCLE].astype(int), "span": rows[:, SPAN].astype(int)}
        return {**clock, **self.measures(rows)}

    # Faults

    def fail(self, whose: int, agent: int, error: Exception, place: int = 0) -> None:
        self.fault = self.fault or Fault(whose, agent, error, place)

    def raise_any_fault(self) -> None:
        if self.fault is None:
            return
        fault, self.fault = self.fault, None
        label = self.labels[self.storage["label"][fault.agent]]
        culprit, field = {
            turn.METHOD: (f"The method {label}", "method"),
            turn.MEASURE: ("A measure", "measures"),
            turn.GAME: (f"The game {self.stage.name}", "game"),
            turn.SOCIETY: (f"The rule {' or '.join(map(str, self.society.rules.values()))}", None),
        }[fault.whose]
        raise InputError(
            f"{culprit} failed in cycle {self.cycle}, for agent {self.name_of(fault.agent)}: "
            f"{fault.describe(self.structure.users_parts)}The rest of that cycle was played.",
            field,
        ) from fault.error

    def check_tables(self) -> None:
        """A user's method can fill a table with NaN in ways that no single step notices."""
        for table in _users_tables(self.roster.classes):
            values = self.storage.table(table.key) if table.by_state else self.storage[table.key]
            if not np.isfinite(values).all():
                fault = f"The table {table.name} holds NaN or infinity by cycle {self.cycle}."
                raise InputError(fault, "method")
