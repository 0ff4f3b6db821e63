"""Replays of a model's past as long jobs: a slice at a time, and with no rows kept."""

import time
from collections.abc import Callable, Generator
from typing import Any

from ..model.past.replay import Replay
from . import compiling
from .jobs import SLICE, Pauses, Status, Steps


class Pace:
    """Learns how many cycles fit in a slice."""

    def __init__(self, title: str, start: int, end: int) -> None:
        self.title, self.start, self.end = title, start, end
        self.cycles, self.pauses = 1, Pauses()

    def slice(self, replays: list[Replay], target: int, play: Callable[[int], object]) -> int:
        """Call `play` with a cycle on the way. It stops at a change, which may need a new loop."""
        now = replays[0].model.cycle
        for replay in replays:
            compiling.choose_speed(replay.model)
            if replay.model._interpreted:
                self.cycles = min(self.cycles, 1 + 200 // replay.model.world.size)
            if replay.applied < len(replay.log):
                target = min(target, max(now + 1, replay.log[replay.applied]["cycle"]))
        stop, started = min(target, now + self.cycles), time.perf_counter()
        play(stop)
        seconds = time.perf_counter() - started
        if seconds > SLICE or stop - now == self.cycles:
            self.cycles = max(1, int((stop - now) * min(4, SLICE / max(seconds, 1e-6))))
        for model in (replay.model for replay in replays):
            model._recording = model._recording.until(0, model.world.width)
        return stop

    def play(self, replays: list[Replay], target: int, play: Callable[[int], object]) -> Steps:
        while (now := replays[0].model.cycle) < target:
            for replay in replays:
                yield from compiling.waiting_if_long(replay.model, self.end - now)
            self.slice(replays, target, play)
            done = min(1, (now - self.start) / max(1, self.end - self.start))
            yield from self.pauses.if_due(self.title, done)


def replayed_to(model: Any, cycle: int) -> Generator[Status, None, Replay]:
    replay = Replay(model, cycle)
    replay.play_to(start := replay.model.cycle)
    yield from Pace(f"Going back to cycle {cycle:,}", start, cycle).play(
        [replay], cycle, replay.play_to
    )
    return replay


def detached(replay: Replay) -> Any:
    """The replay's model, with a past of its own that stays whatever becomes of the original."""
    model = replay.model
    model.world.trace(0, None)
    model._past = replay.original._past.until(model.cycle, len(model._log))
    model._past.keeps_checkpoints = False
    return model
