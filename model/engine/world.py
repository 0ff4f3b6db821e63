"""The state behind a model, and the parts that play it. It plays without Mesa agents too."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any, Self

import numpy as np

from ...agents import turn
from ...agents.code.fingerprint import is_library
from ...agents.code.loads import attributes_read
from ...agents.common.errors import InputError
from ...agents.luck import key_of
from ...agents.methods.base import SHARED, Method
from ...agents.now import Now
from ...agents.parts import Memory, Parameter, Table, view
from ...agents.preferences import UNNOTED
from ...agents.turn import Turn
from ..games import hooks
from ..observations import Scene, Stock
from ..society.stories import story_of
from .arrangement import Arrangement
from .loop.tracing import Trace
from .state import sizes
from .state.recording import CYCLE


class World(Arrangement):
    """Subclasses say who plays what with whom, and what the results are called."""

    _start: dict[str, np.ndarray] | None = None

    @classmethod
    @abstractmethod
    def estimate(cls, settings: Any) -> sizes.Size:
        """What these settings need, or an error if that is too much."""

    def is_dealt(self) -> bool:
        """Whether the seed decides anything about the start."""
        return False

    def game_state(self) -> dict[str, Any]:
        """What a saved state holds of the game, if that can change."""
        return {}

    def restore_game(self, state: dict[str, Any]) -> None:  # noqa: B027
        pass

    def check_restored(self) -> None:  # noqa: B027
        """Refuse a saved state that this kind of world could not have reached."""

    # What it keeps track of

    def follow_policy(self, follows: bool) -> None:
        """Whether to note each change of a greedy action, from now on, in `last_change`."""
        for kind in self.roster.classes if follows else ():
            if kind.greedy is Method.greedy and kind.learn is not Method.learn:
                raise InputError(
                    f"To stop when stable, {kind.name} must say what it prefers: give it a "
                    "method greedy(self, now, state) that returns an action.",
                    "until_stable",
                )
        if follows or self.follows_policy:
            self.follows_policy = follows
            starts = {"last_change": self.cycle, "learnt_in": 0, "preferred": UNNOTED}
            for name, start in starts.items():
                self.storage.blocks[name] = np.full(self.size * follows, start, np.int64)
            self.refresh()

    def keep_trail(self, after: int) -> None:
        """It costs a tenth of the speed, so it starts only when a replay might need checking."""
        self.storage["trail_from"][0] = self.trail_from = min(after, self.trail_from)

    def trace(self, agent: int, trace: Trace | None) -> None:
        """From the next cycle on, count visits, and fill in this agent's trace. None ends that."""
        self.storage.blocks |= (trace or Trace(self, 0)).blocks
        self.tracing = {}
        if trace:
            self.tracing = {"traced": agent, "traced_from": self.cycle + 1}
            self.tracing |= {"traced_columns": trace.width, "traced_cycles": trace.cycles}
        self.refresh()

    @property
    def last_change(self) -> int:
        return int(self.storage.blocks["last_change"].max(initial=0))

    # Agents' methods, tables and states

    def assign(self, method: Any, agents: Any) -> None:
        """Give these agents a method, with its parameters and a blank memory. Tables stay."""
        before = self.roster.with_methods(self.roster.labelled, self.roster.played)
        label, place, parameters = self.roster.enrol(method)
        try:
            if len(self.roster.classes) > len(before.classes):
                self.arrange(self.partners, self.neighbors, np.ones(self.size, bool))
            elif len(self.labels) > len(before.labels):
                self.refresh()
        except InputError:
            self.roster = before
            raise
        kind, storage = self.roster.classes[place], self.storage
        storage["label"][agents], storage["method"][agents] = label, place
        for key, start in self.blank_memory(kind).items():
            storage[key][agents] = start
        for name, value in parameters.items():
            storage[kind.declared(Parameter)[name].key][agents] = value

    def declared_by(self, agent: int) -> dict[str, Any]:
        """Its method's parameters, memory and tables, and the tables that all agents have."""
        method = self.roster.classes[self.view.method[agent]]
        tables = {k: v for part in self.always_stored for k, v in part.declared(Table).items()}
        return tables | method.declared(Parameter, Memory, Table)

    def blank_memory(self, method: type[Method]) -> dict[str, Any]:
        """For one who takes up this method, by key: its own at their starts, and all others 0."""
        own = {each.key: each.start for each in method.declared(Memory, Table).values()}
        return {
            key: own.get(key, 0)
            for key, each in self.storage.layout.declared.items()
            if key.startswith(("memory.", "table.")) and not getattr(each, "by_state", False)
        }

    def blank_rows(self) -> np.ndarray:
        """A state's row in fresh tables, and a row to be added to it over 1 - gamma."""
        layout = self.storage.layout
        rows = np.zeros((2, layout.row_width))
        for key, first in layout.tables.items():
            columns = slice(first, first + int(np.prod(layout.shapes[key])))
            rows[0, columns] = self.table_starts.get(key, layout.declared[key].start)
            rows[1, columns] = self.first_rewards() if key in self.table_starts else 0
        return rows

    def first_rewards(self) -> np.ndarray:
        return hooks.first_rewards(self.stage, self.players, max(self.actions.counts))

    def set_shared(self, name: str, values: Any, agents: Any = slice(None)) -> None:
        self.storage[SHARED[name].key][agents] = values

    def begin(self, agents: Any = slice(None)) -> None:
        """Let these agents' methods set their memory, once all parameters are in place."""
        for place, kind in enumerate(self.roster.classes):
            if kind.begin is not Method.begin:
                indices = np.arange(self.size)[agents]
                for index in indices[self.storage["method"][indices] == place].tolist():
                    view(kind, self.view, index).begin(view(Now, self.view, index))

    def inform(self, agents: np.ndarray) -> None:
        """Add to these agents' blank tables what the game has them expect."""
        if self.first_rewards().any():
            storage, rows = self.storage, self.storage.rows_of(agents)
            gammas = np.repeat(storage[SHARED["gamma"].key], storage["states"].astype(int) + 1)
            tables = storage["tables"].reshape(len(rows), -1)
            tables[rows] += self.blank_rows()[1] / (1 - gammas[rows, None])

    def look_back(self, index: int) -> None:
        """Fill the agent's state with what it and its partners did last."""
        agent = view(Turn, self.view, index)
        agent.state = agent.next_state = 0
        turn.count_defectors(agent, self.view.action)
        if not agent.partners and self.observation is not Stock:
            return
        for _ in range(max(1, self.history[index])):
            turn.observe(agent, self.view.action)
            agent.state = agent.next_state

    def restart(self, seed: int) -> Self:
        """A world at cycle 0 with another seed: this one, wiped, if it always starts alike."""
        if self._start is None:
            world = type(self)(self.given.model_copy(update={"seed": seed}))  # type: ignore[call-arg]
            world.keep_start()
            return world
        for name, start in self._start.items():
            self.storage.blocks[name].view(np.uint8)[:] = start
        self.key, self.cycle, self.fault = key_of(seed), 0, None
        vars(self).pop("view", None)
        return self

    def retune(self, settings: Any, seed: int) -> bool:
        """Restart with these settings, if they differ only in what needs no new world."""
        return False

    def keep_start(self) -> None:
        """At cycle 0: lets `restart` wipe this world, if it always starts alike."""
        changing = ("agents", "own", "tables", "action", "reward", "mode")
        if not (self.is_dealt() or self._may_begin_by_luck()):
            self._start = {n: self.storage.blocks[n].view(np.uint8).copy() for n in changing}

    def repeater(self, rows: np.ndarray) -> Callable[[int], Any] | None:
        """The machine's, if a trial of these rows is one short call of the loop."""
        if self._start is None or self.society.rules or rows[-1, CYCLE] > self.pace:
            return None
        return self.machine.repeater(self._start, rows)

    def _may_begin_by_luck(self) -> bool:
        starts: list[Any] = [kind.begin for kind in self.roster.classes]
        return any(not is_library(b) or {"luck", "draw"} & attributes_read(b) for b in starts)

    def state_name(self, state: int, agent: int, partners: int | None = None) -> str:
        """The cycles that it remembers, oldest first."""
        partners = partners or self.view.partners[agent] or int(self.sized_for[agent])
        scene, names = self.scene(partners, self.view.role[agent]), []
        for _ in range(self.history[agent]):
            state, seen = divmod(state, self.observation.count(scene))
            names.append(self.name_of_seen(seen, scene))
        return " ".join(reversed(names)) or "nothing"

    def names_of_actions(self, agent: int) -> tuple[str, ...]:
        return self.action_names[self.roles[agent]]

    def story_of(self, agent: int) -> tuple[str, ...]:
        return tuple(story_of(self, agent))

    def name_of_seen(self, seen: int, scene: Scene) -> str:
        return self.observation.name(seen, scene)
