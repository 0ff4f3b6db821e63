"""Time in both models: `step()`, `run()`, and the rows that they record."""

import warnings
from collections.abc import Callable
from contextlib import nullcontext, suppress
from functools import partial
from typing import Annotated, Any, ClassVar

import mesa
import numpy as np
from pydantic import Field

from ...agents.common.errors import InputError
from ...agents.common.spec import Whole, checker
from ...agents.luck import MAX_CYCLES
from ..cycle import PHASES
from ..past.checkpoints import Past
from .compiler.kernels import is_compiled, kernel_of
from .interrupts import deferred_interrupt
from .loop.cycles import play, play_part
from .mesa import overrides
from .mesa.membership import WithPlayers
from .state.recording import AGENT_ROW, CYCLE, Recording

Cycles = Annotated[Whole, Field(ge=1, le=MAX_CYCLES)]
check_cycles = checker(Annotated[Whole, Field(ge=0, le=MAX_CYCLES)], "cycles")
_check_every = checker(Cycles, "every")
check_stable = checker(Cycles, "until_stable")
DEFAULT_ROWS = 100
_ROWS_A_SLICE = 5000  # each takes a Mesa step, and Ctrl-C must not wait long


def row_ends(cycles: int, every: Any = None) -> np.ndarray:
    """Where the rows of a run end. By default there are about a hundred."""
    every = -(-cycles // DEFAULT_ROWS) if every is None else _check_every(every)
    return np.append(np.arange(every, cycles, every), cycles)


def every_until_stable(cycles: int, patience: int) -> int:
    """Rows short enough that the last covers only stable play, if 10,000 of them will do."""
    return max(1, cycles // 10_000, min(patience, -(-cycles // DEFAULT_ROWS)))


class Stopped(InputError):
    """`running` became False before the cycles that were asked for had been played."""


class Clock(WithPlayers):
    """One Mesa step is one recorded row, which covers one cycle or many."""

    _originals: ClassVar[dict[str, Any]]  # the methods that the compiled loop stands in for

    def __init__(self, world: Any) -> None:
        super().__init__(rng=world.settings.seed)
        self.world, self._past = world, Past()
        self._log: list[dict[str, Any]] = []  # of interventions
        self._interpreted = False  # makes run() play in Python, as while its loop is being compiled
        self._recording = Recording(np.zeros((0, world.width)), np.zeros(0, AGENT_ROW))
        self._in_python: dict[int, set[str]] | None = None  # None when it must be found again
        self._after_cycle: list[Callable[[], None]] | None = None  # a list while agents take turns
        self._row_is_open = False
        self._can_explain = True  # whether every agent has noted the latest cycle
        self._played_ahead = False
        self._single_stepping = False
        self._patience = MAX_CYCLES + 1

    @property
    def cycle(self) -> int:
        """How many cycles have been played."""
        return self.world.cycle

    @property
    def _is_mid_cycle(self) -> bool:
        return self._after_cycle is not None

    def play_cycle(self) -> None:
        """One cycle, by the agents' own methods."""

    def _follow_links(self) -> None:
        """Called whenever they may have changed."""

    def _play_mixed_cycle(self) -> None:
        """The same order of turns, with each stretch of agents that override nothing compiled."""
        size, in_python = self.world.size, self._in_python or {}
        for number, phase in enumerate(PHASES):
            first = 0
            for index in [*(i for i, hooks in in_python.items() if hooks & phase.hooks), size]:
                if first < index:
                    self.world.machine.play_part(number, first, index)
                if index < size:
                    getattr(self.players[index], phase.agent_method)()
                first = index + 1

    def _compiler(self) -> tuple[Callable[[], bool], Callable[[], object]]:
        """Whether `run()` has its loop ready, and a function that makes it, on any thread."""
        loop = self.world.structure, play_part if overrides.agents_in_python(self) else play
        return partial(is_compiled, *loop), partial(kernel_of, *loop)

    def _leave_run(self) -> None:
        """For a copy that was made while `run` was under way."""
        self._row_is_open = self._played_ahead = self._single_stepping = False
        self.world.follow_policy(False)

    def _wrapped_step(self, *args: Any, **options: Any) -> None:
        """What Mesa calls in place of `step`, a subclass's included."""
        if self._past.is_playing:
            return super()._wrapped_step(*args, **options)
        with self._past.playing(self):
            return super()._wrapped_step(*args, **options)

    def step(self) -> None:
        """Play one cycle agent by agent, and record it."""
        if self._played_ahead:  # run() has played this row, and is only moving Mesa's clock
            return
        with nullcontext() if self._past.is_playing else self._past.playing(self, is_inside=True):
            self._cycle_in_python(compiled=False)
            self.datacollector.collect(self)
        self.world.raise_any_fault()
        self.world.check_tables()

    def run(
        self, cycles: int, every: int | None = None, until_stable: int | None = None
    ) -> bool | None:
        """Fast forward, with the same result as that many steps. Record a row `every` cycles.

        By default about 100 rows are recorded. Ctrl-C, or `running = False`, stops at the end of
        a cycle. With `until_stable`, it stops once no agent's greedy action has changed for that
        many cycles, and returns whether it did.
        """
        cycles, is_stable = check_cycles(cycles), False
        if until_stable is not None:
            until_stable = check_stable(until_stable)
            every = every_until_stable(cycles, until_stable) if every is None else every
        if cycles:
            self._check_room(cycles, every)
            if not self.running:
                warnings.warn("No cycle is played while model.running is False.", stacklevel=2)
            with suppress(Stopped):
                ends = self.cycle + row_ends(cycles, every)
                is_stable = self._run_through(ends, until_stable=until_stable)
        return None if until_stable is None else is_stable

    def _check_room(self, cycles: int, every: Any) -> None:
        """Refuse a run whose rows would not fit in memory."""
        check_cycles(self.cycle + cycles)
        rows = DEFAULT_ROWS if every is None else -(-cycles // _check_every(every))
        self._recording.check_room(rows, self.world)

    def _run_through(
        self,
        ends: np.ndarray,
        progress: Callable[[int], None] | None = None,
        until_stable: int | None = None,
    ) -> bool:
        """Fast forward, ending a row at each of these cycles. `progress` is told the cycle.

        Returns whether no greedy action had changed for `until_stable` cycles, which ends it.
        """
        if self._single_stepping or self._after_cycle is not None:
            raise InputError("run() cannot be called from within a step.")
        if not len(ends) or np.diff(ends, prepend=self.cycle).min() < 1:
            raise InputError(f"Rows must end at rising cycles after {self.cycle}.")
        self._patience = MAX_CYCLES + 1 if until_stable is None else check_stable(until_stable)
        self.world.society.check_patience(self._patience)
        self.world.follow_policy(until_stable is not None)
        self._past.check_code(self.world)
        try:
            with nullcontext() if self._past.is_playing else self._past.playing(self):
                self._play_rows(ends, progress)
            return self.cycle >= self._stable_at
        finally:
            self.world.follow_policy(False)

    @property
    def _stable_at(self) -> int:
        """When play will count as stable, if no greedy action changes before."""
        return self.world.last_change + self._patience

    def _play_rows(self, ends: np.ndarray, progress: Callable[[int], None] | None) -> None:
        self._in_python = overrides.agents_in_python(self)
        if not (self._interpreted or overrides.needs_single_steps(self)):
            loop = play_part if self._in_python else play
            self.world.machine.compile(loop)  # here, where Ctrl-C still acts at once
        with deferred_interrupt() as pressed:
            try:
                while len(ends) and not overrides.needs_single_steps(self):
                    stopping = bool(pressed) or not self.running
                    if stopping and self._can_explain or self.cycle >= self._stable_at:
                        break
                    ends = self._play_a_slice(ends, stopping)
                    self.world.raise_any_fault()
                    self._past.keep_if_due(self)
                    if progress:
                        progress(self.cycle)
            finally:
                self._end_rows(int(self._row_is_open))
            self.world.check_tables()
            if len(ends) and self.running and not pressed and self.cycle < self._stable_at:
                self._take_steps(int(ends[-1]) - self.cycle, pressed, progress)
        if len(ends) and self.cycle < ends[-1] and not self.running:
            raise Stopped(f"The model has stopped at cycle {self.cycle:,}: its `running` is False.")

    def _play_a_slice(self, ends: np.ndarray, stopping: bool) -> np.ndarray:
        """Play for a moment, or until a user's code must run. Returns the rows yet to end."""
        if self._in_python is None:
            self._in_python = overrides.agents_in_python(self)
        if self._in_python or self._interpreted:
            self._cycle_in_python(compiled=not self._interpreted)
        else:
            row_by_row = getattr(self.datacollector, "reads_the_model", True)
            ahead = ends[: 1 if row_by_row else _ROWS_A_SLICE]
            stop = min(self.cycle + self.world.pace, int(ahead[-1]), self._stable_at)
            may_be_last = stopping or stop in (ends[-1], self._stable_at)
            will_be_read = may_be_last or row_by_row and stop == ahead[-1]
            self._compiled_cycles(np.append(ahead[ahead < stop], stop), bool(will_be_read))
        done = int(ends.searchsorted(self.cycle, "right"))
        self._end_rows(done)
        self._row_is_open = not done or ends[done - 1] < self.cycle
        return ends[done:]

    def _compiled_cycles(self, ends: np.ndarray, note: bool) -> None:
        self.world.make_room()
        rows, agent_rows = self._recording.open(ends, self.world, self._row_is_open)
        self.world.machine.play(int(ends[-1]), note, rows, agent_rows)
        count = int(ends.searchsorted(self.cycle)) + 1
        self._recording.close(count, self.world)
        self._follow_links()
        self._can_explain = note or self.world.fault is not None
        if self.cycle < ends[count - 1]:  # a fault came in a cycle that nobody had noted
            rows[count - 1, CYCLE] = self.cycle
            self._recording.drop_last_agent_rows()

    def _cycle_in_python(self, compiled: bool) -> None:
        self.world.make_room()
        self.world.cycle, self._can_explain = self.cycle + 1, True
        self.world.machine.match(compiled)
        waiting: list[Callable[[], None]] = []
        self._after_cycle = waiting
        try:
            self._play_mixed_cycle() if compiled else self.play_cycle()
        except BaseException as error:
            error.add_note(
                f"Cycle {self.cycle} was cut short, so the seed will not repeat this run."
            )
            raise
        finally:
            self._after_cycle = None
        rows, agent_rows = self._recording.open((self.cycle,), self.world, self._row_is_open)
        self.world.machine.measure(rows[0], agent_rows[0], compiled)
        self._recording.close(1, self.world)
        self._follow_links()
        for action in waiting:
            action()

    def _end_rows(self, count: int) -> None:
        if not count:
            return
        self._row_is_open, self._played_ahead = False, True
        try:
            self._move_mesas_clock(count)
        finally:
            self._played_ahead = False
        self.datacollector.collect(self)

    def _move_mesas_clock(self, steps: int) -> None:
        if steps > 1 and hasattr(mesa.Model, "run_for"):  # from Mesa 3.5: the same steps, sooner
            mesa.Model.run_for(self, steps)
            return
        for _ in range(steps):
            self.step()

    def _take_steps(self, count: int, pressed: list[int], progress: Any) -> None:
        self._check_room(count, 1)
        start, self._single_stepping = self.cycle, True
        try:
            for _ in range(count):
                self.step()
                self._past.keep_if_due(self)
                if pressed or not self.running or self.cycle >= self._stable_at:
                    break
                if progress:
                    progress(self.cycle)
        finally:
            self._single_stepping = False
        if self.cycle == start and self.running:
            raise InputError(
                "Your step() played no cycle. It should call super().step(), not run()."
            )
