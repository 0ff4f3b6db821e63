"""dilemmas sweep, and dilemmas rerun"""

import sys
import warnings
from pathlib import Path
from typing import Annotated

import typer

from .output import RESUMES, Scheduler, Workers, given, print_table, progress_bar
from .runs import print_summary

_ROWS_SHOWN = 40


def sweep(
    file: Annotated[Path, typer.Argument(help="A TOML file that describes the sweep.")],
    out: Annotated[Path | None, typer.Option(help="The folder; by default results/NAME.")] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only state size and memory.")] = False,
) -> None:
    """Run many trials of many settings. Run it again to continue or extend it."""
    from ..experiments import Sweep, TrialsFailed, run_sweep

    plan, out = Sweep.from_file(file), out or Path("results", file.stem)
    print(plan.describe())
    if dry_run:
        return
    quiet = warnings.catch_warnings(action="ignore", category=TrialsFailed)  # reported below
    with progress_bar("Sweep", RESUMES) as progress, quiet:
        results = run_sweep(
            plan, out, progress=progress, **given(workers=workers, scheduler=scheduler)
        )
    summary = results.summary
    names = [*plan.vary, "trials", *results.measures[:2]]
    print_table(names, summary[names].head(_ROWS_SHOWN).itertuples(index=False))
    print(f"Results are in {out}")
    if results.errors:
        failed = results.failures
        print(
            f"Error: {len(failed):,} trials failed; see {out / 'failures.csv'}. The first: "
            f"{failed['error'][0]}",
            file=sys.stderr,
        )
        raise typer.Exit(1)


def rerun(
    folder: Annotated[Path, typer.Argument(help="A sweep's results.")],
    seed: Annotated[int, typer.Argument(help="The seed in the row of results.csv.")],
    app: Annotated[bool, typer.Option("--app", help="Open the trial in the app.")] = False,
    out: Annotated[Path | None, typer.Option(help="A new folder for tables and a figure.")] = None,
) -> None:
    """Play one trial of a sweep again, with the same numbers."""
    from ..experiments import provenance, reruns, single

    plan = reruns.sweep_in(folder)
    place = provenance.claim_folder(out) if out else None
    model = reruns.rerun(folder, seed)
    print_summary(model, plan.measured)
    if place:
        single.write_run(model, place, plan.measured)
    if app:
        from ..server import serve

        serve(model)
