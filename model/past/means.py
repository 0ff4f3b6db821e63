"""Each agent's means over the latest cycles. Those that were not kept are played again."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np

from .. import limits
from ..measures import recent
from ..measures.base import Results
from ..worlds import places
from ..worlds.dilemma import DilemmaWorld
from .replay import Replay, find_in_past
from .timeline import timeline_of

if TYPE_CHECKING:
    from ..base import CycleModel

USUAL_WINDOW = 100  # cycles


def check_room_for(model: "CycleModel", window: int) -> None:
    needed = window * model.world.size * recent.BYTES_A_MOVE
    limits.check_memory(needed, f"Each agent's mean over {window:,} cycles", "Use fewer.", "window")


def keep_recent(model: "CycleModel", window: int) -> None:
    """Have the model hold its last `window` cycles, now and as it plays on. 0 ends that.

    If its past cannot be played again, this raises NoPast, and later cycles are kept all the same.
    """
    world = model.world
    if not window:
        world.keep_recent(0)
        return
    check_room_for(model, window)
    world.keep_recent(window)
    since = max(model.cycle - window, timeline_of(model).first)
    if recent.slots_until(world.storage.blocks, model.cycle).sum() >= model.cycle - since:
        return

    def replayed(replay: Replay) -> dict[str, np.ndarray]:
        replay.play_to(since)
        other = replay.model.world
        other.keep_recent(window)
        replay.play_just_to(model.cycle)
        kept = {name: other.storage[name].copy() for name in recent.blank(0, 0)}
        replay.confirm()
        return kept

    for name, values in find_in_past(model, since, replayed).items():
        world.storage[name][:] = values


@contextmanager
def keeping_recent(model: "CycleModel", window: int) -> Iterator[None]:
    before = model.world.recent_span
    try:
        keep_recent(model, window)
        yield
    finally:
        model.world.keep_recent(before)


def means_of(model: "CycleModel", window: int) -> Results:
    with keeping_recent(model, max(1, min(window, model.cycle))):
        return model.world.recent_means()


def geojson_of(model: "CycleModel", window: int = USUAL_WINDOW) -> bytes:
    """Return the model's map with each agent's means."""
    world = model.world
    assert isinstance(world, DilemmaWorld)
    places.map_of(world)  # which refuses before anything is played again
    return places.map_with(world, places.agent_table(world, means_of(model, window)))
