"""The record of one game: who sits where, what has been played, and what is guessed."""

from collections import Counter
from typing import Any, NamedTuple

from .plan import GamePlan

MOST_GUESSES = 8
PERSON, ABSENT, LEARNER = "person", "absent", "learner"  # who made a move
Round = dict[str, Any]  # as `GameTable.play` gives it


class Suspect(NamedTuple):
    """A partner, of whom a student guesses whether it was a learner."""

    title: str
    seat: int
    rounds: list[Round]


class Play:
    """One game in a room. `setup` is what `table.set_up` fixed at its start."""

    kind = "game"

    def __init__(self, setup: dict[str, Any]) -> None:
        self.setup, self.plan = setup, GamePlan.of(setup["plan"])
        self.players: list[int | None] = list(setup["players"])  # by seat; None is a learner
        self.seats = {
            player: seat for seat, player in enumerate(self.players) if player is not None
        }
        self.rounds: list[Round] = []
        self.moves: dict[int, int] = {}  # in the open round, by seat
        self.scores: dict[int, float] = Counter()  # type: ignore[assignment]  # by player
        self.played: dict[int, int] = Counter()  # how many rounds, likewise
        self.guesses: dict[int, list[bool]] = {}
        self.is_paused = self.is_over = self.is_revealed = False
        self.fault = ""  # why it ended early, or cannot go on

    @property
    def round(self) -> int:
        """The number of the open round, counting from 1."""
        return len(self.rounds) + 1

    @property
    def all_have_moved(self) -> bool:
        return 0 < len(self.seats) == len(self.moves)

    @property
    def is_bargain(self) -> bool:
        """Whether two roles play in pairs."""
        setup = self.setup
        return len(setup["actions"]) > 1 and all(len(each) == 1 for each in setup["links"])

    def add_round(self, played: Round) -> None:
        self.rounds.append(played)
        for player, reward in zip(played["players"], played["rewards"], strict=True):
            if player is not None:
                self.scores[player] += reward
                self.played[player] += 1
        self.moves, self.is_over = {}, len(self.rounds) >= self.setup["rounds"]

    def sit(self, player: int, seat: int) -> None:
        self.players[seat], self.seats[player] = player, seat

    def leave(self, player: int) -> None:
        if player in self.seats and not self.is_over:
            seat = self.seats.pop(player)
            self.players[seat] = None
            self.moves.pop(seat, None)

    def free_seat(self) -> int | None:
        """Return a learner's seat for a latecomer, or None if there is none.

        A seat that a person has left comes first, and then one with people around it.
        """

        def appeal(seat: int) -> tuple[bool, int]:
            around = sum(self.players[other] is not None for other in self.setup["links"][seat])
            return self.setup["players"][seat] is not None, around

        free = (seat for seat, player in enumerate(self.players) if player is None)
        return max(free, key=appeal, default=None)

    def partners(self, seat: int, played: Round) -> list[int]:
        return played.get("links", self.setup["links"])[seat]

    def button(self, seat: int, played: Round) -> str:
        """Return what this seat played, as its button words it."""
        return self.setup["buttons"][self.setup["roles"][seat]][played["actions"][seat]]

    def rounds_of(self, player: int) -> list[Round]:
        """Return the rounds that a person has played, which are all since they sat down."""
        return self.rounds[len(self.rounds) - self.played[player] :]

    def suspects(self, player: int) -> list[Suspect]:
        """Return the partners about whom this player is asked to guess."""
        seat, rounds = self.seats[player], self.rounds_of(player)
        if rounds and "links" not in rounds[0]:
            partners = enumerate(self.setup["links"][seat][:MOST_GUESSES], 1)
            return [Suspect(f"Partner {number}", other, rounds) for number, other in partners]
        found = []
        for number, played in enumerate(rounds, self.round - len(rounds)):
            others = self.partners(seat, played)
            for place, other in enumerate(others, 1):
                who = f"Partner {place}" if len(others) > 1 else "Your partner"
                found.append(Suspect(f"{who} in round {number}", other, [played]))
        return found[-MOST_GUESSES:]


def moved_by(seat: int, played: Round) -> str:
    if played["players"][seat] is None:
        return LEARNER
    return PERSON if seat in played["moved"] else ABSENT


def was_learner(suspect: Suspect) -> bool:
    """Return whether a learner had the suspect's seat for more than half of its rounds."""
    return 2 * rounds_as_learner(suspect) > len(suspect.rounds)


def rounds_as_learner(suspect: Suspect) -> int:
    return sum(each["players"][suspect.seat] is None for each in suspect.rounds)


class Vote:
    """A class's vote on a lesson's prediction."""

    kind = "vote"

    def __init__(self, setup: dict[str, Any]) -> None:
        self.setup = setup
        self.votes: dict[int, int] = {}  # by player
        self.is_over = self.is_revealed = False

    def leave(self, player: int) -> None:
        if not self.is_over:
            self.votes.pop(player, None)

    def counts(self) -> list[int]:
        counted = Counter(self.votes.values())
        return [counted[choice] for choice in range(len(self.setup["choices"]))]
