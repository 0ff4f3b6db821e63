"""Plays a stretch of a run again, on a separate model."""

import copy
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, TypeVar

from ...agents.code.fingerprint import is_library
from ...agents.common.errors import InputError
from ...agents.common.spec import Whole, checker
from ...agents.player import NOTHING_YET
from ..engine.mesa.collector import Collector
from ..engine.snapshots import difference, state_of
from ..measures.adding import CYCLE
from .checkpoints import Checkpoint
from .errors import CutShort, NoPast
from .timeline import Change, game_brought_by, is_bare, timeline_of, without_past

if TYPE_CHECKING:
    from ..base import CycleModel

T = TypeVar("T")
_whole = checker(Whole, "cycle")


def check_cycle(model: "CycleModel", cycle: Any, earliest: int = 0) -> int:
    if not earliest <= (cycle := _whole(cycle)) <= model.cycle:
        span = f"run from {earliest:,} to {model.cycle:,}"
        fault = f"Cycles {span}, not {cycle:,}." if model.cycle >= earliest else NOTHING_YET
        raise InputError(fault, "cycle")
    if cycle - earliest < (first := timeline_of(model).first):
        raise NoPast(
            f"This run was saved at cycle {first:,} with no whole log of its changes, "
            "as in format 1. What came before cannot be played again.",
            "cycle",
        )
    return cycle


class Replay:
    """`model` starts at a checkpoint no later than `since`, and makes the logged changes again.

    With `from_answers`, users' agents are not asked what they have answered before. Their own
    attributes then fall behind, so such a model is only for looking at.
    """

    title = "This run"

    def __init__(self, original: "CycleModel", since: int, from_answers: bool = False) -> None:
        past = timeline_of(original)
        if past.is_playing:
            raise InputError("The past can be played again between runs, but not during one.")
        past.log_writes()
        past.keep_first()
        if not past.checkpoints:
            raise NoPast("This model cannot be copied, so its past cannot be played again.")
        self.original, self.start = original, past.checkpoints.before(since)
        self.model = model_of(self.start, original)
        timeline = timeline_of(self.model)
        timeline.follow(past.log, made=self.start.applied)
        timeline.answers.source, timeline.answers.asks_again = past.answers, not from_answers

    def play_to(self, cycle: int, every: int | None = None) -> None:
        """Also makes the changes that followed that cycle."""
        self.play_just_to(cycle, every)
        if self.model.cycle == cycle:
            with self._failing_as_no_past():
                timeline_of(self.model).make_due_changes()

    def play_just_to(self, cycle: int, every: int | None = None) -> None:
        """Without the changes that followed that cycle."""
        model, timeline = self.model, timeline_of(self.model)
        with self._failing_as_no_past():
            while model.cycle < cycle:
                timeline.make_due_changes()
                left, model.running = timeline.next_stop(cycle) - model.cycle, True
                self._run(left, every or left)

    @contextmanager
    def _failing_as_no_past(self) -> Iterator[None]:
        try:
            yield
        except NoPast:
            raise
        except Exception as error:
            raise NoPast(f"{self.title} fails when it is played again: {error}") from error

    def _run(self, cycles: int, every: int) -> None:
        """Where an error in a hook cut a cycle short, the user went on from there. So does this."""
        try:
            self.model.run(cycles, every)
        except CutShort:
            if timeline_of(self.model).answers.asks_again:  # The hook may have done more by then.
                raise

    @property
    def is_certain(self) -> bool:
        return surely_repeats(self.original, self.start)

    def present(self) -> Checkpoint:
        """The state of the original now."""
        original = self.original
        return Checkpoint(original.cycle, len(timeline_of(original).log), state_of(original.world))

    def head_for_a_known_state(self) -> Checkpoint:
        """Return the original's next known state. No change that came after it will be made."""
        cycle = max(self.model.cycle, self.start.cycle + 1)
        applied, kept = len(timeline_of(self.model).log), timeline_of(self.original).checkpoints
        later = (each for each in kept if each.cycle >= cycle and each.applied >= applied)
        known = next(later, None) or self.present()
        timeline_of(self.model).follow_only(known.applied)
        return known

    def confirm(self) -> None:
        """Unless it surely repeats, play on to a state that is known, and compare.

        That uses up `model`.
        """
        if not self.is_certain:
            self.compare_with(self.head_for_a_known_state())

    def compare_with(self, known: Checkpoint) -> None:
        self.model.world.trace(0, None)
        self.play_to(known.cycle)
        if difference(self.model.world, known.evidence()):
            raise NoPast(
                f"Played again from cycle {self.start.cycle:,}, this run turns out otherwise by "
                f"cycle {known.cycle:,}, so that past cannot be shown. It depends on something "
                "besides its seed and its logged changes, such as a variable outside the model, "
                "or an attribute or code that was changed on the way."
            )

    def spare(self) -> "Replay":
        """A copy at the same point, which `confirm` may use up."""
        other = copy.copy(self)
        try:
            other.model = without_past(self.model)
        except Exception as error:
            raise NoPast(f"This model cannot be copied to check its past: {error}") from error
        return other

    def check(self) -> None:
        """As `confirm`, but leaves `model` where it is."""
        if not self.is_certain:
            self.spare().confirm()

    def detached(self) -> "CycleModel":
        """`model`, as a run of its own whose past is the original's."""
        timeline = timeline_of(self.model)
        timeline.take_past_of(timeline_of(self.original), self.model.cycle, len(timeline.log))
        return self.model


def find_in_past(original: "CycleModel", since: int, look: Callable[[Replay], T]) -> T:
    """Return what `look` finds in a replay, which it must confirm.

    Users' agents are asked again only if their answers alone do not lead to what happened.
    """
    if timeline_of(original).answers:
        with suppress(NoPast):
            return look(Replay(original, since, from_answers=True))
    return look(Replay(original, since))


def surely_repeats(original: "CycleModel", start: Checkpoint) -> bool:
    """Whether play from this checkpoint follows from the seed and the log alone."""
    past = timeline_of(original)
    past.check_code()
    own = original.settings.own_code() or not all(map(_is_built_in, past.log))
    is_whole = past.is_certain and start.cycle >= past.opened
    return is_whole and not own and is_bare(original) and not start.model


def model_at(original: "CycleModel", cycle: Any) -> "CycleModel":
    """A separate model after that cycle, with its rows, its log and its own past up to then."""
    cycle, past = check_cycle(original, cycle), timeline_of(original)
    ends = past.recording.rows[:, CYCLE]
    last_row = max([past.first, *map(int, ends[ends <= cycle][-1:])])
    replay = Replay(original, max(past.first, min(last_row, cycle - 1)))
    replay.play_to(last_row)
    model = replay.model
    timeline_of(model).recording = past.recording.until(last_row, model.world.width)
    model.watch(original.world.watched.tolist())
    replay.play_to(cycle)
    replay.check()
    if isinstance(original.datacollector, Collector):
        model.datacollector = original.datacollector.until(model)
    return replay.detached()


def model_of(checkpoint: Checkpoint, original: "CycleModel") -> "CycleModel":
    """A separate model at that checkpoint, with no rows."""
    if checkpoint.model:
        model = without_past(checkpoint.model)
    else:
        try:
            model = type(original).blank(original.settings)
        except InputError as error:
            raise NoPast(f"This run cannot be played again from its start. {error}") from error
        model.world.given = original.world.given
    if checkpoint.state:
        model.world.roster = copy.deepcopy(original.world.roster)  # with rules as they were fixed
        checkpoint.put_into(model)
    timeline, past = timeline_of(model), timeline_of(original)
    timeline.log = past.log[: checkpoint.applied]
    timeline.answers = past.answers.until(checkpoint.cycle)
    timeline.is_replay, timeline.checkpoints.room = True, 0
    model.world.keep_trail(original.world.trail_from)
    model.world.one_thread = original.world.one_thread
    model.world.compiling = original.world.compiling
    if is_library(type(model)):
        model.watch([])
    return model


def _is_built_in(change: Change) -> bool:
    """Whether an intervention brings in no user's code."""
    value = change["value"]
    if game := game_brought_by(change):
        return is_library(type(game.stage)) and not hasattr(game, "function")
    method = value["method"] if change["what"] == "paint" else value
    return change["what"] not in ("method", "paint") or isinstance(method, str)
