"""One run from start to finish, with its tables and figure."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..model import files
from ..model.clock import DEFAULT_ROWS, CycleModel, check_every
from .plan import Sweep
from .provenance import claim_folder, write_record
from .runner import Progress

__all__ = ["Plan", "claim_folder", "write_run"]


class Plan:
    """Plays on from where the model is, with a row that ends just before the measuring window."""

    def __init__(self, model: CycleModel, cycles: Any, window: Any = None, every: Any = None):
        sweep = Sweep(model=model.settings.kind, cycles=cycles, window=window)
        every = -(-sweep.cycles // DEFAULT_ROWS) if every is None else check_every(every)
        model.recording.check_room(sweep.cycles // every, len(model.world.watched))
        self.model, self.window = model, sweep.measured
        self.ends = model.cycle + np.union1d(np.arange(every, sweep.cycles, every), sweep.ends)

    def play(self, progress: Progress) -> None:
        start = self.model.cycle
        for ends in np.array_split(self.ends, min(len(self.ends), DEFAULT_ROWS)):
            progress(self.model.cycle - start, self.ends[-1] - start)
            self.model.run_through(ends)


def write_run(model: CycleModel, folder: Path, window: int) -> None:
    from .figures import run_figure, save_figure

    collector = model.datacollector
    files.write_csv(collector.get_model_vars_dataframe(), folder / "model.csv")
    files.write_csv(collector.get_agent_vars_dataframe().reset_index(), folder / "agents.csv")
    files.write_csv(pd.DataFrame([model.summary(window)]), folder / "summary.csv")
    save_figure(run_figure(model), folder / "run.png")
    settings = model.settings
    write_record(folder, {"model": settings.kind, "cycles": model.cycle, **settings.to_data()})
