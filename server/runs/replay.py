"""The model's replays as long jobs: in slices of time, with loops compiled in the background."""

import logging
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from ...model import Collector, CycleModel
from ...model.interface import outline_of
from ...model.past.errors import NoPast
from ...model.past.replay import Replay
from ...model.past.rewinding import rewind
from ...model.past.timeline import timeline_of
from ..jobs import SLICE, Pauses, Status, Steps, finished
from . import compiling

IN_PYTHON = 200  # agent-cycles in a slice, until the loop is compiled
GROWTH = 4  # from one slice to the next, at most

T = TypeVar("T")
PlayTo = Callable[[int], object]


class Pace:
    """Learns how many cycles fit in a slice of time.

    If a row is wanted `every` cycles, a slice ends only where a row ends in the Python lines, so
    that their sums round alike.
    """

    def __init__(self, every: int = 1) -> None:
        self.every, self.cycles, self._pauses = every, 1, Pauses()

    def play(
        self,
        title: str,
        models: Sequence[CycleModel],
        target: int,
        play_to: PlayTo,
        whole: tuple[int, int] | None = None,
    ) -> Steps:
        """A job that plays to the target, which may be a stop on the `whole` way."""
        start, end = whole or (models[0].cycle, target)
        if models[0].cycle == start:
            self._pauses = Pauses()  # The time since an earlier job is no reason to pause.
        while (now := models[0].cycle) < target:
            yield from self._pauses.if_due(title, (now - start) / (end - start))
            for model in models:
                yield from compiling.waiting_if_long(model, end - now)
            self.slice(models, target, play_to)

    def slice(self, models: Sequence[CycleModel], target: int, play_to: PlayTo) -> None:
        """Play to a cycle on the way. It stops at a change, which may need a new loop."""
        now, fitting = models[0].cycle, self.fitting(models)
        for model in models:
            target = max(now + 1, timeline_of(model).next_stop(target))
        cycles, started = min(fitting, target - now), time.perf_counter()
        play_to(now + cycles)
        seconds = time.perf_counter() - started
        if seconds > SLICE or cycles == fitting:
            self.cycles = max(1, int(cycles * min(GROWTH, SLICE / max(seconds, 1e-6))))

    def fitting(self, models: Sequence[CycleModel]) -> int:
        """How many cycles the next slice may play."""
        for model in filter(compiling.is_slow, models):
            self.cycles = min(self.cycles, 1 + IN_PYTHON // outline_of(model).size)
        return max(1, self.cycles // self.every) * self.every


def without_rows(replay: Replay) -> PlayTo:
    """The replay's `play_to`, in bounded memory."""

    def play_to(cycle: int) -> None:
        replay.play_to(cycle)
        timeline_of(replay.model).drop_rows()

    return play_to


def playing(title: str, replay: Replay, until: int, every: int | None = None) -> Steps:
    """`replay.play_to`, as a long job. Rows are dropped, unless one is wanted `every` cycles."""
    replay.play_to(replay.model.cycle)
    play_to = (lambda cycle: replay.play_to(cycle, every)) if every else without_rows(replay)
    yield from Pace(every or 1).play(title, [replay.model], until, play_to)


def going_to(replay: Replay, cycle: int) -> Steps:
    return playing(f"Going back to cycle {cycle:,}", replay, cycle)


def confirming(replay: Replay) -> Steps:
    """`replay.check`, as a long job."""
    if not replay.is_certain:
        spare = replay.spare()
        known = spare.head_for_a_known_state()
        yield from playing("Checking that the run repeats", spare, known.cycle)
        spare.compare_with(known)


def finding_in_past(
    model: CycleModel, since: int, look: Callable[[Replay], Generator[Status, None, T]]
) -> Generator[Status, None, T]:
    """`find_in_past`, where the look is a long job."""
    if timeline_of(model).answers:
        with suppress(NoPast):
            return (yield from look(Replay(model, since, from_answers=True)))
    return (yield from look(Replay(model, since)))


def replayed(
    model: CycleModel, since: int, every: int, watch: Any
) -> Generator[Status, None, CycleModel | None]:
    """A separate model that has played up to now, with a row `every` cycles after `since`.

    It is None if the run fails or turns out otherwise, as it may with users' own code.
    """
    title, now = "Playing the run again", model.cycle

    def played(replay: Replay) -> Generator[Status, None, CycleModel]:
        known = None if replay.is_certain else replay.present()
        replay.model.datacollector = Collector(replay.model)
        replay.model.watch([])
        yield from playing(title, replay, since)
        replay.model.watch(watch)
        yield from playing(title, replay, now, every)
        if known:
            replay.compare_with(known)
        return replay.model

    try:
        return (yield from finding_in_past(model, since, played))
    except NoPast:
        return None
    except Exception:
        logging.getLogger(__name__).exception("A run could not be played again")
        return None


class Spare:
    """Plays the cycles after `since` for click after click, on one model."""

    def __init__(self, model: CycleModel, since: int) -> None:
        self.replay, self.since, self.until = Replay(model, since), since, model.cycle
        finished(going_to(self.replay, since))
        timeline_of(self.replay.model).keep()

    def played(self, watch: Any) -> CycleModel:
        model = self.replay.model
        rewind(model, timeline_of(model).checkpoints.before(self.since))
        timeline_of(model).checkpoints.room = 0
        model.watch(watch)
        finished(playing("", self.replay, self.until, every=1))
        return model
