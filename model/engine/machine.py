"""Runs a world's compiled loop, on one thread or several."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...agents.luck import key_of
from ...agents.turn import CULPRITS, OF_ALL, OF_NONE
from .compiler.kernels import Kernel, kernel_of
from .cross_check import cross_check
from .loop import cycles as loop
from .loop.threads import cores, together
from .state.layout import SCALARS
from .state.recording import CYCLE

LARGE = 4000  # the fewest agents worth a second thread
_ALONE = np.zeros(0, np.int64)
_checked: set[Kernel] = set()  # against Python


class Machine:
    """It holds addresses, so the world makes a new one whenever its storage changes."""

    def __init__(self, world: Any) -> None:
        self.world = world
        self._kernels: dict[Any, Kernel] = {}
        self._header: np.ndarray | None = None

    def compile(self, body: Any = loop.play) -> None:
        """For the code as it is now."""
        kernel = kernel_of(self.world.structure, body)
        if body is loop.play and kernel not in _checked and self.world.structure.users_parts:
            _checked.add(kernel)  # The check's own copies of the world come this way too.
            try:
                cross_check(self.world)
            except BaseException:
                _checked.discard(kernel)
                raise
        self._kernels[body] = kernel

    def forget_addresses(self) -> None:
        """For when some blocks are new, but the structure is not."""
        self._header = None

    def play(self, stop: int, note: bool, rows: np.ndarray, agent_rows: np.ndarray) -> None:
        """Play up to `stop`, or to a fault. Each cycle goes into the first row that has not ended.

        With `note`, every agent can explain the last cycle.
        """
        world = self.world
        while world.cycle < stop and not world.fault:
            row = rows[:, CYCLE].searchsorted(world.cycle, "right")
            world.machine._play_on(stop, note, rows[row:], agent_rows[row:])
            world.after_revising()

    def _play_on(self, stop: int, note: bool, rows: np.ndarray, agent_rows: np.ndarray) -> None:
        world = self.world
        threads = 1 if world.one_thread else min(world.blocks, cores())
        values = {"rows": rows.ctypes.data, "agent_rows": agent_rows.ctypes.data}
        values |= {"stop": stop, "watching": agent_rows.shape[1]}
        values["keeps_notes"] = OF_ALL if note else OF_NONE
        self._run(loop.play, threads, values)
        world.cycle = int(self._outcome[loop.REACHED])

    def repeater(self, start: dict[str, np.ndarray], rows: np.ndarray) -> Callable[[int], Any]:
        """A function that plays these blank rows from `start` with any seed, on one thread.

        It gives the rows, or None after a fault, which `play` would explain. All that can be is
        worked out here, once: in a short trial, `play` itself would take most of the time.
        """
        if loop.play not in self._kernels:
            self.compile()
        kernel, header = self._kernels[loop.play], self._blank_header().copy()
        values = {"rows": rows.ctypes.data, "stop": int(rows[-1, CYCLE]), "cycle": 0}
        for name, value in (values | {"keeps_notes": OF_NONE, "watching": 0}).items():
            header[self._places[name]] = value
        blocks = [(self.world.storage.blocks[name], first) for name, first in start.items()]
        blocks.append((rows.ravel(), rows.ravel().view(np.uint8).copy()))
        wipes = [(block.view(np.uint8).data, first.data) for block, first in blocks]
        numbers, key_place = header.data, self._places["key"]

        def repeat(seed: int) -> np.ndarray | None:
            for block, first in wipes:
                block[:] = first
            numbers[key_place] = key_of(seed)
            try:
                kernel(header)
            except Exception:
                self._outcome[loop.FAULTS] = 0
                return None
            return rows.copy()

        return repeat

    def match(self, compiled: bool) -> None:
        """Before a cycle that is played agent by agent."""
        world = self.world
        if "matching" in world.society.rules:
            if compiled:
                self.play_part(loop.MATCHING, 0, world.size)
            else:
                world.view.match(world.view)
            world.after_revising()

    def play_part(self, phase: int, first: int, last: int) -> None:
        values = {"phase": phase, "first": first, "last": last, "keeps_notes": OF_ALL}
        self._run(loop.play_part, 1, values)

    def call(self, body: Any, scalars: dict[str, int], compiled: bool) -> None:
        """Any function of the world, once."""
        if compiled:
            self._run(body, 1, scalars)
        else:
            vars(self.world.view).update(scalars)
            body(self.world.view)

    def measure(self, row: np.ndarray, agent_row: np.ndarray, compiled: bool) -> None:
        """Add a cycle that was played agent by agent to its row."""
        tallies = self.world.storage.blocks["tallies"][: len(row)]
        tallies[:] = row
        if compiled:
            values = {"agent_rows": agent_row.ctypes.data, "watching": len(agent_row)}
            self._run(
                loop.play_part, 1, {"phase": loop.MEASURING, "last": self.world.size, **values}
            )
        else:
            loop.measure(self.world.view)
            agent_row.view(np.uint8)[:] = self.world.view.agent_row_bytes
        row[:] = tallies
        self.world.after_revising()

    def _run(self, body: Any, threads: int, values: dict[str, int]) -> None:
        if body not in self._kernels:
            self.compile(body)
        header, world, errors = self._blank_header(), self.world, {}
        for name, value in (*values.items(), ("key", world.key), ("cycle", world.cycle)):
            header[self._places[name]] = value

        def work(thread: int, gates: np.ndarray) -> None:
            own = header
            if threads > 1:
                own = header.copy()
                places = [self._places[name] for name in ("thread", "threads", "gates")]
                own[places] = thread, threads, gates.ctypes.data
            try:
                self._kernels[body](own)
            except Exception as error:
                errors[thread] = error

        together(threads, work) if threads > 1 else work(0, _ALONE)
        for thread, error in sorted(errors.items()):
            if not (fault := int(self._outcome[loop.FAULTS + thread])):
                raise error
            agent, whose = divmod(fault - 1, CULPRITS)
            world.fail(whose, agent, error, int(self._outcome[loop.FAULTS + world.blocks + thread]))
            self._outcome[loop.FAULTS + thread] = 0

    def _blank_header(self) -> np.ndarray:
        if self._header is None:
            world = self.world
            self._outcome = world.storage.blocks["outcome"] = np.zeros(
                loop.FAULTS + 2 * world.blocks, np.int64
            )
            names = [*world.storage.layout.dtypes, *SCALARS]
            self._places = {name: place for place, name in enumerate(names)}
            values = {name: block.ctypes.data for name, block in world.storage.blocks.items()}
            values |= world.scalars() | {"threads": 1}
            self._header = np.array([values.get(name, 0) for name in names], np.int64)
        return self._header
