"""Takes a model back to one of its checkpoints. Its later changes then lie ahead of it."""

from typing import TYPE_CHECKING

import numpy as np

from ..measures.adding import CYCLE
from .checkpoints import START, Checkpoint
from .replay import model_of
from .timeline import Timeline, timeline_of

if TYPE_CHECKING:
    from ..base import CycleModel


def start_for(model: "CycleModel", cycle: int) -> Checkpoint:
    """The latest checkpoint up to that cycle at which the model's rows can be cut."""
    timeline = timeline_of(model)
    ends = np.append(timeline.recording.rows[:, CYCLE], [timeline.first, timeline.opened])
    earlier = [each for each in timeline.checkpoints if each.cycle <= cycle]
    return next((each for each in reversed(earlier) if each.cycle in ends), START)


def rewind(model: "CycleModel", checkpoint: Checkpoint) -> None:
    """In place, which is quick. The checkpoint must hold a state."""
    checkpoint.put_into(model)
    _cut_back(timeline_of(model), timeline_of(model), checkpoint)
    model._follow_links()


def rewound(original: "CycleModel", checkpoint: Checkpoint) -> "CycleModel":
    """A separate model, from any kind of checkpoint."""
    model = model_of(checkpoint, original)
    model.world.watch(original.world.watched)
    _cut_back(timeline_of(model), timeline_of(original), checkpoint)
    return model


def _cut_back(timeline: Timeline, original: Timeline, checkpoint: Checkpoint) -> None:
    """Give `timeline` all that the original had by then."""
    cycle, applied = checkpoint.cycle, checkpoint.applied
    changes = original.log + original.ahead
    timeline.recording = original.recording.until(cycle, timeline.model.world.width)
    timeline.log, timeline.answers = changes[:applied], original.answers.until(cycle)
    timeline.take_past_of(original, cycle, applied)
    timeline.follow(changes, made=applied)
    timeline.opened = min(timeline.opened, cycle)  # It will play the rest itself.
