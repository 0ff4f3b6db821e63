"""Playing until no greedy action has changed for a while, and then for a window of cycles."""

from collections.abc import Callable
from typing import NamedTuple

from ..agents.luck import MAX_CYCLES
from ..model.base import CycleModel
from ..model.clock import clock_of, every_until_stable, row_ends

STOP_TITLES = {"stopped_at": "Stopped at cycle", "stable": "Share that became stable"}


class Stop(NamedTuple):
    cycle: int  # the last one before the window
    is_stable: bool  # rather than at its limit of cycles

    def columns(self) -> dict[str, int]:
        return dict(zip(STOP_TITLES, map(int, self), strict=True))


class UntilStable(NamedTuple):
    patience: int  # cycles without a change
    limit: int
    window: int

    def play(
        self,
        model: CycleModel,
        every: int | None = None,
        progress: Callable[[int], None] | None = None,
    ) -> Stop:
        """From where the model is. A row ends just before the window."""
        ends = row_ends(self.limit, every or every_until_stable(self.limit, self.patience))
        is_stable = clock_of(model).run_through(model.cycle + ends, progress, self.patience)
        stop = Stop(model.cycle, is_stable)
        never = MAX_CYCLES  # It is given all the same, so that the same loop plays the window.
        clock_of(model).run_through(model.cycle + row_ends(self.window, every), progress, never)
        return stop
