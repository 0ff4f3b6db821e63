"""The model's replays as long jobs: in slices of time, with loops compiled in the background."""

import logging
import time
from collections.abc import Callable, Generator
from typing import Any

from ...model import Collector
from ...model.past.checkpoints import without_past
from ...model.past.replay import NoPast, Replay
from ...model.past.rewinding import rewind
from ..jobs import SLICE, Pauses, Status, Steps, finished
from . import compiling

IN_PYTHON = 200  # agent-cycles in a slice, until the loop is compiled
GROWTH = 4  # from one slice to the next, at most

PlayTo = Callable[[int], object]


class Pace:
    """Learns how many cycles fit in a slice, on the way from `start` to `end`.

    Rows are dropped, unless one is wanted `every` cycles. A slice then ends only where a row ends
    in the Python lines, so that their sums round alike.
    """

    def __init__(self, title: str = "", start: int = 0, end: int = 0, every: int | None = None):
        self.title, self.start, self.end, self.every = title, start, end, every
        self.cycles, self.pauses = 1, Pauses()

    def play(self, replays: list[Replay], target: int, play_to: PlayTo) -> Steps:
        while (now := replays[0].model.cycle) < target:
            for replay in replays:
                yield from compiling.waiting_if_long(replay.model, self.end - now)
            self.slice(replays, target, play_to)
            done = min(1, (now - self.start) / max(1, self.end - self.start))
            yield from self.pauses.if_due(self.title, done)

    def slice(self, replays: list[Replay], target: int, play_to: PlayTo) -> None:
        """Play to a cycle on the way. It stops at a change, which may need a new loop."""
        now, row = replays[0].model.cycle, self.every or 1
        for replay in replays:
            if compiling.is_slow(replay.model):
                self.cycles = min(self.cycles, 1 + IN_PYTHON // replay.model.world.size)
            if replay.applied < len(replay.log):
                target = min(target, max(now + 1, replay.log[replay.applied]["cycle"]))
        fitting = max(1, self.cycles // row) * row
        cycles, started = min(fitting, target - now), time.perf_counter()
        play_to(now + cycles)
        seconds = time.perf_counter() - started
        if seconds > SLICE or cycles == fitting:
            self.cycles = max(1, int(cycles * min(GROWTH, SLICE / max(seconds, 1e-6))))
        if not self.every:
            for model in (replay.model for replay in replays):
                model._recording = model._recording.until(0, model.world.width)


def playing(
    title: str, replay: Replay, until: int, every: int | None = None, applied: int | None = None
) -> Steps:
    """`replay.play_to`, as a long job."""
    replay.play_to(start := replay.model.cycle, every, applied)
    pace = Pace(title, start, until, every)
    yield from pace.play([replay], until, lambda stop: replay.play_to(stop, every, applied))


def replayed_to(model: Any, cycle: int) -> Generator[Status, None, Replay]:
    replay = Replay(model, cycle)
    yield from playing(f"Going back to cycle {cycle:,}", replay, cycle)
    return replay


def replayed(model: Any, since: int, every: int, watch: Any) -> Generator[Status, None, Any]:
    """A separate model that has played up to now, with a row `every` cycles after `since`.

    It is None if the run fails or turns out otherwise, as it may with users' own code.
    """
    title = "Playing the run again"
    try:
        now, replay = model.cycle, Replay(model, since)
        known = None if replay.is_certain else replay.known_from(now, len(replay.log))
        replay.model.datacollector = Collector(replay.model)
        replay.model.watch([])
        yield from playing(title, replay, since)
        replay.model.watch(watch)
        yield from playing(title, replay, now, every)
        if known:
            replay.compare_with(known)
    except NoPast:
        return None
    except Exception:
        logging.getLogger(__name__).exception("A run could not be played again")
        return None
    return replay.model


def confirming(replay: Replay, model: Any) -> Steps:
    """Raises NoPast unless `model`, played from the replay's start, leads to what happened."""
    if not replay.is_certain:
        replay.model, replay.applied = without_past(model), len(model._log)
        known = replay.known_from(model.cycle, replay.applied)
        title = "Checking that the run repeats"
        yield from playing(title, replay, known.cycle, applied=known.applied)
        replay.compare_with(known)


def detached(replay: Replay) -> Any:
    """The replay's model, with a past of its own that stays whatever becomes of the original."""
    model = replay.model
    model.world.trace(0, None)
    model._past = replay.original._past.until(model.cycle, len(model._log))
    model._past.keeps_checkpoints = False
    return model


class Spare:
    """Plays the cycles after `since` for click after click, on one model."""

    def __init__(self, model: Any, since: int) -> None:
        self.replay, self.until = finished(replayed_to(model, since)), model.cycle
        self.replay.model._past.keep(self.replay.model)

    def played(self, watch: Any) -> Any:
        replay, model = self.replay, self.replay.model
        rewind(model, start := model._past.checkpoints[-1])
        replay.applied, model._past.keeps_checkpoints = start.applied, False
        model.watch(watch)
        finished(playing("", replay, self.until, every=1))
        return model
