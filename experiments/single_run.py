"""One run from start to finish, with its tables and figures."""

from typing import Any, TypeGuard

import numpy as np
import pandas as pd

from ..agents.common.errors import InputError
from ..model import DilemmaModel, Map
from ..model.base import CycleModel
from ..model.clock import clock_of, row_ends
from ..model.interface import check_can_stop
from ..model.limits import check_window
from ..model.past.means import USUAL_WINDOW, check_room_for, geojson_of
from .output.folders import Folder
from .output.provenance import RECORD, write_record
from .stopping import Stop
from .sweeps.plan import Sweep
from .sweeps.runner import Progress

FILES = ("model.csv", "agents.csv", "summary.csv", "run.png", "map.png", "map.geojson", RECORD)


class SingleRun:
    """Plays on from where the model is, with a row that ends just before the measuring window."""

    def __init__(
        self,
        model: CycleModel,
        cycles: Any,
        window: Any = None,
        every: Any = None,
        until_stable: Any = None,
        until_fixed: bool = False,
    ) -> None:
        sweep = Sweep(
            model=model.settings.kind,
            cycles=cycles,
            until_stable=until_stable,
            until_fixed=until_fixed,
        )
        self.model, self.window = model, sweep.measured if window is None else check_window(window)
        self.stopping = sweep.stopping and sweep.stopping._replace(window=self.window)
        self.map_window = USUAL_WINDOW if window is None else self.window
        self.cycles, self.every = sweep.cycles, every
        self.stop: Stop | None = None
        if self.window > model.cycle + sweep.cycles and not self.stopping:
            raise InputError(
                f"window is {self.window}, but there are only {model.cycle + sweep.cycles} cycles."
            )
        self.longest = sweep.cycles + (self.window if self.stopping else 0)
        clock_of(model).check_room(self.longest, every)
        if _has_a_map(model):
            check_room_for(model, self.map_window)
        if self.stopping:
            check_can_stop(model, self.stopping.until)

    def play(self, progress: Progress) -> None:
        start = self.model.cycle

        def follow(cycle: int) -> None:
            progress(cycle - start, self.longest)

        if self.stopping:
            self.stop = self.stopping.play(self.model, self.every, follow)
        else:
            ends = np.union1d(row_ends(self.cycles, self.every), [self.cycles - self.window])
            clock_of(self.model).run_through(start + ends[ends > 0], follow)


def _has_a_map(model: CycleModel) -> TypeGuard[DilemmaModel]:
    return isinstance(model, DilemmaModel) and isinstance(model.settings.space, Map)


def write_run(
    model: CycleModel,
    folder: Folder,
    window: int,
    stop: Stop | None = None,
    map_window: int = USUAL_WINDOW,
) -> None:
    from .output.figures import map_figure, run_figure

    collector = model.datacollector
    folder.write_csv(collector.get_model_vars_dataframe(), "model.csv")
    folder.write_csv(collector.get_agent_vars_dataframe().reset_index(), "agents.csv")
    summary = model.summary(window) | (stop.columns() if stop else {})
    folder.write_csv(pd.DataFrame([summary]), "summary.csv")
    folder.write_figure(run_figure(model), "run.png")
    folder.write_figure(map_figure(model), "map.png")
    settings = model.settings
    if _has_a_map(model):
        with folder.writing("map.geojson") as draft:
            draft.write_bytes(geojson_of(model, map_window))
    write_record(folder, {"model": settings.kind, "cycles": model.cycle, **settings.to_data()})
