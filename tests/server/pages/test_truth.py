"""What the app shows and hands over is what the model did."""

import io

import pandas as pd
import pytest
from helpers import agent_rows, ran
from own_agents import Fickle
from screens import codes_of
from sessions import ask, downloaded, model_in

from dilemmas.agents import Learner
from dilemmas.model import BargainingModel, DilemmaModel, Game
from dilemmas.model.past import checkpoints
from dilemmas.server.runs import run
from dilemmas.server.sessions.session import Session


def assert_lines_write_the_downloads(session, written_by):
    files = dict(downloaded(session, name) for name in ("csv", "agents"))
    assert written_by(ask(session, "download", "python")["code"]) == files


def test_any_agents_past_appears_across_interventions_and_rewinds(monkeypatch):
    monkeypatch.setattr(checkpoints, "PLAY_A_CHECKPOINT", 0)
    session = Session(DilemmaModel(space="lattice:12x12", rng=2))
    model = ran(DilemmaModel(space="lattice:12x12", rng=2, watch="all"), 280, every=1)
    ask(session, "go", value=280)
    ask(session, "intervene", "game", "snowdrift")
    model.game = "snowdrift"
    ask(session, "go", value=400)
    steps = [("go", 300), ("select", 7), ("step", 5), ("select", 100), ("step", 9), ("select", 7)]
    for command, value in steps:
        frame = ask(session, command, value=value)["frame"]
        model.run(frame["cycle"] - model.cycle, every=1)
        lines = frame["timeline"]["lines"]
        assert [line["codes"] for line in lines] == [codes_of(model, x["agent"]) for x in lines]
        assert len(lines) == 5 and frame["timeline"]["unknown"] is None


def test_a_checkpoint_always_lies_shortly_before_the_timeline(monkeypatch):
    monkeypatch.setattr(checkpoints, "PLAY_A_CHECKPOINT", 0)
    monkeypatch.setattr(checkpoints, "MOST", 3)
    played = run.Run(DilemmaModel(rng=1))
    for _ in range(100):
        played.play(25)
        since = max(0, played.cycle - run.RECENT)
        assert since - played.timeline.checkpoints.before(since).cycle <= 100
        assert len(played.checkpoints) <= 3


def test_an_opened_run_says_what_cannot_be_known():
    session = Session(ran(DilemmaModel(space="lattice:12x12", rng=2), 1000))
    ask(session, "step", value=10)
    timeline = ask(session, "select", value=3)["frame"]["timeline"]
    assert "opened at cycle 1,000" in timeline["unknown"]
    assert -1 not in timeline["lines"][0]["codes"][-10:]


@pytest.mark.usefixtures("uncompiled")
def test_a_run_that_does_not_repeat_is_not_given_another_past():
    session = Session(DilemmaModel(space="ring:110", method=Fickle, rng=1))
    ask(session, "go", value=5)
    frame = ask(session, "select", value=50)["frame"]
    assert frame["timeline"]["history"] == [] and "not repeat" in frame["timeline"]["unknown"]
    assert "cannot repeat" in ask(session, "download", "csv")["notice"]
    assert frame["agent"]["why"]["evaluation"] is None and not frame["agent"]["switches"]


class Faulty(Learner):
    def choose(self):
        return 1 // (self.model.cycle != 5)


@pytest.mark.usefixtures("uncompiled")
def test_a_fault_in_a_replay_leaves_the_page_working():
    session = Session(DilemmaModel(method=Faulty, rng=1))
    answer = session.answer({"do": "go", "value": 9})
    while "busy" in answer:
        answer = session.answer({"do": "look"})
    assert "ZeroDivisionError" in answer["error"]["text"]
    assert downloaded(session, "csv")[1].count(b"\n") == 5


@pytest.mark.filterwarnings("ignore:New partners")
def test_the_python_lines_write_the_downloads_after_a_long_winding_run(written_by, monkeypatch):
    monkeypatch.setattr(run, "MAX_ROWS", 300)
    game = Game.of({"C": [0.3, -0.7], "D": [0.55, -0.1], "name": "it's {x}", "interpolate": True})
    session = Session(DilemmaModel(game=game, space="small-world:120", rng=3))
    for command in [
        ("go", "", 5003),
        ("intervene", "method", "NM"),
        ("intervene", "partners", "2, 9, 40"),
        ("go", "", 20_000),
        ("go", "", 11_111),
        ("intervene", "game", "snowdrift"),
        ("play", "", 777),
        ("select", "", 50),
        ("go", "", 12_345),
        ("intervene", "q_act", {"at": [0, 1], "to": "9"}),
        ("step", "", 3),
        ("intervene", "method", "grim"),
    ]:
        ask(session, *command)
    assert_lines_write_the_downloads(session, written_by)
    name, data = downloaded(session, "agents")
    table = pd.read_csv(io.BytesIO(data))
    assert name.endswith("last-833-cycles.csv") and len(table) == 833 * 120
    assert list(table.reward[-120:]) == pytest.approx([a.reward for a in model_in(session).players])


@pytest.mark.parametrize(
    "model", [DilemmaModel(rng=1), ran(DilemmaModel(rng=1), 7000), BargainingModel(rng=2)]
)
@pytest.mark.parametrize("cycles", [0, 30_001])
def test_the_python_lines_write_the_downloads_of_any_run(model, cycles, written_by):
    session = Session(model)
    ask(session, "go", value=model.cycle + cycles)
    assert_lines_write_the_downloads(session, written_by)


def test_a_switched_game_is_named_and_kept():
    session = Session()
    ask(session, "go", value=50)
    assert ask(session, "intervene", "game", "snowdrift")["scene"]["setup"]["game"] == "snowdrift"
    assert b"game snowdrift after cycle 50" in downloaded(session, "svg")[1]
    assert ask(session, "go", value=20)["scene"]["setup"]["game"] == "prisoners-dilemma"
    ask(session, "go", value=60)
    assert ask(session, "set", value={"alpha": "0.1"})["scene"]["setup"]["game"] == "snowdrift"


def test_a_click_on_a_lattice_fills_the_inspector_and_the_download_holds_everyone(open_tab):
    tab = open_tab("#model=dilemma&seed=4&space=lattice:30x20")
    tab.go(300)
    tab.page.get_by_label("Next agent").click()
    tab.settle()
    tab.page.get_by_label("Next agent").click()
    tab.settle()
    model = ran(DilemmaModel(space="lattice:30x20", rng=4, watch=[312]), 300, every=1)
    assert tab.text(".inspector h2") == "Agent 313 AR"
    played = tab.texts(".history tr:nth-child(2) td")
    assert played == ["CD"[action] for action in agent_rows(model).action[-5:]]
    table = pd.read_csv(io.BytesIO(tab.download("Recent agent data")))
    assert table.AgentID.nunique() == 600 and "cycles 135 to 300" in tab.text(".toast")
    tab.click("Change")
    assert "playing on makes it again" in tab.text(".inspector")
