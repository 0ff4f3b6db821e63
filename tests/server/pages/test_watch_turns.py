"""Sequential games in the app."""

import pytest
from sessions import ask, model_in, reopened, restarted, upload

from dilemmas.server.sessions.session import Session


@pytest.fixture
def app(uncompiled):
    return Session()


def games_page(app):
    return app.page("games")


def test_the_games_page_makes_a_game_sequential_and_keeps_it_so(app):
    app.show("games")
    ask(app, "pick", "battle-of-the-sexes")
    ask(app, "order", "in turns")
    ask(app, "edit", value={"side": 0, "row": 1, "column": 1, "to": "3"})
    scene = games_page(app).scene()
    assert scene["tree"]["outcomes"] == ["football, then football (payoffs 3 and 2)"]
    assert scene["stable"] == [[False, False], [False, True]]
    game, file = games_page(app).game, ask(app, "download")["download"]
    ask(app, "order", "at once")
    assert games_page(app).scene()["tree"] is None
    ask(app, "game_file", file["name"], file=file["data"])
    ask(app, "use")
    assert model_in(app).game == game and game.sequential


def test_an_edited_ultimatum_game_still_has_offers(app):
    app.show("games")
    ask(app, "pick", "ultimatum")
    ask(app, "edit", value={"side": 1, "row": 0, "column": 1, "to": "0.5"})
    assert games_page(app).scene()["tree"]["outcomes"] == ["1, then accept (payoffs 9 and 1)"]
    ask(app, "use")
    ask(app, "step")
    frame = ask(app, "select", value=1)["frame"]
    assert frame["agent"]["why"]["first_move"].startswith("offered ")
    assert "rejected_3" in model_in(app).summary()
    for again in (restarted(app), reopened(app)):
        assert model_in(again).game == model_in(app).game


def test_players_who_are_made_alike_move_at_once(app):
    app.show("games")
    upload(app, "game_file", "a.csv", b"sequential\n,C,D\nC,3,0\nD,5,1")
    assert games_page(app).game.sequential
    ask(app, "roles", value=1)
    assert not games_page(app).game.sequential


def test_a_seat_sees_the_offer_that_it_then_answers(app):
    ask(app, "set", value={"game.pick": "ultimatum"})
    ask(app, "set", value={"space": "matching:10", "size": ""})
    ask(app, "select", value=1)
    frame = ask(app, "seat", "present")["frame"]
    for _ in range(6):
        shown = frame["moves"]
        frame = ask(app, "move", value=0)["frame"]
        paid = frame["seat"]["last"]["reward"]
        assert shown["first_move"] == f"You are offered {paid:g}."
        assert shown["stakes"]["ranges"] == [[paid, paid], [0, 0]]
    ask(app, "go", value=2)
    back = ask(app, "move", value=1)["frame"]  # The offer in view was an old one.
    assert (back["seat"]["moves"], back["moves"]) == (6, frame["moves"])


def test_in_a_browser_from_the_tree_to_the_answer(tab):
    tab.click("Games")
    tab.choose("Start from", "ultimatum")
    assert tab.texts(".tree .perfect") == ["accept 10, 0", "accept 9, 1"]
    tab.click("Watch a pair")
    tab.click("Step")
    offer, answer = tab.texts(".exchange b")
    opacity = """() => {
        const [first, second] = document.querySelectorAll('.exchange li');
        second.getAnimations().forEach(each => each.finish());
        document.querySelector('.floor').className = 'floor even-turn';
        return [first, second].map(each => getComputedStyle(each).opacity);
    }"""
    assert tab.page.evaluate(opacity) == ["1", "0"]
    tab.page.locator("button.agent").nth(1).click()
    tab.settle()
    assert tab.text(".answered") == f"It was offered {offer}, and played {answer}."
    tab.page.set_viewport_size({"width": 360, "height": 740})
    tab.click("Take this seat")
    tab.click("Against the learners as they are")
    assert tab.page.get_by_text("You are offered").is_visible()


def test_in_a_browser_one_group_of_two_roles_is_a_pair(tab):
    tab.choose("Game", "trust")
    tab.choose("Who plays with whom", "matching")
    tab.choose("Who plays with whom", "group")
    assert tab.page.locator("button.agent").count() == 2
