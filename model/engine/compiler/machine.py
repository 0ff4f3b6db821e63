"""Calls a compiled loop on a world's storage, on one thread or several."""

from collections.abc import Callable

import numpy as np

from ....agents.turn import CULPRITS
from ..loop.cycles import FAULTS
from ..loop.threads import together
from ..state.storage import Storage
from .kernels import Kernel

Fail = Callable[[int, int, Exception, int], None]  # is told the culprit, agent, error and line


class Machine:
    """A loop is given a header: one array with the address of each block, and then each scalar.

    So the world makes a new machine whenever one of its blocks is replaced.
    """

    def __init__(self, storage: Storage, scalars: dict[str, int], fail: Fail) -> None:
        values = {name: block.ctypes.data for name, block in storage.blocks.items()} | scalars
        self._places = {name: place for place, name in enumerate(storage.layout.header)}
        self._header = np.array([values.get(name, 0) for name in self._places], np.int64)
        self._numbers = self._header.data  # the same memory, which is quicker to write
        self._given: dict[str, np.ndarray] = {}
        self._outcome, self._blocks, self._fail = storage["outcome"], scalars["blocks"], fail

    def call(
        self, kernel: Kernel, scalars: dict[str, int], blocks: dict[str, np.ndarray], threads: int
    ) -> None:
        """Run the kernel with these values in place of the world's own."""
        numbers, places = self._numbers, self._places
        for name, value in scalars.items():
            numbers[places[name]] = value
        for name, block in blocks.items():
            if self._given.get(name) is not block:  # Finding an address takes a while.
                self._given[name], numbers[places[name]] = block, block.ctypes.data
        if threads > 1:
            self._call_together(kernel, threads)
            return
        try:
            kernel(self._header)
        except Exception as error:
            self._report(error, 0)

    def _call_together(self, kernel: Kernel, threads: int) -> None:
        errors = {}

        def work(thread: int, gates: np.ndarray) -> None:
            header = self._header.copy()
            places = [self._places[name] for name in ("thread", "threads", "gates")]
            header[places] = thread, threads, gates.ctypes.data
            try:
                kernel(header)
            except Exception as error:
                errors[thread] = error

        together(threads, work)
        for thread, error in sorted(errors.items()):
            self._report(error, thread)

    def _report(self, error: Exception, thread: int) -> None:
        """The loop has noted whose code failed, unless that was the engine's own."""
        fault = int(self._outcome[FAULTS + thread])
        if not fault:
            raise error
        agent, whose = divmod(fault - 1, CULPRITS)
        self._fail(whose, agent, error, int(self._outcome[FAULTS + self._blocks + thread]))
        self._outcome[FAULTS + thread] = 0
