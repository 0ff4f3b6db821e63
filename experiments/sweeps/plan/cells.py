"""A sweep's cells: one for each combination of its design points and varied values."""

import math
from collections.abc import Iterable
from contextlib import nullcontext
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

from ....agents.common.errors import InputError
from ....model import files
from ....model.settings import SETTINGS, DilemmaSettings, Settings
from .axes import check_felt, is_parameter, with_parameter
from .points import POINT, Point
from .shares import check_shares_hold


class Cell(NamedTuple):
    """One combination of the varied values."""

    values: dict[str, Any]  # as tables show them
    settings: Settings
    key: str  # its settings that differ from the defaults, from which its seeds follow
    parameters: dict[str, Any]  # such as "method.aspiration", fixed or varied
    written: Settings  # before those were applied

    def __str__(self) -> str:
        return label_of(self.key)


def label_of(key: str) -> str:
    """Return the name that messages give to the cell with this key."""
    return f"[{key[:200] or 'the default settings'}]"


class Combinations:
    """Crosses each design point with every combination of `vary`, on top of `fixed` settings."""

    def __init__(
        self, model: str, fixed: dict[str, Any], vary: dict[str, Any], points: list[Point] | None
    ) -> None:
        self.model, self.fixed, self.vary = model, fixed, vary
        self.has_points = bool(points)
        self.points = points or [{}]

    @property
    def axes(self) -> list[str]:
        return [*self.points[0], *self.vary]

    @property
    def per_point(self) -> int:
        return math.prod(map(len, self.vary.values()))

    @property
    def count(self) -> int:
        """How many there are, which is known before any is built."""
        return len(self.points) * self.per_point

    @cached_property
    def listed(self) -> list[Cell]:
        """All of them, point by point, with the last axis of `vary` changing fastest."""
        fixed, cells = dict(self.fixed), []
        for number, point in enumerate(self.points, 1):
            with files.errors_in(f"Point {number}") if point else nullcontext():
                for values in product(*self.vary.values()):
                    cell = self._cell(fixed, point | dict(zip(self.vary, values, strict=True)))
                    fixed |= {n: v for n, v in cell.written if n in fixed}  # a file is read once
                    cells.append(cell)
        return cells

    @cached_property
    def distinct(self) -> list[Cell]:
        return list({cell.key: cell for cell in self.listed}.values())

    def numbered(self) -> list[Cell]:
        """Return all of them, with the number of their point first among their values."""
        per_point = self.per_point
        return [
            cell._replace(values={POINT: place // per_point + 1, **cell.values})
            for place, cell in enumerate(self.listed)
        ]

    def check_repeats(self) -> None:
        """Refuse a value that `vary` repeats, and unlike code under one key. Points may repeat."""
        if len({cell.key for cell in self.listed[: self.per_point]}) < self.per_point:
            raise InputError("[vary] lists the same value twice, or two functions of one __name__.")
        code = {cell.key: cell.settings.own_code() for cell in self.distinct}
        if any(cell.settings.own_code() != code[cell.key] for cell in self.listed):
            raise InputError("The points have two methods or games of one name. Rename one.")

    def to_data(self) -> dict[str, Any]:
        """Return the sweep's `settings`, `vary` and any `points` as plain, checked data."""
        cells, varied, stride = self.listed, {}, self.per_point
        for name, values in self.vary.items():
            stride //= len(values)  # cells from one of its values to the next
            one_for_each_value = cells[: stride * len(values) : stride]
            varied[name] = [_as_data(cell, [name])[name] for cell in one_for_each_value]
        data: dict[str, Any] = {"settings": _as_data(cells[0], self.fixed), "vary": varied}
        if self.has_points:
            data["points"] = [_as_data(cell, self.points[0]) for cell in cells[:: self.per_point]]
        return data

    def _cell(self, fixed: dict[str, Any], varied: dict[str, Any]) -> Cell:
        given, parameters = fixed | varied, {}
        plain = {name: value for name, value in given.items() if not is_parameter(name)}
        settings = written = SETTINGS[self.model].of(plain)
        for name in filter(is_parameter, given):
            settings, parameters[name] = with_parameter(settings, name, given[name])
        check_shares_hold(settings, parameters)
        for name in varied:
            check_felt(settings, name)
        shown = {n: parameters[n] if n in parameters else _shown(written, n) for n in varied}
        return Cell(shown, settings, _key_of(settings), parameters, written)


def _key_of(settings: Settings) -> str:
    """List the settings that differ from the defaults, except measures, which change no result."""
    names = sorted(settings.changed().keys() - {"measures"})
    return "; ".join(f"{name}={settings.text(name)}" for name in names)


def _shown(settings: Settings, name: str) -> float | str:
    """Return a setting as tables show it: a number if it is one, or else its text."""
    value = getattr(settings, name)
    if settings.kind == "bargaining" and name != "matrix" and value[0] == value[1]:
        return value[0]  # the same for both players
    return value if isinstance(value, int | float) else settings.text(name)


def _as_data(cell: Cell, names: Iterable[str]) -> dict[str, Any]:
    """Return the cell's settings and parameters of these names, as plain data."""
    data = _with_game_tabulated(cell.written).to_data() | cell.parameters
    return {name: data[name] for name in names}


def _with_game_tabulated(settings: Settings) -> Settings:
    """Tabulate a game's function for the usual number of partners, which may be all it knows."""
    if not isinstance(settings, DilemmaSettings) or not hasattr(settings.game, "function"):
        return settings
    game = settings.game.fresh()
    game.payoffs(max(1, round(settings.actual_space().mean_degree)))
    return settings.model_copy(update={"game": game})
