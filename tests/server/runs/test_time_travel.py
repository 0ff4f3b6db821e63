"""The app goes back on the model's own checkpoints, and only to a past that happened."""

import pytest
from helpers import ROOT, memory_of, ran
from own_agents import Fickle
from screens import codes_of
from sessions import ask, last_answer, model_in, restarted, upload

from dilemmas.model import BargainingModel, DilemmaModel
from dilemmas.model.past import checkpoints
from dilemmas.model.past.timeline import timeline_of
from dilemmas.model.saves import saving
from dilemmas.server.sessions.session import Session

CHANGES = {0: ("alpha", 0.3, None), 100: ("game", "snowdrift", None), 200: ("force", "D", 1)}


def played(until, changes=CHANGES):
    model = DilemmaModel(rng=1)
    for cycle, change in changes.items():
        if cycle <= until:
            model.run(cycle - model.cycle)
            model.intervene(*change)
    model.run(until - model.cycle)
    return model


def opened(data):
    session = Session()
    return session, upload(session, "load", "x.dilemmas", data)


@pytest.mark.parametrize("origin", ["file", "served"])
def test_an_opened_run_goes_back_before_it_was_opened(origin):
    model = played(300)
    session = opened(saving.to_bytes(model))[0] if origin == "file" else Session(model)
    for cycle in (320, 300, 299, 100, 1, 250, 150, 320):
        frame = ask(session, "go", value=cycle)["frame"]
        assert (frame["first"], frame["furthest"]) == (0, 320)
        assert memory_of(model_in(session)) == memory_of(truth := played(cycle))
        assert len(model_in(session).interventions) == len(truth.interventions)
        assert model_in(session).summary() == pytest.approx(truth.summary(), nan_ok=True)
    assert frame["timeline"]["lines"][0]["codes"] == codes_of(ran(played(200), 120, every=1), 0)


def test_a_change_before_the_opening_drops_the_files_later_ones_and_is_rebuilt():
    session, _ = opened(saving.to_bytes(played(300)))
    ask(session, "go", value=150)
    ask(session, "intervene", "game", "stag-hunt")
    ask(session, "go", value=400)
    truth = played(400, {0: CHANGES[0], 100: CHANGES[100], 150: ("game", "stag-hunt", None)})
    for each in (session, restarted(session)):
        assert memory_of(model_in(each)) == memory_of(truth)
        assert [entry["cycle"] for entry in model_in(each).interventions] == [0, 100, 150]


def test_a_change_in_a_files_past_ends_its_future_after_a_restart_too():
    session, _ = opened(saving.to_bytes(played(300)))
    ask(session, "go", value=10)
    ask(session, "intervene", "alpha", 0.3)
    assert ask(restarted(session), "look")["frame"]["furthest"] == 10


def test_what_if_forks_an_opened_run_at_the_cycle_of_a_change():
    model = played(40, {20: ("force", "D", 1)})
    session, _ = opened(saving.to_bytes(model))
    ask(session, "what_if", value={"cycle": 20, "what": "force", "value": "C", "agent": 0})
    ask(session, "go", value=40)
    assert memory_of(session.page().fork.models[0]) == memory_of(model)


def test_a_file_whose_log_lacks_a_change_is_not_given_another_past():
    model = played(300)
    del timeline_of(model).log[1]
    session, _ = opened(saving.to_bytes(model))
    answer = last_answer(session, "go", value=150)
    assert "turns out otherwise" in answer["error"]["text"] and answer["frame"]["cycle"] == 300
    assert memory_of(model_in(session)) == memory_of(model)


def test_a_format_1_file_says_why_it_goes_no_further_back():
    session, answer = opened((ROOT / "tests/fixtures/dilemma-v1.dilemmas").read_bytes())
    assert "no whole log" in answer["notice"] and answer["frame"]["first"] == 100
    assert "format 1" in last_answer(session, "go", value=99)["error"]["text"]
    saved = memory_of(model_in(session))
    ask(session, "step", value=2)
    ask(session, "go", value=100)
    assert memory_of(model_in(session)) == saved


def test_a_run_that_does_not_repeat_stays_where_it_is_but_can_be_reset():
    session = Session(DilemmaModel(method=Fickle, rng=1))
    ask(session, "go", value=50)
    answer = last_answer(session, "go", value=20)
    assert "turns out otherwise" in answer["error"]["text"] and answer["frame"]["cycle"] == 50
    assert ask(session, "reset")["frame"]["cycle"] == 0


def test_a_rewound_model_knows_its_new_past(monkeypatch):
    monkeypatch.setattr(checkpoints, "PLAY_A_CHECKPOINT", 0)
    session = Session()
    for cycle, game in ((250, "stag-hunt"), (100, "snowdrift")):
        ask(session, "go", value=cycle)
        ask(session, "intervene", "game", game)
        ask(session, "go", value=400)
    model, truth = model_in(session), played(400, {100: CHANGES[100]})
    assert memory_of(model.at(330)) == memory_of(played(330, {100: CHANGES[100]}))
    assert model.players[0].history().equals(truth.players[0].history())
    ours, theirs = (each.what_if(300, "force", "D", agent=0) for each in (model, truth))
    assert ours.spread.equals(theirs.spread)


@pytest.mark.parametrize("kind", [DilemmaModel, BargainingModel])
def test_inspecting_hands_out_no_tables(kind):
    session = Session(kind(rng=1))
    for command, value in (("step", 70), ("select", 1), ("play", 5), ("go", 30), ("select", 0)):
        ask(session, command, value=value)
        assert not timeline_of(model_in(session)).shadow.agents
        assert not model_in(session).interventions
