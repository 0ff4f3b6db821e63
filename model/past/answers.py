"""What the hooks of users' agents have answered, so that a look at the past need not ask again.

Such a hook may be slow, or ask a person or a paid service, and answer otherwise the next time.
"""

from array import array
from bisect import bisect_right
from collections.abc import Callable

import numpy as np

from ...agents.now import CAUSES
from ...agents.rules import MODE_NAMES
from ...agents.turn import Turn
from ..engine.state.integrity import require
from ..engine.world import World
from .errors import CutShort, NoPast

# What hooks decide, as attributes of a Turn. Saved runs name each by its place here.
FIELDS = {
    "choice": int,
    "cause": int,
    "mode": int,
    "conditions": int,
    "evaluation": float,
    "bonus": float,
}
_PLACES = {name: place for place, name in enumerate(FIELDS)}
_FAILED = len(FIELDS)  # in place of a field, where the hook raised an error
WIDTH = 4  # An answer is a cycle, an agent, the place of a field, and its value.
MOST = 500_000  # which take 16 MB. Code that has been asked so often can be asked again.


class Answers:
    def __init__(self, numbers: array | None = None) -> None:
        self._numbers = numbers or array("d")  # one answer after another, in order of time
        self.are_given_up = False
        # In a replay: the original's. They are given in place of asking, unless it `asks_again`.
        self.source: Answers | None = None
        self.asks_again = True
        self._latest: tuple[int, dict[tuple[float, float], float]] = 0, {}

    def __len__(self) -> int:
        return len(self._numbers) // WIDTH

    def consult(self, agent: Turn, fields: tuple[str, ...], hook: Callable[[], None]) -> None:
        """Let the hook set these fields of the agent, unless it is known what it set them to."""
        try:
            self._settle(agent, fields, hook)
        except BaseException:
            self._add(agent, _FAILED, 0)
            raise
        for name in fields:
            self._add(agent, _PLACES[name], getattr(agent, name))

    def _settle(self, agent: Turn, fields: tuple[str, ...], hook: Callable[[], None]) -> None:
        known = self.source._in_cycle(agent.world.cycle) if self.source else {}
        if (agent.index, _PLACES[fields[0]]) in known:
            given = {name: FIELDS[name](known[agent.index, _PLACES[name]]) for name in fields}
            if self.asks_again:
                hook()
                _check_same(agent, given)
            for name, value in given.items():
                setattr(agent, name, value)
        elif (agent.index, _FAILED) in known:
            raise CutShort(
                f"An error cut cycle {agent.world.cycle:,} short. It cannot be repeated."
            )
        else:
            hook()

    def _add(self, agent: Turn, place: int, value: float) -> None:
        if len(self) >= MOST:
            self.give_up()
        if not self.are_given_up:
            self._numbers.extend((agent.world.cycle, agent.index, place, value))

    def give_up(self) -> None:
        """Keep none, now or later. Replays then ask the hooks again."""
        self._numbers, self.are_given_up = array("d"), True

    def cut_cycles(self) -> np.ndarray:
        """The cycles that an error in a hook has cut short."""
        cycles, _, places, _ = self.as_array().T
        return cycles[places == _FAILED].astype(int)

    def until(self, cycle: int) -> "Answers":
        """A copy that ends with that cycle."""
        other = Answers(self._numbers[: self._end_of(cycle)])
        other.are_given_up = self.are_given_up
        return other

    def as_array(self) -> np.ndarray:
        return np.array(self._numbers).reshape(-1, WIDTH)

    @classmethod
    def from_array(cls, saved: np.ndarray, world: World) -> "Answers":
        """The array comes from a file, so all that could index memory is checked."""
        require(saved.ndim == 2 and saved.shape[1] == WIDTH, "answers")
        _, agents, places, values = saved.astype(float).T
        require(np.isin(agents, range(world.size)) & np.isfinite(values), "answers")
        actions = world.storage["actions"][agents.astype(int)]
        counts = {"choice": actions, "cause": len(CAUSES), "mode": len(MODE_NAMES)}
        for name, count in counts.items():
            require((places != _PLACES[name]) | (values >= 0) & (values < count), "answers")
        return cls(array("d", saved.astype(float).tobytes()))

    def _in_cycle(self, cycle: int) -> dict[tuple[float, float], float]:
        """By agent and place of the field."""
        if self._latest[0] != cycle:
            numbers = self._numbers[self._end_of(cycle - 1) : self._end_of(cycle)]
            rows = np.reshape(numbers, (-1, WIDTH)).tolist()
            self._latest = cycle, {(agent, place): value for _, agent, place, value in rows}
        return self._latest[1]

    def _end_of(self, cycle: int) -> int:
        starts = range(0, len(self._numbers), WIDTH)
        return WIDTH * bisect_right(starts, float(cycle), key=lambda start: self._numbers[start])


def _check_same(agent: Turn, given: dict[str, float]) -> None:
    """Stop at the first difference, so that a service is not asked for a whole run in vain."""
    if any(getattr(agent, name) != value for name, value in given.items()):
        raise NoPast(
            f"Played again, this run turns out otherwise: agent {agent.world.name_of(agent.index)} "
            f"gives another answer in cycle {agent.world.cycle:,}. So that past cannot be shown."
        )
