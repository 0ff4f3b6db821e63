"""Plays a stretch of a run again, on a separate model."""

import copy
import warnings
from typing import Any

from ...agents.code.fingerprint import is_library
from ...agents.common.errors import InputError
from ...agents.common.spec import Whole, checker
from ...agents.parts import Table
from ...agents.player import NOTHING_YET
from ..engine.mesa.collector import Collector
from ..engine.snapshots import difference, state_of
from ..measures.adding import CYCLE
from ..worlds.interventions import TablesReset
from .checkpoints import Checkpoint, is_bare, without_past

BY_ITSELF = "its own code"  # in the log, for a change that a step or an agent made
_whole = checker(Whole, "cycle")


class NoPast(InputError):
    """That part of a run cannot be played again exactly."""


def check_cycle(model: Any, cycle: Any, earliest: int = 0) -> int:
    if not earliest <= (cycle := _whole(cycle)) <= model.cycle:
        span = f"run from {earliest:,} to {model.cycle:,}"
        fault = f"Cycles {span}, not {cycle:,}." if model.cycle >= earliest else NOTHING_YET
        raise InputError(fault, "cycle")
    if cycle - earliest < model._past.first:
        raise NoPast(
            f"This run was saved at cycle {model._past.first:,} with no whole log of its changes, "
            "as in format 1. What came before cannot be played again.",
            "cycle",
        )
    return cycle


class Replay:
    """`model` starts at a checkpoint no later than `since`, and makes the logged changes again."""

    title = "This run"

    def __init__(self, original: Any, since: int) -> None:
        if original._past.is_playing:
            raise InputError("The past can be played again between runs, but not during one.")
        original._past.log_writes(original)
        original._past.keep_first(original)
        self.original, self.log = original, list(original._log)
        if not original._past.checkpoints:
            raise NoPast("This model cannot be copied, so its past cannot be played again.")
        self.start = original._past.before(since)
        self.applied, self.model = self.start.applied, model_of(self.start, original)

    def play_to(self, cycle: int, every: int | None = None, applied: int | None = None) -> None:
        """Also makes the changes that followed that cycle, up to the first `applied` of the log."""
        try:
            while self.applied < (len(self.log) if applied is None else applied):
                if (entry := self.log[self.applied])["cycle"] > cycle:
                    break
                self._run(entry["cycle"], every)
                self._apply(entry)
            self._run(cycle, every)
        except Exception as error:
            raise NoPast(f"{self.title} fails when it is played again: {error}") from error

    def play_just_to(self, cycle: int, every: int | None = None) -> None:
        """Without the changes that followed that cycle."""
        self.play_to(cycle, every, sum(entry["cycle"] < cycle for entry in self.log))

    def _run(self, until: int, every: int | None) -> None:
        while (left := until - self.model.cycle) > 0:
            self.model.running = True
            self.model.run(left, every or left)

    def _apply(self, entry: dict[str, Any]) -> None:
        """What the model's own code did, it does again by itself."""
        model, what, agent = self.model, entry["what"], entry["agent"]
        self.applied += 1
        if entry.get("by") == BY_ITSELF:
            return
        table = None if agent is None else model.world.declared_by(agent).get(what)
        if isinstance(table, Table):
            value = entry["value"]  # as it was written, which may be infinite
            at, to = (tuple(value["at"]), value["to"]) if isinstance(value, dict) else ((), value)
            model.world.storage.table_of(table, agent)[at] = to
            model._log.append(entry)
            return
        with warnings.catch_warnings(action="ignore", category=TablesReset):
            model.intervene(what, entry["value"], agent)

    @property
    def is_certain(self) -> bool:
        return surely_repeats(self.original, self.start)

    def known_from(self, cycle: int, applied: int) -> Checkpoint:
        """The first state of the original from that point on, against which to check."""
        original = self.original
        later = (c for c in original._past.checkpoints if c.cycle >= cycle and c.applied >= applied)
        known = next((each for each in later if each.cycle > self.start.cycle), None)
        return known or Checkpoint(original.cycle, len(self.log), state_of(original.world))

    def confirm(self) -> None:
        """Unless it surely repeats, play on to a state that is known, and compare.

        That uses up `model`.
        """
        if not self.is_certain:
            self.compare_with(self.known_from(self.model.cycle, self.applied))

    def compare_with(self, known: Checkpoint) -> None:
        self.model.world.trace(0, None)
        self.play_to(known.cycle, applied=known.applied)
        if difference(self.model.world, known.evidence()):
            raise NoPast(
                f"Played again from cycle {self.start.cycle:,}, this run turns out otherwise by "
                f"cycle {known.cycle:,}, so that past cannot be shown. It depends on something "
                "besides its seed and its logged changes, such as a variable outside the model, "
                "or an attribute or code that was changed on the way."
            )

    def confirmed(self) -> Any:
        """`model`, once it is known to be true."""
        model = self.model
        if not self.is_certain:
            try:
                self.model = without_past(model)
            except Exception as error:
                raise NoPast(f"This model cannot be copied to check its past: {error}") from error
            self.confirm()
        return model


def surely_repeats(original: Any, start: Checkpoint) -> bool:
    """Whether play from this checkpoint follows from the seed and the log alone."""
    past = original._past
    past.check_code(original.world)
    own = original.settings.own_code() or not all(map(_is_built_in, original._log))
    is_whole = past.is_certain and start.cycle >= past.opened
    return is_whole and not own and is_bare(original) and not start.model


def model_at(original: Any, cycle: Any) -> Any:
    """With its rows, its log and its own past up to then."""
    cycle, ends = check_cycle(original, cycle), original._recording.rows[:, CYCLE]
    last_row = max([original._past.first, *map(int, ends[ends <= cycle][-1:])])
    replay = Replay(original, max(original._past.first, min(last_row, cycle - 1)))
    replay.play_to(last_row)
    model = replay.model
    model._recording = original._recording.until(last_row, model.world.width)
    model.watch(original.world.watched.tolist())
    replay.play_to(cycle)
    replay.confirmed()
    model._past = original._past.until(cycle, len(model._log))
    if isinstance(original.datacollector, Collector):
        model.datacollector = original.datacollector.until(model)
    return model


def model_of(checkpoint: Checkpoint, original: Any) -> Any:
    if checkpoint.model:
        model = without_past(checkpoint.model)
    else:
        try:
            model = type(original).blank(original.settings)
        except InputError as error:
            raise NoPast(f"This run cannot be played again from its start. {error}") from error
        model.world.given, model._past.keeps_checkpoints = original.world.given, False
    if checkpoint.state:
        model.world.roster = copy.deepcopy(original.world.roster)  # with rules as they were fixed
        checkpoint.put_into(model)
    model._log, model._past.is_replay = original._log[: checkpoint.applied], True
    model.world.keep_trail(original.world.trail_from)
    model.world.one_thread = original.world.one_thread
    model.world.compiling = original.world.compiling
    if is_library(type(model)):
        model.watch([])
    return model


def _is_built_in(entry: dict[str, Any]) -> bool:
    """Whether an intervention brings in no user's code."""
    value = entry["value"]
    if entry["what"] == "game":
        return is_library(type(value.stage)) and not hasattr(value, "function")
    method = value["method"] if entry["what"] == "paint" else value
    return entry["what"] not in ("method", "paint") or isinstance(method, str)
