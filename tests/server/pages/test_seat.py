"""Playing an agent by hand, in Chromium, checked against the same moves made here."""

import json
import re

from helpers import ran
from screens import play, press, shown, sit
from sessions import ask

from dilemmas.model import DilemmaModel
from dilemmas.server.sessions.session import Session


def test_the_score_adds_up_and_survives_a_look_at_the_past(tab):
    sit(tab, "Against trained")
    model = ran(DilemmaModel(rng=1), 3000)
    for _ in range(3):
        tab.click("Defect")
    rewards = play(model, 0, "DDD")
    assert tab.texts(".disc b") == ["You", *(agent.mode for agent in model.players[1:])]
    assert tab.text(".reason") == model.players[1].explain().reason
    score = f"your 3 moves: total {shown(sum(rewards))}, mean {shown(sum(rewards) / 3)}"
    assert score in tab.text(".score")

    tab.page.locator(".timeline canvas").click()
    tab.settle()
    assert tab.cycle < 3000 and score in tab.text(".score")
    assert "carries on from cycle 3,003" in tab.text(".score")
    tab.click("Cooperate")
    rewards += play(model, 0, "C")
    assert tab.cycle == 3004 and f"4 moves: total {shown(sum(rewards))}," in tab.text(".score")
    assert tab.text(".reason") == model.players[selected(tab)].explain().reason


def selected(tab):
    return int(tab.text(".agent[aria-pressed=true] small")) - 1


def test_on_a_lattice_you_are_marked_and_the_keys_work_wherever_you_clicked(open_tab):
    tab = open_tab("#model=dilemma&seed=2&space=lattice:21x21")
    canvas, you = tab.page.locator(".stage canvas"), 220  # in the middle
    sit(tab)
    canvas.click(position={"x": 60, "y": 90})
    press(tab, "2", " ", "1")
    tab.page.get_by_label("Colour by").focus()
    press(tab, "2")
    canvas.focus()
    press(tab, " ")
    tab.page.wait_for_timeout(300)
    rewards = play(DilemmaModel(space="lattice:21x21", rng=2), you, "DCD")
    assert tab.cycle == 3 and tab.text(".you") == f"You: D got {shown(rewards[-1])}"
    assert re.fullmatch(f"Last move: Defect against .*: {shown(rewards[-1])}", tab.text(".working"))
    flag, picture = tab.page.locator(".you").bounding_box(), canvas.bounding_box()
    assert flag["x"] < picture["x"] + picture["width"] / 2 < flag["x"] + flag["width"]
    assert 0 < picture["y"] + picture["height"] / 2 - flag["y"] < 90


def test_the_seat_is_plain_data_and_outlasts_a_stopped_journey():
    session = Session()
    ask(session, "seat", "present")
    ask(session, "move", value=1)
    seat = json.loads(json.dumps(ask(session, "look")["frame"]["seat"]))
    assert seat["moves"] == 1
    assert session.answer({"do": "go", "value": 10**11})["frame"]["seat"] == seat
    assert session.answer({"do": "stop"})["frame"]["seat"] == seat


def test_the_score_drops_the_moves_that_a_change_gives_up():
    session, model = Session(), DilemmaModel(rng=1)
    ask(session, "seat", "present")
    for move in "CDDCDDCDD":
        ask(session, "move", value=move)
    ask(session, "go", value=2)
    ask(session, "intervene", "method", "always-C")
    rewards = play(model, 0, "CD")
    model.intervene("method", "always-C", 1)
    rewards += play(model, 0, "DC")
    ask(session, "move", value="D")
    seat = ask(session, "move", value="C")["frame"]["seat"]
    assert (seat["moves"], seat["yours"], seat["cycle"]) == (4, sum(rewards), 4)
