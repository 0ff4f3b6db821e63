"""A room while it is in memory: its phones, its model and the round's clock."""

import asyncio
import math
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from ....agents.common.errors import InputError
from ....experiments.trials import error_text
from ..debrief.debrief import Debrief
from ..game.play import Play
from ..game.table import GameTable, replayed
from .room import Room

SILENCE = 5.0  # seconds, after which a phone counts as away
LINES_A_PLAYER = 3
REMOVED = "Your teacher has removed you from this room."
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
        self.is_starting = False
        self.used = time.monotonic()
        self.trouble = ""  # why the round cannot close
        self.restart_clock()

    # Phones

    def connect(self, player: int, line: Line) -> None:
        self.lines[player].append(line)
        for old in self.lines[player][:-LINES_A_PLAYER]:
            old.dismiss("You have opened this game on another page.")

    def is_here(self, player: int) -> bool:
        return any(time.monotonic() - line.heard < SILENCE for line in self.lines[player])

    def refresh(self, player: int | None = None) -> None:
        """Have a new view sent to one player's phones, or with no player to everybody's."""
        for lines in self.lines.values() if player is None else [self.lines[player]]:
            for line in lines:
                line.stale.set()

    def remove(self, player: int, why: str = REMOVED, kind: str = "removed") -> None:
        if not self.room.players[player].is_removed:
            self.room.record("removed", player=player)
        self.room.seat_latecomers()
        for line in self.lines[player]:
            line.dismiss(why, kind)
        self.refresh()

    def dismiss_all(self, why: str) -> None:
        for lines in self.lines.values():
            for line in lines:
                line.dismiss(why)

    # The clock

    @property
    def whole_time(self) -> float:
        play = self.room.live_play
        if play is None:
            return 0.0
        return float(play.plan.seconds) if play.plan.seconds else math.inf

    def restart_clock(self) -> None:
        self.left = self.whole_time
        self.is_waiting, self.must_close = False, False

    def clock(self) -> dict[str, Any]:
        play = self.room.live_play
        runs = play is not None and not (play.is_paused or self.is_waiting)
        return {"left": round(self.left, 1) if play and play.plan.seconds else None, "runs": runs}

    def tick(self, seconds: float) -> None:
        """Count the round's clock down. While no phone is heard, the round keeps its whole time."""
        if play := self.room.live_play:
            is_empty = not any(map(self.is_here, play.seats))
            if is_empty != self.is_waiting:
                self.left, self.is_waiting = self.whole_time, is_empty
                self.refresh()
            if not (play.is_paused or is_empty):
                self.left = max(0.0, self.left - seconds)
            self.advance()

    # Rounds

    def begin(self, setup: dict[str, Any], table: GameTable) -> None:
        self.room.record("game", **setup)
        self.table, self.trouble = Future(), ""
        self.table.set_result(table)
        for player in self.room.players:  # who came or went while the learners trained
            if player.is_removed and player.number in self.room.now.seats:
                self.room.record("removed", player=player.number)
        self.room.seat_latecomers()
        self.restart_clock()

    def advance(self) -> None:
        """Close the round, if that is due and the model is ready."""
        if not (play := self.room.live_play):
            return
        self.table = self.table or _builders.submit(replayed, play.setup, list(play.rounds))
        is_due = self.must_close or (not play.is_paused and (play.all_have_moved or not self.left))
        if self.table.done() and (error := self.table.exception()):
            self.trouble = f"{CANNOT_GO_ON} {error_text(error)}"  # type: ignore[arg-type]
        elif self.table.done() and is_due:
            self._close_round(play, self.table.result())

    def _close_round(self, play: Play, table: GameTable) -> None:
        try:
            played = table.play(play.players, play.moves)
        except Exception as error:  # in a user's method or game, most likely
            kind, event = "ended", {"fault": error_text(error)}
        else:
            kind, event = "round", played
        try:
            self.room.record(kind, **event)
        except InputError as error:  # the model is a round ahead, so it is built again
            self.table, self.trouble = None, str(error)
            return
        self.trouble = ""
        self.restart_clock()
        self.refresh()

    def debrief(self, activity: int) -> Debrief:
        """Return an activity's debrief. Its slow parts begin when it is first asked for."""
        if activity not in self.debriefs:
            loop = asyncio.get_running_loop()
            self.debriefs[activity] = Debrief(
                self.room.activities[activity], lambda: loop.call_soon_threadsafe(self.refresh)
            )
        return self.debriefs[activity]
