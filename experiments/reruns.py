"""One trial of a sweep again, as a whole model."""

import json
import os
from pathlib import Path

import numpy as np
import pandas as pd

from ..agents.errors import InputError
from ..model import MODELS, files
from ..model.base import CycleModel
from ..model.clock import row_ends
from .plan import Sweep
from .provenance import RECORD, versions


def rerun(sweep: Sweep | str | os.PathLike, seed: int) -> CycleModel:
    """Play again the trial that has this seed, from a sweep or from its folder of results."""
    if not isinstance(sweep, Sweep):
        plan = sweep_in(sweep)
        model = rerun(plan, seed)
        _check_same(model.summary(plan.measured), Path(sweep), seed)
        return model
    for cell in sweep.cells:
        if seed in sweep.seeds(cell, range(1, sweep.trials + 1)):
            model, ends = MODELS[sweep.model](cell.settings, rng=seed), row_ends(sweep.cycles)
            model.run_through(np.union1d(ends[ends < sweep.cycles - sweep.measured], sweep.ends))
            return model
    raise InputError(f"No trial of this sweep has the seed {seed}.")


def sweep_in(folder: str | os.PathLike) -> Sweep:
    """The sweep whose results are in this folder."""
    path = Path(folder) / RECORD
    data = files.read_bytes(path)
    with files.errors_in(str(path)):
        try:
            record = json.loads(data)
            described, own = record["sweep"], ", ".join(record.get("own_code", ()))
        except (ValueError, KeyError, TypeError, RecursionError):
            raise InputError("This does not describe a sweep.") from None
        if own:
            raise InputError(
                f"This sweep uses your own code ({own}), which is not kept with its results. "
                "Build the same Sweep in Python, and call rerun(sweep, seed)."
            )
        return Sweep.of(described)


def _check_same(means: dict[str, float], folder: Path, seed: int) -> None:
    """Another version of the code, or of NetworkX, might give other numbers."""
    try:
        with pd.read_csv(folder / "results.csv", chunksize=100_000) as pieces:
            row = pd.concat(piece[piece["seed"] == seed] for piece in pieces)
        names = [name for name in means if name in row]
        same = np.allclose(row[names].to_numpy(float), [means[n] for n in names], equal_nan=True)
    except (OSError, ValueError, KeyError):
        return  # there is nothing to compare with
    if not same:
        raise InputError(
            f"This trial no longer gives the numbers in results.csv. Compare the versions in "
            f"{folder / RECORD} with these: {versions()}."
        )
