"""The Compare page's two settings, each played from many seeds."""

from collections.abc import Generator, Mapping
from typing import Any, NamedTuple

import pandas as pd

from ....experiments import Results, Sweep
from ....model import CycleModel
from ....model.interface import outline_of
from ...jobs import Status
from ...messages import finite, packed
from ...runs import exports, scripts
from ...runs.trials import trials_of

TRIALS = 100


class Repeats(NamedTuple):
    sizes: dict[str, int]
    sides: list[dict[str, Any]]  # each one's series, by measure
    file: exports.File
    python_lines: str


def repeated(models: Mapping[str, CycleModel], cycles: int) -> Generator[Status, None, Repeats]:
    """Play each side's settings from many seeds, as a long job. The models share a seed."""
    sweeps = {side: _sweep_of(model.settings, cycles) for side, model in models.items()}
    finished = yield from trials_of([*sweeps.values()], f"Repeating each {TRIALS} times")
    tables = [each.trials.assign(side=side) for side, each in zip(models, finished, strict=True)]
    sweep = finished[0].sweep
    name = f"repeats-seed-{sweep.seed}-cycles-{cycles}.csv"
    return Repeats(
        {"trials": TRIALS, "cycles": cycles, "window": sweep.measured},
        [*map(_series, finished, models.values())],
        exports.csv_file(name, pd.concat(tables, ignore_index=True)),
        scripts.repeat_lines(sweeps, name),
    )


def _sweep_of(settings: Any, cycles: int) -> Sweep:
    fixed = settings.replace(seed=None).changed()
    every = max(1, cycles // 100)
    return Sweep(trials=TRIALS, cycles=cycles, every=every, seed=settings.seed, settings=fixed)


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
