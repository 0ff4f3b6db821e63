"""A tab's state on the server, without a browser."""

import gc
import io
import json
import time
import tracemalloc
from concurrent.futures import wait

import pandas as pd
import pytest
from helpers import memory_of, ran, stepped
from own_agents import Moody
from sessions import ask, downloaded, model_in, refusal, reopened

from dilemmas.model import BargainingModel, DilemmaModel, Game
from dilemmas.model.engine.compiler import background
from dilemmas.model.past import checkpoints
from dilemmas.server.forms import links
from dilemmas.server.runs import replay, run
from dilemmas.server.sessions.session import Session
from dilemmas.server.transport.screening import is_expected, is_our_page


@pytest.mark.parametrize("method", ["AR", Moody])
@pytest.mark.usefixtures("uncompiled")
def test_going_back_is_exact_across_interventions(method, monkeypatch):
    monkeypatch.setattr(checkpoints, "PLAY_A_CHECKPOINT", 0)
    monkeypatch.setattr(checkpoints, "MOST", 4)
    session = Session(DilemmaModel(space="ring:6", method=["NR"] * 5 + [method], rng=1))
    changes = {
        100: ("method", "NM"),
        200: ("partners", "2, 4"),
        201: ("force", "D"),
        300: ("game", "snowdrift"),
    }
    seen = {}
    for cycle in (50, 100, 150, 200, 201, 202, 300, 400):
        ask(session, "go", value=cycle)
        if cycle in changes:
            ask(session, "intervene", *changes[cycle])
        seen[cycle] = memory_of(model_in(session))
    for cycle in (202, 50, 400, 100, 300, 150, 201, 400):
        ask(session, "go", value=cycle)
        assert memory_of(model_in(session)) == seen[cycle]
        assert model_in(session).summary()["span"] == cycle
    ask(session, "go", value=150)
    assert ask(session, "intervene", "force", "C")["frame"]["furthest"] == 150
    ask(session, "go", value=400)
    assert model_in(session).game.name == "prisoners-dilemma"


@pytest.mark.usefixtures("uncompiled")
def test_the_python_lines_and_the_saved_file_repeat_the_run():
    session = Session(DilemmaModel(game=Game.from_table([3, 0], [5, 1], 'it\'s "x"\n'), rng=3))
    ask(session, "go", value=70)
    ask(session, "intervene", "q_act", {"at": [0, 1], "to": "9"})
    ask(session, "intervene", "game", "stag-hunt")
    ask(session, "seat", "present")
    ask(session, "move", value=1)
    ask(session, "go", value=200)
    names = {}
    exec(ask(session, "download", "python")["code"], names)
    assert memory_of(names["model"]) == memory_of(model_in(session))
    other = reopened(session)
    ask(other, "go", value=250)
    assert memory_of(model_in(other)) == memory_of(stepped(names["model"], 50))


@pytest.mark.parametrize(
    "model",
    [
        DilemmaModel(
            space="small-world:20,rewire=0.5", method={"AR": 0.9, "grim": 0.1}, place={3: "NM"}
        ),
        DilemmaModel(
            game=Game.from_table([3, 0], [5, 1], "a&b=#"), alpha=[0.1, 1e-7], rng=2**63 - 1
        ),
        BargainingModel(history=(1, 2), matrix=[1, 2, 3, 4, 5, 6, 7, 8]),
    ],
)
def test_a_link_restores_the_settings(model):
    assert links.settings_in("#" + links.fragment_of(model.settings)) == model.settings


def test_memory_stays_bounded_and_the_history_whole(monkeypatch):
    monkeypatch.setattr(run, "MAX_AGENT_ROWS", 1000)
    monkeypatch.setattr(run, "MAX_ROWS", 256)
    monkeypatch.setattr(checkpoints, "PLAY_A_CHECKPOINT", 0)
    monkeypatch.setattr(replay.Pace, "fitting", lambda *_: 10_000)  # however slow the machine
    session, sizes = Session(), []
    ask(session, "step")
    wait([*background.asked.values()])  # earlier tests' loops too, as compiling takes memory
    tracemalloc.start()
    for _ in range(2):
        for _ in range(100):
            ask(session, "play", value=10**9)
        gc.collect()
        sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[1] < sizes[0] + 400_000
    ask(session, "go", value=model_in(session).cycle // 3)
    _, data = downloaded(session, "csv")
    table, whole = pd.read_csv(io.BytesIO(data)), ran(DilemmaModel(rng=1), model_in(session).cycle)
    assert len(table) <= 256 and table.span.sum() == whole.cycle
    assert (table.reward * table.span).sum() / whole.cycle == pytest.approx(
        whole.summary()["reward"]
    )


@pytest.mark.parametrize(
    "changes",
    [
        {"space": "lattice:1000x1000"},
        {"size": 20_000},
        {"size": 30, "observe": "joint"},
        {"game": "/etc/passwd"},
    ],
)
def test_a_refused_setting_keeps_the_run(changes):
    session = Session()
    ask(session, "go", value=10)
    answer = session.answer({"do": "set", "value": changes})
    assert answer["error"] and answer["frame"]["cycle"] == 10


def test_the_server_passes_only_the_pages_own_messages():
    def message(**data):
        return json.dumps({"header": {"msg_type": "comm_msg"}, "content": {"data": data}})

    assert is_expected(message(method="run"))
    assert not is_expected(message(method="custom", content={"create_widget": ["a", "b"]}))
    assert not is_expected(message(method="update", state={"template": ""}))
    assert not is_expected(None)
    assert is_our_page({b"host": b"127.0.0.1:1", b"origin": b"http://127.0.0.1:1"}, "127.0.0.1")
    assert not is_our_page({b"host": b"127.0.0.1:1", b"origin": b"http://a.invalid"}, "127.0.0.1")
    assert not is_our_page({b"host": b"a.invalid", b"origin": b"http://a.invalid"}, "127.0.0.1")


def test_scrubbing_over_checkpoints_loses_no_rows():
    session = Session()
    ask(session, "go", value=2_000_000)
    ahead = session.page().run.checkpoints[-2].cycle
    for cycle in (10, ahead + 5000, ahead + 100):
        ask(session, "go", value=cycle)
        assert model_in(session).summary()["span"] == cycle


def test_a_loaded_run_still_chooses_what_agents_observe():
    session = reopened(Session())
    ask(session, "set", value={"space": "scale-free:200"})
    assert model_in(session).settings.observe == "count"


def test_repeats_of_a_dense_group_are_refused():
    session = Session(DilemmaModel(size=800))
    ask(session, "page", "compare")
    assert "would take about" in refusal(session, "repeat")


def test_a_second_press_is_not_told_as_a_stop():
    ask(session := Session(), "page", "compare")
    assert "busy" in session.answer({"do": "repeat"})
    assert "notice" not in session.answer({"do": "repeat"})
    assert "Stopped before the end" in session.answer({"do": "stop"})["notice"]


def test_two_steps_after_a_rest_are_both_played(monkeypatch):
    ask(session := Session(), "look")
    a_minute_later = time.perf_counter() + 60
    monkeypatch.setattr(time, "perf_counter", lambda: a_minute_later)
    assert [session.answer({"do": "step"})["frame"]["cycle"] for _ in range(2)] == [1, 2]


def test_a_download_lets_long_work_go_on():
    session = Session()
    ask(session, "go", value=10_000)
    answers = [session.answer({"do": "go", "value": 3_000_000})]
    assert "busy" in answers[0]
    answers.append(session.answer({"do": "download", "name": "csv"}))
    while "busy" in answers[-1]:
        answers.append(session.answer({"do": "look"}))
    assert answers[-1]["frame"]["cycle"] == 3_000_000
    assert sum("download" in answer for answer in answers) == 1
