"""One browser tab: its pages, its limits, and the answer to each of its requests.

The browser asks for every frame, so nothing plays while a tab is closed or asleep. Long work is a
generator, which is advanced a little with each request, whatever page is shown.
"""

import copy
import json
import logging
from collections.abc import Callable, Sequence
from typing import Any

from ...agents.common.errors import InputError, quoted
from ...model import BargainingModel, CycleModel, DilemmaModel, limits
from ...model.interface import outline_of
from ...model.saves import saving
from ..forms import links
from ..jobs import Jobs
from ..lessons.lesson import Lesson
from ..messages import Request, file_in
from ..pages.common.base import memory_of
from ..pages.index import PAGES
from ..tab_limits import TAB_LIMITS
from . import commands, recipes, typed
from .panels import Panel, Panels, checked
from .recovery import Recovery
from .undo import Undo
from .work import Work

MAX_UPLOAD = 64 * 2**20  # a saved run: the largest model of a tab, and what it has recorded
MAX_MAP = 16 * 2**20
MAX_FILE = 2**20  # any other upload
MAX_REQUEST = 100_000
WHOLE_TAB = "tab"  # in place of a page's name


class Session:
    def __init__(
        self,
        model: CycleModel | None = None,
        lessons: Sequence[Lesson] = (),
        panels: Sequence[Panel] = (),
        addresses: Callable[[], list[str]] = list,
    ) -> None:
        self.addresses = addresses  # at which other computers reach this server
        self.panels = Panels(checked(panels), model.settings.kind if model else "dilemma")
        self.extra_lessons = list(lessons)
        self.limits = TAB_LIMITS
        self.page_name = "dilemma"
        self.jobs = Jobs(self.say)
        self.awaits_recipe = False  # whether the browser holds work that this server lacks
        self.work = Work(self)
        self.undo = Undo(self.work)
        self.recovery = Recovery(self, self.work, self.undo)
        self.served = model  # which every tab starts from, and none changes
        self._scene = 0  # goes up whenever the browser needs a new scene
        self._extras: dict[str, Any] = {}
        self._sent = recipes.SentRecipe()
        self.own_code = model.settings.own_code() if model else []  # which text may name
        if model is not None:  # whoever serves a large model means it
            memory, agents, advice = TAB_LIMITS
            world = outline_of(model)
            memory, agents = max(memory, 2 * world.memory), max(agents, world.size)
            self.limits = limits.Limits(memory, agents, advice)
            self.open(copy.deepcopy(model), origin="served")

    def page(self, name: str | None = None) -> Any:
        """Return the page with this name, or the one that is shown. Each is made on first use."""
        return self.work.page(name or self.page_name)

    def show(self, name: str) -> None:
        if name in PAGES:
            self.page(name).enter()
            self.page_name = name
            self.new_scene()

    def open(self, model: CycleModel, **origin: str) -> None:
        """Show this model on its page. `origin` goes into the page's recipe."""
        self.page_name = model.settings.kind
        self.page().adopt(model)
        self.page().origin |= origin

    def open_file(self, request: Request) -> None:
        roomy = self.limits._replace(memory=max(self.limits.memory, MAX_UPLOAD))
        with file_in(request) as file:
            with limits.limited_to(roomy):
                model = saving.read(file, [DilemmaModel, BargainingModel], self.own_code)
            limits.check_memory(outline_of(model).memory, "Its model", "It was not opened.")
        self.open(model, origin="file", file=request.file)

    def tell(self, **extras: Any) -> None:
        """Add a download, a text or the like to this answer."""
        self._extras.update(extras)

    def say(self, notice: str | None) -> None:
        """Add a sentence to the notice that goes out with this answer."""
        if notice:
            self._extras["notice"] = f"{self._extras.get('notice', '')} {notice}".lstrip()

    def new_scene(self) -> None:
        self._scene += 1

    def forget_what_was_sent(self) -> None:
        self._sent = recipes.SentRecipe()

    def memory(self) -> float:
        """Return roughly how many bytes this tab holds."""
        return memory_of([*self.work.pages.values(), *self.undo.pages()])

    def copy(self) -> "Session | None":
        """Return a session for a duplicated tab, or None if it must be rebuilt from its recipe."""
        if self.awaits_recipe or self._is_rebuilding():
            return None
        # The copy gets these in place of ours. Its Undo has only recipes.
        replaced: dict[int, Any] = {id(page): None for page in self.undo.pages()}
        replaced |= {id(self.jobs): None, id(self.served): self.served, id(self._extras): {}}
        replaced[id(self._sent)] = recipes.SentRecipe()
        try:
            twin = copy.deepcopy(self, replaced)
        except (TypeError, copy.Error):
            return None
        twin.jobs, twin.recovery.cut_off = Jobs(twin.say), self.recovery.jobs()
        return twin

    def close(self) -> None:
        for owner in list(self.jobs.running):
            self.jobs.stop(owner)
        self.work.pages.clear()
        self.undo.done, self.undo.undone = [], []

    def answer(self, data: Any) -> dict[str, Any]:
        """Carry out one request from the browser, and return the reply as plain data."""
        number = data.get("id") if isinstance(data, dict) else None
        if self.awaits_recipe and data.get("do") != "rebuild":
            return {"id": number, "lost": True}
        request = Request(do="look")
        with limits.limited_to(self.limits):
            try:
                request = self._read(data)
                self._carry_out(request)
            except InputError as error:
                text = typed.in_form_words(str(error), request)
                self.tell(error={"field": error.field, "text": text})
            except Exception as error:  # in a user's own agent, most likely
                logging.getLogger(__name__).exception("A request failed")
                self.tell(error={"field": None, "text": f"{type(error).__name__}: {error}"[:300]})
            self._tell_progress()
            if not self._is_rebuilding():
                hurried = request.do == "play" or (request.do == "look" and bool(self.jobs.running))
                self._tell_picture(request.known, hurried)
                self._tell_recipe(hurried)
        extras, self._extras = self._extras, {}
        return {"id": number, **extras}

    def _is_rebuilding(self) -> bool:
        return self.recovery in self.jobs.running

    def _tell_progress(self) -> None:
        owner = self.jobs.foremost(self.page())
        if owner and (status := self.jobs.running[owner].status):
            here = owner in (self.recovery, self.page())
            name = self.work.name_of(owner) or WHOLE_TAB
            self.tell(busy={"text": status[0], "done": status[1], "here": here, "owner": name})

    def _tell_picture(self, known: int | None, hurried: bool) -> None:
        """Add the page's frame to the answer, and its scene unless that is the `known` one."""
        page = self.page()
        if known != self._scene:
            lesson = self.page("lessons").current_on(self.page_name)
            scene = page.scene()
            self.tell(scene={"id": self._scene, "page": self.page_name, "lesson": lesson, **scene})
        frame = page.frame()
        if self.panels.functions and self.page_name == self.panels.kind:
            can_wait = hurried and known == self._scene
            frame["panels"] = self.panels.pictures(page.model, self._scene, can_wait)
        history = {**self.undo.titles(self.page_name), "unbuilt": bool(self.work.unbuilt)}
        self.tell(frame=frame, history=history)

    def _tell_recipe(self, hurried: bool) -> None:
        """Add the recipe's changes to the answer. During play, that is done only now and then."""
        is_due = not hurried or self._sent.is_due()
        if is_due and (update := self._sent.update(self.recovery.recipes())):
            self.tell(recipe=update)

    def _read(self, data: Any) -> Request:
        request = Request.of(data)
        allowed = {"load": MAX_UPLOAD, "map": MAX_MAP}.get(request.do, MAX_FILE)
        if len(request.file) * 3 // 4 > allowed:
            raise InputError(f"The app reads such files up to {limits.size_text(allowed)}.")
        if request.do != "rebuild" and len(json.dumps(request.value)) > MAX_REQUEST:
            raise InputError("That is too long for the app.")
        return typed.with_plain_numbers(request)

    def _carry_out(self, request: Request) -> None:
        """Call the command's `do_` method, and advance every long job."""
        if request.do not in ("look", "stop"):
            self.jobs.stop(self.recovery)
        owners = [self, self.recovery, self.page(), self.page("lessons")]
        owner = next((each for each in owners if hasattr(each, f"do_{request.do}")), None)
        if owner is None:
            raise InputError(f"This page cannot {quoted(request.do)}.")
        self._start(owner, request)
        self._advance_jobs()
        if not self._is_rebuilding():
            for page, resumed in self.recovery.due_jobs():
                self._start(page, resumed)
                self._advance_jobs()

    def _advance_jobs(self) -> None:
        lessons = self.page("lessons")
        beside = [lessons] if lessons.is_open_on(self.page_name) else []
        self.jobs.advance(quiet=[self.recovery, self.page(), *beside])

    def _start(self, owner: Any, request: Request) -> None:
        """Begin a command, with Undo looking on. It ends only the job of its own page."""
        if name := self.work.name_of(owner):
            under_way = next((job.request for job in self.jobs.of(owner)), None)
            request = owner.as_meant(request, under_way)
        if name and request.do not in commands.VIEWING:
            self.jobs.stop(owner, request.do)
            self.recovery.cut_off.pop(name, None)
        step = self.undo.step_for(request.do, self.page_name)
        with self.undo.noting(step):
            steps = getattr(owner, f"do_{request.do}")(request)
        if steps:
            self.jobs.start(owner, request, self.undo.noted(step, steps))

    def do_look(self, request: Request) -> None:
        """Change nothing. Like every request, it gets a frame and advances any long job."""

    def do_stop(self, request: Request) -> None:
        """End the job of the page that is named. A late press must not end another in its place."""
        named = self.recovery if request.name == WHOLE_TAB else self.work.pages.get(request.name)
        self.jobs.stop(named if request.name else self.jobs.foremost(self.page()))

    def do_page(self, request: Request) -> None:
        self.show(request.name)

    def do_link(self, request: Request) -> None:
        settings = links.settings_in(str(request.value))
        self.page(settings.kind).restart(settings)
        self.page_name = settings.kind

    def do_load(self, request: Request) -> None:
        self.open_file(request)
        self.say(f"Opened {request.name}.")
        if self.page().run.first:
            self.say("Back goes no further than this cycle: the file has no whole log of changes.")
