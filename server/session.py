"""One browser tab: its pages, its limits, and the answer to each of its requests.

The browser asks for every frame, so nothing plays while a tab is closed or asleep. Long work is a
generator, which is advanced a little with each request.
"""

import copy
import json
import logging
from collections.abc import Generator, Sequence
from typing import Any

from ..agents.errors import InputError, quoted
from ..model import MODELS, limits, saving
from . import links
from .lesson import Lesson
from .pages.bargaining import BargainingPage
from .pages.base import Page, Request, file_in
from .pages.compare import ComparePage
from .pages.games import GamesPage
from .pages.lessons import LessonsPage
from .pages.watch import WatchPage
from .warm_up import Status

MAX_UPLOAD = 16 * 2**20  # a saved run; other files may have a sixteenth of it
MAX_REQUEST = 100_000
TAB_LIMITS = limits.Limits(48 * 2**20, 22_500, " That is the app's limit; Python allows more.")
PAGES: dict[str, type[Page]] = {
    "dilemma": WatchPage,
    "bargaining": BargainingPage,
    "compare": ComparePage,
    "games": GamesPage,
    "lessons": LessonsPage,
}
_KEEP_THE_JOB = ("look", "select", "colour", "rows", "download")


class Session:
    def __init__(self, model: Any = None, lessons: Sequence[Lesson] = ()) -> None:
        self.extra_lessons = list(lessons)
        self.limits = TAB_LIMITS
        self.page_name = "dilemma"
        self._pages: dict[str, Any] = {}
        self._job: Generator[Status, None, None] | None = None
        self._scene = 0  # goes up whenever the browser needs a new scene
        self._extras: dict[str, Any] = {}
        if model is not None:  # whoever serves a large model means it
            memory, agents, advice = TAB_LIMITS
            world = model.world
            self.limits = limits.Limits(
                max(memory, 2 * world.memory), max(agents, world.size), advice
            )
            self.open(copy.deepcopy(model))

    def page(self, name: str | None = None) -> Any:
        name = name or self.page_name
        if name not in self._pages:
            self._pages[name] = PAGES[name](self)
        return self._pages[name]

    def open(self, model: Any) -> None:
        """Show this model on its page."""
        self.page_name = model.settings.kind
        self.page().adopt(model)

    def tell(self, **extras: Any) -> None:
        """Add a notice, a download or a text to this answer."""
        self._extras.update(extras)

    def new_scene(self) -> None:
        self._scene += 1

    def close(self) -> None:
        self._stop()
        self._pages.clear()

    def answer(self, data: Any) -> dict[str, Any]:
        """A scene is what seldom changes; it is sent only if the browser lacks it."""
        self._extras = {"id": data.get("id") if isinstance(data, dict) else None}
        known = None
        with limits.limited_to(self.limits):
            try:
                request = self._read(data)
                known = request.known
                self._carry_out(request)
            except InputError as error:
                self._stop()
                self.tell(error={"field": error.field, "text": str(error)})
            except Exception as error:  # in a user's own agent, most likely
                self._stop()
                logging.getLogger(__name__).exception("A request failed")
                self.tell(error={"field": None, "text": f"{type(error).__name__}: {error}"[:300]})
            page = self.page()
            if known != self._scene:
                lesson = self.page("lessons").current_on(self.page_name)
                self.tell(
                    scene={
                        "id": self._scene,
                        "page": self.page_name,
                        "lesson": lesson,
                        **page.scene(),
                    }
                )
            return {**self._extras, "frame": page.frame()}

    def _read(self, data: Any) -> Request:
        request = Request.of(data)
        allowed = MAX_UPLOAD if request.do == "load" else MAX_UPLOAD // 16
        if len(request.file) * 3 // 4 > allowed:
            raise InputError(f"The app reads such files up to {limits.size_text(allowed)}.")
        if len(json.dumps(request.value)) > MAX_REQUEST:
            raise InputError("That is too long for the app.")
        return request

    def _carry_out(self, request: Request) -> None:
        if request.do not in _KEEP_THE_JOB:
            self._stop()
        owners = (self, self.page(), self.page("lessons"))
        found = [getattr(each, f"do_{request.do}", None) for each in owners]
        if not any(found):
            raise InputError(f"This page cannot {quoted(request.do)}.")
        self._job = next(filter(None, found))(request) or self._job
        status = next(self._job, None) if self._job else None
        if status:
            self.tell(busy={"text": status[0], "done": status[1]})
        else:
            self._job = None

    def _stop(self) -> None:
        if self._job:
            self._job.close()
        self._job = None

    def do_look(self, request: Request) -> None:
        """Only the next frame, and the next piece of any long job."""

    def do_stop(self, request: Request) -> None:
        """Like any other command, it ends the job."""

    def do_page(self, request: Request) -> None:
        if request.name in PAGES:
            self.page(request.name).enter()
            self.page_name = request.name
            self.new_scene()

    def do_link(self, request: Request) -> None:
        settings = links.settings_in(str(request.value))
        self.page(settings.kind).restart(settings)
        self.page_name = settings.kind

    def do_load(self, request: Request) -> None:
        with file_in(request) as file:
            self.open(saving.read(file, list(MODELS.values())))
        self.tell(notice=f"Opened {request.name}. Back goes no further than this cycle.")
