"""Runs a sweep: checks it, plays the trials that are missing, and writes the results."""

import os
import time
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from ...agents.common.errors import InputError
from ...model.interface import deferred_interrupt
from ..output.folders import Folder
from ..trials import JobResult
from .on_disk import migration
from .on_disk.checks import payoff_change, stored_trials
from .on_disk.continuation import Continuation
from .plan import Cell, Sweep
from .rehearsal import Rehearsal
from .results import Results
from .store import FILE, TrialStore
from .workers import Steps, Wanted, check_choice, play, pool_for, work_of

Progress = Callable[[float, float], None]  # work done, and in all


class TrialsFailed(UserWarning):
    """Some trials gave no result; `Results.failures` lists them."""


def run_sweep(
    sweep: Sweep | str | os.PathLike,
    out: str | os.PathLike | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    figures: bool = True,
    *,
    tables: bool = True,
    check_seconds: float | None = None,
) -> Results:
    """Run a sweep, or the file that describes one.

    With `out`, results are written there, and a sweep that was stopped continues, once about
    `check_seconds` of its trials have been played again with the same numbers. `workers` is the
    number of threads, by default one for each core; `scheduler` is a Dask cluster's address.
    """
    sweep = sweep if isinstance(sweep, Sweep) else Sweep.from_file(sweep)
    check_choice(workers, scheduler)
    if out is None:
        results = start(sweep)
        _follow(work_on(results, workers, scheduler), progress)
    else:
        with _opened(sweep, out) as (results, earlier):
            try:
                _follow(work_on(results, workers, scheduler, earlier, check_seconds), progress)
            except BaseException:
                if earlier.is_accepted and tables:
                    with suppress(InputError):  # what stopped the sweep matters more
                        results.write(earlier.folder, figures=False)
                raise
            if tables:
                results.write(earlier.folder, figures)
            results.store.detach()
    if results.errors:
        failed = results.failures["error"]
        warnings.warn(f"{len(failed):,} trials failed. The first: {failed[0]}", TrialsFailed, 2)
    return results


def run_sweeps(
    sweeps: Mapping[str, Sweep], folder: Folder | None, progress: Progress | None, **running: Any
) -> dict[str, Results]:
    """Run several sweeps with one progress, each in a subfolder of its name. None may fail."""
    played: dict[str, Results] = {}
    total = sum(sweep.work for sweep in sweeps.values())

    def follow(done: float, of: float) -> None:
        if progress:
            before = sum(each.sweep.work for each in played.values())
            progress(before + sweep.work * done / of, total)

    for name, sweep in sweeps.items():
        out = folder.path / name if folder else None
        results = run_sweep(sweep, out, progress=follow, figures=False, **running)
        played[name] = results.require_all()
    return played


def dry_run(
    sweep: Sweep, out: str | os.PathLike, workers: int | None = None, scheduler: str | None = None
) -> int:
    """Refuse what `run_sweep` would before its first trial. Returns how many trials `out` holds."""
    held = 0
    if _has_trials(out):
        with _opened(sweep, out) as (results, _):
            held = sum(len(trials) for _, trials in stored_trials(sweep, results.store))
    else:
        start(sweep)
        Folder(out).check()
    with pool_for(sweep, workers, scheduler, {}):
        return held


def start(sweep: Sweep) -> Results:
    """Check that the sweep can run, and make room for its results in memory."""
    _check_needs(sweep)
    rehearsal = Rehearsal(sweep)
    if refusal := next(rehearsal.refusals(sweep.cells), None):
        _, error = refusal
        raise error
    return Results(sweep, TrialStore(), rehearsal.worlds)


def _check_needs(sweep: Sweep) -> None:
    sweep.describe()  # refuses a model that is too large
    if sweep.series_format == "parquet" and not find_spec("pyarrow"):
        raise InputError("Parquet needs pyarrow: install dilemmas[parquet].")


def _has_trials(out: str | os.PathLike) -> bool:
    with suppress(OSError):
        return Path(out, FILE).exists()
    return False


@contextmanager
def _opened(sweep: Sweep, out: str | os.PathLike) -> Iterator[tuple[Results, Continuation]]:
    """Lock the sweep's folder, open its trials, and run the checks that need no play."""
    _check_needs(sweep)
    refused, rehearsal = {}, Rehearsal(sweep)
    for cell, error in rehearsal.refusals(sweep.cells):
        if not _has_trials(out):
            raise error
        refused[cell.key] = error
    with Folder(out, ours_if=[FILE]) as folder, migration.open_trials(folder, sweep) as opened:
        results = Results(sweep, opened.store, rehearsal.worlds)
        for key, error in refused.items():
            results.errors[key] = dict.fromkeys(range(1, sweep.trials + 1), str(error))
        yield results, Continuation(sweep, folder, opened, refused)


def _follow(steps: Steps, progress: Progress | None) -> None:
    """Take all the steps and report their progress. Ctrl-C acts between two steps."""
    with closing(steps), deferred_interrupt() as pressed:
        for done, total in steps:
            if progress:
                progress(done, total)
            if pressed:
                break


def work_on(
    results: Results,
    workers: int | None = None,
    scheduler: str | None = None,
    earlier: Continuation | None = None,
    check_seconds: float | None = None,
) -> Steps:
    """Run the missing trials, yielding progress ten times a second. Closing it stops them."""
    sweep, worlds, results.worlds = results.sweep, results.worlds, {}
    with pool_for(sweep, workers, scheduler, worlds) as pool:
        checked = (yield from earlier.check(pool, check_seconds)) if earlier else 0
        wanted, total, keeper = _missing(results), sweep.work + checked, _Keeper(results)
        done = max(0, total - work_of(sweep, wanted))
        try:
            with closing(play(sweep, wanted, pool, keeper.keep, done, total)) as steps:
                for step in steps:
                    keeper.commit_now_and_then()
                    yield step
        finally:
            results.store.commit()


def _missing(results: Results) -> Wanted:
    """Return the runs of trials that have no result yet, in the cells that have not failed."""
    sweep, stored = results.sweep, results.store.stored()
    wanted: Wanted = []
    for cell in sweep.cells:
        if cell.key in results.errors:
            continue
        held = [batch.trials for batch in stored.get(cell.key, ())]
        starts = [1, *(trials.stop for trials in held)]
        stops = [*(trials.start for trials in held), sweep.trials + 1]
        wanted += [(cell, gap) for gap in map(range, starts, stops) if gap]
    return wanted


class _Keeper:
    """Stores finished jobs, with the payoffs that they were played for."""

    def __init__(self, results: Results) -> None:
        self.results, self.store = results, results.store
        self.payoffs, self.committed = self.store.payoffs(), time.monotonic()

    def keep(self, cell: Cell, outcome: JobResult) -> None:
        if outcome.batches:
            for partners, table in outcome.payoffs.items():
                self._keep_payoffs(cell.settings.text("game"), partners, table)
        for batch in outcome.batches:
            self.store.add(cell.key, self.results.sweep.observed_in(cell), batch)
        if outcome.errors:
            self.results.errors.setdefault(cell.key, {}).update(outcome.errors)

    def _keep_payoffs(self, game: str, partners: int, table: np.ndarray) -> None:
        before = self.payoffs.get((game, partners))
        if before is None:
            self.payoffs[game, partners] = table
            self.store.add_payoffs(game, partners, table)
        elif change := payoff_change(game, before, table):
            raise InputError(f"The payoffs differ between trials of this sweep: {change}.")

    def commit_now_and_then(self) -> None:
        if time.monotonic() > self.committed + 0.2:
            self.store.commit()
            self.committed = time.monotonic()
