"""The record of one game: who sits where, what has been played, and what is guessed."""

from collections import Counter
from collections.abc import Container
from typing import Any

from ....agents.round import FIRST_MOVER, SECOND_MOVER
from .plan import GamePlan
from .seating import twin

MOST_MISSED = 2  # rounds in a row without a move, after which a learner holds the seat
# Who made a move. A stand-in is a learner that holds a student's seat.
PERSON, SIMULATED, ABSENT, STAND_IN = "person", "simulated", "absent", "stand-in"
LEARNER = "learner"
Round = dict[str, Any]  # as `GameTable.play` gives it


class Play:
    """One game in a room. `setup` is what `table.set_up` fixed at its start."""

    kind = "game"

    def __init__(self, setup: dict[str, Any], simulated: Container[int] = ()) -> None:
        self.setup, self.plan = setup, GamePlan.of(setup["plan"])
        self.largest_group = 1 + max(map(len, setup["links"]))  # a seat and its partners
        self.simulated = simulated  # the players who are no real students
        self.players: list[int | None] = list(setup["players"])  # by seat; None is a learner
        self.seats = {
            player: seat for seat, player in enumerate(self.players) if player is not None
        }
        self.held: set[int] = set()  # the players whose seats learners hold until they return
        self.missed: dict[int, int] = Counter()  # rounds in a row without a move, by player
        self.rounds: list[Round] = []
        self.moves: dict[int, int] = {}  # in the open round, by seat
        # Where roles take turns: the open round's first moves, once they have all been made.
        self.first_turn: Round | None = None
        self.is_swapped = False  # whether all sit in the twins of their first seats
        self.scores: dict[int, float] = Counter()  # type: ignore[assignment]  # by player
        self.played: dict[int, int] = Counter()  # how many rounds, likewise
        self.guesses: dict[int, list[bool]] = {}
        self.is_paused = self.is_over = self.is_revealed = False
        self.fault = ""  # why it ended early, or cannot go on

    @property
    def title(self) -> str:
        return self.setup["words"]["title"]

    @property
    def round(self) -> int:
        """The number of the open round, counting from 1."""
        return len(self.rounds) + 1

    @property
    def is_sequential(self) -> bool:
        return self.setup.get("is_sequential", False)

    @property
    def turn(self) -> int | None:
        """The role that is to move now, or None if all move at once."""
        if not self.is_sequential:
            return None
        return SECOND_MOVER if self.first_turn else FIRST_MOVER

    def is_turn_of(self, seat: int) -> bool:
        return self.turn in (None, self.setup["roles"][seat])

    @property
    def all_have_moved(self) -> bool:
        """Whether anybody is playing, and the open turn waits for none of them."""
        seats = [seat for player, seat in self.seats.items() if player not in self.held]
        return bool(seats) and all(seat in self.moves for seat in filter(self.is_turn_of, seats))

    @property
    def is_bargain(self) -> bool:
        """Whether two roles play in pairs, and at once."""
        are_pairs = all(len(each) == 1 for each in self.setup["links"])
        return len(self.setup["actions"]) > 1 and are_pairs and not self.is_sequential

    def awaits(self, player: int) -> bool | None:
        """Return whether this player owes a move or a guess, or None if they have no part now."""
        if self.is_revealed or player not in self.seats:
            return None
        if self.is_over:
            return player not in self.guesses if self.played[player] else None
        if player in self.held or not self.is_turn_of(self.seats[player]):
            return None
        return self.seats[player] not in self.moves

    def add_first_turn(self, played: Round) -> None:
        self.first_turn = played | {"held": self._held_seats()}

    def movers(self) -> list[int | None]:
        """Return who counts as playing each seat in the open round. A first move is final."""
        if not self.first_turn:
            return list(self.players)
        return [
            now if self.is_turn_of(seat) else self.first_turn["players"][seat]
            for seat, now in enumerate(self.players)
        ]

    def _held_seats(self) -> dict[int, int]:
        """Return by seat the players for whom learners move in the open round."""
        held = {self.seats[each]: each for each in self.held if self.is_turn_of(self.seats[each])}
        return held | (self.first_turn["held"] if self.first_turn else {})

    def add_round(self, played: Round) -> None:
        self.rounds.append(played | {"held": self._held_seats(), "is_swapped": self.is_swapped})
        moved = {*played["moved"]}
        for seat, player in enumerate(played["players"]):
            if player is not None:
                self.scores[player] += played["rewards"][seat]
                self.played[player] += 1
                self.missed[player] = 0 if seat in moved else self.missed[player] + 1
        self.moves, self.first_turn = {}, None
        self.is_over = len(self.rounds) >= self.setup["rounds"]
        if self.plan.swap and len(self.rounds) % self.plan.swap == 0 and not self.is_over:
            self._swap_roles()

    def _swap_roles(self) -> None:
        self.players = [self.players[twin(seat)] for seat in range(len(self.players))]
        self.seats = {player: twin(seat) for player, seat in self.seats.items()}
        self.is_swapped = not self.is_swapped

    # Comings and goings

    def sit(self, player: int, seat: int) -> None:
        """Seat a latecomer, or someone who is back."""
        self.players[seat], self.seats[player] = player, seat
        self.held.discard(player)

    def hold(self, player: int) -> None:
        self.players[self.seats[player]] = None
        self.held.add(player)

    def leave(self, player: int) -> None:
        if player in self.seats and not self.is_over:
            seat = self.seats.pop(player)
            self.players[seat] = None
            if self.is_turn_of(seat):
                self.moves.pop(seat, None)
            self.held.discard(player)

    def overdue(self) -> list[int]:
        """Return those who have missed so many rounds that a learner should hold their seat."""
        sitting = (self.seats.keys() - self.held) & {*self.rounds[-1]["players"]}
        return sorted(player for player in sitting if self.missed[player] >= MOST_MISSED)

    def free_seat(self) -> int | None:
        """Return a learner's seat for a latecomer, or None if none can be spared.

        A seat that a person has left comes first, and then one with people around it. One learner
        stays, unless the plan wanted none.
        """

        def appeal(seat: int) -> tuple[bool, int]:
            around = sum(self.players[other] is not None for other in self.setup["links"][seat])
            return self.setup["players"][seat] is not None, around

        free = sorted({*range(len(self.players))} - {*self.seats.values()})
        return max(free, key=appeal) if len(free) > (self.plan.learners != 0) else None

    # What has been played

    def seat_in(self, played: Round, player: int) -> int:
        """Return where this player's present seat was in that round, before any swap."""
        seat = self.seats[player]
        return seat if played["is_swapped"] == self.is_swapped else twin(seat)

    def owner_of(self, seat: int, played: Round) -> int | None:
        """Return the player whose seat this was in that round, even if a learner held it."""
        return played["held"].get(seat, played["players"][seat])

    def moved_by(self, seat: int, played: Round) -> str:
        if (player := played["players"][seat]) is None:
            return STAND_IN if seat in played["held"] else LEARNER
        if seat not in played["moved"]:
            return ABSENT
        return SIMULATED if player in self.simulated else PERSON

    def has_rows_of(self, player: int) -> bool:
        turns = [*self.rounds, self.first_turn] if self.first_turn else self.rounds
        return any(player in each["players"] or player in each["held"].values() for each in turns)

    def too_late_to_fit(self) -> set[int]:
        """Return those who got their seat when the game's state had already moved on."""
        if not (self.rounds and self.rounds[0]["state"]):
            return set()
        owners = [{*each["players"], *each["held"].values()} for each in self.rounds]
        return set().union(*owners) - owners[0] - {None}

    def can_be_fitted(self) -> bool:
        """Return whether any real student, who did not come too late, made a move."""
        movers = {each["players"][seat] for each in self.rounds for seat in each["moved"]}
        return any(player not in self.simulated for player in movers - self.too_late_to_fit())

    def partners(self, seat: int, played: Round) -> list[int]:
        return played.get("links", self.setup["links"])[seat]

    def before(self, number: int) -> dict[str, Any]:
        """Return the traits and partners that players saw before this round, or {} if none."""
        return (self.rounds[number - 2] if number > 1 else self.setup).get("ahead", {})

    def button(self, seat: int, played: Round) -> str:
        """Return what this seat played, as its button words it."""
        return self.setup["buttons"][self.setup["roles"][seat]][played["actions"][seat]]


class Vote:
    """A class's vote on a lesson's prediction."""

    kind = "vote"

    def __init__(self, setup: dict[str, Any]) -> None:
        self.setup = setup
        self.votes: dict[int, int] = {}  # by player
        self.is_over = self.is_revealed = False

    @property
    def title(self) -> str:
        """A lesson's own title may give its answer away."""
        return self.setup["title"] if self.is_revealed else "Your prediction"

    def awaits(self, player: int) -> bool | None:
        return None if self.is_over else player not in self.votes

    def leave(self, player: int) -> None:
        if not self.is_over:
            self.votes.pop(player, None)

    def counts(self) -> list[int]:
        counted = Counter(self.votes.values())
        return [counted[choice] for choice in range(len(self.setup["choices"]))]
