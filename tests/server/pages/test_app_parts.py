"""The app builds itself from what methods and measures declare, and hides their compiling."""

import json
import threading

import own_parts
import pytest
from browser import SERVE, running
from helpers import memory_of, ran
from sessions import (
    ask,
    model_in,
    reopened,
    restarted,
)

from dilemmas.agents.methods import METHODS
from dilemmas.model import DilemmaModel
from dilemmas.model.engine.compiler import kernels
from dilemmas.model.loaded import LOADED
from dilemmas.model.plots.palette import method_color
from dilemmas.server.sessions.session import Session


@pytest.fixture(scope="module")
def server():
    with running(*SERVE, "--load-methods", own_parts.__file__) as process:
        yield process


@pytest.fixture
def loaded(monkeypatch):
    for name, part in own_parts.PARTS.items():
        monkeypatch.setitem(LOADED, name, part)


def value_of(tab, label):
    return tab.page.get_by_label(label).first.input_value()


def test_a_methods_parameters_have_fields_and_travel_in_links(open_tab):
    tab = open_tab()
    tab.choose("How they learn", "bush-mosteller")
    tab.fill("Reward that it hopes for", "1,5")
    tab.choose("Mixed with", "Sulky")
    tab.fill("Length of a <i>sulk</i> 1 to 50", "99")
    assert tab.text(".problem").startswith("Length of a <i>sulk</i> should be at most")
    tab.fill("Length of a", "7")
    tab.choose("Forgives", "false")
    tab.fill("Per cent", "75")
    tab.click("More settings")
    tab.fill("Cycles remembered", "2")
    tab.choose("First move", "D")
    tab.open_sharing()
    tab.click("Link")
    other = open_tab(tab.page.locator("dialog :is(input, textarea)").first.input_value())
    other.settle()
    labels = ("Reward that it hopes for", "Length of a", "Forgives", "Cycles remembered")
    assert [value_of(other, label) for label in labels] == ["1.5", "7", "false", "2"]
    other.click("Step")
    assert other.texts(".deed b") == ["D"] * 4


def test_the_inspector_edits_memory_and_tables_of_any_shape(open_tab):
    tab = open_tab("#v=2&model=dilemma&method=Sulky&seed=1")
    tab.settle()
    tab.click("Tables")
    tab.fill("Cycles left", "2")
    tab.click("Step")
    assert tab.texts(".deed b") == list("DCCC") and value_of(tab, "Cycles left") == "1"
    tab.page.get_by_label("Later rows").click()
    tab.fill("moves, C, D, 3", "-4")
    assert value_of(tab, "moves, C, D, 3") == "−4" and "q_act" not in tab.text(".inspector")
    tab.click("Change")
    tab.choose("Its method", "always-C")
    tab.click("Tables")
    assert "keeps no tables" in tab.text(".inspector") and not tab.texts(".heatmap")


def test_a_users_measure_is_charted_for_the_run_so_far(tab):
    tab.go(40)
    tab.choose("Chart 3", "lonely")
    assert tab.cycle == 40 and tab.texts(".chart .choosable")[2] == "Alone in playing C"
    assert tab.texts(".chart figcaption b")[2].endswith("%")


def test_a_method_that_cannot_be_compiled_says_why_and_still_plays(tab):
    tab.choose("How they learn", "Unfit")
    tab.go(8000)
    assert "Unfit.choose cannot be compiled, in line" in tab.text(".fault") and tab.cycle == 8000
    tab.click("Compare")
    tab.click("Repeat 100 times")
    assert "cannot be compiled" in tab.text(".toast.bad")


@pytest.mark.usefixtures("uncompiled")
def test_every_method_can_be_shown(loaded):
    session = Session()
    ask(session, "set", value={"size": 2})
    for name in sorted((*METHODS, "Sulky", "envious"), key=lambda name: name == "threshold"):
        if name == "threshold":
            ask(session, "set", value={"game.pick": "ultimatum"})
        setup = ask(session, "set", value={"method.main": name})["scene"]["setup"]
        assert setup["mix"]["main"] == name and name in [each[0] for each in setup["methods"]]
        json.dumps(ask(session, "step"), allow_nan=False)


def test_a_hundred_methods_have_a_hundred_colours():
    assert len({*map(method_color, range(100))}) == 100


@pytest.mark.usefixtures("unhurried")
def test_play_goes_on_while_a_new_loop_compiles(monkeypatch):
    class Fresh(own_parts.Sulky):
        pass

    go_ahead, compile_now = threading.Event(), kernels._compile
    monkeypatch.setattr(kernels, "_compile", lambda *a: go_ahead.wait(60) and compile_now(*a))
    session = Session(DilemmaModel(method=[Fresh, "AR"], size=2, rng=1))
    for do in ("step", "play", "play"):
        answer = session.answer({"do": do, "value": 1 if do == "step" else 10**9})
        assert "busy" not in answer and answer["frame"]["loops"][0]["under_way"]
    assert 3 <= model_in(session).cycle < 5000
    assert "Compiling" in session.answer({"do": "go", "value": 100_000})["busy"]["text"]
    go_ahead.set()
    assert ask(session, "look")["frame"]["cycle"] == 100_000
    plain = ran(DilemmaModel(model_in(session).settings), 100_000)
    assert memory_of(model_in(session)) == memory_of(plain)


@pytest.mark.usefixtures("uncompiled")
def test_edits_of_memory_survive_going_back_saving_scripts_and_a_new_server(loaded, monkeypatch):
    monkeypatch.setattr("dilemmas.server.pages.compare.repeats.TRIALS", 2)
    session = Session()
    for do, name, value in (
        ("set", "", {"method": "bush-mosteller:aspiration=1"}),
        ("go", "", 20),
        ("intervene", "drift", "−0,5"),
        ("intervene", "rate", "0.1"),
        ("go", "", 5),
        ("go", "", 50),
        ("chart", "lonely", 0),
    ):
        ask(session, do, name, value)
    names, opened, rebuilt = {}, reopened(session), restarted(session)
    exec(ask(session, "download", "python")["code"], names)
    assert ask(rebuilt, "look")["scene"]["charted"][0]["name"] == "lonely"
    for model in (names["model"], *map(model_in, (session, opened, rebuilt))):
        agent = model.players[0]
        assert (model.cycle, agent.drift, agent.rate, agent.aspiration) == (50, -0.5, 0.1, 1)
        assert (agent.propensity == model_in(session).players[0].propensity).all()
    ask(session, "page", "compare")
    ask(session, "set", "B", {"method": "bush-mosteller"})
    ask(session, "repeat")
    assert "lonely" in ask(session, "chart", "lonely", 1)["scene"]["repeats"]["sides"][1]
