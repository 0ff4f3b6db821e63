"""The Compare page's two settings, each played from many seeds."""

from collections.abc import Generator, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from ....experiments import Results, Sweep
from ....model import CycleModel
from ....model.interface import dilemma_of, outline_of
from ...jobs import Status
from ...messages import finite, packed
from ...runs import exports, scripts
from ...runs.trials import trials_of

TRIALS = 100


class Repeats(NamedTuple):
    sizes: dict[str, int]
    sides: list[dict[str, Any]]  # each one's series, by measure
    finals: list[dict[str, np.ndarray]]  # each one's last mean in every trial, by measure
    file: exports.File
    python_lines: str


def repeated(models: Mapping[str, CycleModel], cycles: int) -> Generator[Status, None, Repeats]:
    """Play each side's settings from many seeds, as a long job. The models share a seed."""
    sweeps = {side: _sweep_of(model, cycles) for side, model in models.items()}
    finished = yield from trials_of([*sweeps.values()], f"Repeating each {TRIALS} times")
    tables = [each.trials.assign(side=side) for side, each in zip(models, finished, strict=True)]
    sweep = finished[0].sweep
    name = f"repeats-seed-{sweep.seed}-cycles-{cycles}.csv"
    return Repeats(
        {"trials": TRIALS, "cycles": cycles, "window": sweep.measured},
        [*map(_series, finished, models.values())],
        [{name: each.trials[name].to_numpy() for name in each.measures} for each in finished],
        exports.csv_file(name, pd.concat(tables, ignore_index=True)),
        scripts.repeat_lines(sweeps, name),
    )


def gap(first: np.ndarray, second: np.ndarray) -> list[float] | None:
    """Return by how much the first sample's mean is above the second's, and Welch's 95% interval.

    The samples are independent, since a trial's seed follows from its settings. The result is None
    if either has fewer than two values.
    """
    samples = [each[np.isfinite(each)] for each in (first, second)]
    sizes = np.array([*map(len, samples)])
    if sizes.min() < 2:
        return None
    above = samples[0].mean() - samples[1].mean()
    variances = np.array([each.var(ddof=1) for each in samples]) / sizes  # of the means
    margin = 0.0
    if total := variances.sum():
        freedom = 1 / ((variances / total) ** 2 / (sizes - 1)).sum()
        margin = stdtrit(freedom, 0.975) * np.sqrt(total)
    return [float(above), float(above - margin), float(above + margin)]


def _sweep_of(model: CycleModel, cycles: int) -> Sweep:
    """Return the sweep that a user would write for the model's settings.

    Seeds follow from the settings that are named. So `observe` is named only if the user has chosen
    it, or if the model had to see the same as the other side.
    """
    settings = dilemma_of(model).given
    if (seen := dilemma_of(model).settings.observation()) != settings.observation():
        settings = settings.replace(observe=seen)
    seed, fixed = model.settings.seed, settings.replace(seed=None).changed()
    every = max(1, cycles // 100)
    return Sweep(trials=TRIALS, cycles=cycles, every=every, seed=seed, settings=fixed)


def _series(results: Results, model: CycleModel) -> dict[str, Any]:
    """Return for each measure its mean over time, the band of 8 trials in 10, and its last mean."""
    names = outline_of(model).measure_names
    by_cycle = results.series.groupby("cycle")[names]
    lines = {"y": by_cycle.mean(), "low": by_cycle.quantile(0.1), "high": by_cycle.quantile(0.9)}
    summary = results.summary.iloc[0]
    return {
        name: {
            "x": packed(results.sweep.series_ends),
            **{part: packed(table[name]) for part, table in lines.items()},
            "end": [finite(summary[name + end]) for end in ("", "_low", "_high")],
        }
        for name in names
    }
