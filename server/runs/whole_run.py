"""All that a run has played, also after it has gone back."""

from collections.abc import Generator

from ...model import CycleModel
from ...model.past.replay import Replay
from ...model.past.timeline import timeline_of
from ..jobs import Status
from .replay import confirming, going_to, playing
from .run import Run


def at_furthest(run: Run) -> Generator[Status, None, CycleModel]:
    """Return a separate model at the run's furthest cycle, which has made its later changes too.

    Unlike `Run.at_its_end`, it has no rows, and never changes with the run. It is for replays.
    """
    replay = Replay(run.model, run.cycle)
    yield from going_to(replay, run.cycle)
    yield from confirming(replay)
    timeline_of(replay.model).follow(run.timeline.ahead)
    yield from playing(f"Replaying the run to cycle {run.furthest:,}", replay, run.furthest)
    return replay.detached()
