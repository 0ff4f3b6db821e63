"""The slow parts of a debrief, worked out in the background: simulated classes, and fits."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import cached_property
from queue import SimpleQueue
from typing import Any

from ....experiments.trials import error_text
from ..game.play import Play
from . import simulated, turns
from .fits import fitted

_waiting: SimpleQueue[tuple[Future[Any], Callable[[], Any]]] = SimpleQueue()
_worker = threading.Lock()


def _in_background(work: Callable[[], Any]) -> Future[Any]:
    """Queue work for the one background thread, which does not keep the server from stopping."""
    future: Future[Any] = Future()
    _waiting.put((future, work))
    if _worker.acquire(blocking=False):  # never released, so only the first call starts a thread
        threading.Thread(target=_work, daemon=True).start()
    return future


def _work() -> None:
    while True:
        future, work = _waiting.get()
        try:
            future.set_result({"found": work()})
        except Exception as error:  # in a user's method or game, most likely
            future.set_result({"fault": error_text(error)})


def outcome(future: Future[Any]) -> dict[str, Any]:
    """Return {"found": result} or {"fault": text}, or {} while the work is not done."""
    return future.result() if future.done() else {}


class Debrief:
    def __init__(self, play: Play, on_fitted: Callable[[], Any]) -> None:
        self.play, self.on_fitted = play, on_fitted
        setup = play.setup
        self.turns = _in_background(lambda: turns.compared(setup) if play.is_sequential else None)
        self.bands = _in_background(lambda: simulated.bands(setup))
        self.pairs = _in_background(lambda: simulated.pairs(setup) if play.is_bargain else None)
        if not play.is_over:  # so that its loop is compiled by the end
            _in_background(lambda: fitted(_made_up(play)))

    @cached_property
    def fits(self) -> Future[Any]:
        """The rules that fit each player's moves. Ask for them only once the game is over."""
        future = _in_background(lambda: fitted(self.play))
        future.add_done_callback(lambda _: self.on_fitted())
        return future


def _made_up(play: Play) -> Play:
    """Return a short made-up game, in which people play the first action in every seat."""
    other, seats = Play(play.setup), range(len(play.players))
    zeros = dict.fromkeys(("actions", "rewards", "modes"), [0] * len(seats))
    for _ in range(1 + 400 // len(seats)):
        other.add_round({"players": [*seats], "moved": seats, "state": {}, **zeros})
    return other
