"""The record of one game: who sits where, what has been played, and what is guessed."""

from collections import Counter
from collections.abc import Container
from typing import Any, NamedTuple

from .plan import GamePlan

MOST_GUESSES = 8
MOST_MISSED = 2  # rounds in a row without a move, after which a learner holds the seat
# Who made a move. A stand-in is a learner that holds a student's seat.
PERSON, SIMULATED, ABSENT, STAND_IN = "person", "simulated", "absent", "stand-in"
LEARNER = "learner"
Round = dict[str, Any]  # as `GameTable.play` gives it


class Suspect(NamedTuple):
    """A partner, of whom a student guesses whether it was a learner."""

    title: str
    seat: int
    rounds: list[Round]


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
    def all_have_moved(self) -> bool:
        return 0 < len(self.seats) - len(self.held) == len(self.moves)

    @property
    def is_bargain(self) -> bool:
        """Whether two roles play in pairs."""
        setup = self.setup
        return len(setup["actions"]) > 1 and all(len(each) == 1 for each in setup["links"])

    def awaits(self, player: int) -> bool | None:
        """Return whether this player owes a move or a guess, or None if they have no part now."""
        if self.is_revealed or player not in self.seats:
            return None
        if self.is_over:
            return player not in self.guesses if self.played[player] else None
        return None if player in self.held else self.seats[player] not in self.moves

    def add_round(self, played: Round) -> None:
        self.rounds.append(played | {"held": {self.seats[each]: each for each in self.held}})
        moved = {*played["moved"]}
        for seat, player in enumerate(played["players"]):
            if player is not None:
                self.scores[player] += played["rewards"][seat]
                self.played[player] += 1
                self.missed[player] = 0 if seat in moved else self.missed[player] + 1
        self.moves, self.is_over = {}, len(self.rounds) >= self.setup["rounds"]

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
            self.moves.pop(seat, None)
            self.held.discard(player)

    def overdue(self) -> list[int]:
        """Return those who have missed so many rounds that a learner should hold their seat."""
        sitting = self.seats.keys() - self.held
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
        return bool(self.played[player]) or any(player in r["held"].values() for r in self.rounds)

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

    def suspects(self, player: int) -> list[Suspect]:
        """Return the partners about whom this player is asked to guess."""
        seat = self.seats[player]
        numbered = enumerate(self.rounds, 1)
        rounds = {number: each for number, each in numbered if each["players"][seat] == player}
        if rounds and "links" not in self.rounds[0]:
            partners = enumerate(self.setup["links"][seat][:MOST_GUESSES], 1)
            return [Suspect(f"Partner {n}", other, [*rounds.values()]) for n, other in partners]
        found = []
        for number, played in rounds.items():
            others = self.partners(seat, played)
            for place, other in enumerate(others, 1):
                who = f"Partner {place}" if len(others) > 1 else "Your partner"
                found.append(Suspect(f"{who} in round {number}", other, [played]))
        return found[-MOST_GUESSES:]


def was_learner(suspect: Suspect) -> bool | None:
    """Return whether a learner had the suspect's seat, or None if it shared it with a person."""
    return {0: False, len(suspect.rounds): True}.get(rounds_as_learner(suspect))


def rounds_as_learner(suspect: Suspect) -> int:
    return sum(each["players"][suspect.seat] is None for each in suspect.rounds)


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
