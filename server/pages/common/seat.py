"""Taking an agent's place."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import Field

from ....agents.common.errors import InputError
from ....agents.common.spec import Number, Spec
from ....model.interface import dilemma_of, index_of
from ...jobs import Status
from ...messages import Request
from .playing import Cycle, PlayingPage


class SeatRecipe(Spec):
    agent: int
    cycle: Cycle  # from which your next move carries on
    # For each cycle that you played: that cycle, your action, your reward and your partners' mean.
    # The action is None if you sat the cycle out.
    played: list[tuple[Cycle, Annotated[int, Field(ge=0)] | None, Number, Number]]


class Seats(PlayingPage, ABC):
    """A page on which the user can play in an agent's place.

    `seat` is plain data, as in `SeatRecipe`. Looking at another cycle keeps it.
    """

    def rebuild(self, recipe: dict[str, Any]) -> Iterator[Status]:
        self.seat = None
        yield from super().rebuild(recipe)
        if recipe["seat"]:
            seat = SeatRecipe.of(recipe["seat"])
            self.seat = {**dict(seat), "agent": index_of(self.model, seat.agent)}

    def frame(self) -> dict[str, Any]:
        return {**super().frame(), "seat": self.seat and _score(self.seat)}

    def intervene(self, what: str, value: Any, agent: int | None) -> None:
        """A change gives up the later cycles, and so your moves in them."""
        super().intervene(what, value, agent)
        if self.seat and (now := self.run.cycle) < self.seat["cycle"]:
            played = [move for move in self.seat["played"] if move[0] <= now]
            self.seat = self.seat | {"cycle": now, "played": played}

    def do_seat(self, request: Request) -> Iterator[Status]:
        """Take the selected agent's place among "fresh", "trained" or "present" learners."""
        self.seat = None
        if request.name == "fresh":
            self.do_reset(request)
        if request.name == "trained":
            yield from self._go(max(self.run.cycle, self.trained_at()))
        if request.name != "leave":
            self.seat = {"agent": self.selected, "cycle": self.run.cycle, "played": []}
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
        if self.run.cycle < self.seat["cycle"]:
            yield from self._go(self.seat["cycle"])
        self.intervene("force", request.value, self.seat["agent"])
        before = self._opponents()
        self.run.play(1)
        # Groups are dealt before a cycle is played, but links and cells change after it.
        are_dealt = self.kind == "dilemma" and "matching" in dilemma_of(self.model).society.rules
        self._note_move(self.seat, self._opponents() if are_dealt else before)

    def _note_move(self, seat: dict[str, Any], others: list[Any]) -> None:
        """Add the cycle just played to the seat's record."""
        you, now = self.model.players[seat["agent"]], self.run.cycle
        move: tuple[int, int | None, float, float] = now, None, 0.0, 0.0
        if others:
            theirs = float(sum(other.reward for other in others)) / len(others)
            move = now, int(you.action), float(you.reward), theirs
        else:  # You sat out, and your move would wait for the next game.
            self.intervene("force", None, seat["agent"])
        self.seat = seat | {"cycle": now, "played": [*seat["played"], move]}


def _score(seat: dict[str, Any]) -> dict[str, Any]:
    """Return the seat as the page shows it: the totals, and the last move."""
    moves = [move for move in seat["played"] if move[1] is not None]
    last = None
    if seat["played"]:
        _, action, reward, _ = seat["played"][-1]
        last = {"sat_out": True} if action is None else {"action": action, "reward": reward}
    return {
        "agent": seat["agent"],
        "cycle": seat["cycle"],
        "moves": len(moves),
        "yours": sum(yours for _, _, yours, _ in moves),
        "theirs": sum(theirs for _, _, _, theirs in moves),
        "last": last,
    }
