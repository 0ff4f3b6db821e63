"""What an agent knows when it chooses, and when it learns."""

from contextlib import suppress

from .common.printing import as_call
from .luck import CHOICE, draw
from .parts import Field, Note, Part, view
from .round import SECOND_MOVER, LastRound, Seat

CHOSEN, FORCED, SLIPPED, EXPLORED, SAT_OUT = range(5)  # how an action came about, or did not
CAUSES = ("chosen", "forced", "noise", "explored", "sat out")
FREE = -1  # in place of a forced action
# In `payoff_range`: the last two are the range of one encounter, and whether encounters are summed.
LOWEST, HIGHEST, ONE_RANGE, IS_TOTAL = range(4)
_SHOWN = (
    *("cycle", "state", "action", "reward", "previous_reward", "next_state", "mode"),
    *("partners", "defectors", "neighbors", "neighbor_reward", "betrayed"),
)


class Now(Seat):
    """In `learn` it is all about this cycle. In `choose`, moves and rewards are the last cycle's.

    Before the first cycle, all count as having played action 0, or C, for a reward of 0. In a
    sequential game, a second mover's `choose` sees its partners' moves of this cycle.
    """

    state = Field[int]()  # the row of its tables in which it chooses, or chose
    next_state = Field[int]()  # in `learn`: the row that it has come to
    previous_reward = Field[float]()  # the one before `reward`
    betrayed = Field[bool]()  # whether any partner has ever played D
    neighbors = Field[int]()  # how many it cares about
    mode = Field[int]()

    @property
    def luck(self) -> float:
        """Uniform in [0, 1), and fixed by the seed, the cycle and the agent."""
        return draw(self.world.key, self.world.cycle, self.index, CHOICE)

    @property
    def moves_second(self) -> bool:
        """Whether the game is sequential, and its `choose` sees this cycle's first moves."""
        return self.world.is_sequential and self.role == SECOND_MOVER

    def partner_reward(self, number: int) -> float:
        return self.world.reward[self.partner(number)]

    @property
    def neighbor_reward(self) -> float:
        """The sum of its neighbours' rewards, each times its weight if links have weights."""
        world, total = self.world, 0.0
        first = world.first_neighbor[self.index]
        for number in range(self.neighbors):
            reward = world.reward[world.neighbor_list[first + number]]
            if world.weighs_neighbors:
                reward *= world.neighbor_weights[first + number]
            total += reward
        return total

    def payoff_of(self, action: int) -> float:
        """What this action would have paid, against what the partners did."""
        if not 0 <= action < self.actions:
            raise IndexError("There is no such action")
        if self.world.has_loners and self.partners == 0:
            return 0.0
        game = view(self.world.game_before, self.world, self.index)
        return game.payoff(view(LastRound, self.world, self.index), action)

    @property
    def lowest_payoff(self) -> float:
        """The least that the game pays to anybody."""
        return self.payoff_bound(LOWEST)

    @property
    def highest_payoff(self) -> float:
        return self.payoff_bound(HIGHEST)

    def payoff_bound(self, side: int) -> float:
        if not self.world.payoff_range[LOWEST] <= self.world.payoff_range[HIGHEST]:
            raise ValueError("It needs the range of payoffs: give the game a payoff_range method")
        return self.world.payoff_range[HIGHEST if side else LOWEST]

    @property
    def action_names(self) -> tuple[str, ...]:
        """For explanations; compiled code has no text."""
        return self.world.action_names[self.role]

    def __repr__(self) -> str:
        """Its plain numbers. Those that do not apply to this game or method are left out."""
        shown = {}
        for name in _SHOWN:
            with suppress(AttributeError, IndexError, ValueError):
                value = getattr(self, name)
                shown[name] = round(value, 4) if isinstance(value, float) else value
        return as_call("now", shown)

    def __str__(self) -> str:
        return Now.__repr__(self)


class Noted(Part):
    """What every agent notes of a cycle, since it changes afterwards."""

    noted_cycle = Note(0)
    noted_state = Note(0)
    noted_next_state = Note(0)
    noted_partners = Note(0)
    noted_label = Note(0)
    noted_method = Note(0)


class Past(Now):
    """`now` as it was in the agent's last `learn`, for `explain`."""

    cycle = Field[int]("note.noted_cycle.int")
    state = Field[int]("note.noted_state.int")
    next_state = Field[int]("note.noted_next_state.int")


class Upcoming(Now):
    """`now` as it will be in the agent's next `choose`, if it is in this state. Python only."""

    __slots__ = ("state",)

    @classmethod
    def of(cls, now: Now, state: int) -> "Upcoming":
        made = object.__new__(cls)
        made.world, made.index, made.state = now.world, now.index, state
        return made

    @property
    def cycle(self) -> int:
        return self.world.cycle + 1
