"""The order in which loops are compiled in the background."""

from concurrent.futures import wait
from queue import SimpleQueue
from threading import Event

from dilemmas.model.engine.compiler import background


def test_the_loop_that_was_asked_for_last_comes_next(monkeypatch):
    wait([*background.asked.values()])
    begun, may_end = SimpleQueue(), Event()
    monkeypatch.setattr(background, "is_in_memory", lambda *_: False)
    monkeypatch.setattr(background, "kernel_of", lambda name, _: (begun.put(name), may_end.wait()))
    jobs = [background.ask_for("first", None)]
    assert begun.get(timeout=60) == "first"
    jobs += [background.ask_for(name, None) for name in "abca"]
    may_end.set()
    wait(jobs)
    assert [begun.get() for _ in range(3)] == ["a", "c", "b"] and begun.empty()
