"""Many runs of some settings, as one long job."""

from collections.abc import Generator, Iterator
from contextlib import closing

from ...agents.common.errors import InputError
from ...experiments import Results, Sweep
from ...experiments.sweeps import runner
from ...experiments.sweeps.plan import WORK_A_SECOND
from ...model import MODELS
from ..jobs import Status
from . import compiling

MAX_SECONDS = 45  # of one core, for one click's trials
_USE_A_SWEEP = "Use fewer agents or cycles, or run it with `dilemmas sweep`."


def trials_of(
    sweeps: list[Sweep], title: str, remedy: str = _USE_A_SWEEP
) -> Generator[Status, None, list[Results]]:
    """Run sweeps as a long job, on one thread, so that a class shares the server."""
    work = [sweep.work for sweep in sweeps]
    if sum(work) > MAX_SECONDS * WORK_A_SECOND:
        raise InputError(
            f"That would take about {sum(work) / WORK_A_SECOND:,.0f} s, and the app allows "
            f"{MAX_SECONDS}. {remedy}"
        )
    for sweep in sweeps:
        yield from _compiling_for(sweep)
    finished = [runner.start(sweep) for sweep in sweeps]
    for place, results in enumerate(finished):
        with closing(runner.work_on(results, workers=1)) as steps:
            for done, _ in steps:
                yield title, (sum(work[:place]) + done) / sum(work)
        if results.errors:
            raise InputError(results.failures["error"][0])
    return finished


def _compiling_for(sweep: Sweep) -> Iterator[Status]:
    for cell in sweep.cells:
        (seed,) = sweep.seeds(cell, range(1, 2))
        try:
            model = MODELS[sweep.model](sweep.played[cell.key], rng=seed, watch=[])
        except InputError:  # the runner will say why
            continue
        yield from compiling.waiting_for(model)
        if fault := compiling.progress(model)["fault"]:
            raise InputError(f"Trials need a compiled loop. {fault}")
