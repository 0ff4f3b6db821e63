"""Runs a sweep's trials on threads or on a Dask cluster."""

import os
import time
import warnings
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from importlib.util import find_spec
from itertools import islice
from typing import Annotated

from pydantic import Field

from ..agents.errors import InputError
from ..model import limits
from ..model.interrupts import deferred_interrupt
from ..model.mixes import name_of
from ..model.spec import Whole, checker
from ..model.threads import cores
from . import store as stores
from .plan import WORK_A_SECOND, Cell, Sweep
from .provenance import claim_folder, code_digest, write_record
from .results import Results
from .trials import Job, Meter, run_job

Progress = Callable[[float, float], None]  # work done, and in all
_check_workers = checker(Annotated[Whole, Field(ge=1, le=1024)], "workers")


class TrialsFailed(UserWarning):
    """Some trials gave no result; `Results.failures` lists them."""


def run_sweep(
    sweep: Sweep | str | os.PathLike,
    out: str | os.PathLike | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    figures: bool = True,
) -> Results:
    """Run a sweep, or the file that describes one.

    With `out`, results are written there, and a sweep that was stopped continues. `workers` is
    the number of threads, by default one for each core; `scheduler` is a Dask cluster's address.
    """
    results = start(sweep if isinstance(sweep, Sweep) else Sweep.from_file(sweep), out)
    with closing(results.store):
        with (
            closing(work_on(results, workers, scheduler)) as steps,
            deferred_interrupt() as pressed,
        ):
            for done, total in steps:
                if progress:
                    progress(done, total)
                if pressed:
                    break
        if results.store.folder:
            results.write(results.store.folder, figures)
    if results.errors:
        failed = results.failures["error"]
        warnings.warn(f"{len(failed):,} trials failed. The first: {failed[0]}", TrialsFailed, 2)
    return results


def start(sweep: Sweep, out: str | os.PathLike | None = None) -> Results:
    """Check that the sweep can run, and open the place for its results."""
    sweep.describe()  # refuses a model that is too large
    if sweep.series_format == "parquet" and not find_spec("pyarrow"):
        raise InputError("Parquet needs pyarrow: install dilemmas[parquet].")
    folder = None if out is None else claim_folder(out, ours_if=stores.FILE)
    store = stores.Store(sweep, folder)
    if folder:
        own = {name_of(code) for cell in sweep.cells for code in cell.settings.own_code()}
        write_record(folder, {"sweep": sweep.to_data(), "own_code": sorted(own)})
    return Results(sweep, store)


def work_on(
    results: Results, workers: int | None = None, scheduler: str | None = None
) -> Generator[tuple[float, float], None, None]:
    """Run the missing trials, yielding progress ten times a second. Closing it stops them."""
    sweep, store = results.sweep, results.store
    work = {cell.key: sweep.trial_work(cell) / sweep.cycles for cell in sweep.cells}  # a cycle
    missing = [(cell, store.missing(cell)) for cell in sweep.cells]
    left = sum(work[cell.key] * len(gap) for cell, gaps in missing for gap in gaps)
    total = sweep.work
    done = max(0, total - left * sweep.cycles)
    jobs = (job for cell, gaps in missing for job in _jobs(sweep, cell, gaps))
    running: dict[Future, tuple[Cell, Job, Meter]] = {}
    with _executor(sweep, workers, scheduler) as (executor, slots):
        committed = time.monotonic()
        try:
            while True:
                for cell, job in islice(jobs, max(0, 2 * slots() - len(running))):
                    meter = Meter()
                    running[executor.submit(run_job, job, meter)] = cell, job, meter
                yield done + sum(work[c.key] * m.cycles for c, _, m in running.values()), total
                if not running:
                    return
                for future in wait(running, 0.1, FIRST_COMPLETED).done:
                    cell, job, _ = running.pop(future)
                    _keep(results, cell, job, future)
                    done += work[cell.key] * len(job.seeds) * sweep.cycles
                if time.monotonic() > committed + 0.2:
                    store.commit()
                    committed = time.monotonic()
        finally:
            for future, (_, _, meter) in running.items():
                meter.stopped = True
                future.cancel()
            store.commit()


def _jobs(sweep: Sweep, cell: Cell, gaps: list[range]) -> Iterator[tuple[Cell, Job]]:
    size = max(1, int(WORK_A_SECOND / 10 / sweep.trial_work(cell)))
    measuring = sweep.ends, sweep.measured, sweep.series_ends, code_digest()
    for gap in gaps:
        for offset in range(0, len(gap), size):
            trials = gap[offset : offset + size]
            yield cell, Job(cell.settings, trials[0], sweep.seeds(cell, trials), *measuring)


def _keep(results: Results, cell: Cell, job: Job, future: Future) -> None:
    try:
        batches, errors = future.result()
    except InputError:
        raise
    except Exception as error:  # a cluster lost the job for good
        trials = range(job.first, job.first + len(job.seeds))
        batches, errors = [], dict.fromkeys(trials, f"{type(error).__name__}: {error}")
    for batch in batches:
        results.store.add(cell, batch)
    if errors:
        results.errors.setdefault(cell.key, {}).update(errors)


@contextmanager
def _executor(
    sweep: Sweep, workers: int | None, scheduler: str | None
) -> Iterator[tuple[Executor, Callable[[], int]]]:
    """Something to submit jobs to, and a function that says how many it runs at once."""
    if scheduler is None:
        fit = int(limits.current().memory // sweep.memory)
        threads = min(cores() if workers is None else _check_workers(workers), fit)
        with ThreadPoolExecutor(threads) as pool:
            yield pool, lambda: threads
        return
    if not find_spec("distributed"):
        raise InputError("A scheduler needs Dask: install dilemmas[dask].")
    from distributed import Client

    try:
        client = Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot reach a Dask scheduler at {scheduler}: {error}") from None

    def slots() -> int:
        if client.status != "running":
            raise InputError("The Dask scheduler is gone. The same command continues the sweep.")
        return 2 * max(1, sum(client.nthreads().values()))

    with client:
        yield client.get_executor(pure=False), slots
