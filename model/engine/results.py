"""Turns rows of totals into named columns, by each measure's `finish`."""

from typing import Any, NoReturn

import numpy as np

from ...agents.common.errors import InputError
from ...agents.parts import Array, view
from ..measures.adding import SPAN
from ..measures.base import Measure, Results, ratio
from ..measures.built_in import SittingOut
from .state.structure import Structure


def measured(rows: np.ndarray, structure: Structure, size: int) -> Results:
    """A measure has its columns if it applies now, or has applied in one of these rows."""
    totals = dict(zip(structure.layout.row_names, rows.T, strict=False))
    absent = totals.get(SittingOut.declarations["total"].column, 0)
    playing = size - ratio(absent, rows[:, SPAN]) if np.any(absent) else size
    used = dict(zip(totals, rows.any(axis=0).tolist(), strict=False))
    found: Results = {}
    for measure in structure.measures:
        columns = (name for each in measure.tallies() for name in each.columns)
        if measure in structure.measuring or any(used[name] for name in columns):
            found |= _finished(measure, totals, rows[:, SPAN], playing)
    return found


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
