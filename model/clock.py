"""What both models share: cycles, `step()`, `run()` and the recording of rows."""

import os
from collections.abc import Iterable
from typing import Annotated, Any, ClassVar, Self

import mesa
import numpy as np
from pydantic import Field

from ..agents.base import Player
from ..agents.errors import InputError, quoted
from ..agents.luck import MAX_CYCLES
from . import saving
from .collector import Collector
from .interrupts import deferred_interrupt
from .recording import CYCLE, Recording, merged
from .settings import Settings
from .spec import Whole, checker

Cycles = Annotated[Whole, Field(ge=1, le=MAX_CYCLES)]
check_cycles = checker(Annotated[Whole, Field(ge=0, le=MAX_CYCLES)], "cycles")
check_every = checker(Cycles, "every")
check_window = checker(Cycles, "window")
DEFAULT_ROWS = 100
DEFAULT_WATCHED = 100


class CycleModel(mesa.Model):
    """One Mesa step is one recorded row, which covers one cycle or many."""

    settings_type: ClassVar[type[Settings]]
    world_type: ClassVar[Any]
    originals: ClassVar[dict[str, Any]]  # the methods that the compiled loop stands in for

    def __init__(
        self, settings: Any = None, *, rng: Any = None, watch: Any = None, **changes: Any
    ) -> None:
        theirs = set(vars(self))
        self.world = self.world_type(self._settings_from(settings, rng, changes))
        super().__init__(rng=self.settings.seed)
        self.cycle = 0
        self.interventions: list[dict[str, Any]] = []
        self.customised: set[Player] = set()  # agents that have attributes of a user's
        self.recording = Recording(
            np.zeros((0, self.world.width)), np.zeros(0, self.world.agent_row)
        )
        self.datacollector = Collector(self)
        self._played_ahead = False
        self._grid: Any = None
        self.players: list[Any] = []  # the agents by index
        self._our_attributes = {*vars(self), "_our_attributes"} - theirs
        self._create_agents()
        getattr(mesa.Agent, "_ids", {}).pop(self, None)  # where Mesa 3.3 would keep us for ever
        self.watch(watch)

    def _settings_from(self, settings: Any, rng: Any, changes: dict[str, Any]) -> Settings:
        if rng is not None:
            drawn = isinstance(rng, np.random.Generator)
            changes["seed"] = int(rng.integers(2**63)) if drawn else rng
        if settings is None:
            return self.settings_type(**changes)
        if not isinstance(settings, self.settings_type):
            raise InputError(f"Give settings by name, as in game=..., not as {quoted(settings)}.")
        return settings.replace(**changes) if changes else settings

    @property
    def settings(self) -> Any:
        """How the run began, with the seed that applied."""
        return self.world.settings

    @property
    def playing(self) -> Any:
        """The AgentSet of the players, without any other agents that a user has added."""
        agents = self.agents
        return agents if len(agents) == len(self.players) else agents.select(agent_type=Player)

    def _create_agents(self) -> None:
        """Fill `self.players`."""

    def play_cycle(self) -> None:
        """One cycle, by the agents' own methods."""

    # Playing

    def step(self) -> None:
        """Play one cycle agent by agent, and record it."""
        if self._played_ahead:  # run() has played this row, and is only moving Mesa's clock
            return
        world = self.world
        self.cycle += 1
        self.play_cycle()
        rows, agent_rows = self.recording.open((self.cycle,), world.width, len(world.watched))
        world.record(self.cycle, rows[0], agent_rows[0])
        self.recording.close(1, len(world.watched))
        self.datacollector.collect(self)
        if fault := world.fault():
            raise InputError(fault, "method")

    def run(self, cycles: int, every: int | None = None) -> None:
        """Fast forward, with the same result as that many steps. Record a row `every` cycles.

        By default about 100 rows are recorded. Ctrl-C stops at the end of a cycle.
        """
        cycles = check_cycles(cycles)
        check_cycles(self.cycle + cycles)
        every = max(1, -(-cycles // DEFAULT_ROWS)) if every is None else check_every(every)
        self.recording.check_room(-(-cycles // every), len(self.world.watched))
        if cycles:
            self.run_through(np.append(np.arange(every, cycles, every), cycles) + self.cycle)

    def run_through(self, ends: np.ndarray) -> None:
        """Fast forward, ending a row at each of these cycles."""
        if not len(ends) or np.diff(ends, prepend=self.cycle).min() < 1:
            raise InputError(f"Rows must end at rising cycles after {self.cycle}.")
        if self.needs_single_steps():
            self.recording.check_room(int(ends[-1]) - self.cycle, len(self.world.watched))
            self._take_steps(int(ends[-1]) - self.cycle)
        else:
            self._fast_forward(ends)

    def needs_single_steps(self) -> bool:
        """Whether the user has changed how the model steps, or has scheduled Mesa events."""
        step = getattr(self._user_step, "__func__", None)
        cycle = getattr(self.play_cycle, "__func__", None)
        return (
            step is not CycleModel.originals["step"]
            or cycle is not self.originals["play_cycle"]
            or self.step != self._wrapped_step
            or len(getattr(self, "_event_list", ())) > 1  # one is Mesa's own, for the next step
            or hasattr(self, "simulator")
        )

    def _take_steps(self, count: int) -> None:
        with deferred_interrupt() as pressed:
            for _ in range(count):
                self.step()
                if pressed:
                    return

    def _fast_forward(self, ends: np.ndarray) -> None:
        world, collector = self.world, self.datacollector
        rows, agent_rows = self.recording.open(ends, world.width, len(world.watched))
        in_python = self._agents_in_python()
        row_by_row = in_python or getattr(collector, "reads_the_model", True)
        if not in_python:
            world.play(self.cycle, self.cycle, rows, agent_rows)  # compiles, open to Ctrl-C
        fault = None
        with deferred_interrupt() as pressed:
            while len(rows):
                if pressed or fault:  # end this row at once, with every agent's note up to date
                    rows = rows[:1]
                    rows[0, CYCLE] = self.cycle + 1
                ahead = rows[:1] if row_by_row else rows
                if in_python:
                    self.cycle += 1
                    self._play_mixed_cycle(in_python)
                    world.record(self.cycle, rows[0], agent_rows[0])
                else:
                    stop = min(self.cycle + world.pace, int(ahead[:5000][-1, CYCLE]))
                    world.play(self.cycle, stop, ahead, agent_rows)
                    self.cycle = stop
                fault = fault or world.fault()
                done = int(np.searchsorted(ahead[:5000, CYCLE], self.cycle, "right"))
                rows, agent_rows = rows[done:], agent_rows[done:]
                self._close_rows(done, agent_rows.shape[1])
                shapes = (rows.shape[1], agent_rows.shape[1])
                if done and shapes != (world.width, len(world.watched)):
                    break  # users' code has added a method or watches others: open new rows
        if fault:
            world.fault()
            raise InputError(fault, "method")
        if len(rows):
            self._fast_forward(rows[:, CYCLE].astype(int))

    def _close_rows(self, count: int, watched: int) -> None:
        self.recording.close(count, watched)
        self._played_ahead = True
        try:
            for _ in range(count):
                self.step()
        finally:
            self._played_ahead = False
        if count:
            self.datacollector.collect(self)

    # Users' own agents

    def overridden(self, agent: Player) -> set[str]:
        """The names of this agent's methods that a user has replaced."""
        in_class = (
            name for name in agent.hooks if getattr(type(agent), name) is not self.originals[name]
        )
        return {*in_class, *(vars(agent).keys() & agent.hooks)}

    def _agents_in_python(self) -> dict[int, set[str]]:
        """Agents that the compiled loop cannot stand in for, with what they override."""
        suspects = set(self.customised)
        for kind, agents in self.agents_by_type.items():
            if issubclass(kind, Player) and self.overridden(next(iter(agents))):
                suspects.update(agents)
        found = {agent.index: self.overridden(agent) for agent in suspects}
        return {index: names for index, names in sorted(found.items()) if names}

    def _play_mixed_cycle(self, in_python: dict[int, set[str]]) -> None:
        self.play_cycle()

    # Data

    def watch(self, agents: Iterable[Any] | str | None = None) -> None:
        """Choose whose rows are recorded: agents, indices or "all". By default, up to 100."""
        size = self.world.size
        if agents is None:
            count = min(size, DEFAULT_WATCHED)
            self.world.watch(np.arange(count) * size // count)
        elif isinstance(agents, str) and agents == "all":
            self.world.watch(np.arange(size))
        else:
            self.world.watch(np.array(self.indices_of(agents, "watch"), int))

    def indices_of(self, agents: Any, field: str) -> list[int]:
        """Sorted indices, from agents of this model or their indices."""
        if isinstance(agents, str) or not isinstance(agents, Iterable):
            raise InputError(f"{field} takes a list of agents, not {quoted(agents)}.", field)
        return sorted({self.index_of(agent, field) for agent in agents})

    def index_of(self, agent: Any, field: str = "agent") -> int:
        if isinstance(agent, Player) and agent.model is self:
            return agent.index
        if isinstance(agent, int | np.integer) and 0 <= agent < self.world.size:
            return int(agent)
        last = self.world.size - 1
        raise InputError(f"{quoted(agent)} is no agent here; indices run from 0 to {last}.", field)

    def summary(self, window: int | None = None) -> dict[str, float]:
        """Means over the last `window` cycles, widened to whole rows; by default over all."""
        rows = self.recording.rows
        if window is not None:
            rows = rows[rows[:, CYCLE] > self.cycle - check_window(window)]
        if not len(rows):
            raise InputError("Nothing has been recorded yet: step or run the model first.")
        columns = self.world.columns(merged(rows, np.zeros(len(rows))))
        return {name: values.item() for name, values in columns.items()}

    # Interventions and saving

    def intervene(self, what: str, value: Any, agent: Any = None) -> None:
        """Change something before the next cycle, and add it to `interventions`."""
        index = None if agent is None else self.index_of(agent)
        kept = self._change(what, value, index)
        self.interventions.append(
            {"cycle": self.cycle, "what": what, "value": kept, "agent": index}
        )

    def _change(self, what: str, value: Any, agent: int | None) -> Any:
        """Carry out an intervention. Returns the value to log."""

    def own_attributes(self) -> dict[str, Any]:
        """The attributes that a user's code has given this model."""
        return {name: v for name, v in vars(self).items() if name not in self._our_attributes}

    def adopt_attributes(self, agent: int | None, attributes: dict[str, Any]) -> None:
        """Give the model, or one agent, the user's attributes that were saved with it."""
        owner = self if agent is None else self.players[self.index_of(agent)]
        ours = set(dir(owner)) - set(owner.own_attributes())
        for name, value in attributes.items():
            class_default = getattr(type(owner), name, print)
            if name in ours and (callable(class_default) or hasattr(class_default, "__get__")):
                raise InputError(f"The saved run is damaged (attribute {quoted(name)}).")
            setattr(owner, name, value)

    @classmethod
    def blank(cls, settings: Settings) -> Self:
        """A model to load a saved one into. Override it if your constructor differs."""
        return cls(settings=settings)

    def save(self, path: str | os.PathLike) -> None:
        """Write the whole model to one file, from which it continues bit for bit."""
        saving.save(self, path)

    @classmethod
    def load(cls, path: str | os.PathLike, methods: Iterable[Any] = ()) -> Self:
        """Read a saved model. `methods` are the classes and rules of your own that it uses."""
        return saving.load(path, [cls], methods)


CycleModel.originals = {"step": CycleModel.step}
