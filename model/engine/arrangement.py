"""How a world is laid out: its links, its storage, and the structure that its loop is made for."""

from abc import abstractmethod
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from ...agents import turn
from ...agents.code.fingerprint import is_library
from ...agents.common.errors import InputError
from ...agents.luck import MAX_CYCLES, key_of
from ...agents.methods.base import Method
from ...agents.now import Noted
from ...agents.parts import Columns, Memory, Parameter, Part
from ...agents.rules import ACTION_NAMES
from ..games.stage import ByDefectors, StageGame, kept_of, key_before
from ..measures.base import Measure
from ..observations import Observation, Scene
from ..society.relinking import NO_ROOM
from ..spaces.links import Links
from .compiler.jitted import refresh_jitted
from .machine import LARGE, Machine
from .reporting import Reporting
from .state import sizes
from .state.layout import BY_METHOD, Actions, Layout, Structure, layout_of
from .state.roster import Roster
from .state.society import Society
from .state.storage import PythonColumns, Storage

_FIXED = ("partners", "neighbors", "first_partner", "first_neighbor", "first_payoff")


def _pair(partners: Links, neighbors: Links) -> tuple[Any, Any]:
    return partners, None if neighbors is partners else neighbors


class Arrangement(Reporting):
    always_stored: ClassVar[tuple[type[Part], ...]] = ()
    given: Any  # the settings as they were given, with a seed
    settings: Any  # the same, with every automatic choice filled in
    game: Any
    observation: type[Observation]
    history: np.ndarray  # for each agent, how many cycles make a state
    stage: StageGame = ByDefectors()  # the game's code
    action_names: tuple[tuple[str, ...], ...] = (ACTION_NAMES,)  # for each role
    players = 2  # an agent and its partners, at the most
    follows_policy = False
    trail_from = MAX_CYCLES
    tracing: dict[str, int] = {}  # the scalars of tracing.py, while it is on
    table_starts: dict[str, float] = {}
    one_thread = False  # as where other trials use the other cores

    def __init__(self, seed: int, size: int) -> None:
        self.key, self.size, self._cycle = key_of(seed), size, 0
        self.roster, self.watched = Roster(), np.zeros(0, np.uint32)
        self.roles, self.society = np.zeros(size, np.uint8), Society()
        self.sized_for = np.zeros(size, int)  # the partners that each agent's tables are made for
        self.blocks = int(np.clip(size // LARGE * 2, 1, 8))

    @abstractmethod
    def check_fits(self, partners: Links, neighbors: Links, tables: float) -> float:
        """The bytes that it would need, or an error."""

    @abstractmethod
    def pay(self, game: Any, partners: Links) -> dict[str, np.ndarray]:
        """The columns `first_payoff`, `payoffs`, `payoff_range` and `verdicts` for this game."""

    @property
    def actions(self) -> Actions:
        names = self.action_names
        return Actions(tuple(map(len, names)), all(each == ACTION_NAMES for each in names))

    def scene(self, partners: Any, role: int = 0) -> Scene:
        names = self.action_names
        return Scene(partners, names[role], names[role - 1], self.stage.sights)

    def sights(self, degrees: np.ndarray) -> np.ndarray:
        """How many things each agent can see in a cycle, if it has this many partners."""
        roles = range(len(self.action_names))
        by_role = [sizes.sight_counts(self.observation, self.scene(degrees, n)) for n in roles]
        return np.where(self.roles, by_role[-1], by_role[0])

    def check_parts(self, partners: Links) -> None:  # noqa: B027
        """Refuse methods, a game and links that do not go together."""

    @property
    def measuring(self) -> tuple[type[Measure], ...]:
        """The measures that apply now."""
        return self.all_measures

    # Building

    def arrange(self, partners: Links, neighbors: Links, kept: np.ndarray | None = None) -> None:
        """Make room for these links and the roster's methods. Nothing changes if they are refused.

        With `kept`, all is carried over, but for the tables of the other agents.
        """
        self.check_parts(partners)
        sized_for, layout = self.sizes_for(partners.degrees), self._layout()
        states = sizes.state_counts(sights := self.sights(sized_for), self.history)
        tables = 8 * layout.row_width * states.sum() + self.size * layout.dtypes["own"].itemsize
        memory, paid = self.check_fits(partners, neighbors, tables), self.pay(self.game, partners)
        storage = Storage(layout, states.astype(int), self.table_starts)
        if kept is not None:
            storage.take_over(self.storage, kept)
        else:
            self.society.begin(storage, self.settings.seed)
        storage["sights"][:] = np.minimum(sights, 2**32 - 1)  # more only if none is remembered
        self._seat(storage, is_new=kept is None)
        self.society.link(storage, partners, neighbors)
        self.storage = storage
        self._links, self.sized_for, self.memory = _pair(partners, neighbors), sized_for, memory
        self.set_payoffs(paid)
        refresh_jitted(self.structure.users_parts)

    def sizes_for(self, degrees: np.ndarray) -> np.ndarray:
        """An agent that is left alone keeps the tables that it had."""
        return np.where(degrees > 0, degrees, np.maximum(self.sized_for, self.society.slots))

    @property
    def partners(self) -> Links:
        if self._links[0] is None:
            self._links = self.society.links_in(self.storage), self._links[1]
        return self._links[0]

    @property
    def neighbors(self) -> Links:
        """It is `partners` itself wherever all count just their partners."""
        return self.partners if self._links[1] is None else self._links[1]

    def relink(self, partners: Links, neighbors: Links) -> None:
        """For links that all agents' tables still fit."""
        self.check_parts(partners)
        tables = self.storage["tables"].nbytes + self.storage.blocks["own"].nbytes
        self.memory, paid = (
            self.check_fits(partners, neighbors, tables),
            self.pay(self.game, partners),
        )
        self.society.link(self.storage, partners, neighbors)
        self._links = _pair(partners, neighbors)
        self.sized_for = self.sizes_for(partners.degrees)
        self.set_payoffs(paid)

    def after_revising(self) -> None:
        if self.society.changes_links:
            self._links = None, self._links[1]
            try:
                self.make_room()
            except InputError as error:
                self.fail(turn.SOCIETY, 0, error)

    def make_room(self) -> None:
        """If the links have outgrown their list, or the game's tables."""
        lacking = self.storage["cramped"][0] if self.society.changes_links else 0
        if lacking & NO_ROOM:
            self.relink(self.partners, self.neighbors)
        elif lacking:
            self._tabulate_again()

    def _tabulate_again(self) -> None:
        """A large hub needs this after every cycle, so it leaves the links where they are."""
        counted = Links.from_counts(self.storage["partners"], np.zeros(0))
        self._store_payoffs(self.pay(self.game, counted))
        self.sized_for, self.storage["cramped"][0] = self.sizes_for(counted.degrees), 0
        vars(self).pop("view", None)
        self.machine.forget_addresses()

    def _seat(self, storage: Storage, is_new: bool) -> None:
        """Each agent's role, and the game's parameters and first state."""
        counts = np.array(self.actions.counts)
        storage["role"][:], storage["actions"][:] = self.roles, counts[self.roles]
        storage["partner_actions"][:] = counts[::-1][self.roles]
        for name, each in self.stage.settable().items():
            if is_new or isinstance(each, Parameter):
                storage[each.key][:] = getattr(self.stage, name)
            if is_new and isinstance(each, Memory):
                storage[key_before(each)][:] = getattr(self.stage, name)

    def _stored(self) -> tuple[type[Part], ...]:
        game = type(self.stage)
        kept = (kept_of(game),) if game.declared(Memory) or not is_library(game) else ()
        return (
            Noted,
            Method,
            *self.always_stored,
            *self.roster.classes,
            game,
            *kept,
            *self.society.parts,
        )

    def _layout(self) -> Layout:
        return layout_of(self._stored(), self.all_measures, self.actions)

    def set_payoffs(self, paid: dict[str, np.ndarray]) -> None:
        self._store_payoffs(paid)
        self.refresh()

    def _store_payoffs(self, paid: dict[str, np.ndarray]) -> None:
        self.storage["first_payoff"][:] = paid["first_payoff"]
        self.storage.blocks |= {name: v for name, v in paid.items() if name != "first_payoff"}

    def refresh(self) -> None:
        """Bring up to date whatever follows from the storage and the roster."""
        storage, labels = self.storage, len(self.roster.labels)
        degrees, society = self.partners.degrees, self.society
        self.in_one_group = bool(degrees.min() == self.size - 1) and not society.changes_links
        self.has_loners = society.changes_degrees or not degrees.all()
        self.players = self.players_in(self.partners)
        storage.layout = self._layout()
        by_method = max(labels, len(self.roster.classes)) > 1
        self.width = len(storage.layout.row_names) + len(BY_METHOD) * labels * by_method
        self.structure = Structure(
            self._stored(),
            self.roster.classes,
            type(self.stage),
            self.actions,
            self.observation,
            bool((self.history != 1).any()),
            self.all_measures,
            self.measuring,
            by_method,
            self.follows_policy,
            society.classes,
            self.has_loners,
            society.changes_links and self.neighbors is self.partners,
            bool(self.tracing),
            self._known(),
        )
        self.has_own_code = bool(self.structure.users_parts)
        society.furnish(self)
        rows = len(storage["tables"]) // storage.layout.row_width if self.tracing else 0
        if len(storage["visits"]) != rows:
            storage.blocks["visits"] = np.zeros(rows, np.int64)
        storage["is_watched"][:] = False
        storage["is_watched"][self.watched] = True
        storage.blocks["trail_from"] = np.array([self.trail_from], np.int64)
        storage.blocks["watched"] = self.watched
        storage.blocks["tallies"] = np.zeros(self.blocks * self.width)
        storage.blocks["partials"] = np.zeros(self.blocks * len(storage.layout.sums))
        work = self.size + (len(self.partners.targets) + len(self.neighbors.targets)) / 40
        work *= max(self.actions.counts) / 2
        self.pace = max(1, int(2 * 10**6 / work))  # cycles that take about a twentieth of a second
        vars(self).pop("view", None)
        self.machine = Machine(self)

    def players_in(self, partners: Links) -> int:
        """An agent and its partners, at the most. Under rewiring, as at the start."""
        if "rewiring" in self.society.rules and hasattr(self, "storage"):
            return self.players
        return max(partners.most, self.society.slots, 1) + 1

    def _known(self) -> tuple[tuple[str, Any], ...]:
        """What to compile in: the sizes of the commonest shapes only, to keep the loops few."""
        known: dict[str, Any] = {"blocks": 1, "thread": 0, "threads": 1} if self.blocks == 1 else {}
        if len(counts := set(self.actions.counts)) == 1:
            known |= dict.fromkeys(("actions", "partner_actions"), (*counts, 0))
        known |= {"role": (0, 0)} if len(self.action_names) == 1 else {}
        degree, is_tiny = self.partners.most, self.in_one_group and self.size <= 4
        is_regular = len(self.partners.targets) == self.size * degree
        is_regular &= not self.society.changes_links
        if self.neighbors is self.partners and (is_tiny or (is_regular and degree in (4, 8))):
            known |= {"size": self.size} if is_tiny else {}
            lengths = ("sights", *("states", "first_row") * bool((self.history == 1).all()))
            for key in (*_FIXED, *lengths * ("actions" in known)):
                first, second = self.storage[key][:2].tolist()
                known[key] = first, second - first
        return tuple(known.items())

    @cached_property
    def view(self) -> Columns:
        """The world as parts see it in Python."""
        scalars: dict[str, Any] = {"key": self.key, "cycle": self._cycle, "last": self.size}
        scalars |= {"watching": len(self.watched), "action_names": self.action_names}
        scalars |= {"name_of": self.name_of, **self.scalars()}
        return PythonColumns(self.storage, self.structure, self.fail, **scalars)

    def scalars(self) -> dict[str, int]:
        """Those that change only with the storage."""
        lengths = {"size": self.size, "width": self.width, "blocks": self.blocks}
        lengths["payoff_count"] = len(self.storage["payoffs"])
        return lengths | self.society.scalars(self.storage) | self.tracing

    @property
    def cycle(self) -> int:
        return self._cycle

    @cycle.setter
    def cycle(self, cycle: int) -> None:
        self._cycle = cycle
        if "view" in vars(self):
            self.view.cycle = cycle

    def watch(self, agents: np.ndarray) -> None:
        self.watched = agents.astype(np.uint32)
        self.refresh()

    def __getstate__(self) -> dict[str, Any]:
        _ = self.partners  # brought up to date now, since a copy has no layout to read them by
        derived = ("view", "machine", "structure", "_start")
        return {name: value for name, value in vars(self).items() if name not in derived}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.refresh()
