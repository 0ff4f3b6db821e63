"""A journey through the app and a class game in Firefox and WebKit, and browsers too old."""

import io
import os

import pandas as pd
import pytest
from helpers import ran
from other_browsers import PROGRAMS, Window, launched, programs_for
from relay import Relay

from dilemmas.model import DilemmaModel

pytestmark = pytest.mark.filterwarnings("ignore:setting remote_server_addr")  # Selenium's own
PHONE = 390  # pixels; a browser may keep its window somewhat wider


@pytest.fixture(scope="module", params=PROGRAMS)
def driver(request):
    engine = request.param
    if not all(programs_for(engine)):
        needed = " and ".join(f"`{names[0]}`" for names in PROGRAMS[engine])
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(f"the tests in {engine} need {needed} on the PATH")
    with launched(engine) as started:
        yield started


@pytest.fixture
def visit(driver):
    windows = []

    def opened(*details):
        windows.append(Window(driver, *details))
        return windows[-1]

    yield opened
    errors = []
    for window in windows:
        errors += window.errors
        window.close()
    assert errors == []


def cycle_of(app):
    return int(app.text(".cycle").replace(",", ""))


def go(app, cycle):
    app.fill("Cycle to go to", str(cycle))


def assert_shows(app, model):
    assert cycle_of(app) == model.cycle
    modes = app.run("return [...document.querySelectorAll('.agent')].map(a => a.dataset.mode)")
    assert modes == [agent.mode for agent in model.players]


def test_a_journey_through_the_app(school, visit):
    app = visit(school.url)
    app.on(".play", "Play", lambda button: button.click())
    app.until(lambda: cycle_of(app) >= 3)
    app.click("Pause", ".play")
    assert_shows(app, ran(DilemmaModel(rng=1), cycle_of(app)))

    go(app, 40)
    model = ran(DilemmaModel(rng=1), 40)
    app.click("", ".agent:nth-of-type(3)")
    assert app.text(".reason") == model.players[2].explain().reason

    app.click("Change", ".inspector button")
    app.click("Force C")
    model.players[2].force("C")
    go(app, 60)
    app.click("Back", ".transport button")
    assert_shows(app, ran(model, 19))
    app.reload()
    assert_shows(app, model)
    app.click("Reset")
    assert cycle_of(app) == 0
    app.click("Undo")
    assert_shows(app, model)

    app.click("Keep and share")
    app.click("For analysis")
    table = pd.read_csv(io.StringIO(app.download("Data")))
    assert table["cycle"].iloc[-1] == 59

    app.click("Lessons", "nav button")
    app.click("", ".lessons button")
    app.shows("", ".lesson")

    app.click("Compare", "nav button")
    go(app, 30)
    assert cycle_of(app) == 30
    app.shows("", ".chart .line")

    app.click("Bargaining", "nav button")
    go(app, 500)
    assert cycle_of(app) == 500
    app.shows("Player 1 gets")


def test_a_class_game_with_a_lost_connection(school, visit):
    teacher = visit(school.link)
    teacher.click("Open a room")
    code = teacher.text(".code")
    with Relay(school.url) as relay:  # on another port, so Ann's storage is not Bob's
        ann, bob = (visit(f"{url}join#{code}", PHONE) for url in (relay.url, school.url))
        for phone, name in ((ann, "Ann"), (bob, "Bob")):
            phone.fill("nickname", name)
            teacher.shows(name)
        teacher.click("Change it")
        teacher.click("The programs among them")
        for label, text in (("Learners", "0"), ("Rounds", "2"), ("Seconds", "0")):
            teacher.fill(label, text)
        teacher.shows("There are 2 rounds")
        teacher.click("Start the game")

        for phone in (ann, bob):
            phone.click("I have read the rules")
        ann.shows("Round 1")
        relay.go_down()
        ann.click("Defect", ".moves button")
        bob.click("Cooperate", ".moves button")
        ann.shows("No connection", "#offline")
        relay.come_back()
        bob.shows("Your partner picked Defect")

        bob.reload()
        for phone in (ann, bob):
            phone.shows("Round 2")
            phone.click("Defect", ".moves button")
        ann.shows("6", ".score")  # 5 for defecting alone, and 1 for defecting together
        bob.shows("1", ".score")
        table = pd.read_csv(io.StringIO(teacher.download("Download CSV")))
        assert table.groupby("player")["reward"].sum().to_dict() == {"Ann": 6, "Bob": 1}


@pytest.fixture
def page(browser):
    """In Chromium, which can be made to lack a feature."""
    with browser.new_context() as context:
        yield context.new_page()


@pytest.mark.parametrize("feature", ["container-type", ":has"])
def test_a_browser_too_old_for_the_app_is_told_so(school, page, feature):
    page.goto(school.url)
    page.wait_for_selector(".dl main")
    as_if_unknown = """feature => document.querySelectorAll('style').forEach(style =>
        style.textContent = style.textContent.replaceAll(feature, `${feature}-unknown`))"""
    page.evaluate(as_if_unknown, feature)
    assert not page.locator(".dl").is_visible()
    assert "too old" in page.evaluate("getComputedStyle(document.body, '::before').content")


@pytest.mark.parametrize("path", ["join", "class"])
def test_a_class_page_that_cannot_start_names_the_browsers_it_needs(school, page, path):
    page.goto(school.url + path)
    page.wait_for_selector("h1")
    assert "Safari 15" not in page.inner_text("main")
    page.add_init_script("delete Element.prototype.replaceChildren")  # as in Safari 13
    page.reload()
    assert "Safari 15" in page.inner_text("main")
