"""The list of lessons, and the one that is open beside a model."""

from collections.abc import Iterator
from typing import Any

from ...agents.errors import InputError, unknown
from ...experiments import Results
from ..lesson import Case, Lesson, built_in_lessons
from ..warm_up import Status
from .base import Page, Request, finite, trials_of, upload_in

MAX_LESSONS = 100


class LessonsPage(Page):
    def __init__(self, session: Any) -> None:
        super().__init__(session)
        self.lessons = [*session.extra_lessons, *built_in_lessons()]
        self.current: Lesson | None = None
        self.checked: list[dict[str, Any]] | None = None

    def scene(self) -> dict[str, Any]:
        return {"lessons": [[lesson.title, lesson.question] for lesson in self.lessons]}

    def current_on(self, page: str) -> dict[str, Any] | None:
        lesson = self.current
        if lesson is None or lesson.preset().kind != page:
            return None
        words = lesson.model_dump(exclude={"settings", "cases"})
        cases, variants = [c.label for c in lesson.cases], any(c.settings for c in lesson.cases)
        return {**words, "cases": cases, "variants": variants, "checked": self.checked}

    def _open(self, lesson: Lesson, case: Case | None = None) -> None:
        settings = lesson.preset(case)
        self.session.page(settings.kind).restart(settings)
        self.session.page(settings.kind).colour = lesson.colour
        self.session.page_name = settings.kind
        if lesson is not self.current:
            self.current, self.checked = lesson, None

    def do_lesson(self, request: Request) -> None:
        if request.value is None:
            self.current = None
            self.session.new_scene()
        else:
            self._open(_entry(self.lessons, request.value))

    def do_case(self, request: Request) -> None:
        if self.current:
            self._open(self.current, _entry(self.current.cases, request.value))

    def do_lesson_file(self, request: Request) -> None:
        lesson = Lesson.from_bytes(upload_in(request), request.name)
        self._open(lesson)
        self.lessons = [lesson, *(old for old in self.lessons if old.title != lesson.title)]
        del self.lessons[MAX_LESSONS:]

    def do_check(self, request: Request) -> Iterator[Status]:
        """Test the lesson's claim over many seeds."""
        if (lesson := self.current) and lesson.cases:
            sweeps = [lesson.sweep(case) for case in lesson.cases]
            finished = yield from trials_of(sweeps, f"Running each case {lesson.trials} times")
            self.checked = [outcome(*pair) for pair in zip(lesson.cases, finished, strict=False)]
            self.session.new_scene()


def _entry(entries: list[Any], number: Any) -> Any:
    if type(number) is not int or not 0 <= number < len(entries):
        raise InputError("There is no such lesson or case.")
    return entries[number]


def outcome(case: Case, results: Results) -> dict[str, Any]:
    """The case's measure: its mean over the trials, and the 95% interval of that."""
    if case.measure not in results.measures:
        raise unknown("measure", case.measure, results.measures)
    summary = results.summary.iloc[0]
    if (
        case.measure.startswith(("x", "cooperation", "nr_", "pareto", "nash"))
        and "clus" not in case.measure
    ):
        summary = summary.clip(0, 1)  # a share
    mean, low, high = (finite(summary[case.measure + end]) for end in ("", "_low", "_high"))
    return {"label": case.label, "measure": case.measure, "mean": mean, "low": low, "high": high}
