"""A tab's work outlives its connection, its page and its server."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
from browser import SERVE, running
from helpers import memory_of, ran, stepped
from own_agents import Moody
from screens import assert_shows
from sessions import (
    ask,
    downloaded,
    model_in,
    reopened,
    restarted,
    upload,
)

from dilemmas.model import DilemmaModel
from dilemmas.server.sessions import tabs
from dilemmas.server.sessions.session import Session

LINK = "#model=dilemma&seed=4"


def wait_for_cycle(tab, least):
    shown = "+document.querySelector('.cycle').innerText.replaceAll(',', '')"
    tab.page.wait_for_function(f"() => {shown} >= {least}")


def test_play_goes_on_after_a_silent_drop_and_nothing_is_done_twice(relay, open_tab):
    tab = open_tab(relay.url)
    tab.loses_packets = True
    tab.button("Play").click()
    wait_for_cycle(tab, 3)
    relay.go_down()
    tab.page.wait_for_selector(".offline")
    cycle = tab.cycle
    relay.come_back()
    wait_for_cycle(tab, cycle + 1)
    assert not tab.texts(".offline")
    tab.click("Pause")

    cycle = tab.cycle
    relay.lose_answers()
    tab.button("Step").click()
    tab.click("Step")
    assert_shows(tab, ran(DilemmaModel(rng=1), cycle + 2))

    relay.delay = 0.3
    relay.reset()
    tab.click("Step")
    assert_shows(tab, ran(DilemmaModel(rng=1), cycle + 3))


def test_a_reload_keeps_the_run_a_duplicate_copies_it_and_a_new_link_restarts_it(open_tab):
    tab = open_tab(LINK)
    tab.go(40)
    tab.reload()
    assert_shows(tab, ran(DilemmaModel(rng=4), 40))
    kept = json.loads(tab.page.evaluate("JSON.stringify(sessionStorage)"))
    assert kept["dilemmas:token"] not in tab.page.url

    twin = open_tab(tab.page.url, before=f"Object.assign(sessionStorage, {json.dumps(kept)})")
    twin.click("Step")
    tab.click("Back")
    assert (tab.cycle, twin.cycle) == (39, 41)

    tab.page.goto(tab.page.url.replace("seed=4", "seed=5"))
    tab.page.wait_for_function("() => document.querySelector('.cycle').innerText === '0'")
    assert tab.page.get_by_label("Seed").input_value() == "5"


def test_a_restarted_server_rebuilds_the_tab(open_tab):
    seed = 2**63 - 1
    with running() as first:
        tab = open_tab(f"{first.url}#model=dilemma&seed={seed}")
        tab.loses_packets = True
        tab.click("Games")
        tab.fill("Payoff of C when 0 others", "5")
        tab.click("Watch")
        tab.go(50)
        tab.click("Change")
        tab.choose("Its method", "always-D")
        tab.go(20)
    tab.button("Step").click()
    with running(*SERVE, "--port", str(urlsplit(first.url).port)):
        tab.settle()
        model = ran(DilemmaModel(rng=seed), 21)
        assert_shows(tab, model)
        tab.go(90)
        ran(model, 29).intervene("method", "always-D", 0)
        assert tab.texts(".disc b")[1:] == [agent.mode for agent in ran(model, 40).players[1:]]
        assert tab.text(".inspector h2") == "Agent 1 always-D"
        tab.click("Games")
        assert tab.page.get_by_label("Payoff of C when 0 others").input_value() == "5"


def test_long_work_goes_on_on_other_pages_and_says_when_it_stops(tab):
    tab.page.get_by_label("Cycle to go to").fill("1e11")
    tab.page.keyboard.press("Enter")
    wait_for_cycle(tab, 1000)
    tab.button("Bargaining").click()
    tab.page.wait_for_selector(".deal")
    tab.button("Play").click()
    wait_for_cycle(tab, 3)
    assert "Going to cycle 100,000,000,000" in tab.text(".toasts")
    tab.button("Watch").click()
    tab.page.wait_for_selector(".setup")
    tab.click("Reset")
    assert "Stopped before the end: Going to cycle" in tab.text(".toasts") and tab.cycle == 0


@pytest.mark.parametrize("origin", ["file", "served", "served and changed"])
@pytest.mark.usefixtures("uncompiled")
def test_recipes_cover_files_served_models_and_seats(origin):
    served = None if origin == "file" else stepped(DilemmaModel(method=[Moody, "AR"], rng=2), 10)
    session = Session(served)
    if origin == "file":
        session = reopened(Session(stepped(DilemmaModel(size=3, rng=2), 10)))
    if origin == "served and changed":
        ask(session, "set", value={"alpha": "0.2"})
    ask(session, "go", value=30)
    ask(session, "colour", "action")
    ask(session, "seat", "present")
    ask(session, "move", value=1)
    new = restarted(session, served)
    assert memory_of(model_in(new)) == memory_of(model_in(session))
    assert new.page().recipe() == session.page().recipe() and new.page().seat


def test_a_damaged_part_of_a_recipe_loses_no_other_page():
    session = Session()
    parts = {"dilemma.cycle": "-1", "games.game": '"snowdrift"', "games.players": "3"}
    answer = session.answer({"do": "rebuild", "value": parts})
    assert "could not be rebuilt" in answer["error"]["text"]
    assert ask(session, "page", "games")["scene"]["name"] == "snowdrift"


@pytest.mark.parametrize(("memory", "kept"), [(0, "bcd"), (tabs.ABSENT_BYTES / 2, "cd")])
def test_absent_tabs_are_bounded_in_number_and_bytes(memory, kept, monkeypatch):
    monkeypatch.setattr(tabs, "ABSENT_TABS", 3)
    store = tabs.Tabs(Session)

    async def come_and_go():
        for token in "abcd":
            store.arrive("line", token, None, False).memory = memory
            store.leave("line", token)
        assert "".join(store.absent) == kept
        return await store.arrive("line", "a", None, True).answer({"do": "step", "id": 1})

    with ThreadPoolExecutor(1) as thread:  # Playwright has this thread's event loop
        assert json.loads(thread.submit(asyncio.run, come_and_go()).result())["lost"]


def test_the_largest_lattice_opens_from_its_own_file():
    session, other = Session(), Session()
    ask(session, "set", value={"space": "lattice:150x150"})
    ask(session, "go", value=1000)
    name, saved = downloaded(session, "run")
    assert len(saved) > 16 * 2**20
    assert upload(other, "load", name, saved)["frame"]["cycle"] == 1000


def test_a_lesson_and_a_comparison_are_copied_and_rebuilt():
    session = Session()
    ask(session, "lesson", value=1)
    ask(session, "part", value={"part": 2, "guess": "−1,5"})
    ask(session, "page", "compare")
    ask(session, "go", value=25)
    for other in (session.copy(), restarted(session)):
        assert ask(other, "look")["frame"] == ask(session, "look")["frame"]
        assert ask(other, "page", "dilemma")["scene"]["lesson"]["guess"] == "−1,5"
