"""All that a run has played, also after it has gone back."""

import copy
from collections.abc import Generator

from ...model import CycleModel
from ...model.past.replay import Replay
from ...model.past.timeline import timeline_of
from ..jobs import Status
from .replay import confirming, going_to, playing
from .run import Run


def with_all_rows(run: Run) -> Generator[Status, None, Run]:
    """Return the run or, if it is looking back, a copy that has played on. It is for saving."""
    if run.cycle == run.furthest:
        return run
    other = copy.copy(run)
    other.take(copy.deepcopy(run.model))
    yield from other.go_to(run.furthest)
    return other


def at_furthest(run: Run) -> Generator[Status, None, CycleModel]:
    """Return a separate model at the run's furthest cycle, which has made its later changes too.

    It has no rows, and never changes with the run. It is for replays.
    """
    replay = Replay(run.model, run.cycle)
    yield from going_to(replay, run.cycle)
    yield from confirming(replay)
    timeline_of(replay.model).follow(run.timeline.ahead)
    yield from playing(f"Replaying the run to cycle {run.furthest:,}", replay, run.furthest)
    return replay.detached()
