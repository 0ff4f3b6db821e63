"""The app in Chromium, checked against the same models run here."""

import io
import sys
import time
import urllib.error
import urllib.request

import pandas as pd
import pytest
from browser import running
from helpers import ran
from PIL import Image
from screens import assert_shows

from dilemmas.model import DilemmaModel

NR, DR = (0, 114, 178), (230, 159, 0)


def pixels(tab, selector):
    return Image.open(io.BytesIO(tab.page.locator(selector).screenshot())).convert("RGB")


def test_play_pause_step_and_reset(tab, open_tab):
    tab.page.get_by_role("button", name="Play").click()
    tab.page.wait_for_function("() => +document.querySelector('.cycle').innerText >= 12")
    tab.click("Pause")
    model = ran(DilemmaModel(rng=1), tab.cycle, every=1)
    time.sleep(0.3)
    assert_shows(tab, model)
    assert open_tab().cycle == 0
    tab.click("Step")
    assert_shows(tab, ran(model, 1))
    timeline, modes = (
        pixels(tab, ".timeline canvas"),
        model.datacollector.get_agent_vars_dataframe()["mode"],
    )
    for (cycle, agent), mode in modes.items():
        x, y = (cycle - 0.55) * timeline.width / 60, (agent - 0.58) * timeline.height / 4
        assert timeline.getpixel((x, y)) == pytest.approx(NR if mode == "NR" else DR, abs=30)
    playing_c = sum(agent.action.name == "C" for agent in model.players) / 4
    assert tab.texts(".chart figcaption b")[1] == f"{playing_c:.0%}"
    tab.click("Reset")
    assert tab.cycle == 0


def test_the_inspector(tab):
    tab.go(40)
    tab.page.locator(".agent").nth(2).click()
    tab.settle()
    agent = ran(DilemmaModel(rng=1), 40).players[2]
    assert tab.text(".reason") == agent.explain().reason
    first, second = (each.comparison() for each in agent.explain().conditions)
    felt = first.replace("best value (q_act)", "worth of its best move")
    assert tab.texts(".conditions small") == [felt, second]
    tab.click("Tables")
    state = agent.state_name(agent.state)
    assert state in tab.text(".heatmap [aria-current=true]")
    tab.fill(f"Feels, {state}, D", "500")
    tab.click("Why")
    assert "D 100%" in tab.text(".chances")
    tab.click("Change")
    tab.click("Force C")
    tab.click("Step")
    assert tab.texts(".deed")[2].startswith("C")
    tab.choose("Its method", "always-D")
    tab.click("Step")
    assert tab.texts(".deed")[2].startswith("D")
    tab.click("Why")
    tab.page.locator(".chips button").first.click()
    tab.settle()
    assert tab.text(".inspector h2") == "Agent 1 AR"


def test_time_travel_by_mouse_and_keyboard(tab):
    tab.go(100_000)
    tab.page.get_by_label("Scrub").fill("77")
    tab.settle()
    model = ran(DilemmaModel(rng=1), 76)
    tab.click("Why")
    tab.page.keyboard.press("ArrowLeft")
    tab.settle()
    assert_shows(tab, model)
    assert "cycles 17 to 76" in tab.text(".timeline")
    before = model.players[0].mode
    while model.players[0].mode == before:
        model.step()
    tab.click("Next mode switch")
    assert_shows(tab, model)


def test_a_lattice_is_drawn_and_clicked(open_tab):
    tab = open_tab("#model=dilemma&seed=4&space=lattice:30x20")
    tab.go(50)
    model, picture = (
        ran(DilemmaModel(space="lattice:30x20", rng=4), 50),
        pixels(tab, ".stage canvas"),
    )
    cell = min(picture.width / 30, picture.height / 20)
    left, top = (picture.width - 30 * cell) / 2, (picture.height - 20 * cell) / 2
    for agent in model.players[:200]:
        x, y = agent.cell.coordinate
        corner = (left + (x + 0.5) * cell, top + (19.12 - y) * cell + 1)  # above its letters
        assert picture.getpixel(corner) == (NR if agent.mode == "NR" else DR)
    place = {"x": left + 3.5 * cell, "y": top + 14.5 * cell}
    tab.page.locator(".stage canvas").click(position=place)
    tab.settle()
    assert tab.text(".inspector h2") == "Agent 66 AR"
    assert tab.texts(".chips button") == ["46", "65", "67", "86"]
    tab.choose("Colour by", "action")
    assert "defects" in tab.text(".legend")


def test_a_bad_value_shows_by_its_field_and_the_run_is_kept(tab):
    tab.go(30)
    tab.click("Learning parameters")
    tab.fill("Learning rate", "7")
    assert "Learning rate should be at most 1" in tab.text("label:has-text('Learning') .problem")
    tab.fill("Agents", "1000000")
    assert "22,500" in tab.text(".problem") and tab.cycle == 30
    tab.upload("network", "big.csv", bytes(2**20 + 1))
    assert "1 MB" in tab.text(".toast") and tab.cycle == 30
    tab.click("Step")
    tab.click("Keep the old value")
    tab.choose("Game", "coordination")
    tab.go(25)
    assert_shows(tab, ran(DilemmaModel(game="coordination", rng=1), 25))


def test_a_long_job_keeps_the_page_alive_and_can_be_stopped(tab):
    tab.page.get_by_label("Cycle to go to").fill("1e11")
    tab.page.keyboard.press("Enter")
    tab.page.wait_for_function("() => document.querySelector('.cycle').innerText.length > 7")
    tab.click("Stop")
    assert 0 < tab.cycle < 10**11


def test_keep_and_share(tab, open_tab):
    tab.choose("How they learn", "RR")
    tab.fill("Seed", "9")
    tab.go(80)
    model = ran(DilemmaModel(method="RR", rng=9), 80, every=1)
    data = pd.read_csv(io.BytesIO(tab.download("Data (CSV)")))
    assert list(data.reward) == model.datacollector.model_vars["reward"]
    assert tab.download("Figure (PNG)").startswith(b"\x89PNG") and b"seed 9" in tab.download(
        "Figure (SVG)"
    )
    saved = tab.download("Save the whole run")
    tab.open_sharing()
    tab.click("Link to")
    other = open_tab(tab.page.get_by_label("Text to copy").input_value())
    other.go(80)
    assert_shows(other, model)
    other.click("Reset")
    other.upload("load", "run.dilemmas", saved)
    assert_shows(other, model)


SERVE_OWN = """
import gc, sys, threading
from dilemmas.agents import Learner
from dilemmas.model import DilemmaModel
from dilemmas.server import serve
from dilemmas.server.sessions import tabs

tabs.ABSENT_SECONDS = 1

class Mine(Learner):
    def choose(self):
        return 1

def count_on_request():  # of copies: serve() hides the original from the collector
    for _ in sys.stdin:
        gc.collect()
        print(sum(type(each) is Mine for each in gc.get_objects()), flush=True)

threading.Thread(target=count_on_request, daemon=True).start()
serve(DilemmaModel(method=[Mine, "AR"]), open_browser=False)
"""


def test_a_users_own_model_is_served_and_freed_after_its_tab(open_tab):
    with running(sys.executable, "-c", SERVE_OWN, stdin=-1) as own:

        def copies():
            print(file=own.stdin, flush=True)
            return int(own.stdout.readline())

        tab = open_tab(own.url)
        tab.click("Step")
        assert tab.text(".inspector h2") == "Agent 1 Mine" and tab.texts(".deed")[0].startswith("D")
        assert copies()
        tab.page.get_by_role("button", name="Play").click()
        tab.page.close()
        deadline = time.monotonic() + 20
        while copies() and time.monotonic() < deadline:
            time.sleep(0.2)
        assert not copies()


def test_the_server_is_local_and_only_reads_its_assets(server):
    assert server.url.startswith("http://127.0.0.1:")
    assets = server.url + "_solara/cdn/font-awesome@4.5.0/css"
    with pytest.raises(urllib.error.HTTPError, match="404"):
        urllib.request.urlopen(assets)
    assert urllib.request.urlopen(assets + "/font-awesome.min.css").status == 200
