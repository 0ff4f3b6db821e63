"""What is typed is kept, read as it was meant, and refused in the form's own words."""

import re

import pytest
from sessions import (
    ask,
    model_in,
)

from dilemmas.server.sessions.session import Session


def values(tab, selector):
    return [each.input_value() for each in tab.page.locator(selector).all()]


def type_through(tab, label, entries):
    tab.page.get_by_label(label).first.focus()
    tab.page.keyboard.press("ControlOrMeta+a")
    for entry in entries:
        tab.page.keyboard.type(entry, delay=40)
        tab.page.keyboard.press("Tab")
    tab.settle()


def test_quick_entries_over_a_slow_line_are_all_kept(relay, open_tab):
    tab = open_tab(relay.url + "#model=dilemma&space=lattice:5x5")
    relay.delay = 0.15
    type_through(tab, "Width", ["6", "7"])
    assert [tab.page.get_by_label(name).input_value() for name in ("Width", "Height")] == ["6", "7"]
    tab.click("Bargaining")
    type_through(tab, "Player 1's payoff, top left", ["−3", "1,5", *"111213"])
    assert values(tab, ".terms input")[:8] == ["-3", "1.5", *"111213"]
    tab.click("Games")
    type_through(tab, "Payoff of C when 0 others", "9876")
    assert values(tab, ".payoffs input")[:4] == list("9876")


def test_a_refused_value_is_not_replaced_by_the_old_one(relay, open_tab):
    tab = open_tab(relay.url)
    for name in ("Compare", "Change A", "Learning parameters"):
        tab.click(name)
    relay.delay = 0.1
    tab.page.get_by_label("Learning rate").first.fill("7")
    tab.click("Repeat")
    tab.click("Play")
    assert tab.text(".problem").startswith("Learning rate should be at most")
    assert "Nothing was run" in tab.text(".toast") and tab.cycle == 0 and not tab.texts(".endings")
    tab.fill("Learning rate", "0,25")
    tab.click("Step")
    assert tab.cycle == 1 and not tab.texts(".problem")
    tab.click("Games")
    type_through(tab, "Payoff of C when 0 others", ["x", "3"])
    tab.click("Watch a group")
    assert tab.text(".problem").startswith("Payoff of C when 0 others play D should be")
    assert values(tab, ".payoffs input")[:2] == ["x", "3"]


def test_taking_back_a_refused_size_keeps_the_run(tab):
    tab.go(30)
    for size in ("0", "4"):
        tab.fill("Agents", size)
    assert tab.cycle == 30 and not tab.texts(".problem")


def test_a_cell_clicked_during_play_takes_only_what_is_typed(relay, open_tab):
    tab = open_tab(relay.url)
    tab.click("Tables")
    tab.choose("Speed", "1000")
    relay.delay = 0.1
    tab.button("Play").click()
    tab.page.wait_for_function("() => +document.querySelector('.cycle').innerText > 1")
    cell = tab.page.locator(".heatmap input").first
    cell.click()
    tab.settle()
    tab.page.keyboard.type("−2,5\n")
    tab.settle()
    assert cell.input_value() == "−2.5"


def test_arrow_keys_pass_through_every_choice(tab):
    tab.click("Change")
    for label in ("Mixed with", "Switch the game"):
        choice = tab.page.locator(f"label:has-text('{label}') select")
        choice.focus()
        for place in range(1, 7):
            tab.page.keyboard.press("ArrowDown")
            tab.settle()
            assert choice.evaluate("select => select.selectedIndex") == place


def test_the_editor_shows_no_rounding_noise_and_players_can_be_changed_back(tab):
    tab.click("Games")
    tab.choose("Start from", "public-goods")
    assert values(tab, ".payoffs input")[:4] == ["0.6", "0.2", "-0.2", "-0.6"]
    tab.fill("Payoff of C when 1 others", "9")
    edited = values(tab, ".payoffs input")
    for players in "374":
        tab.choose("Agents", players)
        assert not re.search(r"\de[-−]", tab.text(".outcomes"))
    assert values(tab, ".payoffs input") == edited


@pytest.mark.parametrize(
    ("text", "cycle"), [("1,200", 1200), ("1,5e2", 150), ("12,0", 12), ("2.000", 2000), ("2.0", 2)]
)
def test_a_comma_or_a_point_in_a_count(text, cycle):
    assert ask(Session(), "go", value=text)["frame"]["cycle"] == cycle


@pytest.mark.parametrize(("text", "number"), [("1,000", 1000), ("1,250", 1.25), ("0,000", 0)])
def test_a_comma_in_any_other_number(text, number):
    ask(session := Session(), "set", value={"initial_q": text})
    assert model_in(session).settings.initial_q == number


def test_a_mix_is_changed_part_by_part():
    session = Session()
    for part, value in (("other", "NM"), ("percent", "70,7"), ("other", "RR")):
        ask(session, "set", value={f"method.{part}": value, "method.first": "AR"})
    assert model_in(session).settings.method == {"AR": 0.293, "RR": 0.707}
