"""Taking an agent's place."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

from ....agents.common.errors import InputError
from ....model.interface import dilemma_of
from ...jobs import Status
from ...messages import Request
from .playing import PlayingPage


class Seats(PlayingPage, ABC):
    """A page on which the user can play in an agent's place.

    `seat` is plain data: your agent, your score, your last move and the cycle that it ended.
    Looking at another cycle keeps it.
    """

    def do_seat(self, request: Request) -> Iterator[Status]:
        """Take the selected agent's place among "fresh", "trained" or "present" learners."""
        self.seat = None
        if request.name == "fresh":
            self.do_reset(request)
        if request.name == "trained":
            yield from self._go(max(self.run.cycle, self.trained_at()))
        if request.name != "leave":
            score = {"moves": 0, "yours": 0.0, "theirs": 0.0, "last": None}
            self.seat = {"agent": self.selected, "cycle": self.run.cycle, **score}
            if opponents := self._opponents():  # whose response is the thing to watch
                self.do_select(request.replace(value=opponents[0].index))

    @abstractmethod
    def trained_at(self) -> int:
        """The cycle from which learners count as trained."""

    def _opponents(self) -> list[Any]:
        assert self.seat
        you = self.model.players[self.seat["agent"]]
        is_bargain = self.kind == "bargaining"
        return [self.model.players[1 - you.index]] if is_bargain else list(you.partners)

    def do_move(self, request: Request) -> Iterator[Status]:
        """Play one cycle with your move. After a look at the past, go on from your last move."""
        if self.seat is None:
            raise InputError("Take a seat first.")
        if self.run.cycle < (latest := min(self.seat["cycle"], self.run.furthest)):
            yield from self._go(latest)
        self.run.intervene("force", request.value, self.seat["agent"])
        before = self._opponents()
        self.run.play(1)
        # Groups are dealt before a cycle is played, but links and cells change after it.
        are_dealt = self.kind == "dilemma" and "matching" in dilemma_of(self.model).society.rules
        self._add_to_score(self.seat, self._opponents() if are_dealt else before)

    def _add_to_score(self, seat: dict[str, Any], others: list[Any]) -> None:
        """Add the cycle just played to the seat's score, unless you sat it out."""
        you, seat["cycle"] = self.model.players[seat["agent"]], self.run.cycle
        if not others:
            seat["last"] = {"sat_out": True}
            self.run.intervene("force", None, seat["agent"])  # or it would wait for the next game
            return
        seat["last"] = {"action": int(you.action), "reward": float(you.reward)}
        seat["moves"] += 1
        seat["yours"] += float(you.reward)
        seat["theirs"] += float(sum(other.reward for other in others)) / len(others)
