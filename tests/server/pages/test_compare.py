"""The Compare page: two settings, their repeats, and Table 3."""

import io
import json
import shlex
from pathlib import Path

import pandas as pd
import pytest
from helpers import ran
from sessions import ask, downloaded, restarted

from dilemmas.model import DilemmaModel
from dilemmas.server.sessions.session import Session


def test_compare_repeat_and_table_3(tab):
    tab.click("Compare")
    tab.go(60)
    assert tab.texts(".disc b")[:4] == [a.mode for a in ran(DilemmaModel(rng=1), 60).players]
    tab.click("Repeat 100 times")
    ours, plain = (text.split()[1] for text in tab.texts(".ends span")[:2])
    assert float(ours) > 0.5 and plain.startswith("−1")
    chart = tab.page.locator(".chart").first
    band, line = (chart.locator(part).first.bounding_box() for part in (".band", ".line"))
    assert band["width"] == pytest.approx(line["width"], abs=3) and band["height"] > line["height"]
    tab.click("The paper's Table 3")
    tab.click("Recompute")
    assert len(tab.texts(".table3 td")) == 48 and tab.texts(".table3 td b")[11] == "100"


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


def test_compares_charts_follow_the_run_after_a_repeat(tab):
    tab.click("Compare")
    assert "from seed 1" in tab.text("main")
    tab.click("Repeat 100 times")
    assert tab.page.locator(".band").count() > 0
    tab.go(40)
    assert tab.page.locator(".band").count() == 0 and "One run of each" in tab.text("main")
    tab.click("The repeats")
    assert tab.page.locator(".band").count() > 0
    assert len(pd.read_csv(io.BytesIO(tab.download("Each repeat")))) == 200
    tab.click("Keep and share")
    tab.click("Python lines for B")
    assert "method='NM'" in tab.page.get_by_label("Text to copy").input_value()
