"""Users' own matplotlib panels in the app."""

import sys

import pytest
from browser import running
from sessions import (
    ask,
)

from dilemmas.model import BargainingModel, InputError
from dilemmas.server import serve
from dilemmas.server.sessions import panels
from dilemmas.server.sessions.session import Session

SERVE = """
from dilemmas.model import DilemmaModel
from dilemmas.server import serve

def rewards(model, ax):
    ax.hist([agent.reward for agent in model.agents])
    ax.set(title="<b>Rewards</b>", ylabel="reward")

def goes_wrong(model, ax):
    ax.plot([1 / model.cycle])

serve(DilemmaModel(rng=1), open_browser=False, panels=[rewards, goes_wrong])
"""


@pytest.mark.usefixtures("unhurried")
def test_a_panel_is_drawn_when_paused_and_seldom_during_play(monkeypatch):
    monkeypatch.setattr(panels, "SECONDS_APART", 1000)
    drawn = []
    session = Session(BargainingModel(rng=1), panels=[lambda model, ax: drawn.append(model.cycle)])
    scene = ask(session, "look")["scene"]["id"]
    for _ in range(5):
        assert ask(session, "play", value=1, known=scene)["frame"]["panels"] is None
    for _ in range(2):
        assert ask(session, "look", known=scene)["frame"]["panels"][0]["cycle"] == 5
    ask(session, "step", "back")
    assert drawn == [0, 5, 4]
    assert "panels" not in ask(session, "page", "dilemma")["frame"]


def test_a_panel_that_changes_the_model_is_told_so():
    session = Session(panels=[lambda model, ax: model.step()])
    assert "must not change" in ask(session, "look")["frame"]["panels"][0]["fault"]


@pytest.mark.parametrize("given", [len, "rewards", [3], [lambda model: None]])
def test_what_is_no_list_of_panels_is_refused(given):
    with pytest.raises(InputError, match="function"):
        serve(panels=given, open_browser=False)


def test_panels_follow_the_run_and_show_their_faults(open_tab):
    with running(sys.executable, "-c", SERVE) as own:
        tab = open_tab(own.url)
        assert tab.texts(".panel figcaption") == ["<b>Rewards</b> cycle 0", "Goes wrong cycle 0"]
        assert "ZeroDivisionError" in tab.text(".panel .hint")
        picture = tab.page.locator(".panel img").first
        before = picture.get_attribute("src")
        tab.button("Play").click()
        tab.page.wait_for_selector(".panel .hint", state="detached")
        tab.click("Pause")
        tab.page.wait_for_selector(f".panel .muted:text-is('cycle {tab.cycle:,}')")
        assert picture.get_attribute("src") != before
        tab.page.set_viewport_size({"width": 360, "height": 740})
        assert 290 < picture.bounding_box()["width"] < 360
        tab.page.close()
