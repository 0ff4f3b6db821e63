"""The matrix on the Games page."""

import base64

import pytest

from dilemmas.model import Game
from dilemmas.server.pages.games.matrices import Draft
from dilemmas.server.sessions.session import Session


def test_editing_a_matrix(tab):
    tab.click("Games")
    tab.choose("Start from", "rock-paper-scissors")
    assert "both play rock 33.33%, paper 33.33%" in tab.text(".findings")
    assert tab.page.locator(".sheet .best").count() == 6 and not tab.texts(".sheet .stable")
    tab.fill("Column payoff at rock, paper", "−2,5")
    assert tab.page.get_by_label("Row payoff at paper, rock").input_value() == "-2.5"
    tab.fill("Name of row 1", "Paper")
    assert "both called" in tab.text(".problem")
    tab.fill("Name of row 1", "<i>{{1}}")
    assert "(<i>{{1}}, <i>{{1}})" in tab.text(".findings")

    tab.choose("Roles", "2")
    tab.page.get_by_label("Remove row paper").press("Enter")
    tab.settle()
    tab.page.keyboard.press("Tab")
    tab.page.keyboard.press("Enter")  # Add a column
    tab.settle()
    tab.reload()
    tab.page.set_viewport_size({"width": 360, "height": 700})
    assert tab.page.locator(".editor .card").first.evaluate("e => e.scrollWidth <= e.clientWidth")
    with tab.page.expect_download() as download:
        tab.click("Download")
    game = Game.from_file(download.value.path())
    assert game.action_names()[1] == ("<i>{{1}}", "paper", "scissors", "action 4")
    assert game.matrices()[0].tolist() == [[0, -1, 1, 0], [-1, 1, 0, 0]]

    tab.upload("game_file", "mine.csv", b",L,R\nup,2/1,0/0\ndown,0/0,1/2")
    assert len(tab.texts(".sheet .stable")) == 2
    tab.click("Watch a pair")
    assert tab.text(".game b") == "mine."


def on_games_page():
    session = Session()
    session.answer({"do": "page", "name": "games"})
    return lambda do, **details: session.answer({"do": do, **details})


def test_every_listed_game_opens_and_downloads_as_itself():
    ask = on_games_page()
    names = [name for name, _ in ask("look")["scene"]["games"]]
    assert {"snowdrift", "pricing", "punishment"} <= set(names) and "commons" not in names
    for name in names:
        if "matrix" not in ask("pick", name=name)["scene"]:
            assert "matrix" in ask("roles", value=1)["scene"]
        file = ask("download")["download"]
        game = Game.from_bytes(base64.b64decode(file["data"]), file["name"])
        assert game.sequential == Game.named(name).sequential
        assert file["name"] == ("game.toml" if game.sequential else "game.csv")
        assert game.matrices()[1] == pytest.approx(Game.named(name).matrices()[1])


@pytest.mark.parametrize(
    "more",
    [{"actions": ["=1+1", "é"]}, {"total": True}, {"columns": [[3, 5], [0, 1]]}],
    ids=["a formula", "an option", "two roles that are alike"],
)
def test_what_csv_cannot_hold_is_downloaded_as_toml(more):
    game = Game.from_matrix([[3, 0], [5, 1]], **more)
    file = Draft(game).file()
    assert file.name == "game.toml" and Game.from_bytes(file.data, file.name) == game


def test_changes_that_cannot_be_made_leave_the_matrix_as_it_was():
    ask = on_games_page()
    ask("pick", name="matching-pennies")
    before = ask("add_action", value={"side": 1})["scene"]["matrix"]
    for do, details, cause in [
        ("roles", {"value": 1}, "as many rows as columns"),
        ("remove_action", {"value": {"side": 0, "action": 1}}, "at least two"),
        ("edit", {"value": {"side": 0, "row": 2, "column": 0, "to": 1}}, "no longer has"),
        ("players", {"value": 3}, "between two players"),
        ("pick", {"name": "commons"}, "has a state"),
    ]:
        answer = ask(do, **details)
        assert cause in answer["error"]["text"] and answer["scene"]["matrix"] == before
