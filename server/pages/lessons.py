"""The list of lessons, and the one that is open beside a model."""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from ...agents.common.errors import InputError
from ...agents.common.spec import Spec, Whole
from ...model import files
from ...model.interface import outline_of
from ..columns import column
from ..jobs import Status
from ..lessons import claims
from ..lessons.lesson import Case, Lesson, built_in_lessons
from ..messages import Request, decoded
from ..runs.trials import trials_of
from .common.base import Page

MAX_UPLOADS = 20
BEFORE, AFTER, PARTNERS = 3, 12, 2  # cycles shown around a forced move, and partners beside it


class Progress(Spec):
    """How far the student is in the open lesson."""

    part: Annotated[Whole, Field(ge=0, le=3)] = 0
    guess: Annotated[str, Field(max_length=2000)] | None = None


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

    @property
    def shelf(self) -> list[tuple[str, Lesson]]:
        """Each lesson with its label. Only ours have numbers, since the manual refers to them."""
        return [
            *((f"Lesson {number}", each) for number, each in enumerate(built_in_lessons(), 1)),
            *(("From your teacher", each) for each in self.session.extra_lessons),
            *(("Your own", each) for each, _ in self.uploads),
        ]

    def scene(self) -> dict[str, Any]:
        return {"lessons": [[label, each.title, each.question] for label, each in self.shelf]}

    def current_on(self, page: str) -> dict[str, Any] | None:
        """Return the open lesson as the sidebar shows it, or None if it is not for this page."""
        lesson = self.current
        if lesson is None or lesson.preset().kind != page:
            return None
        return {
            **lesson.model_dump(exclude={"settings", "cases", "force"}),
            "force": lesson.force and lesson.force.label,
            "reply": self.reply,
            **dict(self.progress),
            "cases": [case.label for case in lesson.cases],
            "variants": any(case.settings for case in lesson.cases),
            "checked": self.checked and _report(lesson, self.checked),
        }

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
        for text in wanted.uploads:
            uploads.append((Lesson.from_bytes(text.encode(errors="replace"), "Your lesson"), text))
            yield "Reading your lessons", len(uploads) / len(wanted.uploads)
        self.uploads = uploads
        found = (each for label, each in self.shelf if (label, each.title) == wanted.current)
        self.current, self.progress = next(found, None), wanted.progress
        fits = self.current and len(wanted.checked or ()) == len(self.current.cases)
        self.checked = wanted.checked if fits else None
        self.session.new_scene()

    def _open(self, lesson: Lesson) -> None:
        self._restart(lesson, lesson.preset())
        self.checked = self.checked if lesson is self.current else None
        self.current, self.progress = lesson, Progress()

    def _restart(self, lesson: Lesson, settings: Any) -> None:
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
        """Restart with a case's settings, and the seed that the student has."""
        if lesson := self.current:
            settings = lesson.preset(_entry(lesson.cases, request.value))
            seed = self.session.page(settings.kind).model.settings.seed
            self._restart(lesson, settings.replace(seed=seed))

    def do_force(self, request: Request) -> Iterator[Status]:
        """Play a few cycles, force the lesson's move, and play on to see the answer to it."""
        if not (force := self.current and self.current.force):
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
            if lesson is self.current:
                self.checked = list(map(claims.outcome, lesson.cases, finished))
                self.session.new_scene()


def _entry(entries: list[Any], number: Any) -> Any:
    if type(number) is not int or not 0 <= number < len(entries):
        raise InputError("There is no such lesson or case.")
    return entries[number]


def _report(lesson: Lesson, outcomes: list[claims.Outcome]) -> dict[str, Any]:
    return {
        "rows": list(map(_row, lesson.cases, outcomes)),
        "doubts": claims.doubts(lesson.cases, outcomes),
    }


def _row(case: Case, outcome: claims.Outcome) -> dict[str, Any]:
    return {"label": case.label, "measure": column(case.measure).title, **dict(outcome)}
