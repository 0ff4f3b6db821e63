"""Maps, weights and painted games in the app."""

import json

import pytest
import shapely
from maps import geojson, peers, squares
from sessions import ask, downloaded, model_in, refusal, reopened, restarted, unpacked, upload

from dilemmas.server.sessions.session import Session

ODD = "<img src=x onerror=alert(1)>"


@pytest.fixture
def app(uncompiled):
    upload(session := Session(), "map", "mine.geojson", geojson(squares(4, 4), income=range(16)))
    return session


def games_in(app):
    model = model_in(app)
    return [str(model.game_of(agent)) for agent in range(model.size)]


def shown_means(app):
    stage = ask(app, "look")["frame"]["stage"]
    rows = unpacked(stage["rows"], f"<u{stage['row_bytes']}")
    return unpacked(stage["table"]["marks"])[rows].tolist()


def test_painted_games_outlast_restarts_and_then_the_modes_are_shown(app):
    assert (
        ask(app, "paint", "game:public-goods|factor=3", [0, 1])["frame"]["stage"]["colouring"]
        == "game"
    )
    painted = games_in(app)
    assert painted[1:3] == ["public-goods:factor=3", "prisoners-dilemma"]
    assert ask(app, "go", value=5)["frame"]["stage"]["colouring"] == "recent_mode"
    assert games_in(restarted(app)) == games_in(reopened(app)) == painted
    for change in ({"seed": 5}, {"method.main": "AA"}, {"space.weights": "border"}):
        ask(app, "set", value=change)
        assert games_in(app) == painted
    ask(app, "go", value=3)
    ask(app, "reset")
    assert games_in(app) == painted and model_in(app).space.is_weighted
    ask(linked := Session(), "link", value=ask(app, "download", "link")["link"])
    ask(opened := reopened(app), "reset")
    assert games_in(linked) == games_in(opened) == painted
    assert "nothing set by position" in ask(app, "set", value={"game.pick": "commons"})["notice"]
    ask(app, "undo")
    assert games_in(app) == painted
    assert "with its name" in refusal(app, "paint", "game:public-goods|3", [0])


def test_each_stroke_can_be_undone(app):
    for agent in (0, 1):
        ask(app, "paint", "game:independent|", [agent])
    ask(app, "undo")
    assert games_in(app).count("independent") == games_in(restarted(app)).count("independent") == 1


def test_compare_plays_the_painted_map_and_shows_recent_modes(app):
    ask(app, "paint", "game:independent|", [2, 3, 9])
    ask(app, "page", "compare")
    ask(app, "go", value=3)
    ask(app, "colour", "recent_reward")
    for run in app.page().runs.values():
        assert run.model.settings.text("place") == "#2:4,9: game=independent"
    assert json.dumps(ask(app, "look")["frame"]).count('"colouring": "recent_reward"') == 2


def test_recent_means_are_right_whenever_they_are_asked_for(app):
    ask(app, "go", value=130)
    ask(app, "colour", "recent_reward")
    for cycle in (130, 135, 110, 20):
        ask(app, "go", value=cycle)
        assert shown_means(app) == pytest.approx(
            model_in(app).at(cycle).agent_means().reward.tolist()
        )


def test_a_map_is_linked_anew_and_keeps_what_is_placed(app):
    ask(app, "set", value={"place": "income>7=game:independent; income>7=NR"})
    for change, links in (({"space.rule": "rook"}, 24), ({"space.rule": "nearest"}, None)):
        setup = ask(app, "set", value=change)["scene"]["setup"]
        assert links in (None, len(model_in(app).links))
    assert setup["place"] == "income>7=NR; income>7=game:independent"
    assert "only 15 others" in refusal(app, "set", value={"space.reach": "16"})


def test_the_town_has_a_link_and_a_large_map_says_that_it_has_none(app):
    upload(app, "map", "v.json", (peers() / "virginia/virginia.json").read_bytes())
    assert "cannot hold this map's shapes" in refusal(app, "download", "link")
    ask(app, "go", value=2)
    assert len(json.loads(downloaded(app, "geojson")[1])["features"]) == 136
    assert downloaded(app, "picture")[1].startswith(b"\x89PNG")
    ask(app, "set", value={"space": "town"})
    ask(other := Session(), "link", value=ask(app, "download", "link")["link"])
    assert model_in(other).space == model_in(app).space


def test_a_seat_is_told_its_own_game(app):
    ask(app, "paint", "game:stag-hunt|", [3])
    ask(app, "select", value=3)
    assert "stag" in ask(app, "seat", "present")["frame"]["moves"]["story"].lower()


def test_moran_can_be_charted(app):
    ask(app, "go", value=4)
    charts = ask(app, "chart", "moran_reward", 0)["frame"]["charts"]
    assert unpacked(charts["moran_reward"])[-1] == pytest.approx(model_in(app).moran("reward"))


def test_in_a_browser_a_click_finds_the_district_and_a_stroke_paints_it(tab):
    hole = shapely.box(1, 1, 2, 2)
    shapes = [shapely.box(0, 0, 3, 3) - hole, hole, shapely.box(3, 0, 4, 3)]
    tab.choose("Who plays with whom", "map")
    tab.upload("map", "mine.geojson", geojson(shapes, name=["Around", ODD, "East"]))
    box = tab.page.locator(".crowd").bounding_box()

    def click(east):
        tab.page.mouse.click(box["x"] + east / 4 * box["width"], box["y"] + box["height"] / 2)
        tab.settle()

    for east, name in ((1.5, ODD), (2.2, "Around"), (3.5, "East")):
        click(east)
        assert tab.text(".inspector h2") == f"Agent {name} AR"
    tab.choose("Paint", "game:independent")
    click(3.5)
    assert tab.text(".inspector .place") == "Its game is independent."
    colour = """east => {
        const canvas = document.querySelector('.crowd canvas');
        const [x, y] = [(east / 4) * canvas.width, 0.45 * canvas.height];
        return [...canvas.getContext('2d').getImageData(x, y, 1, 1).data];
    }"""
    around, middle, east = (tab.page.evaluate(colour, x) for x in (0.3, 1.2, 3.8))
    assert around == middle != east
