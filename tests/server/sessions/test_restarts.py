"""A restart of the server costs nothing: no results, no job, and not the way the page looks."""

import json
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from browser import SERVE, running
from helpers import memory_of, stepped
from sessions import ask, model_in, recipe_of, restarted

from dilemmas.model import DilemmaModel
from dilemmas.server import jobs
from dilemmas.server.sessions.session import Session

FAR = 10**11  # cycles that are never reached


def half_rebuilt():
    """A tab whose rebuilding was stopped, and the recipe that it was given."""
    ask(first := Session(), "go", value=5)
    recipe = recipe_of(first) | {"dilemma.cycle": str(FAR), "dilemma.furthest": str(FAR)}
    session = Session()
    assert session.answer({"do": "rebuild", "value": recipe})["busy"]["owner"] == "tab"
    assert session.answer({"do": "stop", "name": "tab"})["history"]["unbuilt"]
    return session


def test_a_half_built_page_never_replaces_its_recipe():
    session = half_rebuilt()
    ask(session, "select", value=2)
    ask(session, "page", "games")
    assert recipe_of(session)["dilemma.cycle"] == str(FAR)
    assert session.answer({"do": "resume"})["busy"]["text"] == "Rebuilding your work"


def test_going_on_from_a_half_built_page_can_be_undone():
    session = half_rebuilt()
    assert ask(session, "step")["history"] == {"undo": "playing on", "redo": None, "unbuilt": False}
    assert recipe_of(session)["dilemma.cycle"] == str(model_in(session).cycle)
    assert "busy" in session.answer({"do": "undo"})
    session.answer({"do": "stop"})
    assert recipe_of(session)["dilemma.cycle"] == str(FAR)


@pytest.mark.usefixtures("uncompiled")
def test_work_that_cannot_be_rebuilt_waits_for_the_right_server():
    served = DilemmaModel(size=3, rng=7)
    ask(session := Session(served), "go", value=20)
    wrong = Session()
    assert "another model" in str(wrong.answer({"do": "rebuild", "value": recipe_of(session)}))
    assert memory_of(model_in(restarted(wrong, served))) == memory_of(stepped(served, 20))


def test_a_tab_that_stayed_open_through_an_upgrade_is_rebuilt():
    recipe = Path(__file__).parents[2] / "fixtures" / "recipe-0.2.3.json"
    session = Session()
    assert ask(session, "rebuild", value=json.loads(recipe.read_text()))["frame"]["cycle"] == 15
    assert recipe_of(session)["tournament.played"].startswith('{"methods": ["grim", "always-D"]')
    assert ask(session, "page", "whatif")["frame"]["cycle"] == 60
    assert ask(session, "page", "dilemma")["frame"]["seat"]["cycle"] == 62
    assert [change["cycle"] for change in model_in(session).interventions] == [30, 60, 61]


@pytest.mark.parametrize("how", ["restart", "duplicate"])
def test_two_jumps_add_up_and_go_on_elsewhere(how, monkeypatch):
    monkeypatch.setattr(jobs, "SLICE", 0)  # so that no machine is done in one request
    ask(session := Session(), "page", "bargaining")
    for _ in range(2):
        assert "busy" in session.answer({"do": "step", "value": 100_000})
    other = restarted(session) if how == "restart" else session.copy()
    assert ask(other, "look")["frame"]["cycle"] == 200_000


def test_a_link_opens_the_game_that_the_form_shows():
    session, other = Session(), Session()
    ask(session, "go", value=5)
    in_address = ask(session, "intervene", "game", "snowdrift")["scene"]["link"]
    assert ask(session, "download", "link")["link"] == in_address
    shown = ask(other, "link", value=in_address)["scene"]["setup"]
    assert shown == ask(session, "look")["scene"]["setup"]


def again(server):
    return running(*SERVE, "--port", str(urlsplit(server.url).port))


def test_a_stop_pressed_while_the_server_is_down_stops_only_its_job(open_tab):
    with running() as first:
        tab = open_tab(first.url)
        tab.loses_packets = True
        tab.click("Compare")
        tab.click("Repeat 100 times")
        repeats = tab.text(".finding")
        tab.click("Tournament")
        tab.click("Play the tournament")
        standings = tab.text(".dl main")
        tab.click("Watch")
        tab.page.get_by_label("Cycle to go to").fill(str(FAR))
        tab.page.keyboard.press("Enter")
        tab.page.wait_for_selector(".toast progress")
    tab.page.wait_for_selector(".offline")
    tab.button("Stop").click()
    with again(first):
        tab.settle()
        assert "Stopped before the end: Going to cycle" in tab.text(".toasts")
        tab.click("Compare")
        tab.click("Two settings")
        assert tab.text(".finding") == repeats
        tab.click("Tournament")
        assert tab.text(".dl main") == standings


def test_a_job_and_the_views_outlast_a_restart_and_a_reload(open_tab):
    with running() as first:
        tab = open_tab(f"{first.url}#model=dilemma&seed=4&space=lattice:20x20")
        tab.loses_packets = True
        tab.choose("Speed", "100")
        tab.choose("Paint", "NM")
        tab.choose("Width of the brush", "7")
        tab.button("Zoom in").click()
        tab.click("Present")
        tab.page.get_by_label("Cycle to go to").fill(str(FAR))
        tab.page.keyboard.press("Enter")
        tab.page.wait_for_selector(".toast progress")
    with again(first):
        tab.page.reload()
        tab.page.wait_for_selector(f".toast:has-text('Going to cycle {FAR:,}')")
        labels = "Speed", "Paint", "Width of the brush"
        assert [tab.page.get_by_label(each).input_value() for each in labels] == ["100", "NM", "7"]
        assert tab.page.locator(".dl[data-presenting] .pane.zoomed").count() == 1
