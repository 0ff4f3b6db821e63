"""The commands under "Keep and share"."""

import base64
from collections.abc import Iterator
from typing import Any

from ...forms import links
from ...jobs import Status
from ...messages import Request
from ...runs import exports, scripts
from ...runs.run import Run
from ...runs.whole_run import with_all_rows
from .playing import PlayingPage


class Downloads(PlayingPage):
    def do_download(self, request: Request) -> Iterator[Status] | None:
        if request.name == "run":
            return self._save_whole_run()
        if request.name != "link":
            return hand_over(self.session, self.run, request.name)
        link = links.fragment_of(self.shown_settings())
        self.session.tell(link=link, addresses=self.session.addresses())
        return None

    def _save_whole_run(self) -> Iterator[Status]:
        """After going back, that includes the later cycles and the changes in them."""
        whole = yield from with_all_rows(self.run)
        send(self.session, exports.as_it_is(whole, "run_so_far"))
        if whole is not self.run:
            self.session.say(f"The file holds the whole run, up to cycle {whole.cycle:,}.")


def hand_over(session: Any, run: Run, kind: str, prefix: str = "") -> Iterator[Status] | None:
    """Send a run's Python lines, or one of its files. Only its tables are a long job."""
    if run.cycle < run.furthest and kind != "run_so_far":
        session.say(f"This ends at cycle {run.cycle:,}, which is shown, and not {run.furthest:,}.")
    if kind in ("csv", "agents"):
        return _table_job(session, run, kind, prefix)
    if kind == "python":
        session.tell(code=scripts.run_lines(run.model, prefix))
    else:
        send(session, exports.as_it_is(run, kind))
    return None


def _table_job(session: Any, run: Run, kind: str, prefix: str) -> Iterator[Status]:
    job = exports.model_file if kind == "csv" else exports.agents_file
    send(session, (yield from job(run, prefix + exports.stem_of(run.model))))


def send(session: Any, file: exports.File) -> None:
    session.tell(download={"name": file.name, "data": base64.b64encode(file.data).decode()})
    session.say(file.notice)
