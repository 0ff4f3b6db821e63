"""One model in the app, played in slices of time and in bounded memory.

Going back rewinds it to one of its checkpoints, and plays on through the logged changes.
"""

import copy
import time
import warnings
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

import numpy as np

from ...agents.person import Person
from ...model import Collector, TablesReset
from ...model.clock import clock_of
from ...model.engine.state.recording import Recording, merged
from ...model.measures.adding import CYCLE
from ...model.past.checkpoints import Checkpoint, is_bare
from ...model.past.replay import Replay, check_cycle, surely_repeats
from ...model.past.rewinding import rewind, rewound
from ..jobs import SLICE, Pauses, Status, finished
from . import compiling
from .replay import Spare, confirming, replayed

RECENT = 60  # cycles that are always recorded one by one, for the timeline
MAX_ROWS, MAX_AGENT_ROWS = 4096, 20_000
CHART_POINTS = 160
MAX_CHECKPOINTS, CHECKPOINT_MEMORY = 24, 64 * 2**20
SECONDS_A_CHECKPOINT = 0.3  # of play

Change = tuple[int, str, Any, int | None]  # after which cycle, what, its value, and whose


class Run:
    def __init__(self, model: Any, rewindable: bool = True) -> None:
        self.rewindable = rewindable
        self.inherited = list(model.interventions)  # those that the model came with
        self.log: list[Change] = []  # those made here. It goes on past now, after a rewind.
        self._places: list[int] = []  # in the model's log, of those that have been applied
        self._trained = _before_people(self.inherited)
        self.opened = self.furthest = model.cycle
        self.at_hand = model.cycle  # to go further back, it must be played from its start
        self.thinned = False
        self.affordable = 1  # cycles that fit in one slice
        self._was_interpreted = False
        self._take(model)
        past = model._past  # whose own checkpoints may lie within a row
        past.checkpoints = [each for each in past.checkpoints if each.cycle == past.first]
        if rewindable:
            past.keep(model)

    def _take(self, model: Any) -> None:
        """A new model, or the same one after a rewind."""
        self.model = model
        model.world.one_thread = True  # the other cores have other tabs, or the browser
        if getattr(model.datacollector, "reads_the_model", True):
            model.datacollector = Collector(model)  # users' reporters would grow without bound
        self._places = [place for place in self._places if place < len(model._log)]
        self.recalled: dict[int, np.ndarray] = {}  # agents' rows from before they were watched
        self.spare: Spare | None = None  # at the timeline's start, while time stands still
        self._since_checkpoint = 0.0

    @property
    def cycle(self) -> int:
        return self.model.cycle

    @property
    def first(self) -> int:
        """The earliest cycle that it can go back to."""
        return self.model._past.first

    @property
    def applied(self) -> int:
        """How many entries of `log`."""
        return len(self._places)

    @property
    def trained(self) -> int:
        """In a class's game, the cycles before people sat down. A change before then undoes it."""
        return 0 if self.log and self.log[0][0] < self._trained else self._trained

    @property
    def checkpoints(self) -> list[Checkpoint]:
        """Those that take memory."""
        return [each for each in self.model._past.checkpoints if each.state or each.model]

    def play(self, wanted: int) -> None:
        """Go forward by as many of the wanted cycles as fit in one slice of time."""
        self._choose_speed()
        target, interpreted = self.cycle + min(wanted, self.affordable), self._was_interpreted
        while self.cycle < target and (interpreted or not self._was_interpreted):
            self._slice(target)  # a logged change on the way may need a loop that is not ready

    def go_to(self, target: int) -> Iterator[Status]:
        if target < self.cycle:
            check_cycle(self.model, target)
            earliest = self.at_hand if target >= self.at_hand else self.first
            start = self.model._past.before(max(target - RECENT, earliest))
            if not (start.state and surely_repeats(self.model, start)):
                yield from self._go_back_with_a_check(start, target)
                return
            rewind(self.model, start)
            self._take(self.model)
            self.at_hand = min(self.at_hand, start.cycle)
        yield from self._go_forward(target)

    def _go_forward(self, target: int) -> Iterator[Status]:
        start, pauses = self.cycle, Pauses()
        self._replay_log()
        while self.cycle < target:
            done = (self.cycle - start) / (target - start)
            yield from pauses.if_due(f"Going to cycle {target:,}", done)
            yield from compiling.waiting_if_long(self.model, target - self.cycle)
            self._slice(target)

    def _go_back_with_a_check(self, start: Checkpoint, target: int) -> Iterator[Status]:
        """On a separate model, which takes this one's place only if its past is the true one."""
        trial, replay = copy.copy(self), Replay(self.model, start.cycle)
        trial._take(rewound(self.model, start))
        trial.at_hand = min(self.at_hand, start.cycle)
        if not (start.state or start.model):
            trial.model._past.keep(trial.model)
        yield from trial.go_to(target)
        yield from confirming(replay, trial.model)
        vars(self).update(vars(trial))

    def intervene(self, what: str, value: Any, agent: int | None) -> str | None:
        """Change the run from here on, giving up any later past. Returns the model's warning."""
        notice = self._apply(what, value, agent)
        self.log[self.applied :] = [(self.cycle, what, value, agent)]
        self._places.append(len(self.model._log) - 1)
        self.furthest = self.cycle
        return notice

    def resume(self, log: Sequence[Change], cycle: int, furthest: int) -> Iterator[Status]:
        """Bring a newly opened run to where another was."""
        self.furthest = max(furthest, self.cycle)
        if log and log[0][0] < self.cycle:
            yield from self.go_to(log[0][0])
            self.furthest = max(furthest, self.cycle)
        self.log = list(log)
        yield from self.go_to(cycle)

    def reset(self) -> None:
        """Back to its first cycle, with none of the changes that were made here."""
        start = self.model._past.before(self.first)
        if start.state and is_bare(self.model):
            rewind(self.model, start)
            self._take(self.model)
        else:
            self._take(rewound(self.model, start))
        self.log, self.furthest, self.at_hand = [], self.first, self.first

    def watch(self, agents: Sequence[int]) -> None:
        """Record these agents from now on."""
        if sorted(agents) != self.model.world.watched.tolist():
            self.model.watch(agents)
            self.recalled = {a: rows for a, rows in self.recalled.items() if a in agents}

    def recall(self, since: int, agents: Sequence[int]) -> None:
        """Fill `recalled` with these agents' rows after that cycle, if the run repeats."""
        model = self.model
        start = model._past.before(since)
        if surely_repeats(model, start) and model.world.memory <= CHECKPOINT_MEMORY:
            self.spare = self.spare or Spare(model, since)
            again = self.spare.played(agents)
        else:
            again = finished(replayed(model, since, 1, agents))
        rows = again._recording.agent_rows if again else model._recording.agent_rows[:0]
        self.recalled = {agent: rows[rows["agent"] == agent] for agent in agents}

    def _apply(self, what: str, value: Any, agent: int | None) -> str | None:
        if what != "partners":
            return self.model.intervene(what, value, agent)
        with warnings.catch_warnings(record=True, action="always", category=TablesReset) as caught:
            self.model.intervene(what, value, agent)
        return str(caught[0].message) if caught else None

    def ahead(self) -> Iterator[Change]:
        """The changes to make again. The first that was made here ends the inherited ones."""
        if not self.applied:
            for place in range(len(self.model._log), len(self.inherited)):
                entry = self.inherited[place]
                if not self.log or entry["cycle"] <= self.log[0][0]:
                    yield entry["cycle"], entry["what"], entry["value"], entry["agent"]
        yield from (self.log[place] for place in range(self.applied, len(self.log)))

    def _upcoming(self) -> Change | None:
        return next(self.ahead(), None)

    def _replay_log(self) -> None:
        while (change := self._upcoming()) and change[0] <= self.cycle:
            self._apply(*change[1:])
            if self.applied < len(self.log) and change is self.log[self.applied]:
                self._places.append(len(self.model._log) - 1)

    def _choose_speed(self) -> None:
        is_slow = compiling.is_slow(self.model)
        if is_slow and not self._was_interpreted:
            self.affordable = 1
        self._was_interpreted = is_slow

    def _slice(self, target: int) -> None:
        self._choose_speed()
        now, self.spare = self.cycle, None
        self.model._past.keeps_checkpoints = False  # ours are closer together, and end a row
        upcoming = self._upcoming()
        stop = min(target, now + self.affordable, upcoming[0] if upcoming else target)
        stride = _power_of_two(target // MAX_ROWS)
        coarse = np.arange((now // stride + 1) * stride, stop, stride)
        fine = np.arange(max(now + 1, stop - RECENT), stop)  # any slice may be the last
        started = time.perf_counter()
        try:
            clock_of(self.model).run_through(np.unique(np.concatenate([coarse, fine, [stop]])))
        finally:
            self.furthest = max(self.furthest, self.cycle)
        self._learn_speed(stop - now, time.perf_counter() - started)
        self._replay_log()
        self._thin_history()

    def _learn_speed(self, cycles: int, seconds: float) -> None:
        fitting = max(1, int(cycles * SLICE / max(seconds, 1e-5)))
        if seconds > SLICE or fitting > self.affordable:
            self.affordable = fitting
        self._since_checkpoint += seconds
        if self.rewindable and self._since_checkpoint > SECONDS_A_CHECKPOINT:
            self._keep_checkpoint()

    def _keep_checkpoint(self) -> None:
        self._since_checkpoint, past = 0.0, self.model._past
        past.keep(self.model)
        state_size = self.model.world.memory / 1.5  # which leaves out the Mesa agents
        most = int(np.clip(CHECKPOINT_MEMORY // state_size, 3, MAX_CHECKPOINTS))
        # The timeline is replayed from the last before it, and soon from the one after that.
        last = past.before(max(self.cycle - RECENT, self.at_hand)).cycle
        following = min((c.cycle for c in past.checkpoints if c.cycle > last), default=last)
        empty = len(past.checkpoints) - len(self.checkpoints)
        past.thin(most + empty, self.cycle, [self.at_hand, last, following])

    def _thin_history(self) -> None:
        """Merge old rows, but never across a checkpoint or the end of training: cuts lie there."""
        rows, agent_rows = self.model._recording.rows, self.model._recording.agent_rows
        if len(rows) > MAX_ROWS or len(agent_rows) > 2 * MAX_AGENT_ROWS:
            if len(rows) > MAX_ROWS:
                ends = sorted([self.trained, *(each.cycle for each in self.checkpoints)])
                cuts = np.searchsorted(ends, rows[:, CYCLE])
                rows = merged(rows, buckets(rows, MAX_ROWS // 2) + cuts)
            self.thinned = True
            self.model._recording = Recording(rows, agent_rows[-MAX_AGENT_ROWS:].copy())


def _before_people(changes: list[dict[str, Any]]) -> int:
    """The cycles that learners played alone before the first person took a seat, or else 0."""
    for change in changes:
        match change:
            case {"what": "paint", "value": {"method": Person.name}}:
                return change["cycle"]
    return 0


def round_span(cycles: int) -> int:
    """The least of 1, 2, 5, 10, ... cycles a row at which these cycles fit in the app's rows."""
    spans = (digit * 10**power for power in count() for digit in (1, 2, 5))
    return next(span for span in spans if span * MAX_ROWS >= cycles)


def _power_of_two(above: int) -> int:
    return 1 << above.bit_length()


def buckets(rows: np.ndarray, most: int, start: int = 0) -> np.ndarray:
    """Each row's place among at most `most` equal spans, which seldom move as time goes on."""
    since = rows[:, CYCLE] - start - 1
    return since // _power_of_two(int(since.max(initial=0)) // most)
