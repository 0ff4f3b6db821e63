"""A class, and the games and votes that it has had.

Every change is an event, which is stored first and then applied by its method `_on_KIND`. So
applying the stored events again gives the same room.
"""

import hashlib
import secrets
from dataclasses import dataclass
from typing import Any

from ....agents.common.errors import InputError
from ..game.play import Play, Round, Vote
from ..game.suspects import suspects_of
from . import nicknames
from .store import Event, Store

MAX_PLAYERS, MAX_JOINS, MAX_ACTIVITIES = 400, 1000, 50


@dataclass
class Student:
    number: int
    name: str
    is_removed: bool = False


class Room:
    def __init__(self, store: Store, code: str) -> None:
        self.store, self.code = store, code
        self.players: list[Student] = []
        self.activities: list[Any] = []  # each a Play or a Vote
        self.is_locked = False
        self.simulated: set[int] = set()  # the players whom a rehearsal has added
        self.trouble = ""  # why the latest event could not be stored
        self._by_token: dict[str, Student] = {}
        self._by_name: dict[str, Student] = {}
        self._applied = 0  # events
        try:
            for kind, event in store.events(code):
                self._apply(kind, event)
        except InputError:
            raise
        except Exception as error:  # a damaged event can fail in any way
            raise InputError(
                f"The room {code} is damaged, at its event {self._applied + 1}. Open a new room."
            ) from error

    def record(self, kind: str, **event: Any) -> None:
        try:
            self.store.append(self.code, self._applied, kind, event)
        except InputError as error:
            self.trouble = f"Nothing can be stored just now, so no move counts. {error}"
            raise
        self.trouble = ""
        self._apply(kind, event)

    def try_storing(self) -> None:
        """Find out whether a trouble has passed, even if nobody taps."""
        if self.trouble:
            self.store.write_format()
            self.trouble = ""

    def _apply(self, kind: str, event: Event) -> None:
        getattr(self, f"_on_{kind}")(**event)
        self._applied += 1

    @property
    def now(self) -> Any:
        """The latest activity, if there has been one."""
        return self.activities[-1] if self.activities else None

    @property
    def live_play(self) -> Play | None:
        return self.now if isinstance(self.now, Play) and not self.now.is_over else None

    @property
    def members(self) -> list[Student]:
        return [player for player in self.players if not player.is_removed]

    # What students do

    def player_with(self, token: str) -> Student | None:
        return self._by_token.get(_digest(token))

    def player_named(self, nickname: str) -> Student | None:
        """Return the real student in the room who has this nickname."""
        found = self._by_name.get(nicknames.as_it_looks(nicknames.tidied(nickname)))
        return None if not found or found.is_removed or found.number in self.simulated else found

    def join(self, token: str, nickname: str) -> Student:
        name = nicknames.tidied(nickname)
        if self.player_named(name):  # perhaps on another phone, which even a locked room allows
            raise InputError("That nickname is taken. Choose another.", "taken")
        if self.is_locked:
            raise InputError("This room is locked. Ask your teacher to let you in.")
        if nicknames.as_it_looks(name) in self._by_name or nicknames.is_reserved(name):
            raise InputError("That nickname is taken. Choose another.", "name")
        return self._add(token=_digest(token), name=name)

    def add_simulated(self) -> None:
        name = f"Simulated {len(self.simulated) + 1}"
        self._add(token=secrets.token_hex(32), name=name, is_simulated=True)

    def _add(self, **student: Any) -> Student:
        if len(self.members) >= MAX_PLAYERS or len(self.players) >= MAX_JOINS:
            raise InputError(f"This room is full. It holds {MAX_PLAYERS} players.")
        self.record("joined", **student)
        self.seat_latecomers()
        return self.players[-1]

    def change_phone(self, player: int, token: str) -> None:
        self.record("changed_phone", player=player, token=_digest(token))

    def welcome_back(self, player: int) -> None:
        """Give a student their seat again, if a learner has been holding it."""
        if (play := self.live_play) and player in play.held:
            self.record("seated", player=player, seat=play.seats[player])

    def seat_latecomers(self) -> None:
        """Give learners' seats to students who have none. Any left over wait for the next game."""
        if play := self.live_play:
            for player in (each.number for each in self.members if each.number not in play.seats):
                if (seat := play.free_seat()) is not None:
                    self.record("seated", player=player, seat=seat)

    def move(self, player: Student, round: int, action: int) -> None:
        """Record a student's move. Only the first for the open round counts."""
        play = self.live_play
        if play is None or round != play.round:
            raise InputError("That round had already closed, so this tap was not counted.")
        if (seat := play.seats.get(player.number)) is None:
            raise InputError("You have no seat in this game.")
        if not play.is_turn_of(seat) and seat not in play.moves:
            raise InputError("It is not your turn, so this tap was not counted.")
        if play.is_paused and seat not in play.moves:
            raise InputError("The game is paused, so this tap was not counted.")
        if action >= len(play.setup["actions"][play.setup["roles"][seat]]):
            raise InputError("There is no such action.")
        if seat not in play.moves:
            self.welcome_back(player.number)
            self.record("moved", seat=seat, action=action)

    def guess(self, player: Student, guesses: list[bool]) -> None:
        play = self.now
        if not isinstance(play, Play) or not play.is_over or play.is_revealed:
            raise InputError("Guesses are taken between the last round and the reveal.")
        if player.number not in play.seats or len(guesses) != len(suspects_of(play, player.number)):
            raise InputError("Make one guess for each partner.")
        if play.guesses.get(player.number) != guesses:
            self.record("guessed", player=player.number, guesses=guesses)

    def vote(self, player: Student, choice: int) -> None:
        vote = self.now
        if not isinstance(vote, Vote) or vote.is_over:
            raise InputError("The vote had already closed, so this tap was not counted.")
        if choice >= len(vote.setup["choices"]):
            raise InputError("There is no such choice.")
        if player.number not in vote.votes:
            self.record("voted", player=player.number, choice=choice)

    # Events

    def _on_joined(self, token: str, name: str, is_simulated: bool = False) -> None:
        self.players.append(player := Student(len(self.players), name))
        self._by_token[token] = self._by_name[nicknames.as_it_looks(name)] = player
        if is_simulated:
            self.simulated.add(player.number)

    def _on_changed_phone(self, player: int, token: str) -> None:
        others = {old: each for old, each in self._by_token.items() if each.number != player}
        self._by_token = others | {token: self.players[player]}

    def _on_removed(self, player: int) -> None:
        self.players[player].is_removed = True
        if self.now:
            self.now.leave(player)
        if not any(isinstance(each, Play) and each.has_rows_of(player) for each in self.activities):
            self._by_name.pop(nicknames.as_it_looks(self.players[player].name), None)

    def _on_locked(self, on: bool) -> None:
        self.is_locked = on

    def _on_game(self, **setup: Any) -> None:
        self.activities.append(Play(setup, self.simulated))

    def _on_seated(self, player: int, seat: int) -> None:
        self.now.sit(player, seat)

    def _on_held(self, players: list[int]) -> None:
        for player in players:
            self.now.hold(player)

    def _on_moved(self, seat: int, action: int) -> None:
        self.now.moves[seat] = action

    def _on_first_turn(self, **played: Round) -> None:
        self.now.add_first_turn(played)

    def _on_round(self, **played: Round) -> None:
        self.now.add_round(played)

    def _on_paused(self, on: bool) -> None:
        self.now.is_paused = on

    def _on_ended(self, fault: str = "") -> None:
        self.now.is_over, self.now.fault = True, fault

    def _on_guessed(self, player: int, guesses: list[bool]) -> None:
        self.now.guesses[player] = guesses

    def _on_revealed(self, activity: int) -> None:
        self.activities[activity].is_revealed = True

    def _on_vote(self, **setup: Any) -> None:
        self.activities.append(Vote(setup))

    def _on_voted(self, player: int, choice: int) -> None:
        self.now.votes[player] = choice


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
