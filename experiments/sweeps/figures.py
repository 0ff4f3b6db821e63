"""Line plots with bands, and heat maps, of a sweep's results."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Protocol

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.figure import Figure
from pandas.api.types import is_numeric_dtype

from ..output.figures import COLORS, MARKERS, band, panels, plain
from ..output.headlines import OF_THE_PAPER, own_titles, sweep_measures, title_of
from .plan import Cell, Sweep
from .plan.axes import is_parameter

MAX_LINES, MAX_AXES = 16, 8
_MOST_TICKS = 12
_DASHES = ("-", "--")


class Summarised(Protocol):
    """What the figures read of a sweep's `Results`."""

    sweep: Sweep

    @property
    def measures(self) -> list[str]: ...

    @property
    def summary(self) -> pd.DataFrame: ...

    def bands(self, cell: Cell) -> pd.DataFrame: ...


def figures_of(results: Summarised) -> dict[str, Figure]:
    """Draw the figures that suit the sweep, and return them by file name."""
    figures = {}
    if results.sweep.points:
        figures["points.png"] = point_plot(results)
    elif results.sweep.vary:
        figures["lines.png"] = line_plot(results)
    if len(results.sweep.vary) > 1 and not results.sweep.points:
        figures["heatmap.png"] = heat_map(results)
    if results.sweep.every:
        figures["series.png"] = series_plot(results)
    return figures


def _shown(results: Summarised) -> list[str]:
    """Return the measures to draw: the main ones that have values, and all of the user's."""
    sweep = results.sweep
    names = sweep_measures(results.measures, sweep.all_settings)
    own = own_titles(sweep.all_settings)
    # A plain grid keeps an empty panel: with no ledger, a figure is ours only if drawn alike.
    is_plain = not (sweep.points or any(map(is_parameter, sweep.axes)))
    if is_plain and [name for name in names if name not in own] in (OF_THE_PAPER, ["s", "x"]):
        return names
    return [name for name in names if name in own or results.summary[name].notna().any()]


def _title(results: Summarised, measure: str) -> str:
    return plain(title_of(measure, results.sweep.all_settings))


def _label(values: dict[str, Any]) -> str:
    return ", ".join(f"{name} {plain(value, 28)}" for name, value in values.items())


def _finish(figure: Figure, axes: Iterable[Axes], lines: int, what: str) -> Figure:
    """Add the title, and a legend if there are several lines."""
    cut = f"; the first {MAX_LINES} of {lines} lines" if lines > MAX_LINES else ""
    figure.suptitle(f"{what}, with 95% intervals{cut}")
    if lines > 1:
        named = {  # a line is missing from the panels of columns that its game lacks
            label: line
            for each in axes
            for line, label in zip(*each.get_legend_handles_labels(), strict=True)
        }
        figure.legend(named.values(), named.keys(), loc="outside right center", fontsize=8)
        figure.set_figwidth(figure.get_figwidth() + 2.5)
    return figure


def line_plot(
    results: Summarised, x: str | None = None, measures: Sequence[str] | None = None
) -> Figure:
    """Draw measures against one varied setting, with a line for each combination of the others."""
    summary, varied = results.summary, results.sweep.axes
    numeric = [name for name in varied if is_numeric_dtype(summary[name])]
    x = x or max(numeric or varied, key=lambda name: summary[name].nunique())
    others = [name for name in varied if name != x]
    lines = list(summary.groupby(others, sort=False)) if others else [((), summary)]
    measures = measures or _shown(results)
    figure, axes = panels(len(measures))
    for measure, each in zip(measures, axes, strict=True):
        for number, (values, table) in enumerate(lines[:MAX_LINES]):
            style = {
                "marker": MARKERS[number % 8],
                "label": _label(dict(zip(others, values, strict=True))),
            }
            if x in numeric:
                table = table.sort_values(x)
                band(each, table[x], table, measure, number, ls=_DASHES[number // 8], **style)
            else:
                at = np.arange(len(table)) + (number - (len(lines[:MAX_LINES]) - 1) / 2) * 0.05
                error = [
                    (table[f"{measure}_{end}"] - table[measure]).abs() for end in ("low", "high")
                ]
                each.errorbar(at, table[measure], error, ls="", color=COLORS[number % 8], **style)
                _name_ticks(each.set_xticks, table[x], rotation=30, ha="right")
        each.set(title=_title(results, measure), xlabel=x)
    return _finish(figure, axes, len(lines), f"Means of {results.sweep.trials} trials")


def _name_ticks(set_ticks: Callable[..., object], values: Any, **style: Any) -> None:
    stride = math.ceil(len(values) / _MOST_TICKS)
    set_ticks(range(0, len(values), stride), [plain(v, 28) for v in values[::stride]], **style)


def heat_map(results: Summarised, measures: Sequence[str] | None = None) -> Figure:
    """Draw measures over the first two varied settings, averaged over any others."""
    rows, columns, *others = results.sweep.axes
    measures = measures or _shown(results)
    figure, axes = panels(len(measures), width=4.6)
    to_scale = (is_parameter(rows) or is_parameter(columns)) and all(
        is_numeric_dtype(values) and values.nunique() > 1
        for values in (results.summary[rows], results.summary[columns])
    )
    for measure, each in zip(measures, axes, strict=True):
        table = results.summary.groupby([rows, columns], sort=False)[measure].mean()
        table = table.unstack(sort=False)
        image = _to_scale(each, table) if to_scale else _as_grid(each, table)
        figure.colorbar(image)
        each.set(title=_title(results, measure), xlabel=columns, ylabel=rows)
    and_others = f" and over {', '.join(others)}" if others else ""
    figure.suptitle(f"Means over trials{and_others}")
    return figure


def _as_grid(axes: Axes, table: pd.DataFrame) -> ScalarMappable:
    image = axes.imshow(table, cmap="cividis", aspect="auto")
    _name_ticks(axes.set_xticks, table.columns, rotation=30, ha="right")
    _name_ticks(axes.set_yticks, table.index)
    return image


def _to_scale(axes: Axes, table: pd.DataFrame) -> ScalarMappable:
    table = table.sort_index().sort_index(axis=1)
    x, y = (np.array(values, float) for values in (table.columns, table.index))
    return axes.pcolormesh(x, y, table.to_numpy(), cmap="cividis", shading="nearest")


def point_plot(results: Summarised, measures: Sequence[str] | None = None) -> Figure:
    """Draw each measure against each axis, with a dot for each design point."""
    summary, measures = results.summary, measures or _shown(results)
    names = results.sweep.axes[:MAX_AXES]
    figure = Figure(figsize=(1 + 3 * len(names), 2.5 * len(measures)), layout="constrained")
    grid = figure.subplots(len(measures), len(names), squeeze=False, sharex="col", sharey="row")
    dots = {"ls": "", "marker": ".", "color": COLORS[0], "alpha": 1 if len(summary) < 200 else 0.3}
    for name, column in zip(names, grid.T, strict=True):
        x = summary[name]
        if not is_numeric_dtype(x):
            x, values = pd.factorize(x)
            _name_ticks(column[-1].set_xticks, values, rotation=30, ha="right")
        for measure, each in zip(measures, column, strict=True):
            each.plot(x, summary[measure], **dots)
            each.set(xlabel=name, ylabel=_title(results, measure))
            each.label_outer()
    cut = f"; the first {MAX_AXES} axes" if len(results.sweep.axes) > MAX_AXES else ""
    figure.suptitle(f"Means over trials at each point{cut}")
    return figure


def series_plot(results: Summarised, measures: Sequence[str] | None = None) -> Figure:
    """Draw measures over time, with a line for each combination."""
    cells, measures = results.sweep.cells, measures or _shown(results)
    figure, axes = panels(len(measures))
    for number, cell in enumerate(cells[:MAX_LINES]):
        table = results.bands(cell)
        for measure, each in zip(measures, axes, strict=True):
            style = {"label": _label(cell.values), "ls": _DASHES[number // 8]}
            if measure in table:
                band(each, table["cycle"], table, measure, number, **style)
            each.set(title=_title(results, measure), xlabel="cycle")
    return _finish(figure, axes, len(cells), f"Means of {results.sweep.trials} trials")
