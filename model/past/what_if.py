"""Two futures from one past cycle, with the same luck and one difference."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import shortest_path

from ...agents.common.errors import InputError
from ...agents.now import SAT_OUT
from .. import limits
from ..engine.state.recording import Recording
from ..limits import check_cycles
from ..settings.mixes import name_of
from ..spaces.links import Links
from .replay import Replay, check_cycle
from .timeline import timeline_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from ..base import CycleModel

_AGENT_ROWS_AT_ONCE = 500_000
_BYTES_A_CYCLE = 1000  # of both futures' rows, and the comparison


@dataclass(frozen=True)
class WhatIf:
    change: str
    cycle: int  # the first that it can affect
    actual: Any = field(repr=False)  # both models, at the end
    changed: Any = field(repr=False)
    # By cycle: how many moves differ, how many agents ever have, how many links away the
    # furthest of them is, and the mean reward in both futures.
    spread: pd.DataFrame = field(repr=False)
    # By agent: the first cycle in which its move differed, in how many, the change in its summed
    # reward, and its distance from the one changed.
    agents: pd.DataFrame = field(repr=False)

    @property
    def parted_at(self) -> int | None:
        """The first cycle in which any move differs."""
        return None if self.affected.empty else int(self.affected["first_cycle"].min())

    @property
    def affected(self) -> pd.DataFrame:
        return self.agents[self.agents["moves"] > 0]

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw when the futures part, how many agents move differently, and how far away."""
        return self.actual._plot_futures(self, ax)

    def __str__(self) -> str:
        last, gain = self.actual.cycle, self.agents["reward_change"].mean() / len(self.spread)
        lines = [f"What if {self.change}?"]
        if self.parted_at is None:
            lines.append(f"No move differs, up to cycle {last:,}.")
        else:
            latest, count = self.spread.index[self.spread["differing"] > 0][-1], len(self.affected)
            reach = float(self.affected["distance"].max())
            links = "link" if reach == 1 else "links"
            lines += [
                f"The futures part in cycle {self.parted_at:,}. By cycle {last:,}, {count:,} of "
                f"{len(self.agents):,} agents have moved differently"
                + (f", up to {reach:.0f} {links} away." if reach > 0 else "."),
                "They still differ."
                if latest == last
                else f"The last move to differ is in cycle {latest:,}.",
            ]
        return "\n".join([*lines, f"The mean reward changes by {gain:+.3g} a cycle."])

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        printer.text(str(self))


class Futures:
    """Plays both in step, and compares every agent's moves."""

    def __init__(
        self, model: "CycleModel", cycle: Any, what: str, value: Any, agent: Any, until: Any
    ) -> None:
        self.cycle = check_cycle(model, cycle, 1)
        self.until = model.cycle if until is None else check_cycles(until)
        if self.until < self.cycle:
            raise InputError(f"until is {self.until:,}, which comes before that cycle.", "until")
        cycles, size = self.until - self.cycle + 1, model.world.size
        remedy = "Give an earlier `until`."
        limits.check_memory(
            cycles * _BYTES_A_CYCLE, f"Comparing {cycles:,} cycles", remedy, "until"
        )
        self.agent = None if agent is None else model._index_of(agent)
        self.checked_at: int | None = min(self.until, model.cycle)  # against what happened
        self.original, self.replays = model, [self._replay(model) for _ in range(2)]
        other = self.replays[1]
        self.shared = len(timeline_of(other.model).log)  # changes
        self.distances = _distances(other.model.world.partners, self.agent)
        timeline_of(other.model).answers.source = None  # In this future they may well differ.
        other.title = "With that change, the run"
        other.model.intervene(what, _by_index(model, what, value), self.agent)
        self.change = _described(other.model, self.cycle, what, self.agent)
        self.first, self.moves = np.zeros(size, int), np.zeros(size, int)
        self.gains, self.rows = np.zeros(size), []  # type: ignore[var-annotated]

    def _replay(self, model: "CycleModel") -> Replay:
        replay = Replay(model, self.cycle - 1)
        replay.play_to(self.cycle - 1)
        timeline_of(replay.model).drop_rows()
        replay.model.watch("all")
        return replay

    @property
    def reached(self) -> int:
        return self.replays[0].model.cycle

    def play_on(self, cycles: int | None = None) -> None:
        most = max(1, _AGENT_ROWS_AT_ONCE // len(self.first))
        start = self.reached
        stop = min(self.until, start + min(most, cycles or most))
        if start < self.original.cycle < stop:
            stop = self.original.cycle
        actual, changed = (_rows_of(replay, stop) for replay in self.replays)
        if start < stop == self.checked_at:
            self.replays[0].check()
        differs = _moves(actual) != _moves(changed)
        is_new = differs.any(axis=0) & (self.first == 0)
        self.first[is_new] = start + 1 + differs.argmax(axis=0)[is_new]
        self.moves += differs.sum(axis=0)
        self.gains += (changed["reward"] - actual["reward"]).sum(axis=0)
        means = (
            rows["reward"].sum(axis=1) / (_moves(rows) >= 0).sum(axis=1).clip(1)
            for rows in (actual, changed)
        )
        self.rows.append(np.column_stack([differs.sum(axis=1), *means]))

    def result(self) -> WhatIf:
        while self.reached < self.until:
            self.play_on()
        models = [replay.model for replay in self.replays]
        for model in models:
            model.watch(self.original.world.watched.tolist())
            timeline_of(model).take_past_of(timeline_of(self.original), self.cycle - 1, self.shared)
        return WhatIf(self.change, self.cycle, *models, self._spread(), self._agents())  # type: ignore[call-arg]

    def _spread(self) -> pd.DataFrame:
        (differing, actual, changed), known = np.concatenate(self.rows).T, self.first > 0
        at, reach = self.first[known] - self.cycle, np.full(len(actual), np.nan)
        np.fmax.at(reach, at, self.distances[known])
        columns = {
            "differing": differing.astype(int),
            "affected": np.bincount(at, minlength=len(actual)).cumsum(),
            "distance": np.fmax.accumulate(reach),
            "reward": actual,
            "reward_if": changed,
        }
        return pd.DataFrame(columns, pd.RangeIndex(self.cycle, self.until + 1, name="cycle"))

    def _agents(self) -> pd.DataFrame:
        columns = {
            "first_cycle": pd.arrays.IntegerArray(self.first, self.first == 0),
            "moves": self.moves,
            "reward_change": self.gains,
            "distance": self.distances,
        }
        return pd.DataFrame(columns).rename_axis("index")


def _by_index(model: "CycleModel", what: str, value: Any) -> Any:
    """The original's agents are not those of its copies."""
    if what == "force" and value is None:
        raise InputError("Say which action it was to play.", "force")
    if what in ("partners", "neighbors"):
        return model._indices_of(value, what)
    return model._pairs_in(value) if what == "links" and hasattr(model, "_pairs_in") else value


def _rows_of(replay: Replay, stop: int) -> np.ndarray:
    """Every agent's row of each cycle up to `stop`. They are then dropped, to bound memory."""
    replay.play_to(stop, every=1)
    timeline = timeline_of(replay.model)
    recording = timeline.recording
    rows = recording.agent_rows.reshape(-1, replay.model.world.size)
    timeline.recording = Recording(recording.rows, recording.agent_rows[:0].copy())
    return rows


def _moves(rows: np.ndarray) -> np.ndarray:
    return np.where(rows["cause"] == SAT_OUT, -1, rows["action"])


def _distances(links: Links, agent: int | None) -> np.ndarray:
    """In links as they were then. NaN for one out of reach, or where the change is for all."""
    if agent is None:
        return np.full(links.size, np.nan)
    parts = (
        np.ones(len(links.targets)),
        links.targets.astype(np.int32),
        links.starts.astype(np.int32),
    )
    found = shortest_path(
        sparse.csr_array(parts, (links.size,) * 2), unweighted=True, indices=agent
    )
    return np.where(np.isinf(found), np.nan, found)


def _described(model: "CycleModel", cycle: int, what: str, agent: int | None) -> str:
    world, logged = model.world, timeline_of(model).log[-1]["value"]
    who = "the" if agent is None else f"agent {world.name_of(agent)}'s"
    if what == "force" and agent is not None and logged >= 0:
        action = world.names_of_actions(agent)[logged]
        return f"agent {world.name_of(agent)} had played {action} in cycle {cycle:,}"
    shown = "changed" if isinstance(logged, list | dict) else name_of(logged)
    return f"{who} {what} had been {shown} from cycle {cycle:,}"
