"""The Watch page with games that are not of C and D, checked against models played here."""

import re

import pytest
from helpers import in_python, memory_of, ran
from screens import play, press, shown, sit
from sessions import ask, model_in, reopened, restarted, unpacked

from dilemmas.agents import Parameter
from dilemmas.model import DilemmaModel, Game
from dilemmas.model.games.catalogue import GAMES
from dilemmas.model.games.stage import StageGame
from dilemmas.model.loaded import LOADED
from dilemmas.server.sessions.session import Session

CALVANO = {"method": "epsilon-greedy:decay=4e-6", "alpha": 0.15, "gamma": 0.95}
UNEVEN = {"actions": ["up", "down"], "column_actions": ["left", "middle", "right"]}


@pytest.fixture
def session(uncompiled):
    return Session()


def pick(session, game):
    return ask(session, "set", value={"game.pick": game})


def test_every_game_can_be_picked_played_and_sat_in(session):
    ask(session, "set", value={"method": "tit-for-tat", "start": "D", "place": "0=always-D"})
    offered = [name for name, *_ in ask(session, "look")["scene"]["setup"]["games"]]
    assert sorted(offered) == sorted(GAMES)
    for game in [*offered[::-1], "prisoners-dilemma"]:
        scene = pick(session, game)["scene"]
        ask(session, "seat", "present")
        frame = ask(session, "move", value=1)["frame"]
        assert (model_in(session).game.name, frame["cycle"]) == (game, 1)
        total = float(frame["moves"]["working"].rpartition(": ")[2].replace("−", "-"))
        assert total == pytest.approx(frame["seat"]["last"]["reward"], abs=0.005)
        assert all(name in frame["charts"] for c in scene["charted"] for name, _ in c["lines"])
        if "C" not in scene["actions"]["names"]:
            words = f"{scene['chart_choices']} {frame['stage']['meanings']} {frame['moves']}"
            assert "ooperat" not in words and "tit-for-tat" not in dict(scene["methods"])
    assert model_in(session).settings == DilemmaModel(rng=1).settings


def test_a_space_without_two_sides_is_refused_and_nothing_is_lost(session):
    ask(session, "set", value={"space": "ring:5"})
    ask(session, "go", value=7)
    answer = session.answer({"do": "set", "value": {"game.pick": "matching-pennies"}})
    assert "odd length" in answer["error"]["text"]
    assert memory_of(model_in(session)) == memory_of(in_python(7, space="ring:5"))


def test_agents_see_less_where_more_actions_would_not_fit(session):
    ask(session, "set", value={"space": "lattice:100x100"})
    assert "each one sees what most played" in pick(session, "rock-paper-scissors")["notice"]
    assert model_in(session).players[0].q_act.shape == (9, 3)


def test_that_coarser_view_compiles():
    settings = {"game": "rock-paper-scissors", "space": "lattice:4x4", "observe": "majority"}
    assert memory_of(ran(DilemmaModel(rng=1, **settings), 50)) == memory_of(
        in_python(50, **settings)
    )


def test_a_switch_of_game_carries_on_if_it_can_and_says_so_if_not(session):
    pick(session, "commons")
    ask(session, "set", value={"game.growth": "0,25"})
    ask(session, "go", value=20)
    ask(session, "intervene", "game.damage", "0.1")
    ask(session, "go", value=40)
    ask(session, "go", value=10)
    ask(session, "go", value=30)
    model = in_python(20, game="commons:growth=0.25")
    model.game = "commons:growth=0.25,damage=0.1"
    rebuilt, opened = restarted(session), reopened(session)
    model.run(10)
    assert all(memory_of(model_in(each)) == memory_of(model) for each in (session, rebuilt))
    assert memory_of(model_in(opened)) == memory_of(ran(model, 10))  # The file has the whole run.
    answer = ask(session, "intervene", "game", "rock-paper-scissors")
    assert "new run" in answer["notice"] and answer["frame"]["cycle"] == 0


def test_patches_and_the_past_of_any_agent_are_the_models(session):
    ask(session, "set", value={"game": "commons", "space": "lattice:11x11"})
    ask(session, "go", value=6)
    model = in_python(6, game="commons", space="lattice:11x11", watch="all")
    picture = ask(session, "colour", "state")["frame"]["stage"]
    stocks = [agent._seen_as(type(model.game.stage)).stock for agent in model.players]
    assert unpacked(picture["table"]["levels"], "<f4").tolist() == pytest.approx(stocks)
    assert unpacked(picture["table"]["codes"], "<u2").tolist() == [round(30 * s) for s in stocks]
    for agent in (3, 80, 41):
        line = ask(session, "select", value=agent)["frame"]["timeline"]["lines"][0]
        assert [c // 3 for c in line["codes"][:6]] == [*model.players[agent].history()["action"]]


def test_each_role_has_its_own_actions(session):
    game = Game.from_matrix([[1, 2, 3], [4, 5, 6]], [[7, 8, 9], [10, 11, 12]], **UNEVEN)
    session.page().adopt(DilemmaModel(game=game, rng=1))
    ask(session, "select", value=1)
    ask(session, "seat", "present")
    frame = ask(session, "move", value=2)["frame"]
    assert frame["moves"]["stakes"]["ranges"] == [[7, 10], [8, 11], [9, 12]]
    assert frame["stage"]["actions"][frame["timeline"]["lines"][1]["codes"][0] // 3] == "right"
    for agent, names in enumerate(UNEVEN.values()):
        grid = ask(session, "select", value=agent)["frame"]["agent"]["grids"][0]
        assert [name for _, name in grid["groups"][0]["columns"]] == names


class Lottery(StageGame):
    """Pays for the bold, and does not say how much at the most."""

    actions = ("shy", "calm", "bold")
    prize = Parameter(2.0, "Prize")

    def payoff(self, now, action):
        return self.prize * action


def test_a_loaded_game_is_offered_with_its_parameters(session, monkeypatch):
    monkeypatch.setitem(LOADED, "Lottery", Lottery)
    setup = pick(session, "Lottery")["scene"]["setup"]
    assert [field["title"] for field in setup["game_fields"]] == ["Prize"]
    assert "Lottery" not in [name for name, *_ in setup["methods"]]
    ask(session, "set", value={"game.prize": "5", "start": "bold"})
    ask(session, "step")
    assert ask(session, "colour", "reward")["frame"]["stage"]["scale"][:3] == ["Reward", 10, 10]


def test_pricing_brings_its_learners_benchmarks_and_keys(tab):
    tab.choose("Game", "pricing")
    assert "The method is now epsilon-greedy, which takes the move" in tab.text(".toast")
    tab.go(30)
    model = in_python(30, game="pricing", **CALVANO)
    assert tab.texts(".disc b") == [agent.action.name for agent in model.players]
    assert tab.text("[aria-label='Mean price'] .names-of-lines") == "Competition 1.47 Monopoly 1.92"
    assert "ooperat" not in tab.text(".dl main")
    sit(tab)
    tab.click("1.62")
    press(tab, "ArrowLeft")
    reward = shown(play(model, 0, ["1.62", "1.58"])[-1])
    assert re.fullmatch(rf"Last move: \(price 1.58 − cost 1\) .*: {reward}", tab.text(".working"))
    tab.click("Tables")
    cells = [cell.input_value() for cell in tab.page.locator(".heatmap input").all()]
    assert cells == [*map(shown, model.players[1].q_act[model.players[1].state])]
    tab.page.set_viewport_size({"width": 360, "height": 700})
    assert tab.page.evaluate(
        "[...document.querySelectorAll('.card')].every(c => c.scrollWidth <= 360)"
    )


def test_three_named_actions_can_be_forced_and_played_by_key(tab):
    tab.choose("Game", "rock-paper-scissors")
    tab.click("The game's parameters")
    tab.fill("Win", "3")
    tab.click("Change")
    tab.click("Force scissors")
    tab.click("Step")
    model = in_python(0, game="rock-paper-scissors:win=3")
    (reward,) = play(model, 0, ["scissors"])
    assert tab.text(".deed") == f"scissors got {shown(reward)}"
    tab.choose("Colour by", "action")
    styles = "(all, name) => all.map(each => getComputedStyle(each)[name])"
    on_stage = tab.page.eval_on_selector_all(".legend b", styles, "backgroundColor")
    assert tab.page.eval_on_selector_all(".names-of-lines line", styles, "stroke") == on_stage
    sit(tab)
    assert tab.texts(".seated button small") == ["−1 to 3"] * 3
    press(tab, "p", "1")
    total = sum(play(model, 0, ["paper", "rock"]))
    tab.reload()
    assert f"2 moves: total {shown(total)}," in tab.text(".score")


def test_roles_show_on_the_stage_and_in_the_charts(tab):
    tab.choose("Game", "matching-pennies")
    tab.click("Step")
    assert tab.texts(".disc small") == ["1 · row", "2 · column"]
    assert tab.texts(".names-of-lines") == ["row column", "row: heads column: heads"]
    tab.choose("Colour by", "role")
    assert tab.text(".legend") == "row row player col column player"
