"""What the app looks like in Chromium: on each size of screen, zoomed, pointed at and presented."""

import re

import numpy as np
import pytest
from helpers import ran
from screens import FAULTS, middle_of

from dilemmas.model import DilemmaModel
from dilemmas.server.pages.common import stage

SCREENS = [(390, 720), (768, 1024), (1280, 600), (1920, 1080), (1366, 768)]
LATTICE = "#model=dilemma&seed=4&space=lattice:50x50"


def assert_fits(tab):
    for width, height in SCREENS:
        tab.page.set_viewport_size({"width": width, "height": height})
        assert tab.page.evaluate(FAULTS) == [], (width, height)


def agent_at(tab, x, y):
    """The column and row, on the 50 x 50 lattice, of the agent that the tip names."""
    tab.page.mouse.move(x + 1, y)
    tab.page.mouse.move(x, y)
    return divmod(int(tab.text(".tip b").split()[1]) - 1, 50)


def columns_across(tab, x, y):
    """How many columns lie in 200 pixels."""
    return agent_at(tab, x + 100, y)[0] - agent_at(tab, x - 100, y)[0]


def test_every_page_fits_every_screen(tab):
    for page in ("Watch", "Bargaining", "Compare", "Games", "Lessons"):
        tab.click(page)
        hidden = tab.page.eval_on_selector(".dl main", "m => m.scrollHeight - m.clientHeight")
        assert hidden == 0 or page == "Lessons"  # a list, which scrolls
        if page == "Compare":
            tab.click("Keep and share")
        assert_fits(tab)


@pytest.mark.parametrize("lesson", ["Lesson 5", "Lesson 6"])
def test_a_lesson_a_seat_a_menu_and_a_dialog_fit_every_screen(tab, lesson):
    for name in ("Lessons", lesson, "Step"):
        tab.click(name)
    tab.page.get_by_label("Show all controls").check()
    tab.click("Take this seat")
    assert_fits(tab)
    for name in ("Against the learners", "Keep and share"):
        tab.click(name)
    assert_fits(tab)
    for name in ("For analysis", "Python"):
        tab.click(name)
    assert_fits(tab)


def is_in_view(tab, selector):
    """Whether its first line is on the screen, with nothing over it."""
    return tab.page.locator(selector).first.evaluate(
        """it => {
            const {left, top, width} = it.getBoundingClientRect();
            return it.contains(document.elementFromPoint(left + width / 2, top + 12));
        }"""
    )


def test_a_phone_keeps_the_transport_in_view_and_a_press_beside_its_result(tab):
    tab.page.set_viewport_size({"width": 390, "height": 720})
    tab.click("Step")
    assert all(is_in_view(tab, part) for part in (".play", ".disc", ".inspector .reason"))
    tab.click("Set-up")
    assert is_in_view(tab, ".sidebar select") and not is_in_view(tab, ".disc")
    for page in ("Watch", "Bargaining", "Compare"):
        tab.click(page)
        for width, height in ((768, 700), (320, 600)):
            tab.page.set_viewport_size({"width": width, "height": height})
            tab.page.eval_on_selector(".dl main", "it => it.scrollTo(0, it.scrollHeight)")
            assert is_in_view(tab, ".play"), (page, width)
        assert tab.page.locator(".dl header").bounding_box()["height"] < 70
    tab.click("More ▾")
    tab.go(7)
    assert tab.cycle == 7


def test_charts_can_be_read_from_a_seat_on_a_low_screen(open_tab):
    tab = open_tab("#model=dilemma&game=pricing&method=epsilon-greedy")
    tab.page.set_viewport_size({"width": 1280, "height": 600})
    for name in ("Take this seat", "Against the learners"):
        tab.click(name)
    assert min(area.bounding_box()["height"] for area in tab.page.locator(".area").all()) >= 48


def test_a_lattice_is_large_and_zooms_by_wheel_drag_buttons_and_keys(open_tab):
    tab = open_tab(LATTICE)
    mouse, box = tab.page.mouse, tab.page.locator(".stage canvas").bounding_box()
    assert min(box["width"], box["height"]) >= 480
    x, y = (value + 33 for value in middle_of(tab, ".stage canvas"))
    whole, pointed = columns_across(tab, x, y), agent_at(tab, x, y)
    selected = tab.text(".inspector h2")
    mouse.wheel(0, -500)
    tab.page.wait_for_selector(".zoomed")
    assert agent_at(tab, x, y) == pointed and columns_across(tab, x, y) < whole / 2
    mouse.move(x, y)
    mouse.down()
    mouse.move(x - 120, y + 70, steps=3)
    mouse.up()
    assert agent_at(tab, x - 120, y + 70) == pointed and tab.text(".inspector h2") == selected
    mouse.click(x - 120, y + 70)
    tab.settle()
    assert tab.text(".inspector h2") == f"Agent {50 * pointed[0] + pointed[1] + 1} AR"
    tab.page.keyboard.press("Shift+ArrowRight")
    assert agent_at(tab, x - 120, y + 70)[0] > pointed[0] and tab.cycle == 0
    tab.page.keyboard.press("0")
    assert columns_across(tab, x, y) == whole
    tab.page.keyboard.press("+")
    closer = columns_across(tab, x, y)
    tab.page.get_by_label("Zoom in").click()
    assert columns_across(tab, x, y) < closer < whole
    tab.click("Fit")
    assert columns_across(tab, x, y) == whole


def test_fingers_pinch_and_tap(open_tab):
    tab = open_tab(LATTICE)
    screen, (x, y) = tab.page.context.new_cdp_session(tab.page), middle_of(tab, ".stage canvas")
    screen.send("Emulation.setTouchEmulationEnabled", {"enabled": True, "maxTouchPoints": 2})

    def touch(kind, *offsets):
        fingers = [{"x": x + offset, "y": y, "id": i} for i, offset in enumerate(offsets)]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})

    whole = columns_across(tab, x, y)
    touch("Start", -40, 40)
    for spread in (60, 90, 120):
        touch("Move", -spread, spread)
    touch("End")
    assert columns_across(tab, x, y) == pytest.approx(whole / 3, abs=1.5)
    tab.page.mouse.move(0, 0)
    touch("Start", 150)
    touch("End")
    tapped = tab.text(".tip b")
    tab.settle()
    assert tab.text(".inspector h2") == f"{tapped} AR"


def test_rewards_are_shown_exactly(open_tab):
    tab = open_tab("#model=dilemma&seed=4&space=lattice:10x10")
    tab.go(5)
    tab.choose("Colour by", "reward")
    tab.page.evaluate(
        """() => {
            const pen = document.querySelector('.stage canvas').getContext('2d');
            window.written = [];
            pen.fillText = text => written.push(text);
        }"""
    )
    tab.click("Step")
    model = ran(DilemmaModel(space="lattice:10x10", rng=4), 6)
    rewards = [f"{agent.reward:g}".replace("-", "−") for agent in model.players]
    assert "−2.5" in rewards and tab.page.evaluate("written.slice(-100)") == rewards
    assert tab.text(".legend") == "Reward −4 4"
    x, y = middle_of(tab, ".stage canvas")
    tab.page.mouse.move(x + 5, y - 5)
    agent = model.players[55]
    deed = f"Played {agent.action.name}, got {rewards[55]}"
    assert tab.text(".tip") == f"Agent 56 Method AR, in {agent.mode} {deed}"


def test_a_picture_holds_each_agents_facts_however_many_differ():
    rng = np.random.default_rng(1)
    rewards, marks = rng.integers(0, 99, 5000) / 7, rng.integers(0, 3, 5000)
    everyone = stage.Facts(*rng.integers(0, 3, (6, 5000)), rewards, [], marks // 2, marks)
    facts, rows = stage.distinct(everyone)
    listed, given = ([column for column in each if len(column)] for each in (facts, everyone))
    assert len(facts.rewards) == len(set(zip(*given, strict=True)))
    assert np.array_equal(np.array(listed)[:, rows], given)


def test_a_chart_says_what_it_averages_and_reads_out_its_points(tab):
    tab.go(3000)
    shares = ran(DilemmaModel(rng=1), 3000, every=1).datacollector.model_vars["nr_share"]
    chart = ".chart[aria-label='In NR']"
    assert tab.text(f"{chart} .meaning") == "share who count neighbours' rewards"
    assert tab.text(f"{chart} figcaption b") == f"{shares[-1]:.0%}"
    assert {"0%", "50%", "100%", "cycle", "1,000", "3,000"} <= {*tab.texts(f"{chart} .ticks span")}
    area, line = (tab.page.locator(f"{chart} {part}").bounding_box() for part in (".area", ".line"))
    assert line["width"] == pytest.approx(area["width"], rel=0.1)
    tab.page.mouse.move(*middle_of(tab, f"{chart} .area"))
    words = re.fullmatch(r"Mean of cycles (\S+) to (\S+) (\d+)%", tab.text(".tip"))
    first, last, percent = (int(word.replace(",", "")) for word in words.groups())
    assert first == pytest.approx(1500, abs=60)
    assert percent == pytest.approx(100 * np.mean(shares[first - 1 : last]), abs=0.51)


def test_a_chart_tells_many_labelled_lines_apart(tab):
    labels = [f"<b>{i}" for i in range(9)]
    lines = [{"label": label, "x": [1, 2], "y": [i, i / 10]} for i, label in enumerate(labels)]
    tab.page.eval_on_selector(".chart", "(it, lines) => { it.__vue__.lines = lines; }", lines)
    assert tab.texts(".names-of-lines li") == labels
    drawn = tab.page.locator(".chart").first.locator(".line").all()
    looks = {(it.get_attribute("stroke"), it.get_attribute("stroke-dasharray")) for it in drawn}
    assert len(looks) == 9
    tab.page.mouse.move(*middle_of(tab, ".chart .area"))
    assert tab.texts(".tip span") == [f"{label}: {i}" for i, label in enumerate(labels)]


def test_presenting_fills_the_screen_and_still_plays(open_tab):
    tab = open_tab(LATTICE)
    tab.page.set_viewport_size({"width": 1920, "height": 1080})
    tab.click("Present")
    tab.page.wait_for_function("() => document.fullscreenElement")
    box = tab.page.locator(".stage canvas").bounding_box()
    assert min(box["width"], box["height"]) > 860 and tab.page.locator(".inspector").is_hidden()
    assert tab.page.evaluate(FAULTS) == []
    tab.page.keyboard.press(" ")
    tab.page.wait_for_function("() => +document.querySelector('.cycle').innerText >= 3")
    tab.page.keyboard.press("Escape")
    tab.page.wait_for_selector(".inspector")
    assert tab.text(".present") == "Present" and tab.text(".play") == "Pause"
