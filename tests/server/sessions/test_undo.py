"""Whatever discards work can be undone, and so can an Undo."""

import random

import pytest
from helpers import memory_of, ran, stepped
from own_agents import Moody
from screens import assert_shows, press
from sessions import ask, downloaded, model_in, recipe_of, refusal, reopened, restarted, upload

from dilemmas.model import DilemmaModel
from dilemmas.model.loaded import LOADED
from dilemmas.model.measures.base import Mean
from dilemmas.server import jobs
from dilemmas.server.runs.run import as_plain_data
from dilemmas.server.sessions import undo
from dilemmas.server.sessions.session import Session

pytestmark = pytest.mark.usefixtures("uncompiled")


def with_a_later_change():
    """A tab that is looking back at cycle 10, and the model that it should reach at cycle 40."""
    session = Session(DilemmaModel(space="lattice:3x3", rng=2))
    ask(session, "select", value=1)
    ask(session, "go", value=20)
    ask(session, "intervene", "method", "always-D")
    ask(session, "go", value=40)
    ask(session, "go", value=10)
    model = stepped(DilemmaModel(space="lattice:3x3", rng=2), 20)
    model.intervene("method", "always-D", 1)
    return session, stepped(model, 20)


@pytest.mark.parametrize("after_a_restart", [False, True])
@pytest.mark.parametrize(
    "command",
    [
        ("reset",),
        ("set", "", {"alpha": "0.2"}),
        ("paint", "always-C", [0, 1, 2]),
        ("intervene", "game", "pricing"),
        ("seat", "fresh"),
        ("lesson", "", 0),
        ("link", "", "#model=dilemma&seed=9"),
    ],
    ids=lambda command: command[0],
)
def test_the_run_comes_back_with_its_later_changes(command, after_a_restart):
    session, model = with_a_later_change()
    assert ask(session, *command)["frame"]["furthest"] < 40
    if after_a_restart:
        session = restarted(session, session.served)
    answer = ask(session, "undo")
    assert (answer["frame"]["cycle"], answer["frame"]["furthest"]) == (10, 40)
    assert not answer["scene"]["lesson"] and not answer["frame"]["seat"]
    ask(session, "go", value=40)
    assert memory_of(model_in(session)) == memory_of(model)


def state_of(session):
    page = session.page("dilemma")
    minds = page.run.cycle and memory_of(page.model)
    changes = [*map(as_plain_data, page.run.changes)]
    score = ask(session, "look")["frame"]["seat"]
    return minds, str(page.model.game), page.run.cycle, page.run.furthest, changes, score


def any_change(session, luck):
    ask(session, "go", value=luck.choice([0, 0, 5, 10, 15, 20]))
    ask(session, "select", value=1)
    before = state_of(session)
    commands = [
        ("reset",),
        ("set", "", {"alpha": str(luck.random())}),
        ("intervene", "method", luck.choice(["NR", "NM", "always-D"])),
        ("intervene", "force", luck.choice("CD")),
        ("intervene", "game", luck.choice(["snowdrift", "stag-hunt"])),
        ("move", "", luck.choice("CD")) if session.page().seat else ("seat", "present"),
    ]
    ask(session, *luck.choice(commands))
    return before


@pytest.mark.parametrize("origin", ["settings", "file", "own agents", "recipes only"])
@pytest.mark.parametrize("seed", range(2))
def test_any_changes_are_undone_and_redone_in_order(origin, seed, monkeypatch):
    luck, served = random.Random(seed), DilemmaModel(method=[Moody, "AR"], rng=seed)
    session = Session(served if origin == "own agents" else None)
    if origin == "file":  # with a change of its own, which an earlier one gives up
        ask(session, "go", value=8)
        ask(session, "intervene", "method", "grim")
        ask(session, "go", value=12)
        session = reopened(session)
    monkeypatch.setattr(undo, "MOST_MEMORY", 0 if origin == "recipes only" else undo.MOST_MEMORY)
    states = []
    while len(states) < 12:
        before = any_change(session, luck)
        if len(session.undo.done) > len(states):
            states.append(before)
    states.append(state_of(session))
    for state in states[-2::-1]:
        ask(session, "undo")
        assert state_of(session) == state
    assert refusal(session, "undo") == "There is nothing to undo here."
    for state in states[1:]:
        ask(session, "redo")
        assert state_of(session) == state


def test_a_replaced_run_is_not_played_again(monkeypatch):
    session, _ = with_a_later_change()
    model = model_in(session)
    ask(session, "reset")
    ask(session, "set", value={"alpha": "0.2"})
    ask(session, "undo")
    ask(session, "undo")
    assert model_in(session) is model and model.cycle == 10


def test_older_runs_give_way_to_their_recipes(monkeypatch):
    session = Session()
    ask(session, "go", value=5)
    one = session.memory()
    monkeypatch.setattr(undo, "MOST_MEMORY", 3 * one)
    for seed in range(2, 12):
        ask(session, "set", value={"seed": str(seed)})
        ask(session, "go", value=5)
    assert 2 * one < session.memory() <= 4 * one


def test_a_change_after_an_undo_loses_nothing_either():
    ask(session := Session(), "look")
    ask(session, "set", value={"seed": "2"})
    ask(session, "go", value=30)
    ask(session, "undo")
    assert ask(session, "set", value={"seed": "3"})["history"]["redo"] is None
    assert ask(session, "undo")["history"]["undo"] == "an earlier Undo"
    ask(session, "undo")
    assert memory_of(model_in(session)) == memory_of(stepped(DilemmaModel(rng=2), 30))


def test_only_a_change_makes_a_step_and_moves_in_a_row_make_one():
    session = Session()
    ask(session, "look")
    for command in [("reset",), ("go", "", 9), ("select", "", 2), ("go", "", 3)]:
        assert ask(session, *command)["history"]["undo"] is None
    assert session.answer({"do": "set", "value": {"alpha": "7"}})["history"]["undo"] is None
    ask(session, "seat", "present")
    for move in "CDC":
        ask(session, "move", value=move)
    frame = ask(session, "undo")["frame"]
    assert (frame["cycle"], frame["furthest"], frame["seat"]["moves"]) == (3, 9, 0)


def test_an_uploaded_game_comes_back_on_its_page():
    session = Session()
    ask(session, "page", "games")
    mine = upload(session, "game_file", "mine.csv", b"defectors,C,D\n0,7,8\n1,1,2\n")["scene"]
    ask(session, "pick", "snowdrift")
    assert ask(session, "page", "bargaining")["history"]["undo"] is None
    ask(session, "page", "games")
    assert ask(session, "undo")["scene"] | {"id": 0} == mine | {"id": 0}


def test_a_run_comes_back_without_undoing_later_work_on_another_page():
    session = Session()
    ask(session, "go", value=30)
    ask(session, "reset")
    ask(session, "page", "games")
    ask(session, "pick", "snowdrift")
    ask(session, "page", "dilemma")
    assert ask(session, "undo")["frame"]["cycle"] == 30
    assert ask(session, "page", "games")["scene"]["name"] == "snowdrift"


def test_results_come_back_without_being_computed_again(monkeypatch):
    monkeypatch.setattr("dilemmas.server.pages.compare.repeats.TRIALS", 2)
    session = Session()
    ask(session, "go", value=30)
    ask(session, "page", "tournament")
    ask(session, "entry", "methods", "grim, always-D")
    ask(session, "tournament")
    ask(session, "pair", value=["grim", "always-D"])
    assert ask(session, "undo")["frame"]["cycle"] == 30
    ask(session, "page", "compare")
    ask(session, "repeat")
    repeats = session.page().repeats
    ask(session, "same")
    ask(session, "undo")
    assert repeats and session.page().repeats is repeats


def test_a_step_waits_for_later_ones_on_the_same_page():
    session = Session()
    for command in (("go", "", 30), ("page", "games"), ("pick", "snowdrift"), ("use",)):
        ask(session, *command)
    ask(session, "go", value=50)
    ask(session, "intervene", "method", "NM")
    ask(session, "page", "games")
    assert ask(session, "undo")["scene"]["name"] == "prisoners-dilemma"
    assert len(session.page("dilemma").run.changes) == 1
    ask(session, "page", "dilemma")
    assert [ask(session, "undo")["frame"]["cycle"] for _ in range(2)] == [50, 30]


def test_moves_on_two_pages_are_two_steps():
    session = Session()
    for command, value in (("seat", None), ("move", 0)):
        for page in ("dilemma", "bargaining"):
            ask(session, "page", page)
            ask(session, command, "present", value)
    assert ask(session, "undo")["frame"]["cycle"] == 0 and session.page("dilemma").run.cycle == 1


def test_many_steps_on_one_page_push_out_none_of_another(monkeypatch):
    monkeypatch.setattr(undo, "MOST_STEPS", 3)
    session, _ = with_a_later_change()
    ask(session, "reset")
    ask(session, "page", "games")
    for players in range(5, 10):
        ask(session, "players", value=players)
    assert [ask(session, "undo")["scene"]["players"] for _ in range(3)] == [8, 7, 6]
    assert refusal(session, "undo") == "There is nothing to undo here."
    ask(session, "page", "dilemma")
    assert ask(session, "undo")["frame"]["cycle"] == 10


def test_undoing_holds_no_more_runs_than_doing(monkeypatch):
    monkeypatch.setattr(undo, "MOST_MEMORY", 0)
    ask(session := Session(), "look")
    for seed in range(2, 8):
        ask(session, "set", value={"seed": seed})
    for _ in range(5):
        ask(session, "undo")
    assert len(session.undo.pages()) <= 2
    assert [ask(session, "redo")["scene"]["setup"]["seed"] for _ in range(5)] == [*"34567"]


def test_the_browser_keeps_an_opened_file_once_and_the_latest_steps_without_gaps(monkeypatch):
    monkeypatch.setattr(undo, "STEPS_IN_BROWSER", 4000)
    first, _ = with_a_later_change()
    session = reopened(first)
    file = session.page().origin["file"]
    for agent in range(9):
        ask(session, "paint", "always-C", [agent])
    ask(session, "reset")
    assert "".join(recipe_of(session).values()).count(file) == 1
    session, strokes = restarted(session), []
    while ask(session, "look")["history"]["undo"]:
        assert ask(session, "undo")["frame"]["cycle"] == 40
        strokes.append(len(session.page().run.changes))
    assert 1 < len(strokes) < 9 and strokes == [*range(9, 0, -1)][: len(strokes)]


class Misspelt(Mean):
    title = "Misspelt"

    def value(self, now):
        return now.rewrd


def test_a_faulty_measure_does_not_cost_the_run(monkeypatch):
    monkeypatch.setitem(LOADED, "Misspelt", Misspelt)
    ask(session := Session(), "go", value=40)
    assert "rewrd" in refusal(session, "chart", next(iter(Misspelt.titles)), 0)
    assert ask(session, "undo")["frame"]["cycle"] == 40
    assert ask(session, "step")["frame"]["cycle"] == 41


def test_a_first_what_if_discards_nothing_however_long_it_takes(monkeypatch):
    monkeypatch.setattr(jobs, "SLICE", 0)
    ask(session := Session(), "go", value=30)
    question = {"cycle": 2, "what": "force", "value": "", "agent": 0}
    assert ask(session, "what_if", value=question)["history"]["undo"] is None


def test_a_lessons_table_of_moves_goes_with_its_run():
    ask(session := Session(), "lesson", value=9)
    assert ask(session, "force")["scene"]["lesson"]["reply"]
    assert not ask(session, "undo")["scene"]["lesson"]["reply"]
    assert ask(session, "redo")["scene"]["lesson"]["reply"]
    assert not ask(session, "reset")["scene"]["lesson"]["reply"]


def test_a_duplicated_tab_undoes_by_itself():
    session, model = with_a_later_change()
    ask(session, "reset")
    twin = session.copy()
    ask(twin, "undo")
    ask(twin, "go", value=40)
    assert memory_of(model_in(twin)) == memory_of(model) and model_in(session).cycle == 0
    assert ask(session, "undo")["frame"]["cycle"] == 10


def test_a_run_saved_while_looking_back_is_whole():
    session, model = with_a_later_change()
    assert memory_of(model_in(reopened(session))) == memory_of(model)
    assert "up to cycle 40" in ask(session, "download", "run")["notice"]
    assert downloaded(session, "run_so_far")[0].endswith("cycle-10.dilemmas")
    assert "ends at cycle 10" in ask(session, "download", "csv")["notice"]
    assert model_in(session).cycle == 10


def test_undo_by_button_and_by_key(tab):
    assert tab.button("Undo").is_disabled()
    tab.go(30)
    tab.click("Reset")
    assert tab.button("Undo").get_attribute("title") == "Undo Reset"
    tab.click("Undo")
    assert_shows(tab, ran(DilemmaModel(rng=1), 30))
    notice, page = (tab.page.locator(each).bounding_box() for each in (".toast", ".dl main"))
    assert "Undid Reset" in tab.text(".toast") and notice["y"] >= page["y"] + page["height"]
    press(tab, "Control+Shift+Z")
    assert tab.cycle == 0
    press(tab, "Control+z")
    assert tab.cycle == 30
