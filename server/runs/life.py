"""A stretch of one agent's life, in as many buckets of cycles as a chart can show."""

from collections.abc import Sequence

import numpy as np

from ...agents.methods.base import Method
from ...agents.now import SAT_OUT
from ...model import CycleModel
from ...model.interface import mind_of, outline_of
from ...model.past.lives import Trace, new_trace, trace_into
from ...model.past.replay import Replay
from ...model.past.timeline import timeline_of
from ..jobs import Steps
from .replay import Pace, going_to, without_rows

BUCKETS = 240
TRACED_AT_ONCE = 2**14  # cycles


class Stretch:
    """For each bucket: counts of its modes and moves, and some states' values at its end."""

    def __init__(self, model: CycleModel, agent: int, first: int, last: int, states: Sequence[int]):
        self.agent, self.first, self.last, self.states = agent, first, last, list(states)
        count = min(BUCKETS, last - first + 1)
        actions = len(outline_of(model).names_of_actions(agent))
        self.ends = first - 1 + np.arange(1, count + 1) * (last - first + 1) // count
        self.modes = np.zeros((3, count))  # none, DR and NR
        self.moves = np.zeros((actions, count))
        self.values = np.full((len(states), actions, count), np.nan)

    def fill(self, replay: Replay) -> Steps:
        """The replay counts visits too. It is yet to be confirmed."""
        model, now = replay.model, self.first - 1
        yield from going_to(replay, now)
        title = f"Replaying the life of agent {outline_of(model).name_of(self.agent)}"
        pace, whole, play_to = Pace(), (now, self.last), without_rows(replay)
        trace = new_trace(model, min(TRACED_AT_ONCE, self.last - now))
        used = room = trace.cycles
        cut = timeline_of(replay.original).answers.cut_cycles()
        for bucket, end in enumerate(self.ends.tolist()):
            while now < end:
                if used == room:
                    trace_into(trace, model, self.agent)
                    used = 0
                cycles = min(end - now, room - used)
                yield from pace.play(title, [model], now + cycles, play_to, whole)
                is_whole = ~np.isin(np.arange(now, now + cycles) + 1, cut)
                self._count(bucket, trace, used + np.flatnonzero(is_whole))
                now, used = now + cycles, used + cycles
            self._read_values(bucket, model)

    def _count(self, bucket: int, trace: Trace, cycles: np.ndarray) -> None:
        played = trace["cause"][cycles] != SAT_OUT
        for counts, name in ((self.modes, "mode"), (self.moves, "action")):
            counts[:, bucket] += np.bincount(trace[name][cycles][played], minlength=len(counts))

    def _read_values(self, bucket: int, model: CycleModel) -> None:
        mind = mind_of(model.players[self.agent])
        count = outline_of(model).agent_values("states")[self.agent]
        if type(mind).value_of is Method.value_of:
            return
        for values, state in zip(self.values, self.states, strict=True):
            if state < count:
                values[:, bucket] = [mind.value_of(state, a) for a in range(len(values))]
