"""What a model keeps so that its past can be played again: a few checkpoints, and its log."""

import copy
import sys
import time
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import Any, NamedTuple

import numpy as np

from ...agents.code.fingerprint import is_library
from .. import limits
from ..engine.mesa.overrides import changes_the_cycle, needs_single_steps
from ..engine.snapshots import State, restore, state_of
from ..engine.versions import Watcher
from ..engine.world import World
from .writes import Shadow

MOST, MOST_MEMORY = 32, 256 * 2**20  # and at most a sixteenth of a model's limit
PLAY_A_CHECKPOINT = 40  # times what the last one took
COPIED_AT_ONCE = 1000  # agents, for a model that settings alone cannot build again
_ALREADY_PLAYING = nullcontext()
_BYTES_A_SECOND, _SECONDS_AN_AGENT = 5e8, 1e-4  # before any has been timed


class Checkpoint(NamedTuple):
    cycle: int
    applied: int  # how many interventions
    state: State | None  # None where settings give it, or there is a whole model
    luck: Any = None  # the states of Mesa's generators
    model: Any = None  # where users' code has state of its own

    def evidence(self) -> State:
        return state_of(self.model.world) if self.model else self.state or {}

    def put_into(self, model: Any) -> None:
        """Its state, in place of the model's."""
        assert self.state
        restore(model.world, self.state)
        model.world.cycle = self.cycle
        model.random.setstate(self.luck[0])
        model.rng.bit_generator.state = self.luck[1]


START = Checkpoint(0, 0, None)


class Past:
    def __init__(self) -> None:
        self.checkpoints = [START]
        self.first = 0  # the earliest cycle that can be reached
        self.opened = 0  # up to this cycle, the log is only a file's word
        self.is_certain = True  # whether it surely repeats, if no user's code is in play
        self.is_playing = self.is_replay = False
        self.keeps_checkpoints = True  # if not, its owner may call `keep` and `thin`
        self.shadow = Shadow()
        self._code: tuple[Watcher, int] | None = None  # of the parts in play, with their version
        self._size = 0  # of the last whole copy, in bytes
        self._played, self._cost, self._since = 0.0, 0.0, 0.0  # in seconds

    def opened_at(self, cycle: int, has_log: bool) -> None:
        """For a run from a file. Without a whole log, what came before is out of reach."""
        if cycle:
            self.opened = cycle
            self.first, self.checkpoints = (0, [START]) if has_log else (cycle, [])

    def hand_out(self, model: Any, agent: int, table: np.ndarray) -> np.ndarray:
        """One of this agent's tables, for a user who may write into it."""
        if not self.is_playing:
            return self.shadow.hand_out(model.world.storage, agent, table)
        self.is_certain = False  # as for a reporter, which a replay does not call
        return table

    def log_writes(self, model: Any, agent: int | None = None, storage: Any = None) -> None:
        if self.shadow.agents and not self.is_playing:
            storage = storage or model.world.storage
            for index, name, value in list(self.shadow.changes(storage, agent)):
                entry = {"cycle": model.cycle, "what": name, "value": value, "agent": index}
                model._log.append(entry)
            if agent is None:
                self.shadow.forget_the_unheld()
            self.shadow.remember(storage, agent)

    def check_code(self, world: World) -> None:
        """Once an equation has been replaced, a replay may turn out otherwise."""
        present = world.watcher, world.check_code()
        watcher, version = self._code or present
        if version != (present[1] if watcher is world.watcher else watcher.version()):
            self.is_certain = False
        self._code = present

    def playing(self, model: Any, is_inside: bool = False) -> AbstractContextManager[None]:
        """Around each step or run. Inside Mesa's own stepping, a model cannot be copied."""
        return _ALREADY_PLAYING if self.is_playing else self._playing(model, is_inside)

    @contextmanager
    def _playing(self, model: Any, is_inside: bool) -> Iterator[None]:
        world = model.world
        self.log_writes(model)
        self.check_code(world)
        if self.is_certain and (not is_bare(model) or changes_the_cycle(model)):
            self.is_certain = False  # for good, though that code may be taken away again
        can_copy = not is_inside or self.is_certain or is_bare(model)
        if not (self.is_replay or self.is_certain and not world.has_own_code):
            world.keep_trail(world.cycle)
        if can_copy and not (world.cycle and self.checkpoints):
            self.keep_first(model)
        self.is_playing, self._since = True, time.perf_counter()
        try:
            yield
        finally:
            self.is_playing = False
            self.shadow.remember(world.storage)
        if self.shadow.agents and getattr(model.datacollector, "reads_the_model", True):
            self.is_certain = False
        if can_copy:
            self.keep_if_due(model)

    def keep_first(self, model: Any) -> None:
        """One from which all that can be reached can be played, if settings are not enough."""
        is_first = not model.cycle and len(self.checkpoints) == 1 and self.keeps_checkpoints
        is_small = model.world.size <= COPIED_AT_ONCE
        if not self.checkpoints or (is_first and is_small and not is_bare(model)):
            self.keep(model)

    def keep_if_due(self, model: Any) -> None:
        now = time.perf_counter()
        self._played, self._since = self._played + now - self._since, now
        world = model.world
        cost = self._cost or 3e-4 + world.memory / _BYTES_A_SECOND
        if self._played < PLAY_A_CHECKPOINT * cost or not self.keeps_checkpoints:
            return
        size = max(world.memory, self._size)
        if not self._cost and not is_bare(model):
            self._cost = cost + world.size * _SECONDS_AN_AGENT
        elif (room := min(MOST_MEMORY, limits.current().memory / 16) // size) >= 1:
            self.keep(model)
            room *= size / max(size, self._size)
            self.thin(min(MOST, int(room)) + 1, model.cycle, [model.cycle])
            self._since = time.perf_counter()
            self._played, self._cost = 0.0, self._since - now

    def keep(self, model: Any) -> None:
        """A model that cannot be copied gets no checkpoint, and is replayed from further back."""
        cycle, applied = model.cycle, len(model._log)
        if is_bare(model):
            luck = model.random.getstate(), model.rng.bit_generator.state
            self.checkpoints.append(Checkpoint(cycle, applied, state_of(model.world), luck))
            return
        with suppress(Exception):
            copied: dict[int, Any] = {}
            self.checkpoints.append(
                Checkpoint(cycle, applied, None, model=without_past(model, copied))
            )
            self._size = sum(map(sys.getsizeof, copied.values()))

    def thin(self, most: int, now: int, needed: Collection[int]) -> None:
        """Drop the most crowded, so that they lie closer together near the present.

        The earliest stay, and those at the `needed` cycles.
        """
        kept = self.checkpoints
        while len(kept) > most:
            cycles = np.array([*(each.cycle for each in kept), now], float)
            crowding = (cycles[2:] - cycles[:-2]) / np.sqrt(now - cycles[1:-1] + 1)
            crowding[np.isin(cycles[1:-1], [self.first, *needed])] = np.inf
            if np.isinf(crowding).all():
                return
            del kept[1 + int(crowding.argmin())]

    def before(self, cycle: int) -> Checkpoint:
        """The latest that is no later than this cycle."""
        return next((each for each in reversed(self.checkpoints) if each.cycle <= cycle), START)

    def until(self, cycle: int, applied: int) -> "Past":
        """For a separate model at this point. Checkpoints never change, so it shares them."""
        other = Past()
        other.first, other.opened, other.is_certain = self.first, self.opened, self.is_certain
        other._code = self._code
        other.checkpoints = [
            c for c in self.checkpoints if c.cycle <= cycle and c.applied <= applied
        ]
        return other

    def __deepcopy__(self, _: Any) -> "Past":
        return self.until(2**62, 2**62)

    def __getstate__(self) -> dict[str, Any]:
        earliest = [each for each in self.checkpoints if each.cycle == self.first]
        return vars(self.until(0, 0)) | {"checkpoints": earliest, "_code": None}


def is_bare(model: Any) -> bool:
    """Whether its world holds all its state."""
    has_others = not model._members.are_awaited and len(model.agents) != model.world.size
    has_more = model._members.customised or model._own_attributes() or has_others
    return is_library(type(model)) and not has_more and not needs_single_steps(model)


def without_past(model: Any, copied: dict[int, Any] | None = None) -> Any:
    """A deep copy with no rows and no checkpoints. `copied` gets every object in it."""
    blank = model._recording.until(0, model.world.width)
    copied = {} if copied is None else copied
    copied |= {id(model._recording): blank, id(model._past): Past()}
    other = copy.deepcopy(model, copied)
    other._past.keeps_checkpoints, other._past.is_replay = False, True
    other._clock.leave_run()
    return other
