"""Two futures of a run in the app: they play on without end, in bounded memory, and rewind."""

import copy
from collections.abc import Generator
from typing import Any

import numpy as np

from ...agents.luck import MAX_CYCLES
from ...model import CycleModel
from ...model.interface import merged
from ...model.past.replay import Replay, check_cycle
from ...model.past.timeline import Change, timeline_of
from ...model.past.what_if import Futures
from ..jobs import Status, Steps
from .replay import Pace, confirming, going_to
from .run import CHART_POINTS


def root_of(
    model: CycleModel, cycle: Any
) -> Generator[Status, None, tuple[CycleModel, list[Change]]]:
    """A separate model after that cycle, with a checkpoint just before; and the later changes."""
    cycle = check_cycle(model, cycle, 1)
    replay = Replay(model, cycle - 1)
    yield from going_to(replay, cycle - 1)
    yield from confirming(replay)
    root = replay.detached()
    timeline_of(root).keep()
    timeline_of(root).checkpoints.room = 0
    Pace().slice([root], cycle, replay.play_just_to)
    return root, [change for change in model.interventions if change["cycle"] >= cycle]


class Fork:
    def __init__(self, root: CycleModel, later: list[Change], change: tuple[str, Any, Any]):
        self.root, self.later, self.change = root, later, change
        self.first = self.furthest = root.cycle - 1
        self.pace = Pace()
        self.reset()

    def reset(self) -> None:
        what, value, agent = self.change
        cycle = self.root.cycle
        self.futures = Futures(self.root, cycle, what, copy.copy(value), agent, cycle)
        self.futures.until = MAX_CYCLES  # its rows are taken as they come, so they do not pile up
        self.futures.checked_at = None  # `root_of` has checked, and the root lacks later changes.
        for model in self.models:
            timeline_of(model).follow(self.root.interventions + self.later, self.futures.shared)
        # Sums over spans: the last cycle, cycles, moves that differ, and each future's reward.
        self.rows = np.zeros((0, 5))

    @property
    def models(self) -> list[CycleModel]:
        return [replay.model for replay in self.futures.replays]

    @property
    def cycle(self) -> int:
        return self.futures.reached

    def play(self, cycles: int) -> None:
        """As many of them as fit in one slice."""
        if cycles:
            self.pace.slice(self.models, self.cycle + cycles, self._play_to)

    def go_to(self, target: int) -> Steps:
        if target < self.cycle:
            self.reset()
        yield from Pace().play(f"Going to cycle {target:,}", self.models, target, self._play_to)

    def _play_to(self, stop: int) -> None:
        start = self.cycle
        self.futures.play_on(stop - start)
        for model in self.models:
            timeline_of(model).drop_rows()
        cycles, self.furthest = np.arange(start, self.cycle) + 1, max(self.furthest, self.cycle)
        new = np.column_stack([cycles, np.ones(len(cycles)), self.futures.rows.pop()])
        rows = np.concatenate([self.rows, new])
        span = 1 << ((self.cycle - self.first - 1) // CHART_POINTS).bit_length()
        self.rows = merged(rows, (rows[:, 0] - self.first - 1) // span)
