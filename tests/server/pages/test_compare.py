"""The Compare page: two settings, their repeats, and Table 3."""

import io
import json
import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import ran
from own_parts import Sulky
from scipy.stats import ttest_ind
from screens import shown
from sessions import ask, downloaded, restarted

from dilemmas import DilemmaModel, Sweep, run_sweep
from dilemmas.server.pages.compare.repeats import gap
from dilemmas.server.sessions.session import Session


def test_compare_repeat_and_table_3(tab):
    tab.click("Compare")
    tab.go(60)
    assert tab.texts(".disc b")[:4] == [a.mode for a in ran(DilemmaModel(rng=1), 60).players]
    tab.click("Repeat 100 times")
    trials = pd.read_csv(io.BytesIO(tab.download("Each repeat"))).groupby("side")
    ours, plain = map(shown, trials["reward"].mean())
    assert len(trials.obj) == 200
    assert tab.text(".finding h2") == (
        f"Agents earn more in A than in B: {ours} against {plain} a cycle."
    )
    mean, low, high = map(float, re.findall(r"[\d.]+", tab.texts(".endings span")[3]))
    assert low < mean < high  # B's share of C, all of which round to 12%
    chart = tab.page.locator(".chart").first
    band, line = (chart.locator(part).first.bounding_box() for part in (".band", ".line"))
    assert band["width"] == pytest.approx(line["width"], abs=3) and band["height"] > line["height"]
    tab.click("The paper's Table 3")
    tab.click("Recompute")
    cells = tab.texts(".by-game td")
    assert len(cells) == 48 and not any("± 0.0" in cell for cell in cells)
    assert re.fullmatch(r"(99|100)\..*paper 100.0", cells[15])  # NR in the prisoner's dilemma


def test_compare_is_repeated_by_its_lines_and_rebuilt_from_its_recipe(written_by):
    session = Session()
    ask(session, "page", "compare")
    ask(session, "set", "B", {"size": "7", "seed": "5"})
    ask(session, "go", value=120)
    ask(session, "colour", "action")
    ask(session, "repeat")
    for data, lines in (("A-csv", "A-python"), ("repeats", "repeats-python")):
        name, content = downloaded(session, data)
        assert written_by(ask(session, "download", lines)["code"])[name] == content
    page, again = session.page("compare"), Session().page("compare")
    list(again.rebuild(json.loads(json.dumps(page.recipe()))))
    assert (again.scene(), again.frame()) == (page.scene(), page.frame())


def test_table_3_is_written_by_its_command_and_goes_on_beside_the_other_tabs(cli, monkeypatch):
    monkeypatch.setattr("dilemmas.server.pages.compare.table3.TRIALS", 3)
    session = Session()
    ask(session, "page", "table3")
    answer = session.answer({"do": "table"})
    assert "busy" in answer and "cycle" not in answer["frame"]  # without which Space plays nothing
    session.answer({"do": "page", "name": "compare"})
    ask(session, "step")
    table = ask(session, "page", "table3")["scene"]["table"]
    assert cli(*shlex.split(table["command"])[1:], "--out", "out")[0] == 0
    assert Path("out/table3.csv").read_bytes() == downloaded(session, "table")[1]
    assert ask(restarted(session), "look")["scene"]["table"] == table


def comparing(**changes):
    """A tab on Compare, where B is A with these changes."""
    ask(session := Session(), "page", "compare")
    ask(session, "same")
    ask(session, "set", "B", changes)
    return session


def repeated_rewards(session):
    ask(session, "repeat")
    data = io.BytesIO(downloaded(session, "repeats")[1])
    trials = pd.read_csv(data)
    return [side["reward"].tolist() for _, side in trials.groupby("side")]


def swept_rewards(**settings):
    sweep = Sweep(trials=100, cycles=3000, seed=1, settings=settings)
    return pytest.approx(run_sweep(sweep, workers=1).trials["reward"].tolist(), abs=1e-12)


def test_the_repeats_are_those_of_a_plain_sweep():
    session = comparing(method="NM")
    first, second = repeated_rewards(session)
    assert first == swept_rewards() and second == swept_rewards(method="NM")
    scene = ask(session, "look")["scene"]
    interval = ttest_ind(first, second, equal_var=False).confidence_interval()
    assert scene["repeats"]["gaps"]["reward"][1:] == pytest.approx(interval)
    assert not scene["common_sight"]


def test_a_side_that_must_see_what_the_other_sees_says_so():
    session = comparing(size=12)
    assert "Alone, A's would see" in ask(session, "look")["scene"]["common_sight"]
    assert repeated_rewards(session) == [swept_rewards(observe="count"), swept_rewards(size=12)]


def test_a_gap_allows_for_missing_values_and_for_no_luck():
    first, second = np.array([1, 2, 9, np.nan]), np.array([1, 1.5, 2, 2.5, 3])
    interval = ttest_ind(first[:3], second, equal_var=False).confidence_interval()
    assert gap(first, second) == pytest.approx([2, *interval])
    assert gap(np.ones(3), np.zeros(3)) == [1, 1, 1]
    assert gap(np.ones(3), np.full(3, np.nan)) is None


def test_the_repeats_last_until_the_settings_change(monkeypatch):
    session = comparing(method="NM")
    page = session.page()
    without = page.recipe()
    repeats = ask(session, "repeat")["scene"]["repeats"]
    with_repeats = page.recipe()
    monkeypatch.delattr("dilemmas.server.pages.compare.page.repeated")
    for command, value in (("go", 30), ("go", 10), ("reset", None), ("go", 5)):
        assert ask(session, command, value=value)["scene"]["repeats"] == repeats
    list(page.rebuild(with_repeats))
    assert page.recipe() == with_repeats and page.scene()["repeats"] == repeats
    assert ask(session, "set", "B", {"alpha": "0.2"})["scene"]["repeats"] is None
    assert ask(session, "undo")["scene"]["repeats"] == repeats
    list(session.page().rebuild(without))
    assert session.page().recipe() == without


@pytest.mark.usefixtures("uncompiled")
def test_sides_with_a_users_own_code_have_a_recipe():
    served = DilemmaModel(method=Sulky(length=2), rng=1)
    ask(session := Session(served), "page", "compare")
    ask(session, "set", "A", {"method.Sulky.length": "3"})
    ask(session, "set", "B", {"alpha": "0.2"})
    before = ask(session, "go", value=9)
    after = ask(restarted(session, served), "look")
    assert after["frame"]["cycle"] == 9 and after["frame"]["sides"] == before["frame"]["sides"]
    assert after["scene"]["differences"] == before["scene"]["differences"]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"size": "4"}, {}),
        ({"method": "NM"}, {"How they learn": ["AR", "NM"]}),
        ({"alpha": "4e-6"}, {"Learning rate": ["0.5", "0.000004"]}),
        ({"game": "chicken", "size": "4"}, {"Game": ["Prisoner's dilemma", "Chicken"]}),
        (
            {"space": "lattice:5x6,torus=false"},
            {"Who plays with whom": ["group of 4", "lattice of 5 × 6, with edges"]},
        ),
        ({"start": "D"}, {"First move": ["not set", "D"]}),
    ],
)
def test_only_what_differs_is_listed(changes, expected):
    listed = ask(comparing(**changes), "look")["scene"]["differences"]
    assert {each["label"]: each["values"] for each in listed} == expected


def test_what_both_have_is_named_once():
    scene = ask(comparing(method="NM"), "look")["scene"]
    assert scene["in_common"] == ["Prisoner's dilemma", "group of 4"]


def test_the_answer_stays_beside_one_run_and_claims_no_gap_that_luck_explains(tab):
    for name in ("Compare", "Make B the same", "Change B", "Learning parameters"):
        tab.click(name)
    tab.page.locator(".sideB").get_by_label("Learning rate").fill("0.5000001")
    tab.page.keyboard.press("Enter")
    tab.settle()
    tab.click("Repeat 100 times")
    trials = pd.read_csv(io.BytesIO(tab.download("Each repeat"))).groupby("side")["reward"]
    is_clear = ttest_ind(*(rewards for _, rewards in trials), equal_var=False).pvalue < 0.05
    answer = tab.text(".finding h2")
    assert answer.startswith("Agents earn more" if is_clear else "No clear difference")
    tab.click("One run of each")
    tab.go(40)
    tab.click("Reset")
    assert tab.page.locator(".band").count() == 0 and tab.text(".finding h2") == answer
    tab.click("The repeats")
    assert tab.page.locator(".band").count() > 0
    tab.click("Keep and share")
    tab.click("Python lines for B")
    assert "alpha=0.5000001" in tab.page.get_by_label("Text to copy").input_value()
