"""The Compare page's What if: a run as it went, beside the same run with one change."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field

from ....agents.common.errors import InputError
from ....agents.common.spec import Spec, Whole, checker
from ....agents.now import SAT_OUT
from ....agents.parts import Parameter
from ....model import CycleModel
from ....model.interface import dilemma_of, index_of, outline_of
from ....model.limits import check_cycles
from ....model.plots.colouring import GREY, Colours
from ... import catalogue
from ...forms import game_form
from ...jobs import Steps
from ...messages import Request, finite, packed
from ...runs import compiling
from ...runs.fork import Fork, root_of
from ...runs.whole_run import at_furthest
from ..common import stage
from ..watch import inspector
from .tabs import tabs_scene

FEWEST_SHOWN, MOST_SHOWN = 200, 1000  # cycles after the change, when a question has been asked
MARKS = [
    ["same", "moves alike in A and B", GREY],
    ["earlier", "moved differently before", "#f0b6d6"],
    ["now", "moves differently in this cycle", "#a3195b"],
]


class Question(Spec):
    """A change that might have been made at a past cycle."""

    cycle: Any
    what: Annotated[str, Field(max_length=255)]
    value: Any
    agent: int | None = None


class WhatIfPage(stage.Coloured):
    """It has its own copy of the run, so the question can be varied whatever happens on Watch."""

    def __init__(self, session: Any) -> None:
        super().__init__(session)
        self.origin: dict[str, Any] = {}  # the Watch page's recipe when the run was copied
        self.whole_run: CycleModel | None = None
        self.question: dict[str, Any] | None = None
        self.fork: Fork | None = None
        self.layouts: list[dict[str, Any]] = []
        self._changes = 0  # how many there had been when the layouts were made

    def enter(self) -> None:
        if not self.fork:
            raise InputError("Ask a What if first, in the inspector's Life tab.")

    def ask(self, watch: Any, asked: Any) -> Steps:
        """Fork the run on a Watch page at the question's cycle. That run stays as it is."""
        origin = watch.recipe()
        whole_run = yield from at_furthest(watch.run)
        yield from self._branch(whole_run, asked)
        self.session.jobs.stop(self)
        self.origin, self.colour = origin, watch.colour

    def do_what_if(self, request: Request) -> Steps:
        """Ask another question about the same run."""
        assert self.whole_run
        try:
            yield from self._branch(self.whole_run, request.value)
            yield from self.begin(self.whole_run.cycle)
        except InputError as error:  # so that it shows beside the form
            raise InputError(str(error), "what-if") from None

    def _branch(self, whole_run: CycleModel, asked: Any) -> Steps:
        question = Question.of(asked)
        root, later = yield from root_of(whole_run, checker(Whole, "The cycle")(question.cycle))
        game = dilemma_of(root).game
        what, value = game_form.as_intervention(game, question.what, question.value)
        if what == "force" and value == "":  # the next after the one that it played
            now = root.players[index_of(root, question.agent)].now
            value = (now.action + 1) % now.actions
        self.fork = Fork(root, later, (what, value, question.agent))
        self.whole_run, self.question = whole_run, dict(question) | {"cycle": root.cycle}
        self._draw()

    def begin(self, furthest: int) -> Steps:
        """Play far enough to show what follows, if need be past the run's furthest cycle."""
        first = self._fork.first
        return self._go(min(max(furthest, first + FEWEST_SHOWN), first + MOST_SHOWN))

    @property
    def _fork(self) -> Fork:
        assert self.fork
        return self.fork

    def _models(self) -> list[CycleModel]:
        return self._fork.models

    def other_models(self) -> list[CycleModel]:
        if not (self.fork and self.whole_run):
            return []
        return [self.whole_run, self.fork.root, *self._models()]

    def _draw(self) -> None:
        self.layouts = [stage.drawing(model) for model in self._models()]
        self._changes = len(self._fork.models[0].interventions)
        self.session.new_scene()

    def _follow_changes(self) -> None:
        if self._changes != len(self._fork.models[0].interventions):
            self._draw()

    def recipe(self) -> dict[str, Any]:
        if not self.fork:
            return {}
        view = {"colour": self.colour, "shown": self.fork.cycle}
        return {**self.origin, "question": self.question, **view}

    def rebuild(self, recipe: dict[str, Any]) -> Steps:
        """Make the run again on a Watch page of its own, since the user's may have moved on."""
        if not recipe:
            self.origin, self.whole_run, self.question, self.fork = {}, None, None, None
            return
        shown = check_cycles(recipe.get("shown"))
        if recipe | {"shown": None} != self.recipe() | {"shown": None}:
            watch = type(self.session)(self.session.served).page("dilemma")
            yield from watch.rebuild({k: recipe[k] for k in recipe.keys() - {"question", "shown"}})
            yield from self.ask(watch, recipe.get("question"))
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
        assert self.whole_run and self.question
        fork, asked = self._fork, self.question
        agent = self.origin["selected"] if asked["agent"] is None else asked["agent"]
        game = dilemma_of(fork.root).game
        return {
            **tabs_scene(self.session),
            "asked": asked,
            "move": fork.futures.change if asked["what"] == "force" else None,
            "selected": agent,
            "agent": inspector.describe(fork.root.players[agent], {}),
            "methods": catalogue.method_choices(game=game, traits=dilemma_of(fork.root).traits),
            "game_fields": game_form.fields(game, Parameter),
            "last": self.whole_run.cycle,
            "layouts": self.layouts,
            "suggested": max(self.whole_run.cycle, fork.first + MOST_SHOWN),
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
    *_, actual, changed = fork.rows.sum(axis=0) / max(1, cycles)
    is_affected = futures.first > 0
    return {
        "parted_at": int(futures.first[is_affected].min()) if is_affected.any() else None,
        "affected": int(is_affected.sum()),
        "reach": finite(np.fmax.reduce(futures.distances[is_affected], initial=np.nan)),
        "rewards": [finite(actual), finite(changed)],
    }


def _charts(fork: Fork) -> dict[str, str]:
    ends, spans, *sums = fork.rows.T
    firsts = fork.futures.first
    means = dict(zip(("differing", "actual", "changed"), sums / spans, strict=True))
    affected = np.searchsorted(np.sort(firsts[firsts > 0]), ends, "right")
    return {name: packed(v) for name, v in {"cycle": ends, "affected": affected, **means}.items()}
