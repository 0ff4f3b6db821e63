"""The list of lessons, and the one that is open beside a model."""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from ...agents.common.errors import InputError
from ...agents.common.spec import Spec, Whole
from ...model import files
from ...model.interface import outline_of
from ...model.past.timeline import Change
from ...model.settings import Settings
from ..jobs import Status
from ..lessons import claims
from ..lessons.lesson import CONTROLS, TEMPLATE, Case, Lesson, built_in_lessons
from ..messages import Request, decoded
from ..runs.trials import trials_of
from .common.base import Page

MAX_UPLOADS = 20
TRYING = 3  # the last part of a lesson, in which students change what they like
BEFORE, AFTER, PARTNERS = 3, 12, 2  # cycles shown around a forced move, and partners beside it


class Progress(Spec):
    """How far the student is in the open lesson."""

    part: Annotated[Whole, Field(ge=0, le=TRYING)] = 0
    guess: Annotated[str, Field(max_length=2000)] | None = None
    all_controls: bool = False


class LessonsRecipe(Spec):
    uploads: Annotated[list[str], Field(max_length=MAX_UPLOADS)] = []  # the files' text
    current: tuple[str, str] | None = None  # its label on the shelf, and its title
    progress: Annotated[Progress, BeforeValidator(Progress.of)] = Progress()
    checked: list[Annotated[claims.Outcome, BeforeValidator(claims.Outcome.of)]] | None = None


class LessonsPage(Page):
    def __init__(self, session: Any) -> None:
        super().__init__(session)
        self.uploads: list[tuple[Lesson, str]] = []  # each with its file's text
        self.current: Lesson | None = None
        self.progress = Progress()
        self.checked: list[claims.Outcome] | None = None
        self.reply: dict[str, Any] | None = None  # the moves around the last forced one
        self.replied_to: tuple[Settings, Change] | None = None  # that run's settings, and the move

    @property
    def shelf(self) -> list[tuple[str, Lesson]]:
        """Each lesson with its label. Only ours have numbers, since the manual refers to them."""
        return [
            *((f"Lesson {number}", each) for number, each in enumerate(built_in_lessons(), 1)),
            *(("From your teacher", each) for each in self.session.extra_lessons),
            *(("Your own", each) for each, _ in self.uploads),
        ]

    def scene(self) -> dict[str, Any]:
        return {"units": self._units(), "template": TEMPLATE.read_text(encoding="utf-8")}

    def _units(self) -> list[dict[str, Any]]:
        """Return the lessons' cards under their headings, with the teacher's first."""
        ours: dict[str, list[dict[str, Any]]] = {}
        theirs: dict[str, list[dict[str, Any]]] = {}
        for place, (label, lesson) in enumerate(self.shelf):
            card = {**lesson.card, "place": place, "label": label, "open": lesson == self.current}
            units = ours if place < len(built_in_lessons()) else theirs
            units.setdefault(lesson.unit or label, []).append(card)
        return [{"title": t, "cards": cards} for t, cards in (*theirs.items(), *ours.items())]

    def is_open_on(self, page: str) -> bool:
        return self.current is not None and self.current.preset().kind == page

    def current_on(self, page: str) -> dict[str, Any] | None:
        """Return the open lesson as the sidebar shows it, or None if it is not for this page."""
        lesson, progress = self.current, self.progress
        if lesson is None or not self.is_open_on(page):
            return None
        running = self._running(lesson)
        unused = [name for name in CONTROLS if name not in lesson.controls]
        unused = unused if running and progress.part < TRYING else []
        return {
            **lesson.model_dump(exclude={"settings", "cases", "force", "controls"}),
            **dict(progress),
            "paused": running is None,
            "can_hide": bool(unused),
            "hidden": [] if progress.all_controls else unused,
            "force": lesson.force and lesson.force.label,
            "reply": self._reply_beside(running),
            "cases": [_choice(lesson, case, running) for case in lesson.cases_as_shown()],
            "variants": any(case.settings for case in lesson.cases),
            "checked": self.checked and _report(lesson, self.checked),
        }

    def _reply_beside(self, running: Settings | None) -> dict[str, Any] | None:
        """Return the moves around the forced one, if that is still part of the run."""
        if not self.replied_to:
            return None
        settings, forced = self.replied_to
        is_in_run = running == settings and forced in self.session.page("dilemma").run.changes
        return self.reply if is_in_run else None

    def _running(self, lesson: Lesson) -> Settings | None:
        """Return the settings of the run beside the lesson, or None if it is not the lesson's own.

        This alone decides whether a lesson is paused, so whatever replaces a run need not tell it.
        """
        page = self.session.page(lesson.preset().kind)
        has_other_game = any(change["what"] == "game" for change in page.model.interventions)
        return page.given if lesson.has_preset(page.given) and not has_other_game else None

    def recipe(self) -> dict[str, Any]:
        shelf = self.shelf if self.current else []  # which the first page need not wait for
        current = ([label, each.title] for label, each in shelf if each == self.current)
        return {
            "uploads": [text for _, text in self.uploads],
            "current": next(current, None),
            "progress": dict(self.progress),
            "checked": self.checked and [dict(outcome) for outcome in self.checked],
        }

    def rebuild(self, recipe: dict[str, Any]) -> Iterator[Status]:
        """Open the recipe's lesson again. Its run is rebuilt by the page that plays it."""
        wanted, uploads = LessonsRecipe.of(recipe), []
        read = {text: lesson for lesson, text in self.uploads}
        for text in wanted.uploads:
            data = text.encode(errors="replace")
            uploads.append((read.get(text) or Lesson.from_bytes(data, "Your lesson"), text))
            yield "Reading your lessons", len(uploads) / len(wanted.uploads)
        self.uploads = uploads
        found = (each for label, each in self.shelf if (label, each.title) == wanted.current)
        self.current, self.progress = next(found, None), wanted.progress
        fits = self.current and len(wanted.checked or ()) == len(self.current.cases)
        self.checked = wanted.checked if fits else None
        self.session.new_scene()

    def _open(self, lesson: Lesson) -> None:
        """Begin a lesson, or turn back to the one that is open."""
        if lesson == self.current and self._running(lesson):
            self.session.page_name = lesson.preset().kind
            self.session.new_scene()
        else:
            self._restart(lesson, lesson.preset())
        if lesson != self.current:
            self.current, self.progress, self.checked = lesson, Progress(), None

    def _restart(self, lesson: Lesson, settings: Settings) -> None:
        page = self.session.page(settings.kind)
        page.restart(settings)
        page.colour, self.reply = lesson.colour, None
        self.session.page_name = settings.kind

    def do_lesson(self, request: Request) -> None:
        if request.value is None:
            self.current = None
            self.session.new_scene()
        else:
            self._open(_entry(self.shelf, request.value)[1])

    def do_part(self, request: Request) -> None:
        self.progress = Progress.of(request.value)
        self.session.new_scene()

    def do_case(self, request: Request) -> None:
        """Restart with a case's settings, or else the lesson's own, and the student's seed."""
        if lesson := self.current:
            case = None if request.value is None else _entry(lesson.cases, request.value)
            settings = lesson.preset(case)
            seed = self.session.page(settings.kind).model.settings.seed
            self._restart(lesson, settings.replace(seed=seed))

    def do_force(self, request: Request) -> Iterator[Status]:
        """Play a few cycles, force the lesson's move, and play on to see the answer to it."""
        lesson = self.current
        if not (lesson and (force := lesson.force) and self._running(lesson)):
            return
        page, rows = self.session.page("dilemma"), []
        world, agent = outline_of(page.model), force.agent
        action = force.action_in(world)
        shown = [agent, *world.partners.of(agent)[:PARTNERS].tolist()]
        self.session.jobs.stop(page)
        for step in range(-BEFORE, AFTER + 1):
            if step == 0:
                page.intervene("force", action, agent)
            yield from page.do_step(Request(do="step"))
            rows.append([page.run.cycle, *(page.model.players[i].action.name for i in shown)])
        self.reply = {"agents": [*map(world.name_of, shown)], "rows": rows, "forced": BEFORE}
        self.replied_to = page.given, page.run.changes[-1]
        self.session.new_scene()

    def do_lesson_file(self, request: Request) -> None:
        data = decoded(request.file)
        lesson = Lesson.from_bytes(data, request.name)
        self._open(lesson)
        others = [upload for upload in self.uploads if upload[0].title != lesson.title]
        self.uploads = [*others, (lesson, files.text_of(data))][-MAX_UPLOADS:]

    def do_check(self, request: Request) -> Iterator[Status]:
        """Test the lesson's claim over many seeds."""
        if (lesson := self.current) and lesson.cases:
            sweeps = [lesson.sweep(case) for case in lesson.cases]
            finished = yield from trials_of(sweeps, f"Running each case {lesson.trials} times")
            if lesson == self.current:
                self.checked = list(map(claims.outcome, lesson.cases, finished))
                self.session.new_scene()


def _entry(entries: list[Any], number: Any) -> Any:
    if type(number) is not int or not 0 <= number < len(entries):
        raise InputError("There is no such lesson or case.")
    return entries[number]


def _choice(lesson: Lesson, case: Case, running: Settings | None) -> dict[str, Any]:
    is_running = running is not None and lesson.is_case(case, running)
    return {"place": lesson.cases.index(case), "label": case.label, "running": is_running}


def _report(lesson: Lesson, outcomes: list[claims.Outcome]) -> dict[str, Any]:
    return {
        "rows": [_row(lesson, *each) for each in zip(lesson.cases, outcomes, strict=True)],
        "doubts": claims.doubts(lesson.cases, outcomes),
    }


def _row(lesson: Lesson, case: Case, outcome: claims.Outcome) -> dict[str, Any]:
    shown = lesson.column_of(case)
    return {
        "label": case.label,
        "measure": shown.title,
        "is_share": shown.is_share,
        **dict(outcome),
    }
