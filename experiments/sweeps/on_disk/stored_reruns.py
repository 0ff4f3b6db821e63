"""Plays one of a folder's trials again, and checks it against its row of results.csv."""

import os
from pathlib import Path

import pandas as pd

from ....model.base import CycleModel
from ...output.folders import latest
from ...output.provenance import changed_versions
from ..plan import Sweep
from ..reruns import Rerun, cell_with, check_same, play_again, play_trial
from . import migration
from .record import sweep_in


def rerun(sweep: Sweep | str | os.PathLike, seed: int) -> CycleModel:
    """Play again the trial that has this seed, from a sweep or from its folder of results."""
    if isinstance(sweep, Sweep):
        return play_again(sweep, seed).model
    return play_stored(Path(sweep), seed).model


def play_stored(folder: Path, seed: int) -> Rerun:
    """Play the folder's trial that has this seed. It is refused if its numbers have changed."""
    sweep = sweep_in(folder)
    settings, corrected = migration.as_stored(folder, sweep, cell_with(sweep, seed), seed)
    trial = play_trial(sweep, settings, seed)
    means = {name: mean for name, mean in trial.means.items() if name not in corrected}
    _check_against_table(means, folder, seed)
    return trial


def _check_against_table(means: dict[str, float], folder: Path, seed: int) -> None:
    path = latest(folder, "results.csv")
    try:
        with pd.read_csv(path, chunksize=100_000) as pieces:
            row = pd.concat(piece[piece["seed"] == seed] for piece in pieces)
    except (OSError, ValueError, KeyError):
        return  # there is nothing to compare with
    causes = changed_versions(folder) or ["the file was edited, or the code that plays has changed"]
    hint = f"Perhaps {'; '.join(causes)}. Run the sweep again in that folder to check its trials."
    check_same(means, row, str(path), hint)
