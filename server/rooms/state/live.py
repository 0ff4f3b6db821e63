"""A room while it is in memory: its phones, its model and the round's clock."""

import asyncio
import math
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from ....agents.common.errors import InputError
from ....agents.round import FIRST_MOVER
from ....experiments.trials import error_text
from ..debrief.debrief import Debrief
from ..game.play import Play
from ..game.table import GameTable, replayed
from . import rehearsal
from .claims import Claims
from .room import Room

SILENCE = 5.0  # seconds, after which a phone counts as away
LINES_A_PLAYER = 3
REMOVED = "Your teacher has removed you from this room."
CLOSED = "Your teacher has closed this room. If it is reopened, this page goes back in."
CANNOT_GO_ON = (
    "This game cannot go on. If it used --load-methods, start the server with that again."
)
_builders = ThreadPoolExecutor(2)  # building and training take too long for the event loop


async def in_thread(work: Callable[..., Any], *arguments: Any) -> Any:
    """Return the result of slow work, done off the event loop. Any failure is an InputError."""
    try:
        return await asyncio.wrap_future(_builders.submit(work, *arguments))
    except InputError:
        raise
    except Exception as error:  # in a user's method or game, most likely
        raise InputError(error_text(error)) from None


class Line:
    """One phone's connection. `stale` is set whenever it has something new to show."""

    def __init__(self) -> None:
        self.stale, self.heard = asyncio.Event(), time.monotonic()
        self.farewell: InputError | None = None  # if set, it is told this and dropped

    def dismiss(self, why: str, kind: str | None = None) -> None:
        self.farewell = InputError(why, kind)
        self.stale.set()


class Live:
    def __init__(self, room: Room) -> None:
        self.room = room
        self.lines: dict[int, list[Line]] = defaultdict(list)  # by player
        self.table: Future[GameTable] | None = None  # of the game under way
        self.debriefs: dict[int, Debrief] = {}  # by activity
        self.claims = Claims()
        self.is_starting = False
        self.has_read_rules = False  # The first round's clock waits for the teacher to say so.
        self._clock_ran = False  # at the last tick
        self.used = time.monotonic()
        self.trouble = ""  # why the game's model cannot be built
        self.open_turn()

    # Phones

    def connect(self, player: int, line: Line) -> None:
        self.lines[player].append(line)
        for old in self.lines[player][:-LINES_A_PLAYER]:
            old.dismiss("You have opened this game on another page.")
        self._welcome_back(player)

    def hear(self, player: int, line: Line) -> None:
        """Note a sign of life. A phone that had gone silent may never have lost its connection."""
        if not self.is_here(player):
            self._welcome_back(player)
            line.stale.set()
        line.heard = time.monotonic()

    def _welcome_back(self, player: int) -> None:
        with suppress(InputError):  # The teacher is told if nothing can be stored.
            self.room.welcome_back(player)

    def is_here(self, player: int) -> bool:
        heard = (time.monotonic() - line.heard < SILENCE for line in self.lines[player])
        return player in self.room.simulated or any(heard)

    def answer_claim(self, number: int, is_allowed: bool) -> None:
        claim = self.claims.answer(number, is_allowed)
        if is_allowed:
            self.room.change_phone(claim.player, claim.token)
            for line in self.lines[claim.player]:
                line.dismiss("Your teacher has moved your seat to another phone.", "removed")

    def refresh(self, player: int | None = None) -> None:
        """Have a new view sent to one player's phones, or with no player to everybody's."""
        for lines in self.lines.values() if player is None else [self.lines[player]]:
            for line in lines:
                line.stale.set()

    def remove(self, player: int, why: str = REMOVED, kind: str = "removed") -> None:
        if not self.room.players[player].is_removed:
            self.room.record("removed", player=player)
        self.claims.drop(lambda claim: claim.player == player)
        self.room.seat_latecomers()
        for line in self.lines[player]:
            line.dismiss(why, kind)
        self.refresh()

    def dismiss_all(self) -> None:
        for lines in self.lines.values():
            for line in lines:
                line.dismiss(CLOSED, "closed")

    # The clock

    @property
    def whole_time(self) -> float:
        play = self.room.live_play
        if play is None:
            return 0.0
        return float(play.plan.seconds) if play.plan.seconds else math.inf

    def open_turn(self) -> None:
        self.left = self.whole_time
        self.is_waiting, self.must_close = False, False
        self.stakes: dict[Any, dict[str, Any]] = {}  # what phones are told of this turn's moves

    @property
    def awaits_start(self) -> bool:
        """Whether the class is still reading the rules of a game that has a clock."""
        play = self.room.live_play
        return bool(play and play.plan.seconds and not (play.rounds or self.has_read_rules))

    @property
    def _clock_runs(self) -> bool:
        play = self.room.live_play
        is_held_up = self.is_waiting or self.awaits_start or self.room.trouble
        return play is not None and not (play.is_paused or is_held_up)

    def clock(self) -> dict[str, Any]:
        is_shown = math.isfinite(self.left) and self.room.live_play and not self.awaits_start
        return {"left": round(self.left, 1) if is_shown else None, "runs": self._clock_runs}

    def tick(self, seconds: float) -> None:
        """Count the turn's clock down. While no phone is heard, the turn keeps its whole time."""
        with suppress(InputError):
            self.room.try_storing()
            rehearsal.act(self.room, seconds)
        if play := self.room.live_play:
            is_empty = not any(map(self.is_here, play.seats))
            if is_empty != self.is_waiting:
                self.left, self.is_waiting = self.whole_time, is_empty
            if self._clock_runs != self._clock_ran:
                self._clock_ran = self._clock_runs
                self.refresh()
            if self._clock_runs:
                self.left = max(0.0, self.left - seconds)
            self.advance()

    # Rounds

    def begin(self, setup: dict[str, Any], table: GameTable) -> None:
        self.room.record("game", **setup)
        self.table, self.trouble, self.has_read_rules = Future(), "", False
        self.table.set_result(table)
        for player in self.room.players:  # who came or went while the learners trained
            if player.is_removed and player.number in self.room.now.seats:
                self.room.record("removed", player=player.number)
        self.room.seat_latecomers()
        self.open_turn()
        self._hold([player for player in self.room.now.seats if not self.is_here(player)])

    def _hold(self, players: list[int]) -> None:
        """Let learners play for these students, or their partners would meet one move for ever."""
        if players and self.room.live_play:
            self.room.record("held", players=players)

    def advance(self) -> None:
        """Close the turn, if that is due and the model is ready. A round has one turn, or two."""
        if not (play := self.room.live_play):
            return
        self.table = self.table or _builders.submit(replayed, play.setup, list(play.rounds))
        is_due = self.must_close or (not play.is_paused and (play.all_have_moved or not self.left))
        if self.table.done() and (error := self.table.exception()):
            self.trouble = f"{CANNOT_GO_ON} {error_text(error)}"  # type: ignore[arg-type]
        elif self.table.done() and is_due:
            self._close_turn(play, self.table.result())

    def _close_turn(self, play: Play, table: GameTable) -> None:
        try:
            kind, event = _next_event(play, table)
        except Exception as error:  # in a user's method or game, most likely
            kind, event = "ended", {"fault": error_text(error)}
        try:
            self.room.record(kind, **event)
        except InputError:  # The model is a round ahead, so it is built again.
            self.table = None
            return
        with suppress(InputError):
            self._hold(play.overdue() if kind == "round" else [])
        self.trouble = ""
        self.open_turn()
        self.refresh()

    def debrief(self, activity: int) -> Debrief:
        """Return an activity's debrief. Its slow parts begin when it is first asked for."""
        if activity not in self.debriefs:
            loop = asyncio.get_running_loop()
            self.debriefs[activity] = Debrief(
                self.room.activities[activity], lambda: loop.call_soon_threadsafe(self.refresh)
            )
        return self.debriefs[activity]


def _next_event(play: Play, table: GameTable) -> tuple[str, dict[str, Any]]:
    """Play the open turn, and return the kind of event that this is, and its data."""
    if play.turn == FIRST_MOVER:
        return "first_turn", table.play_first_turn(play.players, play.moves)
    played = table.play(play.movers(), play.moves, play.first_turn)
    return "round", played | {"workings": table.workings(play.setup["buttons"])}
