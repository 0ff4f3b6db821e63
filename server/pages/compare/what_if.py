"""The Compare page's What if: a run as it went, beside the same run with one change."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field

from ....agents.common.errors import InputError
from ....agents.common.spec import Spec
from ....agents.now import SAT_OUT
from ....model import CycleModel
from ....model.interface import dilemma_of, index_of, outline_of
from ....model.limits import check_cycles
from ....model.plots.colouring import GREY, Colours
from ...forms import game_form
from ...jobs import Steps
from ...messages import Request, finite, packed
from ...runs import compiling
from ...runs.fork import Fork, root_of
from ..common import stage

SHOWN_AT_FIRST = 1000  # cycles, at most
MARKS = [
    ["same", "has always moved the same", GREY],
    ["past", "has moved differently", "#f0b6d6"],
    ["now", "differs in this cycle", "#a3195b"],
]


class Question(Spec):
    """A change that might have been made at a past cycle."""

    cycle: Any
    what: Annotated[str, Field(max_length=255)]
    value: Any
    agent: int | None = None


class WhatIfPage(stage.Coloured):
    fork: Fork | None = None

    def __init__(self, session: Any) -> None:
        super().__init__(session)
        self.origin: dict[str, Any] = {}  # the Watch page's recipe then, and the question
        self.layouts: list[dict[str, Any]] = []
        self._changes = 0  # how many there had been when the layouts were made

    def enter(self) -> None:
        if not self.fork:
            raise InputError("Ask a What if first, in the inspector's Life tab.")

    def ask(self, watch: Any, asked: Any) -> Steps:
        """Fork the run on a Watch page at the question's cycle. That run stays as it is."""
        question, recipe = Question.of(asked), watch.recipe()
        root, later = yield from root_of(watch.run, question.cycle)
        game = dilemma_of(root).game
        what, value = game_form.as_intervention(game, question.what, question.value)
        if what == "force" and value == "":  # the next after the one that it played
            now = root.players[index_of(root, question.agent)].now
            value = (now.action + 1) % now.actions
        fork = Fork(root, later, (what, value, question.agent))
        self.session.jobs.stop(self)
        self.fork, self.colour = fork, watch.colour
        self.origin = {**recipe, "log": list(recipe["log"]), "question": dict(question)}
        self._draw()

    def begin(self, furthest: int) -> Steps:
        """Show the first cycles in which the futures may differ."""
        return self._go(min(furthest, self._fork.first + SHOWN_AT_FIRST))

    @property
    def _fork(self) -> Fork:
        assert self.fork
        return self.fork

    def _models(self) -> list[CycleModel]:
        return self._fork.models

    def other_models(self) -> list[CycleModel]:
        return [self.fork.root, *self._models()] if self.fork else []

    def _draw(self) -> None:
        self.layouts = [stage.drawing(model) for model in self._models()]
        self._changes = len(self._fork.models[0].interventions)
        self.session.new_scene()

    def _follow_changes(self) -> None:
        if self._changes != len(self._fork.models[0].interventions):
            self._draw()

    def recipe(self) -> dict[str, Any]:
        return {**self.origin, "colour": self.colour, "shown": self.fork.cycle} if self.fork else {}

    def rebuild(self, recipe: dict[str, Any]) -> Steps:
        """Make the run again on a Watch page of its own, since the user's may have moved on."""
        question, shown = recipe.pop("question", None), check_cycles(recipe.pop("shown", None))
        watch = type(self.session)(self.session.page("dilemma").model).page("dilemma")
        yield from watch.rebuild(recipe)
        yield from self.ask(watch, question)
        yield from self._go(shown)

    def do_play(self, request: Request) -> None:
        self._fork.play(check_cycles(request.value))
        self._follow_changes()

    def do_step(self, request: Request) -> Steps:
        fork = self._fork
        return self._go(max(fork.first, fork.cycle + (-1 if request.name == "back" else 1)))

    def do_reset(self, request: Request) -> Steps:
        return self._go(self._fork.first)

    def do_go(self, request: Request) -> Steps:
        return self._go(check_cycles(request.value))

    def _go(self, cycle: int) -> Steps:
        if cycle < (first := self._fork.first):
            raise InputError(f"The two futures start from cycle {first:,}.", "cycles")
        try:
            yield from self._fork.go_to(cycle)
        finally:
            self._follow_changes()

    def scene(self) -> dict[str, Any]:
        fork, asked = self._fork, self.origin["question"]
        return {
            "part_of": "compare",
            "question": f"What if {fork.futures.change}?",
            "is_a_move": asked["what"] == "force",
            "layouts": self.layouts,
            "suggested": max(self.origin["furthest"], fork.first + SHOWN_AT_FIRST),
        }

    def frame(self) -> dict[str, Any]:
        fork, models = self._fork, self._models()
        actual, changed = models
        is_affected = fork.futures.first > 0
        differs = is_affected & (_moves(actual) != _moves(changed))
        marks = Colours(is_affected.astype(int) + differs, MARKS)
        return {
            "cycle": fork.cycle,
            "first": fork.first,
            "furthest": fork.furthest,
            "stages": [stage.picture(model, self.colour) for model in models],
            "marked": stage.picture(models[1], self.colour, marks),
            "outcome": _outcome(fork) | {"differing": int(differs.sum())},
            "charts": _charts(fork),
            "loops": [*map(compiling.progress, models)],
        }


def _moves(model: CycleModel) -> np.ndarray:
    """Return each agent's last action, or -1 if it sat out."""
    values = outline_of(model).agent_values
    return np.where(values("cause") == SAT_OUT, -1, values("action").astype(int))


def _outcome(fork: Fork) -> dict[str, Any]:
    futures, cycles = fork.futures, fork.cycle - fork.first
    is_affected = futures.first > 0
    return {
        "parted_at": int(futures.first[is_affected].min()) if is_affected.any() else None,
        "affected": int(is_affected.sum()),
        "reach": finite(np.fmax.reduce(futures.distances[is_affected], initial=np.nan)),
        "gain": finite(futures.gains.mean() / max(1, cycles)),
    }


def _charts(fork: Fork) -> dict[str, str]:
    ends, spans, *sums = fork.rows.T
    firsts = fork.futures.first
    means = dict(zip(("differing", "actual", "changed"), sums / spans, strict=True))
    affected = np.searchsorted(np.sort(firsts[firsts > 0]), ends, "right")
    return {name: packed(v) for name, v in {"cycle": ends, "affected": affected, **means}.items()}
