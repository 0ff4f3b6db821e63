"""What a teacher can do in a room. Each method `do_x` carries out the command x."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import Field, StrictInt

from ....agents.common.errors import InputError, quoted
from ....agents.common.spec import Spec
from ...lessons.lesson import Lesson
from ..game.plan import GamePlan
from ..game.table import GameTable, set_up
from ..state import rehearsal
from ..state.live import Live, in_thread
from ..state.room import MAX_ACTIVITIES


class Command(Spec):
    do: Annotated[str, Field(max_length=20)]
    step: StrictInt = 0  # how many activities there had been, so that a second click does nothing
    number: Annotated[StrictInt, Field(ge=0)] = 0  # of a round, player, claim, lesson or activity
    turn: StrictInt | None = None  # within that round, if it has two
    on: bool = True
    plan: dict[str, Any] = {}


class Steering:
    def __init__(self, live: Live, lessons: Sequence[Lesson]) -> None:
        self.live, self.room, self.lessons = live, live.room, lessons

    async def carry_out(self, command: Command) -> None:
        if not hasattr(self, f"do_{command.do}"):
            raise InputError(f"A room cannot {quoted(command.do)}.")
        if command.step != len(self.room.activities):
            raise InputError("The room had moved on, so nothing was changed.")
        if waiting := getattr(self, f"do_{command.do}")(command):
            await waiting
        self.live.refresh()

    def _check_free(self) -> None:
        if self.live.is_starting or (self.room.now and not self.room.now.is_over):
            raise InputError("Something is under way in this room. End it first.")
        if len(self.room.activities) >= MAX_ACTIVITIES:
            raise InputError(f"A room holds {MAX_ACTIVITIES} games and votes. Open another.")
        if not self.room.members:
            raise InputError("Nobody has joined yet.")

    async def do_start(self, command: Command) -> None:
        self._check_free()
        plan, people = GamePlan.of(command.plan), [each.number for each in self.room.members]
        self.live.is_starting = True
        try:
            setup = await in_thread(set_up, plan, people)
            table = await in_thread(GameTable, setup)
        finally:
            self.live.is_starting = False
        if self.room.store.entry(self.room.code):
            self.live.begin(setup, table)
            self.live.debrief(command.step)

    def do_vote(self, command: Command) -> None:
        self._check_free()
        if command.number >= len(self.lessons):
            raise InputError("There is no such lesson.")
        shown = {"title", "question", "predict", "choices", "answer"}
        self.room.record("vote", **self.lessons[command.number].model_dump(include=shown))

    def do_start_clock(self, command: Command) -> None:
        self.live.has_read_rules = True

    def do_pause(self, command: Command) -> None:
        if self.room.live_play:
            self.room.record("paused", on=command.on)

    def do_close_round(self, command: Command) -> None:
        play = self.room.live_play
        if play and play.round == command.number and play.turn == command.turn:
            self.live.must_close = True
            self.live.advance()

    def do_end(self, command: Command) -> None:
        if self.room.now and not self.room.now.is_over:
            self.room.record("ended")

    def do_reveal(self, command: Command) -> None:
        activities = self.room.activities
        if command.number >= len(activities) or not activities[command.number].is_over:
            raise InputError("Only what is over can be revealed.")
        self.room.record("revealed", activity=command.number)

    def do_lock(self, command: Command) -> None:
        self.room.record("locked", on=command.on)

    def do_remove(self, command: Command) -> None:
        if command.number >= len(self.room.players):
            raise InputError("There is no such player.")
        self.live.remove(command.number)

    def do_allow_phone(self, command: Command) -> None:
        self.live.answer_claim(command.number, command.on)

    def do_rehearse(self, command: Command) -> None:
        """Add simulated students unless there are some, or with `on` false remove them all."""
        present = [each.number for each in self.room.members if each.number in self.room.simulated]
        if command.on and not present:
            for _ in range(rehearsal.CLASS_SIZE):
                self.room.add_simulated()
        if not command.on:
            for player in present:
                self.live.remove(player)
