"""The main page: a dilemma model, live."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ....agents.common.errors import InputError
from ....agents.parts import Parameter
from ....model import CycleModel, DilemmaSettings, Lattice, Map, Network, files
from ....model.base import DEFAULT_WATCHED
from ....model.files.nodes import read_nodes
from ....model.interface import dilemma_of
from ....model.plots import colouring
from ....model.settings.traits import NAMES, by_names
from ... import catalogue
from ...forms import actions, game_form, moves, payoffs, setup
from ...forms.edits import changed
from ...forms.network_upload import network_in
from ...jobs import Pauses, Status
from ...messages import Request, decoded
from ...runs import compiling, exports
from ..common import recent_cycles, stage
from ..common.downloads import Downloads, send
from ..common.seat import Seats
from . import brush, inspector
from .lives import Lives
from .run_charts import RunCharts

AGENTS_SHOWN = 8  # with their recent cycles
SWITCH_SEARCH = 2000  # cycles


class WatchPage(Lives, Seats, Downloads, brush.Brushes, RunCharts):
    kind = "dilemma"

    def trained_at(self) -> int:
        return game_form.training(self.outline.game)

    def adopt(self, model: CycleModel) -> None:
        usual = colouring.usual(dilemma_of(self._run.model)) if self._run else self.colour
        super().adopt(model)
        world = dilemma_of(model)
        if self.colour == usual:
            self.colour = colouring.usual(world)
        space = world.space
        if isinstance(space, Lattice) and self.selected == 0:  # a corner is hard to see
            x, y = np.divmod(world.cells, space.height)
            self.selected = int(np.hypot(x - space.width // 2, y - space.height // 2).argmin())
        elif space.drawn_at is not None and self.selected == 0:
            self.selected = int(np.hypot(*(space.drawn_at - space.drawn_at.mean(0)).T).argmin())
        self._layout = stage.layout(world)
        self._watch_shown_agents()

    def scene(self) -> dict[str, Any]:
        world = self.outline
        drawing = {**self._layout, **stage.links(world), **stage.regions(world)}
        return {
            **super().scene(),
            "setup": setup.form(world) | {"place": setup.place_text(self.shown_settings())},
            **self.chart_scene(),
            "methods": catalogue.method_choices(game=world.game, traits=world.traits),
            "layout": drawing,
            "paints": brush.paints(world),
            "game": game_form.words_in(world),
            "payoffs": payoffs.describe(world),
            "actions": {**actions.describe(world), "have_modes": colouring.has_modes(world)},
            "method_colours": colouring.method_colours(world),
            "has_loners": bool(world.has_loners),
            "is_map": isinstance(world.space, Map),
            "training": self.trained_at(),
            "switches": game_form.switches(world),
            "game_fields": game_form.fields(world.game, Parameter),
        }

    def shown_settings(self) -> DilemmaSettings:
        """These are the run's first ones, but with the games now in play."""
        given, game = self.outline.given, self.outline.game
        if (place := self.painted_place()) is not None:
            given = given.replace(place=place)
        if str(game) == str(given.game):
            return given
        resized = game.players != given.game.players and not given.space
        return given.replace(game=game, size=len(self.model.players) if resized else given.size)

    def frame(self) -> dict[str, Any]:
        model = self.model
        agent = model.players[self.selected]
        self._watch_shown_agents()  # its partners may have changed on the way here
        self.follow_with_colours()
        return {
            **super().frame(),
            "stage": stage.picture(model, self.colour, has_past=True),
            "timeline": recent_cycles.describe(self.run, self._shown_agents(), self.selected),
            **self.chart_frame(),
            "agent": inspector.describe(agent, self.turned),
            "moves": self.seat and moves.describe(model.players[self.seat["agent"]]),
        }

    def _shown_agents(self) -> list[int]:
        """Return the agents whose recent cycles are shown.

        That is everyone if they are few. Otherwise it is the selected agent, with its partners if
        those do not change.
        """
        world = self.outline
        if world.size <= AGENTS_SHOWN:
            return list(range(world.size))
        if world.society.changes_links:
            return [self.selected]
        return [self.selected, *world.partners.of(self.selected)[: AGENTS_SHOWN - 1].tolist()]

    def _watch_shown_agents(self) -> None:
        size = len(self.model.players)
        self.run.watch(range(size) if size <= DEFAULT_WATCHED else self._shown_agents())

    def do_select(self, request: Request) -> None:
        super().do_select(request)
        self._watch_shown_agents()

    def do_move(self, request: Request) -> Iterator[Status]:
        """A second mover who has looked back sees the open first move before answering it."""
        seat = self.seat
        if (
            seat
            and self.run.cycle < seat["cycle"]
            and self.model.players[seat["agent"]].now.moves_second
        ):
            yield from self._go(seat["cycle"])
            self.session.say("You are back at your turn. See the move, and then answer it.")
        else:
            yield from super().do_move(request)

    def do_download(self, request: Request) -> Iterator[Status] | None:
        if request.name != "picture":
            return super().do_download(request)
        world = self.outline
        by = self.colour if self.colour in colouring.offered(world) else colouring.usual(world)
        send(self.session, exports.picture_file(self.model, by))
        return None

    def do_network(self, request: Request) -> None:
        self._play_on(network_in(request), request.name)

    def do_map(self, request: Request) -> None:
        self._play_on(Map.from_bytes(decoded(request.file), request.name), request.name)

    def _play_on(self, space: Network, file_name: str) -> None:
        self._restart_with({"space": space, "size": "", "place": ""})
        self.session.say(f"{file_name}: {space.describe()}")

    def do_traits(self, request: Request) -> None:
        """Give the agents the traits in an uploaded table."""
        columns = read_nodes(decoded(request.file), request.name)
        with files.errors_in(request.name):
            self._restart_with({"traits": dict(by_names(columns, self.outline.space))})
        given, size = self.outline.given.traits, self.outline.size
        names, rows = ", ".join(each for each in given if each != NAMES), len(given.get(NAMES, ()))
        spare = f" Only {size:,} of its {rows:,} rows are agents here." if rows > size else ""
        self.session.say(f"{request.name} gave these traits: {names}.{spare}")

    def do_set(self, request: Request) -> None:
        changes = setup.read(request.value)
        if isinstance(changes, dict) and "game.pick" in changes:
            self.session.say(self._restart_with_game(changes))
        else:
            self._restart_with(changes)

    def _restart_with(self, changes: Any) -> None:
        before = self.shown_settings()
        self.restart(changed(before, changes))
        self.session.say(setup.notice(changes, before, self.outline.given))

    def _restart_with_game(self, changes: dict[str, Any]) -> str:
        """Restart with another game, and return a sentence on what else had to change.

        Agents see less if more actions make their tables too large.
        """
        before = self.shown_settings()
        settings = changed(before, changes)
        try:
            self.restart(settings)
        except InputError as error:
            if error.field != "observe" or settings.observe:
                raise
            self.restart(settings.replace(observe="majority"))
        return setup.also_changed(before, self.outline.given)

    def do_intervene(self, request: Request) -> None:
        try:
            self._intervene(request)
        except InputError as error:  # so that it shows beside this control, not beside the set-up
            raise InputError(str(error), f"now-{request.name}") from None

    def _intervene(self, request: Request) -> None:
        name, value, world = request.name, request.value, self.outline
        if name in ("neighbors", "partners"):
            value = inspector.agents_named(self.model, str(value), name)
        is_listed_game = name == "game" and value in [*game_form.known()]
        if is_listed_game and not game_form.can_follow(world, value):
            self._start_anew_with(value)
            return
        name, value = game_form.as_intervention(world.game, name, value)
        super().do_intervene(request.replace(name=name, value=value))

    def _start_anew_with(self, game: str) -> None:
        also, title = self._restart_with_game({"game.pick": game}), game_form.title_of(game)
        why = f"{title} has other actions or another state, so this is a new run."
        self.session.say(f"{why} {also}".strip())

    def do_what_if(self, request: Request) -> Iterator[Status]:
        page = self.session.page("whatif")
        try:
            yield from page.ask(self, request.value)
            yield from page.begin(self.run.furthest)
        except InputError as error:
            raise InputError(str(error), "what-if") from None
        if self.session.page_name == self.kind:
            self.session.show("whatif")

    def do_switch(self, request: Request) -> Iterator[Status]:
        """Play until the selected agent changes its mode."""
        yield from compiling.waiting_if_long(self.model, SWITCH_SEARCH)
        index, pauses = self.selected, Pauses()
        with self._following_changes():
            if self.run.cycle == 0:
                self.run.play(1)
            before = self.model.players[index].mode
            for done in range(SWITCH_SEARCH):
                self.run.play(1)
                if self.model.players[index].mode != before:
                    return
                yield from pauses.if_due("Looking for the next switch", done / SWITCH_SEARCH)
        self.session.say(f"It has not switched in {SWITCH_SEARCH:,} cycles.")
