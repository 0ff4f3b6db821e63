"""Two futures of a run in the app: they play on without end, in bounded memory, and rewind."""

import copy
from collections.abc import Generator
from typing import Any

import numpy as np

from ...agents.luck import MAX_CYCLES
from ...model.engine.state.recording import merged
from ...model.past.replay import Replay, check_cycle
from ...model.past.what_if import Futures
from ..jobs import Status, Steps
from .replay import Pace, confirming, detached, replayed_to
from .run import CHART_POINTS, Run


def root_of(run: Run, cycle: Any) -> Generator[Status, None, tuple[Any, list[dict[str, Any]]]]:
    """A separate model after that cycle, with a checkpoint just before; and the later changes."""
    model = run.model
    cycle = check_cycle(model, cycle, 1)
    replay = yield from replayed_to(model, cycle - 1)
    yield from confirming(copy.copy(replay), replay.model)
    root = detached(replay)
    root._past.keep(root)
    Pace().slice([replay], cycle, replay.play_just_to)
    later = [dict(entry) for entry in model.interventions if entry["cycle"] >= cycle]
    keys = ("cycle", "what", "value", "agent")
    return root, later + [dict(zip(keys, entry, strict=True)) for entry in run.ahead()]


class Fork:
    def __init__(self, root: Any, later: list[dict[str, Any]], change: tuple[str, Any, Any]):
        self.root, self.later, self.change = root, later, change
        self.first = self.furthest = root.cycle - 1
        self.pace = Pace()
        self.reset()

    def reset(self) -> None:
        what, value, agent = self.change
        cycle = self.root.cycle
        self.futures = Futures(self.root, cycle, what, copy.copy(value), agent, cycle)
        self.futures.until = MAX_CYCLES  # its rows are taken as they come, so they do not pile up
        for replay in self.replays:
            replay.log += self.later
        # Sums over spans: the last cycle, cycles, moves that differ, and each future's reward.
        self.rows = np.zeros((0, 5))

    @property
    def replays(self) -> list[Replay]:
        return self.futures.replays

    @property
    def cycle(self) -> int:
        return self.futures.reached

    def play(self, cycles: int) -> None:
        """As many of them as fit in one slice."""
        if cycles:
            self.pace.slice(self.replays, self.cycle + cycles, self._play_to)

    def go_to(self, target: int) -> Steps:
        if target < self.cycle:
            self.reset()
        pace = Pace(f"Going to cycle {target:,}", self.cycle, target)
        yield from pace.play(self.replays, target, self._play_to)

    def _play_to(self, stop: int) -> None:
        start = self.cycle
        self.futures.play_on(stop - start)
        cycles, self.furthest = np.arange(start, self.cycle) + 1, max(self.furthest, self.cycle)
        new = np.column_stack([cycles, np.ones(len(cycles)), self.futures.rows.pop()])
        rows = np.concatenate([self.rows, new])
        span = 1 << ((self.cycle - self.first - 1) // CHART_POINTS).bit_length()
        self.rows = merged(rows, (rows[:, 0] - self.first - 1) // span)
