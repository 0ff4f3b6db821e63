"""A game as code: what a cycle pays, and how the state of the world moves on."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from types import SimpleNamespace
from typing import Any, ClassVar

import numpy as np

from ...agents.common.errors import InputError
from ...agents.parts import Block, Field, Memory, Parameter, Part, Trait, view
from ...agents.parts.named import NamedPart
from ...agents.round import Round

OWNER = "game."
Terms = Sequence[tuple[float, str]]  # amounts that add up to a payoff, each with its words


class Paying(Part):
    """What games need of the world where links have weights, or where games differ by place."""

    payoff_scales = Block("f8")  # for each agent: its mean weight if its game sums, or else 1
    regions = Block("u1")  # each agent's game, as its place among those that have been played
    first_of_game = Block("u4")  # where that game's numbers start in `payoffs`


class _Supposed(Round):
    """A round outside any run, which has no time and no luck."""

    @property
    def cycle(self) -> int:
        raise InputError("Its payoffs depend on chance or on the run, so it is not one matrix.")

    def key_of(self, number: int) -> int:
        return self.cycle


class StageGame(NamedPart):
    """Name the `actions`, declare parameters and memory, and write `payoff` and `move_on`.

    Memory is the state of the world. Each agent has its own copy: its patch.
    """

    owner, now_type = OWNER, Round
    actions: ClassVar[Sequence[str]] = ("C", "D")
    column_actions: ClassVar[Sequence[str] | None] = None  # of a second role, if there is one
    role_names: ClassVar[Sequence[str]] = ("row player", "column player")  # if there are two
    sequential: ClassVar[bool] = False  # whether the column player sees the row's move first
    first_move_is: ClassVar[str] = "shown"  # to the second mover, as in "It was sent 2"
    players: ClassVar[int] = 4  # in a group, unless the settings say otherwise
    sights: ClassVar[Sequence[str]] = ()  # names of what `show` can give
    starts_at_random: ClassVar[bool] = False  # whether the first state is drawn
    uses_weights: ClassVar[bool] = False  # whether it counts each partner by `now.partner_weight`

    def payoff(self, now: Round, action: int) -> float:
        """What this action pays against what the partners chose."""
        raise ValueError("The game has no payoff(self, now, action)")

    def move_on(self, now: Round) -> None:
        """Change the state, once the agent has been paid."""

    def show(self, now: Round) -> int:
        """What an agent that observes the stock sees: a place in `sights`."""
        return 0

    def tabulated(self, place: int) -> float:
        """One of the numbers that `tabulate` gave."""
        if not 0 <= place < self.world.payoff_count:
            raise IndexError("tabulate() gave no number in that place")
        first = self.world.first_of_game[self.index] if self.world.has_regions else 0
        return self.world.payoffs[first + place]

    # The rest runs in Python only. `players` is an agent and its partners, at the most.

    def name_actions(self, players: int) -> tuple[Sequence[str], ...]:
        """Return the names of each role's actions."""
        return (self.actions, self.column_actions) if self.column_actions else (self.actions,)

    def check_players(self, fewest: int, most: int) -> None:
        """Raise an InputError if it cannot be played in such numbers."""

    def tabulate(self, players: int) -> Sequence[float] | np.ndarray:
        """Numbers to work out once, before play."""
        return ()

    def payoff_range(self, players: int) -> tuple[float, float] | None:
        """The least and the most that it pays, which bush-mosteller needs."""

    def first_rewards(self, players: int) -> Sequence[float] | np.ndarray | None:
        """What learners at first expect each action to pay in every cycle."""

    def results(self, columns: dict[str, np.ndarray], players: int) -> dict[str, np.ndarray]:
        """Further columns of results, from the others."""
        return {}

    def name_buttons(self, players: int) -> tuple[Sequence[str], ...] | None:
        """Return what a person's buttons say for each role's actions, if not just their names."""

    def tell_story(self) -> str | None:
        """Return a sentence or two for a person who is about to play, in the buttons' words."""

    def split_payoff(self, now: Round, action: int) -> Terms | None:
        """Return the amounts that add up to `payoff`. In their words, {} stands for the amount."""

    def payoffs_against(
        self,
        others: Sequence[int],
        role: int = 0,
        state: Mapping[str, float] | None = None,
        players: int | None = None,
    ) -> list[float]:
        """Return the payoff of each of a role's actions, if the partners play `others`.

        `state` has the game's memories by name, where they are not as at the start.
        """
        if traits := self.declared(Trait):
            raise InputError(f"Its payoffs depend on {min(traits)}, so it is not one matrix.")
        players = players or len(others) + 1
        memories = {self.declared(Memory)[n].key: [value] for n, value in (state or {}).items()}
        counts = [len(names) for names in self.name_actions(players)]
        numbers = np.asarray(self.tabulate(players), float).tolist()
        world = SimpleNamespace(  # of one agent, numbered 0, and its partners
            **(vars(self.world) | memories),
            role=[role],
            actions=[counts[role]],
            partner_actions=[counts[role - 1]],
            partners=[len(others)],
            first_partner=[0],
            partner_list=range(1, len(others) + 1),
            defectors=[[*others].count(1)],
            choice=[0, *others],
            payoffs=numbers,
            payoff_count=len(numbers),
            weighs_partners=False,
            has_regions=False,
            views={},
        )
        game, now = view(type(self), world, 0), view(_Supposed, world, 0)
        return [float(game.payoff(now, action)) for action in range(counts[role])]

    @classmethod
    def settable(cls) -> dict[str, Any]:
        """Return the parameters, and the memory too: its start is set as in commons:stock=0.5."""
        return cls.declared(Parameter, Memory)

    @classmethod
    def prepare(
        cls, name: str, members: dict[str, Any], inherited: dict[str, Any]
    ) -> dict[str, Any]:
        pair = {"players": 2} if members.get("column_actions") else {}
        # New payoffs use weights only if they say so themselves.
        weights = {"uses_weights": False} if members.keys() & {"payoff", "move_on"} else {}
        return super().prepare(name, pair | weights | members, inherited)


def key_before(memory: Memory) -> str:
    """Return the key of the column that holds this memory as it was when the last round began."""
    return f"{OWNER}memory.before.{memory.name}.{memory.kind.__name__}"


@lru_cache(maxsize=64)
def as_it_was(game: type[StageGame]) -> type[StageGame]:
    """Return a read-only form of the game, which sees its state as that was before it moved on."""
    fields = {name: Field[Any](key_before(each)) for name, each in game.declared(Memory).items()}
    for name, trait in game.declared(Trait).items():
        fields[name] = trait.as_it_was()
    members = {**fields, "__module__": game.__module__, "__qualname__": game.__qualname__}
    return type(game)(game.__name__, (game,), members) if fields else game  # type: ignore[misc]


@lru_cache(maxsize=64)
def kept_of(game: type[StageGame]) -> type[StageGame]:
    """Return a part that declares the game's earlier state, and the cycle that it belongs to."""
    members = {f"before.{name}": each for name, each in game.declared(Memory).items()}
    members |= {"played_in": Memory(0), "__module__": __name__}
    return type(game)("Kept", (StageGame,), members)  # type: ignore[misc]


def counted_partners(count: int) -> str:
    return {0: "no partner", 1: "one partner"}.get(count, f"{count:,} partners")


class ByDefectors(StageGame):
    """Any symmetric game of two actions, from its table for the agent's number of partners."""

    uses_weights = True

    def payoff(self, now: Round, action: int) -> float:
        row = self.world.first_payoff[self.index] + action * (now.partners + 1)
        if not self.world.weighs_partners:
            return self.world.payoffs[row + now.defectors]
        # By their weights, the defectors lie between two whole numbers, and so does the payoff.
        defectors = now.weighted_defectors
        fewer = int(defectors)
        low = self.world.payoffs[row + fewer]
        high = self.world.payoffs[row + min(fewer + 1, now.partners)]
        return payoff_scale(now) * (low + (defectors - fewer) * (high - low))


def weighted_actions(now: Round) -> float:
    """Return the sum of the numbers of the partners' actions, each times its weight."""
    total = 0.0
    for number in range(now.partners):
        total += now.partner_weight(number) * now.partner_action(number)
    return total


def payoff_scale(now: Round) -> float:
    """A sum over partners goes by their weights as they were given, whose mean need not be 1."""
    return now.world.payoff_scales[now.index] if now.world.weighs_partners else 1.0
