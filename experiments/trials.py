"""A batch of trials of one setting, played with no Mesa model where none is needed."""

from concurrent.futures import CancelledError
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from ..agents.errors import InputError
from ..model import MODELS
from ..model.recording import CYCLE, merged
from ..model.settings import Settings
from ..model.world import World
from .provenance import code_digest


class Job(NamedTuple):
    settings: Settings
    first: int  # the first trial's number
    seeds: list[int]
    ends: np.ndarray  # of the rows to total
    window: int
    series_ends: np.ndarray
    code: str  # what `code_digest` must give where the job runs


class Batch(NamedTuple):
    """Trials with consecutive numbers that all finished."""

    first: int
    columns: list[str]
    results: np.ndarray  # (trials, columns)
    series: np.ndarray  # (trials, rows, columns)


@dataclass
class Meter:
    """Lets the caller follow and stop a job that runs in its own process."""

    cycles: int = 0
    stopped: bool = False

    def add(self, cycles: int) -> None:
        self.cycles += cycles
        if self.stopped:
            raise CancelledError


def run_job(job: Job, meter: Meter | None = None) -> tuple[list[Batch], dict[int, str]]:
    """The batches that finished, and the error of each trial that did not."""
    if job.code != code_digest():
        raise InputError("A worker has another version of Dilemmas. Install the same everywhere.")
    meter = meter or Meter()
    finished: list[tuple[int, World, np.ndarray]] = []
    errors: dict[int, str] = {}
    world: Any = None
    with_agents = job.settings.has_own_agents()
    for trial, seed in enumerate(job.seeds, job.first):
        try:
            if with_agents:
                finished.append((trial, *_play_with_agents(job, seed, meter)))
            else:
                world = world.restart(seed) if world else _new_world(job.settings, seed)
                finished.append((trial, world, _play(world, job.ends, meter)))
        except CancelledError:
            break
        except Exception as error:  # in users' code too: the other trials go on
            plain = isinstance(error, InputError)
            errors[trial] = str(error) if plain else f"{type(error).__name__}: {error}"
    # Consecutive trials go together, unless users' agents have given each its own columns.
    runs = groupby(enumerate(finished), lambda pair: pair[1][0] - pair[0] * (not with_agents))
    return [_batch(job, *zip(*(each for _, each in run), strict=True)) for _, run in runs], errors


def _new_world(settings: Settings, seed: int) -> World:
    return MODELS[settings.kind].world_type(settings.model_copy(update={"seed": seed}))


def _play(world: World, ends: np.ndarray, meter: Meter) -> np.ndarray:
    world.one_thread = True
    rows, nobody = np.zeros((len(ends), world.width)), np.empty((len(ends), 0), world.agent_row)
    rows[:, CYCLE], last = ends, int(ends[-1])
    for cycle in range(0, last, world.pace):
        row, stop = ends.searchsorted(cycle, "right"), min(cycle + world.pace, last)
        world.play(cycle, stop, False, rows[row:], nobody)
        world.raise_any_fault()
        meter.add(stop - cycle)
    return rows


def _play_with_agents(job: Job, seed: int, meter: Meter) -> tuple[World, np.ndarray]:
    model, before = MODELS[job.settings.kind](job.settings, rng=seed, watch=[]), meter.cycles
    model.run_through(job.ends, lambda cycle: meter.add(before + cycle - meter.cycles))
    rows = model.recording.rows
    return model.world, merged(rows, job.ends.searchsorted(rows[:, CYCLE]))


def _batch(job: Job, trials: Any, worlds: Any, each_trials_rows: Any) -> Batch:
    rows = np.stack(each_trials_rows)
    totals = rows[:, job.ends > job.ends[-1] - job.window].sum(axis=1, keepdims=True)
    if len(job.series_ends):
        starts = np.flatnonzero(np.diff(job.series_ends.searchsorted(job.ends), prepend=-1))
        totals = np.concatenate([totals, np.add.reduceat(rows, starts, axis=1)], axis=1)
    measures = worlds[0].measures(totals.reshape(-1, rows.shape[2]))
    values = np.column_stack(list(measures.values())).reshape(len(trials), -1, len(measures))
    return Batch(trials[0], list(measures), values[:, 0], values[:, 1:])
