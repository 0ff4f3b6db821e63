"""A sweep: which settings to try, how often, and for how long."""

import hashlib
import math
import os
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator, model_validator

from ....agents.common.errors import InputError, look_up, quoted
from ....agents.common.spec import Spec, Whole
from ....model import MODELS, Measure, files, limits
from ....model.engine.clock import Cycles, check_cycles, row_ends
from ....model.engine.state.sizes import Size
from ....model.engine.world import World
from ....model.settings import SETTINGS, Seed, Settings, observing_alike
from ....model.settings.mixes import bare_name
from ...output.headlines import own_titles, state_titles
from ...stopping import STOP_TITLES, UntilStable
from .axes import check_felt, is_parameter, respelt, with_parameter
from .points import POINT, points_of
from .sweep_files import read_sweep

MAX_CELLS = 100_000
MAX_TRIALS = 100_000_000
WORK_A_SECOND = 25_000_000
_BYTES_A_ROW = 250  # of results, on disk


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
    """A cell as messages name it."""
    return f"[{key[:200] or 'the default settings'}]"


def _points(given: Any) -> Any:
    points = points_of(given)
    return points and [respelt(point) for point in points]


class Sweep(Spec):
    model: Annotated[str, BeforeValidator(lambda name: look_up("model", name, MODELS))] = "dilemma"
    trials: Annotated[Whole, Field(ge=1, le=MAX_TRIALS)] = 25
    cycles: Cycles = 3000
    seed: Seed = 1
    window: Cycles | None = None  # the last cycles, over which a trial is measured
    every: Cycles | None = None  # keep a time series, with a row for this many cycles
    until_stable: Cycles | None = None  # makes `cycles` a limit, and the window follow the stop
    series_format: Annotated[
        str, BeforeValidator(lambda name: look_up("format", name, ("csv", "parquet")))
    ] = "csv"
    settings: Annotated[dict[str, Any], AfterValidator(respelt)] = {}
    vary: Annotated[dict[str, Any], AfterValidator(respelt)] = {}
    points: Annotated[Any, PlainValidator(_points)] = None  # each is crossed with `vary`

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if self.until_stable:
            self._check_stopping(self.until_stable)
        elif self.measured > self.cycles:
            raise InputError(f"window is {self.window}, but there are only {self.cycles} cycles.")
        self._check_names()
        for name, values in self.vary.items():
            if not isinstance(values, list | tuple | range | np.ndarray) or not len(values):
                raise InputError(f"To vary {name}, give a list of values, not {quoted(values)}.")
        count = len(self._points) * self._grid_size
        if count > MAX_CELLS or count * self.trials > MAX_TRIALS:
            raise InputError(
                f"A sweep can have {MAX_CELLS:,} combinations and {MAX_TRIALS:,} trials in all; "
                f"this one has {count:,} and {count * self.trials:,}."
            )
        rows = self.cycles // (self.every or self.cycles)
        limits.check_memory(rows * 2000, "One trial's time series", "Raise `every`.", "every")
        self._check_repeats()
        self._check_columns()
        return self

    def _check_stopping(self, patience: int) -> None:
        if patience > self.cycles:
            raise InputError(
                f"until_stable is {patience:,}, but play ends after {self.cycles:,} cycles, so it "
                "could never count as stable. Raise `cycles`, which is the limit."
            )
        if self.every:
            raise InputError(
                "With until_stable, trials end at different cycles, so they share no time series. "
                "Leave out `every`; `dilemmas rerun` shows one trial over time."
            )
        check_cycles(self.longest)

    def _check_names(self) -> None:
        for name in (*self.settings, *self.axes):
            if name in type(self).model_fields:
                raise InputError(
                    f"{name} belongs to the sweep: put it above [settings] and [vary]."
                )
            if name in self.settings and name in self.axes:
                raise InputError(f"{name} is both fixed and varied. Keep one.")
            if name in self.vary and name in self._points[0]:
                raise InputError(f"{name} is both in the points and in [vary]. Keep one.")
        if "measures" in self.axes:
            raise InputError("measures change no result, so list them all under [settings].")

    def _check_repeats(self) -> None:
        """Points may repeat. Nothing else may, and unlike settings cannot share a key."""
        if len({cell.key for cell in self._combinations[: self._grid_size]}) < self._grid_size:
            raise InputError("[vary] lists the same value twice, or two functions of one __name__.")
        code = {cell.key: cell.settings.own_code() for cell in self.cells}
        if any(cell.settings.own_code() != code[cell.key] for cell in self._combinations):
            raise InputError("The points have two methods or games of one name. Rename one.")

    def _check_columns(self) -> None:
        taken = {*self.axes, "trials", *[POINT] * bool(self.points)}
        taken |= {*STOP_TITLES} if self.until_stable else set()
        for name in taken & {*own_titles(self.all_settings), *state_titles(self.all_settings)}:
            raise InputError(f"There is already a column {name}. Give yours another name.")

    @classmethod
    def from_file(cls, path: str | os.PathLike) -> Self:
        """From TOML. Files named in it are looked for beside it."""
        fields = read_sweep(Path(path))
        with files.errors_in(Path(path).name):
            return cls.of(fields)

    @property
    def measured(self) -> int:
        """By default the last tenth, and for bargaining the second half, as in its paper."""
        usual = max(1, self.cycles // (2 if self.model == "bargaining" else 10))
        return self.window or min(usual, self.until_stable or usual)

    @property
    def stopping(self) -> UntilStable | None:
        patience = self.until_stable
        return UntilStable(patience, self.cycles, self.measured) if patience else None

    @property
    def longest(self) -> int:
        """The most cycles that a trial plays."""
        return self.cycles + self.measured * bool(self.until_stable)

    @property
    def examine(self) -> Callable[[World], dict[str, float]] | None:
        """For a subclass: further columns from the world, at the moment when a trial stops."""
        return None

    @property
    def axes(self) -> list[str]:
        """The names of all that differs between combinations."""
        return [*self._points[0], *self.vary]

    @property
    def _points(self) -> list[dict[str, Any]]:
        return self.points or [{}]

    @property
    def _grid_size(self) -> int:
        return math.prod(map(len, self.vary.values()))

    @cached_property
    def _combinations(self) -> list[Cell]:
        """Point by point, with the last of `vary` changing fastest."""
        fixed, cells = dict(self.settings), []
        for number, point in enumerate(self._points, 1):
            with files.errors_in(f"Point {number}") if point else nullcontext():
                for values in product(*self.vary.values()):
                    cell = self._cell(fixed, point | dict(zip(self.vary, values, strict=True)))
                    fixed |= {n: v for n, v in cell.written if n in fixed}  # a file is read once
                    cells.append(cell)
        return cells

    def _cell(self, fixed: dict[str, Any], varied: dict[str, Any]) -> Cell:
        given, parameters = fixed | varied, {}
        plain = {name: value for name, value in given.items() if not is_parameter(name)}
        settings = written = SETTINGS[self.model].of(plain)
        for name in filter(is_parameter, given):
            settings, parameters[name] = with_parameter(settings, name, given[name])
        for name in varied:
            check_felt(settings, name)
        shown = {n: parameters[n] if n in parameters else _shown(written, n) for n in varied}
        return Cell(shown, settings, _key_of(settings), parameters, written)

    @cached_property
    def cells(self) -> list[Cell]:
        """The combinations to play: a point that is repeated is played once."""
        return list({cell.key: cell for cell in self._combinations}.values())

    @cached_property
    def rows(self) -> list[Cell]:
        """The combinations as tables list them: every point in its place, with its number."""
        if not self.points:
            return self.cells
        return [
            cell._replace(values={POINT: n // self._grid_size + 1, **cell.values})
            for n, cell in enumerate(self._combinations)
        ]

    @cached_property
    def played(self) -> dict[str, Any]:
        """By each cell's key: its settings, with the observation filled in where it is open."""
        alike = observing_alike(self.all_settings)
        return {cell.key: settings for cell, settings in zip(self.cells, alike, strict=True)}

    @cached_property
    def all_settings(self) -> list[Any]:
        return [cell.settings for cell in self.cells]

    def observed_in(self, cell: Cell) -> str:
        """Empty for a model that has no choice of observations."""
        return self.played[cell.key].observation() if self.model == "dilemma" else ""

    @property
    def observations(self) -> list[str]:
        """What agents observe. Only one thing, unless `observe` varies or a game shows a state."""
        return list(filter(None, dict.fromkeys(map(self.observed_in, self.cells))))

    @property
    def own_code(self) -> list[Any]:
        """The user's classes and functions in any cell."""
        return list(dict.fromkeys(code for cell in self.cells for code in cell.settings.own_code()))

    @property
    def own_names(self) -> list[str]:
        """What text calls those, without parameters."""
        return sorted({*map(bare_name, self.own_code)})

    @property
    def own_measures(self) -> tuple[type[Measure], ...]:
        return getattr(self.cells[0].settings, "measures", ())

    @property
    def games(self) -> dict[str, Any]:
        """By their text, as in keys. Those given as functions will be tabulated anew."""
        games = (game for cell in self.cells if (game := getattr(cell.settings, "game", None)))
        return {str(game): game.fresh() for game in games} if self.model == "dilemma" else {}

    @property
    def function_games(self) -> dict[str, Any]:
        """Those of `games` that the user gave as functions."""
        return {name: game for name, game in self.games.items() if hasattr(game, "function")}

    def seeds(self, cell: Cell, trials: Iterable[int]) -> list[int]:
        """From the sweep's seed, the settings and the trial's number, and nothing else.

        They have at most 15 digits, which spreadsheets keep.
        """
        stem = hashlib.sha256(f"{self.seed}|{self.model}|{cell.key}".encode()).hexdigest()
        digests = (hashlib.sha256(f"{stem}|{trial}".encode()).digest() for trial in trials)
        return [int.from_bytes(digest[:6], "big") for digest in digests]

    @cached_property
    def series_ends(self) -> np.ndarray:
        if self.every is None:
            return np.zeros(0, int)
        return row_ends(self.cycles, self.every)

    @cached_property
    def ends(self) -> np.ndarray:
        """Where a trial's rows end: at each row of the series, and around the window."""
        cuts = np.union1d(self.series_ends, [self.longest - self.measured, self.longest])
        return cuts[cuts > 0]

    @cached_property
    def sizes(self) -> dict[str, Size]:
        """By each cell's key."""
        estimate = MODELS[self.model]._world_type.estimate
        return {cell.key: estimate(cell.settings) for cell in self.cells}

    @property
    def memory(self) -> float:
        return max(size.memory for size in self.sizes.values())

    def trial_work(self, cell: Cell) -> float:
        """Roughly, in units of which a core does WORK_A_SECOND."""
        return self._trial_work[cell.key]

    @cached_property
    def _trial_work(self) -> dict[str, float]:
        return {cell.key: self._estimate_work(cell) for cell in self.cells}

    def _estimate_work(self, cell: Cell) -> float:
        size = self.sizes[cell.key]
        slowness = 300 if cell.settings.has_own_agents() else 1
        return size.start_work + size.cycle_work * self.longest * slowness + 100 * len(self.ends)

    @property
    def work(self) -> float:
        return self.trials * sum(map(self.trial_work, self.cells))

    def describe(self) -> str:
        """What a dry run prints."""
        trials, repeats = len(self.cells) * self.trials, len(self.rows) - len(self.cells)
        seconds = math.ceil(self.work / WORK_A_SECOND)
        bound = "if no trial stops early, " if self.until_stable else ""
        memory = limits.size_text(self.memory)
        disk = limits.size_text(trials * (1 + len(self.series_ends)) * _BYTES_A_ROW)
        lines = [
            repeats and f"{repeats:,} repeated combinations will share their trials.",
            f"{len(self.cells):,} combinations x {self.trials:,} trials = {trials:,} trials of "
            f"{self._length_text()}.",
            f"Time: {bound}roughly {seconds:,} s, divided among the cores.",
            f"Memory: about {memory} for each worker's model. Disk: about {disk}.",
            self.observations and f"Agents observe: {self._observation_text()}.",
        ]
        return "\n".join(str(line) for line in lines if line)

    def _length_text(self) -> str:
        if self.until_stable:
            return (
                f"up to {self.cycles:,} cycles, until stable for {self.until_stable:,}, measured "
                f"over the next {self.measured:,}"
            )
        return f"{self.cycles:,} cycles, measured over the last {self.measured:,}"

    def _observation_text(self) -> str:
        names = " or ".join(self.observations)
        if len(self.observations) > 1:
            return f"{names}, {'as varied' if 'observe' in self.axes else 'as each game suggests'}"
        if "observe" in self.axes or getattr(self.cells[0].settings, "observe", None):
            return names
        return f"{names}, in every combination. Set or vary `observe` to choose"

    def to_data(self) -> dict[str, Any]:
        cells, varied, stride = self._combinations, {}, self._grid_size
        for name, values in self.vary.items():  # the last one changes from cell to cell
            stride //= len(values)
            some = cells[: stride * len(values) : stride]
            varied[name] = [_as_given(cell, [name])[name] for cell in some]
        data = {**dict(self), "settings": _as_given(cells[0], self.settings), "vary": varied}
        if not self.until_stable:
            del data["until_stable"]
        if points := data.pop("points"):
            data["points"] = [_as_given(cell, points[0]) for cell in cells[:: self._grid_size]]
        return data


def _as_given(cell: Cell, names: Iterable[str]) -> dict[str, Any]:
    """These settings and parameters, as plain data."""
    data = _data_of(cell.written) | cell.parameters
    return {name: data[name] for name in names}


def _key_of(settings: Settings) -> str:
    """Measures only look on, so they change no seed."""
    names = sorted(settings.changed().keys() - {"measures"})
    return "; ".join(f"{name}={settings.text(name)}" for name in names)


def _data_of(settings: Any) -> dict[str, Any]:
    """A game's function is tabulated for these agents' partners, which may be all it knows."""
    if hasattr(getattr(settings, "game", None), "function"):
        game = settings.game.fresh()
        game.payoffs(max(1, round(settings.actual_space().mean_degree)))
        settings = settings.model_copy(update={"game": game})
    return settings.to_data()


def _shown(settings: Settings, name: str) -> Any:
    value = getattr(settings, name)
    if settings.kind == "bargaining" and name != "matrix" and value[0] == value[1]:
        return value[0]
    return value if isinstance(value, int | float) else settings.text(name)
