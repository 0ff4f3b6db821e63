"""The inspector's Life tab, and What if on the Compare page."""

import numpy as np
import pytest
from helpers import tables_of
from screens import FAULTS, middle_of
from sessions import ask, last_answer, restarted, unpacked

from dilemmas.agents import Learner
from dilemmas.model import DilemmaModel
from dilemmas.server.runs import life
from dilemmas.server.sessions.session import Session


def played(cycles):
    session = Session()
    ask(session, "go", value=cycles)
    return session


def test_buckets_hold_what_stepping_shows(monkeypatch):
    monkeypatch.setattr(life, "TRACED_AT_ONCE", 7)
    session = played(480)
    ask(session, "select", value=1)
    shown = ask(session, "life")["scene"]["life"]
    model, in_nr, values = DilemmaModel(rng=1, compiled=False), [], []
    for _ in range(480):
        model.step()
        in_nr.append(model.players[1].mode == "NR")
        values.append(model.players[1].q_act[shown["state"], 1])
    shares = np.reshape(in_nr, (240, 2)).mean(axis=1)
    assert unpacked(shown["whole"]["Modes"][2], "<f4").tolist() == shares.tolist()
    assert unpacked(shown["whole"]["values"][1]).tolist() == values[1::2]
    assert shown["policy"]["rule"] == model.players[1].policy().rule()

    ask(session, "go", value=5)  # the picture outlives going back
    zoomed = ask(session, "life", value={"first": 301, "last": 400})["scene"]["life"]["zoomed"]
    assert unpacked(zoomed["Modes"][2], "<f4").tolist() == in_nr[300:400]
    assert unpacked(zoomed["values"][1]).tolist() == values[300:400]
    assert "error" in session.answer({"do": "life", "value": {"first": 3, "last": 481}})
    assert ask(session, "intervene", "force", "D")["frame"]["life_is_changed"]


@pytest.mark.parametrize("present", [0, 20])
def test_after_going_back_a_life_still_has_the_later_cycles_and_changes(present):
    session = played(60)
    ask(session, "intervene", "method", "always-D")
    ask(session, "go", value=100)
    ask(session, "go", value=present)
    answer = ask(session, "life")
    model, defected = DilemmaModel(rng=1, compiled=False), []
    for cycle in range(100):
        if cycle == 60:
            model.intervene("method", "always-D", 0)
        model.step()
        defected.append(model.players[0].action.name == "D")
    assert unpacked(answer["scene"]["life"]["whole"]["Moves"][1], "<f4").tolist() == defected
    assert answer["scene"]["life"]["policy"]["name"] == "always-D"
    assert (answer["frame"]["cycle"], answer["frame"]["life_is_changed"]) == (present, False)


def test_a_past_that_does_not_repeat_is_not_shown():
    outside = iter(np.random.default_rng(0).integers(2, size=10_000).tolist())

    class Fickle(Learner):
        def choose(self):
            self.q_act[0, 0] += next(outside)
            return super().choose()

    session = Session(DilemmaModel(method=Fickle, rng=1))
    ask(session, "go", value=40)
    scene = ask(session, "life")["scene"]
    assert scene["life"] is None and "turns out otherwise" in scene["no_life"]


def test_futures_are_two_plain_runs_and_are_rebuilt():
    session = played(200)
    ask(session, "intervene", "alpha", 0.3)
    ask(session, "go", value=300)
    ask(session, "go", value=100)  # the change at 200 now lies ahead
    watched = session.page().recipe()
    ask(session, "what_if", value={"cycle": 50, "what": "alpha", "value": "0,9", "agent": 1})
    ask(session, "go", value=400)
    frame = ask(session, "go", value=350)["frame"]
    for future, alpha in zip(session.page().fork.models, (None, 0.9), strict=True):
        model = DilemmaModel(rng=1)
        model.run(49)
        if alpha:
            model.intervene("alpha", alpha, 1)
        model.run(151)
        model.intervene("alpha", 0.3, 0)
        model.run(150)
        assert np.array_equal(tables_of(model), tables_of(future))
    assert frame["outcome"]["parted_at"] > 50
    assert session.page("dilemma").recipe() == watched

    ask(session, "page", name="dilemma")
    ask(session, "set", value={"seed": 7})
    ask(session, "page", "whatif")
    rebuilt = ask(restarted(session), "look")["frame"]
    assert [rebuilt[part] == frame[part] for part in ("cycle", "outcome", "stages")] == [True] * 3


def test_a_question_is_played_past_the_run_and_can_be_varied_after_watch_has_moved_on():
    session = played(30)
    ask(session, "go", value=10)
    question = {"cycle": 30, "what": "force", "value": "", "agent": 0}
    assert ask(session, "what_if", value=question)["frame"]["cycle"] == 229
    ask(session, "page", "dilemma")
    assert ask(session, "set", value={"seed": 7})["scene"]["asked"] == question
    ask(session, "page", "whatif")
    refused = session.answer({"do": "what_if", "value": question | {"cycle": 31}})
    assert (refused["error"]["field"], refused["scene"]["asked"]) == ("what-if", question)

    question = {"cycle": 21, "what": "gamma", "value": 0.9, "agent": None}
    outcome = ask(session, "what_if", value=question)["frame"]["outcome"]
    for mean, gamma in zip(outcome["rewards"], (0.5, 0.9), strict=True):
        model = DilemmaModel(rng=1)
        model.run(20)
        model.intervene("gamma", gamma)
        model.run(200, every=1)
        assert mean == pytest.approx(np.mean(model.datacollector.model_vars["reward"][-200:]))
    assert ask(restarted(session), "look")["scene"]["asked"] == question


@pytest.mark.parametrize(
    "change", [{"cycle": 0}, {"cycle": "x"}, {"cycle": 11}, {"value": "Z"}, {"agent": 99}]
)
def test_a_bad_question_is_refused_beside_its_form(change):
    question = {"cycle": 5, "what": "force", "value": "D", "agent": 0} | change
    answer = last_answer(played(10), "what_if", value=question)
    assert (answer["error"]["field"], answer["scene"]["page"]) == ("what-if", "dilemma")


def test_futures_have_the_later_changes_of_a_served_run():
    model = DilemmaModel(rng=1)
    model.run(30)
    model.intervene("alpha", 0.9)
    model.run(30)
    session = Session(model)
    ask(session, "go", value=20)
    assert ask(session, "life")["scene"]["life"]["whole"]["last"] == 60
    ask(session, "what_if", value={"cycle": 10, "what": "force", "value": "D", "agent": 0})
    ask(session, "go", value=60)
    actual = session.page().fork.models[0]
    assert np.array_equal(tables_of(actual), tables_of(model))


def test_a_tab_with_futures_of_changing_links_can_be_duplicated(uncompiled):
    session = Session(DilemmaModel(space="ring:6", rewiring="drop-defectors:rate=0.5", rng=1))
    ask(session, "go", value=12)
    ask(session, "what_if", value={"cycle": 5, "what": "alpha", "value": 0.9})
    assert ask(session.copy(), "step")["frame"]["stages"] == ask(session, "step")["frame"]["stages"]


def assert_fits_a_phone(tab):
    for width, height in ((360, 720), (1366, 768)):
        tab.page.set_viewport_size({"width": width, "height": height})
        assert tab.page.evaluate(FAULTS) == []


def pinch_apart(tab, selector):
    """One finger stays in the middle, and the other goes twice as far from it."""
    x, y = middle_of(tab, selector)
    screen = tab.page.context.new_cdp_session(tab.page)
    for kind, gaps in (("touchStart", (0, 40)), ("touchMove", (0, 80)), ("touchEnd", ())):
        fingers = [{"x": x + gap, "y": y, "id": n} for n, gap in enumerate(gaps)]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})


def test_from_a_life_to_two_futures(tab):
    tab.go(2000)
    tab.click("Life")
    assert tab.text(".lifeline .range") == "Cycles 1 to 2,000"
    tab.click("Its favourite move")
    assert "visits" in tab.text(".life .rule")
    assert_fits_a_phone(tab)
    tab.page.locator(".lifeline .area").first.hover()
    scrolled = "document.querySelector('.inspector .scroll').scrollTop"
    before = tab.page.evaluate(scrolled)
    tab.page.mouse.wheel(0, 30)
    tab.page.wait_for_function(f"() => {scrolled} > {before}")
    tab.page.locator(".lifeline .plots").press("+")
    assert tab.text(".lifeline .range") == "Cycles 1,001 to 2,000"
    tab.page.locator(".lifeline .area").first.scroll_into_view_if_needed()
    pinch_apart(tab, ".lifeline .area")
    assert tab.text(".lifeline .range") == "Cycles 1,251 to 1,750"
    tab.page.locator(".lifeline .area").first.click()
    tab.settle()
    assert abs((cycle := tab.cycle) - 1500) < 10

    tab.click("What if one thing")
    assert_fits_a_phone(tab)
    tab.click("Compare both futures")
    assert f"part in cycle {cycle:,}" in tab.text(".outcome")
    assert tab.text("nav [aria-current]") == "Compare"
    assert_fits_a_phone(tab)
    tab.choose("Change", "all alpha")
    tab.page.locator(".question input").first.fill("0.9")
    tab.click("Compare both futures")
    asked = f"What if every agent's learning rate had been 0.9 from cycle {cycle:,}?"
    assert tab.text(".answer h2") == asked
    tab.click("Back to the run")
    assert tab.cycle == cycle
    tab.go(2100)
    tab.click("Life")
    assert "ends at cycle 2,000" in tab.text(".life .age")
    assert tab.page.locator(".question input").first.input_value() == "0.9"
    for name in ("Compare", "What if", "Tournament", "What if", "Step"):
        tab.click(name)
    tab.reload()
    assert (tab.cycle, tab.text(".answer h2")) == (2001, asked)
    assert tab.page.locator(".question input").first.input_value() == "0.9"
