"""A batch of trials of one setting, played with no Mesa model where none is needed."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..agents.common.errors import InputError
from ..model import MODELS
from ..model.engine.state.recording import AGENT_ROW, CYCLE, merged
from ..model.engine.world import World
from ..model.games.tabulating import NOTE_START
from ..model.settings import Settings
from .stopping import Stop, UntilStable

Payoffs = dict[int, np.ndarray]  # a game's tables, by number of partners


class TrialJob(NamedTuple):
    settings: Settings
    trials: Sequence[int]  # their numbers
    seeds: list[int]
    ends: np.ndarray  # of the rows to total
    window: int
    series_ends: np.ndarray
    world: World | None = None  # the first trial's, if it has been built
    stopping: UntilStable | None = None
    examine: Callable[[World], dict[str, float]] | None = None  # when a trial stops
    spare: list[World] | None = None  # holds the last job's world, and takes this one's


class Played(NamedTuple):
    world: World
    rows: np.ndarray  # of totals, one for each of the job's ends, or just the window's
    further: Mapping[str, float] = {}  # columns that are not means over cycles


class Batch(NamedTuple):
    """Trials with consecutive numbers that all finished."""

    first: int
    columns: list[str]
    results: np.ndarray  # (trials, columns)
    series: np.ndarray  # (trials, rows, columns)

    @property
    def trials(self) -> range:
        return range(self.first, self.first + len(self.results))

    def cut_to(self, trials: range) -> "Batch":
        part = slice(max(0, trials.start - self.first), trials.stop - self.first)
        return Batch(self.first + part.start, self.columns, self.results[part], self.series[part])

    def with_columns(self, wanted: list[str]) -> "Batch":
        """Those that it lacks are blank."""
        if wanted == self.columns:
            return self
        at = [self.columns.index(name) if name in self.columns else -1 for name in wanted]
        padded = (np.insert(x, len(self.columns), np.nan, -1) for x in (self.results, self.series))
        return Batch(self.first, wanted, *(values[..., at] for values in padded))

    def differences(self, other: "Batch") -> list[tuple[str, int, float, float]]:
        """For the same trials, each shared column's first: name, trial, our value and theirs."""
        shared = [name for name in self.columns if name in other.columns]
        ours, theirs = (
            np.concatenate([batch.results[:, None], batch.series], axis=1)
            for batch in (self.with_columns(shared), other.with_columns(shared))
        )
        unlike, found = differ(ours, theirs), []
        for column in np.flatnonzero(unlike.any(axis=(0, 1))):
            trial, row = np.argwhere(unlike[..., column])[0]
            at = trial, row, column
            found.append((shared[column], self.first + trial, ours[at], theirs[at]))
        return found


def differ(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    """Where two arrays differ by more than rounding."""
    return ~(np.abs(ours - theirs) <= 1e-12 * np.abs(ours)) & ~(np.isnan(ours) & np.isnan(theirs))


class JobResult(NamedTuple):
    batches: list[Batch]
    errors: dict[int, str]  # of each trial that did not finish
    payoffs: Payoffs  # that the trials began with


@dataclass
class Meter:
    """Lets the caller follow and stop a job that runs in its own process."""

    cycles: int = 0
    stopped: bool = False

    def add(self, cycles: int) -> None:
        self.cycles += cycles
        if self.stopped:
            raise CancelledError


def run_job(job: TrialJob, meter: Meter | None = None) -> JobResult:
    meter = meter or Meter()
    finished: dict[int, Played] = {}
    errors: dict[int, str] = {}
    payoffs: Payoffs = {}
    with_agents, reused = job.settings.has_own_agents(), _ReusedWorld(job, meter, payoffs)
    for trial, seed in zip(job.trials, job.seeds, strict=True):
        try:
            finished[trial] = (
                _play_with_agents(job, seed, meter, payoffs) if with_agents else reused.play(seed)
            )
        except CancelledError:
            break
        except Exception as error:  # in users' code too: the other trials go on
            errors[trial] = error_text(error)
    # Users' agents may give each trial columns of its own.
    runs = [[trial] for trial in finished] if with_agents else _consecutive(finished)
    batches = [_batch(job, run[0], [finished[trial] for trial in run]) for run in runs]
    return JobResult(batches, errors, payoffs)


def _consecutive(numbers: Iterable[int]) -> list[list[int]]:
    """1, 2, 3, 7, 8 gives [1, 2, 3] and [7, 8]."""
    runs: list[list[int]] = []
    for number in numbers:
        if not runs or runs[-1][-1] != number - 1:
            runs.append([])
        runs[-1].append(number)
    return runs


class _ReusedWorld:
    """Plays a job's trials one after another, in the same world where that can be wiped."""

    def __init__(self, job: TrialJob, meter: Meter, payoffs: Payoffs) -> None:
        self.job, self.meter, self.payoffs = job, meter, payoffs
        self.world: Any = None
        self.repeat: Callable[[int], np.ndarray | None] | None = None  # for short trials

    def play(self, seed: int) -> Played:
        job, last = self.job, self.world
        if self.repeat and (rows := self.repeat(seed)) is not None:
            self.meter.add(last.cycle)
            last.check_tables()
            return Played(last, rows)
        self.repeat = None
        world = last.restart(seed) if last else self._first_world(seed)
        if world is not last:
            _note_payoffs(world, self.payoffs)
        self.world = world
        played = _play(world, job, self.meter)
        if len(job.seeds) > 1 and not job.stopping:
            self.repeat = world.repeater(_blank_rows(world, job.ends))
        return played

    def _first_world(self, seed: int) -> World:
        job, spare = self.job, self.job.spare
        if job.world is None and spare and spare[0].retune(job.settings, seed):
            world = spare[0]
        else:
            world = job.world or new_world(job.settings, seed)
        if spare is not None:
            spare[:] = [world]
        if spare or len(job.seeds) > 1:
            world.keep_start()
        return world


def error_text(error: Exception) -> str:
    text = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    notes = [note for note in getattr(error, "__notes__", ()) if note.startswith(NOTE_START)]
    return f"{text.rstrip('.')}. {notes[-1]}" if notes else text


def new_world(settings: Settings, seed: int) -> World:
    return MODELS[settings.kind]._world_type(settings.model_copy(update={"seed": seed}))


def _note_payoffs(world: Any, payoffs: Payoffs) -> None:
    if getattr(world.game, "is_by_defectors", False):  # a matrix is part of its cell's key
        for partners in world.society.degrees_for(world.partners, world.players).tolist():
            if partners not in payoffs:
                payoffs[partners] = world.game.payoffs(partners)


def _play(world: World, job: TrialJob, meter: Meter) -> Played:
    world.one_thread = True
    if job.stopping is None:
        return Played(world, _play_rows(world, job.ends, meter))
    stop = _play_until_stable(world, job.stopping, meter)
    further = {**stop.columns(), **(job.examine(world) if job.examine else {})}
    return Played(world, _play_rows(world, np.array([stop.cycle + job.window]), meter), further)


def _blank_rows(world: World, ends: np.ndarray) -> np.ndarray:
    rows = np.zeros((len(ends), world.width))
    rows[:, CYCLE] = ends
    return rows


def _play_rows(world: World, ends: np.ndarray, meter: Meter) -> np.ndarray:
    rows, last = _blank_rows(world, ends), int(ends[-1])
    while world.cycle < last:
        _play_a_slice(world, last, rows[ends.searchsorted(world.cycle, "right") :], meter)
    world.check_tables()
    return rows


def _play_until_stable(world: World, stopping: UntilStable, meter: Meter) -> Stop:
    """No slice goes past the first cycle at which play could count as stable."""
    world.follow_policy(True)
    unread = np.zeros((1, world.width))
    unread[0, CYCLE] = stopping.limit
    while world.cycle < (end := min(stopping.limit, world.last_change + stopping.patience)):
        _play_a_slice(world, end, unread, meter)
    meter.add(stopping.limit - world.cycle)  # progress counts the cycles that it was spared
    return Stop(world.cycle, world.cycle >= world.last_change + stopping.patience)


def _play_a_slice(world: World, end: int, rows: np.ndarray, meter: Meter) -> None:
    count, nobody = min(world.pace, end - world.cycle), np.empty((len(rows), 0), AGENT_ROW)
    world.machine.play(world.cycle + count, False, rows, nobody)
    world.raise_any_fault()
    meter.add(count)


def _play_with_agents(job: TrialJob, seed: int, meter: Meter, payoffs: Payoffs) -> Played:
    model, before = MODELS[job.settings.kind](job.settings, rng=seed, watch=[]), meter.cycles
    _note_payoffs(model.world, payoffs)

    def follow(cycle: int) -> None:
        meter.add(before + cycle - meter.cycles)

    if job.stopping is None:
        model._run_through(job.ends, follow)
        rows = model._recording.rows
        return Played(model.world, merged(rows, job.ends.searchsorted(rows[:, CYCLE])))
    stop = job.stopping.play(model, int(job.ends[-1]), follow)
    meter.add(job.stopping.limit - stop.cycle)
    rows = model._recording.rows
    return Played(model.world, merged(rows, rows[:, CYCLE] > stop.cycle)[-1:], stop.columns())


def _batch(job: TrialJob, first: int, played: Sequence[Played]) -> Batch:
    rows = np.stack([each.rows for each in played])
    in_window = slice(None) if job.stopping else job.ends > job.ends[-1] - job.window
    totals = rows[:, in_window].sum(axis=1, keepdims=True)
    if len(job.series_ends):
        starts = np.flatnonzero(np.diff(job.series_ends.searchsorted(job.ends), prepend=-1))
        totals = np.concatenate([totals, np.add.reduceat(rows, starts, axis=1)], axis=1)
    measures = played[0].world.measures(totals.reshape(-1, rows.shape[2]))
    measures |= {n: np.array([each.further[n] for each in played]) for n in played[0].further}
    values = np.column_stack(list(measures.values())).reshape(len(played), -1, len(measures))
    return Batch(first, list(measures), values[:, 0], values[:, 1:])
