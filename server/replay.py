"""The model's replays as long jobs: in slices of time, with loops compiled in the background."""

import logging
import time
from collections.abc import Generator, Iterator
from typing import Any

from ..model import Collector
from ..model.past.checkpoints import without_past
from ..model.past.replay import NoPast, Replay
from ..model.past.rewinding import rewind
from . import compiling
from .jobs import SLICE, Pauses, Status

_AGAIN = "Playing the run again"


def replayed(model: Any, since: int, every: int, watch: Any) -> Generator[Status, None, Any]:
    """A separate model that has played up to now, with a row `every` cycles after `since`.

    It is None if the run fails or turns out otherwise, as it may with users' own code.
    """
    try:
        now, replay = model.cycle, Replay(model, since)
        known = None if replay.is_certain else replay.known_from(now, len(replay.log))
        replay.model.datacollector = Collector(replay.model)
        yield from paced(_recording(replay, since, now, every, watch), replay.model, now, _AGAIN)
        if known:
            replay.compare_with(known)
    except NoPast:
        return None
    except Exception:
        logging.getLogger(__name__).exception("A run could not be played again")
        return None
    return replay.model


def confirming(replay: Replay, model: Any) -> Iterator[Status]:
    """Raises NoPast unless `model`, played from the replay's start, leads to what happened."""
    if not replay.is_certain:
        replay.model, replay.applied = without_past(model), len(model._log)
        known = replay.known_from(model.cycle, replay.applied)
        steps = _playing(replay, known.cycle, None, known.applied)
        yield from paced(steps, replay.model, known.cycle, "Checking that the run repeats")
        replay.compare_with(known)


class Spare:
    """Plays the cycles after `since` for click after click, on one model."""

    def __init__(self, model: Any, since: int) -> None:
        self.replay, self.until = Replay(model, since), model.cycle
        finished(_playing(self.replay, since, None))
        self.replay.model._past.keep(self.replay.model)

    def played(self, watch: Any) -> Any:
        replay, model = self.replay, self.replay.model
        rewind(model, start := model._past.checkpoints[-1])
        replay.applied, model._past.keeps_checkpoints = start.applied, False
        model.watch(watch)
        finished(_playing(replay, self.until, 1))
        return model


def paced(steps: Iterator[Status | None], model: Any, until: int, title: str) -> Iterator[Status]:
    """Takes the steps that play a model up to a cycle, and pauses now and then for an answer."""
    start, pauses = model.cycle, Pauses()
    for waiting in steps:
        if model.cycle < until:
            done = (model.cycle - start) / (until - start)
            yield from [waiting] if waiting else pauses.if_due(title, done)


def finished(job: Iterator[Any]) -> Any:
    """What a job returns, without its pauses."""
    try:
        while True:
            next(job)
    except StopIteration as end:
        return end.value


def _recording(
    replay: Replay, since: int, until: int, every: int, watch: Any
) -> Iterator[Status | None]:
    replay.model.watch([])
    yield from _playing(replay, since, None)
    replay.model.watch(watch)
    yield from _playing(replay, until, every)


def _playing(
    replay: Replay, until: int, every: int | None, applied: int | None = None
) -> Iterator[Status | None]:
    """`replay.play_to`, a few rows at a time. It yields a status only while it waits for its loop.

    It ends the same rows as `play` in the Python lines, so that their sums round alike.
    """
    model = replay.model
    replay.play_to(model.cycle, every, applied)
    while model.cycle < until:
        ahead = (entry["cycle"] for entry in replay.log[replay.applied : applied])
        stop, at_once = min(until, next(ahead, until)), every or 1
        yield from compiling.waiting_if_long(model, stop - model.cycle)
        while model.cycle < stop:
            compiling.choose_speed(model)
            started = time.perf_counter()
            replay.play_to(min(stop, model.cycle + at_once), every, applied)
            at_once *= 2 if time.perf_counter() - started < SLICE else 1
            yield None
