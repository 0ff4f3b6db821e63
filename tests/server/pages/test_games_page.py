"""The Games page, with a table of payoffs."""

import pytest
from helpers import ROOT
from sessions import ask, model_in, upload

from dilemmas.model import DilemmaModel
from dilemmas.server.lessons.lesson import built_in_lessons
from dilemmas.server.sessions.session import Session

LEARNERS = {"AA", "AR", "NR", "DR", "NM", "adaptive", "empathic", "epsilon-greedy"}


@pytest.mark.usefixtures("uncompiled")
@pytest.mark.parametrize("game", ["snowdrift", "matching-pennies"])
def test_the_main_button_gives_a_plain_group_of_learners_after_every_lesson(game):
    session = Session()
    for number, lesson in enumerate(built_in_lessons()):
        for case in range(len(lesson.cases)):
            ask(session, "lesson", value=number)
            ask(session, "case", value=case)
            ask(session, "page", "games")
            scene = ask(session, "pick", game)["scene"]
            ask(session, "use")
            method, size = scene["method"], scene["players"]
            plain = DilemmaModel(game=game, method=method, space=f"group:{size}", rng=1)
            assert method in LEARNERS and model_in(session).settings == plain.settings


def test_the_main_button_keeps_the_students_learner_and_seed():
    session = Session()
    ask(session, "set", value={"method": "NM", "seed": 7})
    ask(session, "page", "games")
    ask(session, "use")
    assert (model_in(session).settings.method, model_in(session).settings.seed) == ("NM", 7)


@pytest.mark.parametrize(
    ("rows", "heading", "line"),
    [
        # C pays -q against a share q of D, and D pays 1 - 11q. They are equal at q = 0.1.
        (b"C,0,-1\nD,1,-10", "Mixed equilibria", "both play C 90%, D 10%"),
        (b"C,3,0\nD,5,1", "Strictly dominated", "C (by D)"),
    ],
)
def test_a_pair_with_c_and_d_has_its_mixed_equilibria_and_dominance(rows, heading, line):
    session = Session()
    ask(session, "page", "games")
    scene = upload(session, "game_file", "mine.csv", b",C,D\n" + rows)["scene"]
    assert scene["findings"][heading][0].startswith(line)
    assert ask(session, "players", value=3)["scene"]["findings"] is None


def test_the_game_editor_and_uploads_keep_names_as_text(tab):
    tab.click("Games")
    assert "bog" in tab.text(".verdict")
    tab.fill("Payoff of C when 0 others", "5")
    assert "selection" in tab.text(".verdict") and "Stable" in tab.texts(".outcomes tr")[1]
    tab.upload("game_file", "<i>g.csv", (ROOT / "examples/game.csv").read_bytes())
    assert "competition" in tab.text(".verdict")
    tab.click("Watch a group")
    assert tab.text(".game b") == "<i>g."
    tab.choose("Game", "snowdrift")
    absent = b"0 1 1\n1 0 0\n9 9 9"
    tab.click("More settings")
    tab.upload("network", "class.dat", absent)
    tab.fill("Numbers that mean", "9")  # which the refusal has unfolded
    tab.upload("network", "class.dat", absent)
    assert "3 answers marked as missing" in tab.text(".read")
    tab.fill("Numbers that mean", "")
    tab.upload("network", "n.csv", b"from,to\n<img src=x>,{{1+1}}\n{{1+1}},c")
    assert tab.texts(".disc small") == ["<img src=x>", "{{1+1}}", "c"]
