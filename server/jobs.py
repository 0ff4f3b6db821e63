"""Long work: generators that advance a little with each request. Each page may have one."""

import time
from collections.abc import Callable, Generator, Iterator
from typing import Any, NamedTuple

from .messages import Request

Status = tuple[str, float | None]  # what a long job is doing, and the share done if it is known
Steps = Generator[Status, None, None]
SLICE = 0.012  # seconds of play between two answers
# Pressed again, these begin their job anew, so that nothing is lost.
_RESTARTED = ("go", "life", "repeat", "tournament", "table", "check", "what_if")


class Pauses:
    """Tells a job when the browser is owed an answer."""

    def __init__(self) -> None:
        self._resumed = time.perf_counter()

    def if_due(self, title: str, done: float | None) -> Steps:
        """Yield the job's status if it has worked for too long since its last pause."""
        if time.perf_counter() > self._resumed + 5 * SLICE:
            yield title, done
            self._resumed = time.perf_counter()


def finished(job: Iterator[Status]) -> Any:
    """Run a job to its end without pausing, and return its result."""
    try:
        while True:
            next(job)
    except StopIteration as end:
        return end.value


class Job(NamedTuple):
    request: Request
    steps: Steps
    status: Status | None = None  # None until it has taken longer than one request


class Jobs:
    """The long jobs of one tab. Each has an owner, which is a page or the session itself."""

    def __init__(self, say: Callable[[str], None]) -> None:
        self.say = say
        self.running: dict[Any, Job] = {}  # by the page that owns it
        self._waiting: dict[Any, list[Job]] = {}  # until a download from their page has ended

    def start(self, owner: Any, request: Request, steps: Steps) -> None:
        """Start a job. One that the owner already has waits until this one has ended."""
        if earlier := self.running.get(owner):
            self._waiting.setdefault(owner, []).append(earlier)
        self.running[owner] = Job(request, steps)

    def advance(self, quiet: list[Any]) -> None:
        """Do one piece of each job. Tell the user of any that ends, unless its owner is `quiet`."""
        for owner in list(self.running):
            if not (job := self.running.pop(owner, None)):  # so that one that fails is gone
                continue
            try:
                if status := next(job.steps, None):
                    self.running[owner] = job._replace(status=status)
                elif job.status and owner not in quiet:
                    self.say(f"Finished: {job.status[0]}.")
            finally:
                self._resume(owner)

    def _resume(self, owner: Any) -> None:
        if owner not in self.running and self._waiting.get(owner):
            self.running[owner] = self._waiting[owner].pop()

    def stop(self, owner: Any, command: str = "") -> None:
        """End the owner's jobs and say so, unless `command` only begins the same job anew."""
        while job := self.running.pop(owner, None):
            job.steps.close()
            if job.status and not (command == job.request.do and command in _RESTARTED):
                self.say(f"Stopped before the end: {job.status[0]}.")
            self._resume(owner)

    def of(self, owner: Any) -> list[Job]:
        """Return the owner's jobs in the order in which they were started."""
        return [*self._waiting.get(owner, []), self.running[owner]] if owner in self.running else []

    def foremost(self, shown: Any) -> Any:
        """Return the owner of the job whose progress the user sees, or None if no job runs."""
        return shown if shown in self.running else next(iter(self.running), None)
