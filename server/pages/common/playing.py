"""What the pages that play one model share: playing, selection and interventions."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from ....agents.common.errors import InputError
from ....agents.common.spec import Spec
from ....agents.luck import MAX_CYCLES
from ....model import MODELS, CycleModel
from ....model.interface import index_of, mind_of, outline_of
from ....model.limits import check_cycles
from ....model.past.timeline import Change
from ....model.settings import SETTINGS, Settings
from ...forms import links
from ...forms.edits import changed
from ...jobs import Status
from ...messages import Request
from ...runs import compiling
from ...runs.run import Run, as_plain_data
from .base import Page
from .settings_data import as_data, known_values

Cycle = Annotated[int, Field(ge=0, le=MAX_CYCLES)]


class RunRecipe(Spec):
    origin: Literal["settings", "served", "file"]
    settings: dict[str, Any]
    file: str = ""  # the saved run that was opened, in base64
    log: list[tuple[Cycle, str, Any, int | None]]  # interventions, also those ahead of `cycle`
    cycle: Cycle
    furthest: Cycle
    selected: int
    seat: dict[str, Any] | None
    colour: str | None
    charted: Any = None


class PlayingPage(Page):
    kind: ClassVar[str]

    def __init__(self, session: Any) -> None:
        super().__init__(session)
        self.selected = 0
        self.turned: dict[str, int] = {}  # the row that the user has turned each table to
        self.seat: dict[str, Any] | None = None
        self._run: Run | None = None
        self.origin: dict[str, Any] = {}  # the part of the recipe that says how the run began

    @property
    def run(self) -> Run:
        if self._run is None:
            self.adopt(MODELS[self.kind](rng=1))
        assert self._run
        return self._run

    @property
    def model(self) -> CycleModel:
        return self.run.model

    @property
    def given(self) -> Settings:
        """The settings with which the run began, before any automatic choice."""
        return outline_of(self.model).given

    def shown_settings(self) -> Settings:
        """Return the settings that the form shows, which are also those of a link."""
        return self.given

    def adopt(self, model: CycleModel) -> None:
        """Put this model in the place of the page's run."""
        world = outline_of(model)
        same_size = self._run is not None and outline_of(self._run.model).size == world.size
        self.session.jobs.stop(self)
        self._run, self.seat, self.turned = Run(model), None, {}
        self.origin = {"origin": "settings", "settings": as_data(world.given)}
        self.selected = self.selected if same_size else 0
        self.session.new_scene()

    def restart(self, settings: Settings) -> None:
        """Start a run with these settings. The old run stays if the new one cannot be built."""
        earlier = self._run.model if self._run else self.session.served
        is_ours = earlier and earlier.settings.kind == self.kind
        kind: Any = type(earlier) if is_ours else MODELS[self.kind]  # It may be a user's subclass.
        self.adopt(kind.blank(settings))

    def play_again_with(self, settings: Settings) -> Iterator[Status]:
        """Play the same run again, with its changes, under settings that only record more."""
        run, seat = self.run, self.seat
        self.restart(settings)
        self.run.timeline.follow(run.changes)
        self.run.furthest, self.seat = run.furthest, seat
        return self._go(run.cycle)

    def recipe(self) -> dict[str, Any]:
        if self._run is None:
            return {}
        run = self._run
        log = [as_plain_data(change) for change in run.changes]
        clock = {"log": log, "cycle": run.cycle, "furthest": run.furthest}
        view = {"selected": self.selected, "colour": getattr(self, "colour", None)}
        return {**self.origin, **clock, **view, "seat": self.seat}

    def rebuild(self, recipe: dict[str, Any]) -> Iterator[Status]:
        known = RunRecipe.of(recipe)
        if {name: recipe.get(name) for name in self.origin} != self.origin or not self._run:
            self._begin_again(known)
        self.do_select(Request(do="select", value=known.selected))
        if known.colour and (restore_colour := getattr(self, "restore_colour", None)):
            restore_colour(known.colour)
        changes = [
            Change(cycle=cycle, what=what, value=value, agent=agent)
            for cycle, what, value, agent in sorted(known.log, key=lambda entry: entry[0])
        ]
        yield from self.run.resume(changes, known.cycle, known.furthest)

    def _begin_again(self, known: RunRecipe) -> None:
        """Go back to the model with which the recipe's run began."""
        served = self.session.served
        if known.origin == "file" and not known.file:
            raise InputError("The saved run was too large for the browser to keep. Open it again.")
        if known.origin == "file":
            self.session.open_file(Request(do="load", name="The saved run", file=known.file))
        elif known.origin == "settings":
            with_code = known_values(known.settings, [outline_of(served).given] if served else [])
            self.restart(SETTINGS[self.kind].of(known.settings | with_code))
        elif served and as_data(outline_of(served).given) == known.settings:
            self.session.open(copy.deepcopy(served), origin="served")
        else:
            raise InputError("The server now starts from another model.")

    def scene(self) -> dict[str, Any]:
        try:
            return {"link": links.fragment_of(self.shown_settings())}
        except InputError:
            return {"link": ""}

    def frame(self) -> dict[str, Any]:
        run = self.run
        clock = {"cycle": run.cycle, "first": run.first, "furthest": run.furthest}
        return {**clock, "selected": self.selected, "loops": [compiling.progress(run.model)]}

    def do_set(self, request: Request) -> None:
        self.restart(changed(self.given, request.value))

    def do_reset(self, request: Request) -> None:
        self.seat = None
        if self.run.opened:
            self.restart(self.given)
        else:
            self._run = copy.copy(self.run)  # The old one stays whole, for Undo.
            self._run.reset()
            self.session.new_scene()

    def do_play(self, request: Request) -> None:
        with self._following_changes():
            self.run.play(check_cycles(request.value))

    def as_meant(self, request: Request, under_way: Request | None) -> Request:
        """A jump forward counts from where the run is heading, so that two presses add up."""
        if request.do != "step" or request.name or request.value is None:
            return request
        start = under_way.value if under_way and under_way.do == "go" else self.run.cycle
        return request.replace(do="go", value=check_cycles(start) + check_cycles(request.value))

    def do_step(self, request: Request) -> Iterator[Status]:
        cycles = check_cycles(request.value or 1)
        if request.name == "back":
            return self._go(max(self.run.first, self.run.cycle - cycles))
        return self._go(self.run.cycle + cycles)

    def do_go(self, request: Request) -> Iterator[Status]:
        return self._go(request.value)

    def _go(self, cycle: Any) -> Iterator[Status]:
        with self._following_changes():
            yield from self.run.go_to(check_cycles(cycle))

    @contextmanager
    def _following_changes(self) -> Iterator[None]:
        """Send a new scene if the block passes an intervention, which can change game or links."""
        model, before = self.model, len(self.model.interventions)
        try:
            yield
        finally:
            if self.model is not model or len(model.interventions) != before:
                self.session.new_scene()

    def do_select(self, request: Request) -> None:
        self.selected, self.turned = index_of(self.model, request.value), {}

    def do_rows(self, request: Request) -> None:
        """Turn a table to a row; or, with no value, let it follow the agent's state."""
        self.turned.pop(request.name, None)
        mind = mind_of(self.model.players[self.selected])
        if request.value is not None and hasattr(mind, request.name):
            self.turned[request.name] = check_cycles(request.value)

    def do_intervene(self, request: Request) -> None:
        self.intervene(
            request.name, request.value, None if request.name == "game" else self.selected
        )
        self.session.new_scene()

    def intervene(self, what: str, value: Any, agent: int | None) -> None:
        """Change the run from the present cycle on."""
        self.session.say(self.run.intervene(what, value, agent))
