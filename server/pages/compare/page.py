"""The Compare page: two settings from one seed."""

from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import Annotated, Any, Literal

from pydantic import Field

from ....agents.common.errors import InputError, look_up, quoted
from ....agents.common.spec import Spec
from ....model import DilemmaModel, DilemmaSettings
from ....model.interface import DilemmaOutline, dilemma_of, note_as_given
from ....model.limits import Cycles, check_cycles
from ....model.measures.built_in import Modes
from ....model.measures.columns import method_shares
from ....model.past.means import USUAL_WINDOW, keep_recent
from ....model.plots import colouring
from ....model.settings import observing_alike
from ....model.settings.mixes import method_of, mix_of, own_by_name
from ...columns import Column
from ...forms import game_form, setup
from ...forms.edits import changed
from ...jobs import Status
from ...messages import Request
from ...runs import compiling
from ...runs.run import Run
from ..common import downloads, stage
from ..common.charts import USUAL, Charted, chart_data, usual_charts
from ..common.settings_data import as_data, known_values
from .differences import common_sight, differences, in_common
from .repeats import Repeats, gap, repeated
from .tabs import tabs_scene

SIDES = ("A", "B")
FEWEST_REPEATED = 3000  # cycles
ALIKE = {"played_C": "cooperation"}  # one chart, where only one side has more than C and D


class CompareRecipe(Spec):
    sides: Annotated[list[dict[str, Any]], Field(min_length=2, max_length=2)] | None = None
    cycle: Any = 0
    colour: str = "mode"
    charted: Any = None
    charts: Literal["run", "repeats"] = "run"
    repeated_cycles: Cycles | None = None


class ComparePage(stage.Coloured, Charted):
    def __init__(self, session: Any) -> None:
        super().__init__(session)
        self.runs: dict[str, Run] = {}
        self.layouts: dict[str, Any] = {}
        self.repeats: Repeats | None = None
        self.charts = "run"  # or "repeats", until the cycle moves on
        self._sides: list[dict[str, Any]] | None = None  # the settings as plain data

    def enter(self) -> None:
        """At first, the settings on the Watch page are set against a simpler case."""
        if not self.runs:
            self.do_copy(Request(do="copy"))

    def recipe(self) -> dict[str, Any]:
        return {
            "sides": self._sides,
            "cycle": self.runs["A"].cycle if self.runs else 0,
            "colour": self.colour,
            "charted": list(self.charted),
            "charts": self.charts,
            "repeated_cycles": self._repeated_cycles(),
        }

    def _repeated_cycles(self) -> int | None:
        return self.repeats.sizes["cycles"] if self.repeats else None

    def rebuild(self, recipe: dict[str, Any]) -> Iterator[Status]:
        wanted = CompareRecipe.of(recipe)
        self.restore_charts(wanted.charted)
        if not wanted.sides:
            self.do_copy(Request(do="copy"))
        elif wanted.sides != self._sides:
            self._start(dict(zip(SIDES, map(self._settings_in, wanted.sides), strict=True)))
        self.restore_colour(wanted.colour)
        yield from self.do_go(Request(do="go", value=wanted.cycle))
        if not wanted.repeated_cycles:
            self.repeats = None
        elif wanted.repeated_cycles != self._repeated_cycles():
            yield from self._repeat(wanted.repeated_cycles)
        self.charts = wanted.charts if self.repeats else "run"

    def _settings_in(self, data: dict[str, Any]) -> DilemmaSettings:
        """Read one side of a recipe, in which a user's own code has only its name.

        The code comes from the served model, or from the settings that this page has.
        """
        served = [self.session.served.settings] if self.session.served else []
        found = known_values(data, [*served, *self._settings().values()])
        if "method" in data.keys() - found.keys():
            own = own_by_name(self.session.own_code)
            found["method"] = mix_of(data["method"], partial(method_of, own=own))
        return DilemmaSettings.of(data | found).seeded()

    def do_part(self, request: Request) -> None:
        """Turn the charts to this run or to the repeats."""
        if self.repeats:
            self.charts = look_up("charts", request.value, ("run", "repeats"))

    def do_copy(self, request: Request) -> None:
        watched = self.session.page("dilemma").shown_settings()
        self._start({"A": watched, "B": _contrast(watched)})

    def do_same(self, request: Request) -> None:
        self._start(dict.fromkeys(SIDES, self._settings()["A"]))

    def _settings(self) -> dict[str, DilemmaSettings]:
        return {side: dilemma_of(run.model).given for side, run in self.runs.items()}

    def _start(self, settings: dict[str, Any]) -> None:
        alike = observing_alike([settings[side] for side in SIDES])
        models = {side: DilemmaModel(s, watch=[]) for side, s in zip(SIDES, alike, strict=True)}
        for side, model in models.items():
            note_as_given(model, settings[side])  # so that `observe` stays open in its form
            if settings[side].actual_space().kind != "group":  # These runs cannot go back for them.
                keep_recent(model, USUAL_WINDOW)
        was_usual = not self.runs or self.colour == self._usual_colouring()
        self.runs = {side: Run(model, rewindable=False) for side, model in models.items()}
        if was_usual or (self.colour == "mode" and not self._has_modes()):
            self.colour = self._usual_colouring()
        self.layouts = {side: stage.drawing(model) for side, model in models.items()}
        sides = [as_data(settings[side]) for side in SIDES]
        if sides != self._sides:  # The repeats depend on the settings, and not on the cycle.
            self._sides, self.repeats = sides, None
        self.charts = "run"
        self.session.new_scene()

    def _worlds(self) -> list[DilemmaOutline]:
        return [dilemma_of(run.model) for run in self.runs.values()]

    def _usual_colouring(self) -> str:
        """A trait's colours come after the methods', if both sides have that trait."""
        first, second = worlds = self._worlds()
        ranked = ["method", *(name for name in first.traits if name in second.traits), "mode"]
        usual = {*map(colouring.usual, worlds)}
        return next((name for name in ranked if name in usual), "action")

    def _has_modes(self) -> bool:
        return any(map(colouring.has_modes, self._worlds()))

    def _is_offered(self, colour: str) -> bool:
        return any(colour in colouring.offered(world) for world in self._worlds())

    def recorded_charts(self) -> set[str]:
        known = super().recorded_charts().difference(() if self._has_modes() else Modes.titles)
        return known - {ALIKE[name] for name in known & ALIKE.keys()}

    def chart_choices(self) -> dict[str, Column]:
        known = self.recorded_charts()
        return {name: each for name, each in super().chart_choices().items() if name in known}

    def usual_charts(self) -> tuple[str, ...]:
        """Return the charts that say most about each side's game, taken from the two in turn."""
        by_side = [usual_charts(run.model) for run in self.runs.values()]
        in_turn = chain(*zip(*by_side, strict=True))
        known = self.recorded_charts()
        rest = [name for world in self._worlds() for name in world.measure_names]
        names = dict.fromkeys(chain(in_turn, ["sitting_out"], method_shares(rest), rest))
        return tuple(name for name in names if name in known)[: len(USUAL)]

    def scene(self) -> dict[str, Any]:
        sides = [
            {
                "name": side,
                "setup": setup.form(dilemma_of(run.model)),
                "layout": self.layouts[side],
            }
            for side, run in self.runs.items()
        ]
        seed = str(self.runs["A"].model.settings.seed)  # as text: it may be too long for JavaScript
        return {
            "sides": sides,
            "seed": seed,
            "differences": [each._asdict() for each in differences(self._worlds())],
            "in_common": in_common(self._worlds()),
            "games_differ": len({world.game for world in self._worlds()}) > 1,
            "fewest_repeated": FEWEST_REPEATED,
            "common_sight": common_sight(self._worlds()),
            "training": max(game_form.training(world.game) for world in self._worlds()),
            "repeats": self.repeats and self._charted_repeats(self.repeats),
            **tabs_scene(self.session),
            **self.chart_scene(),
        }

    def _charted_repeats(self, repeats: Repeats) -> dict[str, Any]:
        names = self.shown_charts()
        sides = [{n: side[n] for n in names if n in side} for side in map(_alike, repeats.sides)]
        first, second = map(_alike, repeats.finals)
        gaps = {n: gap(first[n], second[n]) for n in names if n in first and n in second}
        return {**repeats.sizes, "sides": sides, "gaps": gaps}

    def frame(self) -> dict[str, Any]:
        shown = {*self.shown_charts(), *ALIKE.values()}
        sides = [
            {
                "stage": stage.picture(run.model, self.colour),
                "charts": _alike(chart_data(run.model, shown)),
            }
            for run in self.runs.values()
        ]
        return {
            "cycle": self.runs["A"].cycle,
            "sides": sides,
            "colour": self.colour if self._is_offered(self.colour) else self._usual_colouring(),
            "charts": self.charts,
            "loops": [compiling.progress(run.model) for run in self.runs.values()],
        }

    def do_set(self, request: Request) -> None:
        settings, side = self._settings(), "B" if request.name == "B" else "A"
        before = settings[side]
        try:
            settings[side] = changed(before, setup.read(request.value)).seeded()
            self._start({name: s.replace(seed=settings[side].seed) for name, s in settings.items()})
        except InputError as error:
            raise InputError(str(error), f"{side}-{error.field}") from None
        self.session.say(setup.notice(request.value, before, settings[side]))

    def do_reset(self, request: Request) -> None:
        self._start(self._settings())

    def do_play(self, request: Request) -> None:
        self._play(check_cycles(request.value))

    def _play(self, wanted: int) -> None:
        cycles = min(wanted, *(run.affordable for run in self.runs.values()))
        for run in self.runs.values():
            run.play(cycles)
        self.charts = "run"

    def do_step(self, request: Request) -> None:
        self.do_play(request.replace(value=1))

    def do_go(self, request: Request) -> Iterator[Status]:
        target = check_cycles(request.value)
        if target < self.runs["A"].cycle:
            self.do_reset(request)
        for run in self.runs.values():
            yield from compiling.waiting_if_long(run.model, target - run.cycle)
        while (left := target - self.runs["A"].cycle) > 0:
            self._play(left)
            yield f"Going to cycle {target:,}", 1 - left / target

    def do_repeat(self, request: Request) -> Iterator[Status]:
        return self._repeat(max(self.runs["A"].cycle, FEWEST_REPEATED))

    def _repeat(self, cycles: int) -> Iterator[Status]:
        sides = self._sides
        found = yield from repeated({side: run.model for side, run in self.runs.items()}, cycles)
        if self._sides == sides:  # unless the settings have changed meanwhile
            self.repeats, self.charts = found, "repeats"
            self.session.new_scene()

    def do_download(self, request: Request) -> Iterator[Status] | None:
        """Send what the name asks for, such as "A-csv" or "repeats-python"."""
        what, _, kind = request.name.partition("-")
        if what in self.runs:
            return downloads.hand_over(self.session, self.runs[what], kind, f"{what}-")
        if self.repeats and request.name == "repeats-python":
            self.session.tell(code=self.repeats.python_lines)
        elif self.repeats and request.name == "repeats":
            downloads.send(self.session, self.repeats.file)
        else:
            raise InputError(f"There is no {quoted(request.name)} to download.")
        return None


def _contrast(settings: DilemmaSettings) -> DilemmaSettings:
    """Return settings to compare with: blind to a trait, without a rule, or with another method.

    A rule on partners is dropped before selection. The other method is plain Q-learning, or AR if
    that is already in play.
    """
    if settings.observe in settings.traits:
        return settings.replace(observe=None)
    if rules := sorted(settings.rules(), key=lambda name: name == "selection"):
        return changed(settings, {f"{rules[0]}.pick": ""})
    return settings.replace(method="AR" if settings.method == "NM" else "NM")


def _alike(series: dict[str, Any]) -> dict[str, Any]:
    """Return the series, also under the names that other games give to the same things."""
    return {name: series[same] for name, same in ALIKE.items() if same in series} | series
