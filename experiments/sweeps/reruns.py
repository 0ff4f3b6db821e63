"""One trial of a sweep again, as a whole model."""

import os
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...agents.common.errors import InputError
from ...model import MODELS, files
from ...model.base import CycleModel
from ...model.engine.clock import row_ends
from ...model.loaded import LOADED
from ...model.settings import Settings
from ..output.folders import latest
from ..output.provenance import RECORD, changed_versions, read_record
from ..stopping import Stop
from .plan import Cell, Sweep
from .released_trials import CORRECTED, observations


class Rerun(NamedTuple):
    model: CycleModel
    means: dict[str, float]  # as in its row of results
    stop: Stop | None


def rerun(sweep: Sweep | str | os.PathLike, seed: int) -> CycleModel:
    """Play again the trial that has this seed, from a sweep or from its folder of results."""
    return play_again(sweep, seed).model


def play_again(sweep: Sweep | str | os.PathLike, seed: int) -> Rerun:
    if isinstance(sweep, Sweep):
        return _play(sweep, sweep.played[_cell_with(sweep, seed).key], seed)
    plan, is_released = sweep_in(sweep), "observe" not in read_record(sweep)
    cell = _cell_with(plan, seed)
    settings = plan.played[cell.key]
    if is_released and (observed := next(observations(plan, cell, [seed]))):
        settings = settings.model_copy(update={"observe": observed})
    trial, skipped = _play(plan, settings, seed), CORRECTED if is_released else ()
    means = {name: v for name, v in trial.means.items() if name not in skipped}
    _check_against_folder(means, Path(sweep), seed)
    return trial


def _cell_with(sweep: Sweep, seed: int) -> Cell:
    for cell in sweep.cells:
        if seed in sweep.seeds(cell, range(1, sweep.trials + 1)):
            return cell
    raise InputError(f"No trial of this sweep has the seed {seed}.")


def _play(sweep: Sweep, settings: Settings, seed: int) -> Rerun:
    model, ends = MODELS[sweep.model](settings, rng=seed), row_ends(sweep.cycles)
    if sweep.stopping:
        stop = sweep.stopping.play(model)
        return Rerun(model, model.summary(sweep.measured) | stop.columns(), stop)
    model._run_through(np.union1d(ends[ends < sweep.cycles - sweep.measured], sweep.ends))
    return Rerun(model, model.summary(sweep.measured), None)


def sweep_in(folder: str | os.PathLike) -> Sweep:
    """The sweep whose results are in this folder."""
    path, record = latest(folder, RECORD), read_record(folder)
    if "sweep" not in record:
        files.read_bytes(path)  # says why, if it cannot be read
        raise InputError(f"{path}: This does not describe a sweep.")
    with files.errors_in(str(path)):
        own = record.get("own_code") or []
        names = map(str, own if isinstance(own, list) else [own])
        if missing := ", ".join(name for name in names if name not in LOADED):
            raise InputError(
                f"This sweep uses your own code ({missing}), which is not kept with its results. "
                "Add --load-methods FILE.py, or build the same Sweep in Python and call "
                "rerun(sweep, seed)."
            )
        return Sweep.of(record["sweep"])


def check_same(means: dict[str, float], row: pd.DataFrame, where: str, hint: str = "") -> None:
    """Refuse a trial that differs from its row of results, if there is one. Blanks say nothing."""
    names = [name for name in means if name in row and row[name].notna().all()]
    before = row[names].apply(pd.to_numeric, errors="coerce").to_numpy(float)
    if not np.allclose(before, [means[name] for name in names]):
        hint = hint or "The code that plays it, or data that this code reads, has changed."
        raise InputError(f"This trial no longer gives the numbers in {where}. {hint}")


def _check_against_folder(means: dict[str, float], folder: Path, seed: int) -> None:
    path = latest(folder, "results.csv")
    try:
        with pd.read_csv(path, chunksize=100_000) as pieces:
            row = pd.concat(piece[piece["seed"] == seed] for piece in pieces)
    except (OSError, ValueError, KeyError):
        return  # there is nothing to compare with
    causes = changed_versions(folder) or ["the file was edited, or the code that plays has changed"]
    hint = f"Perhaps {'; '.join(causes)}. Run the sweep again in that folder to check its trials."
    check_same(means, row, str(path), hint)
