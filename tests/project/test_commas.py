"""A comma that may belong to one number is never taken to separate two, in any interface."""

import pytest

from dilemmas import BargainingSettings, DilemmaSettings, Game, InputError, Tournament
from dilemmas.server.sessions.session import Session


@pytest.mark.parametrize(
    ("kind", "setting", "text", "meant"),
    [
        (Tournament, "cycles", "1,500", "1500"),
        (Tournament, "cycles", "12,500", "12500"),
        (Tournament, "cycles", "200,1,500", "1500"),
        (Tournament, "cycles", "200, 1,500, 3000", "1500"),
        (Tournament, "methods", "grim,adaptive:patience=1,500", "1500"),
        (BargainingSettings, "history", "1,000", "1000"),
        (BargainingSettings, "temperature", "1,500", "1500"),
        (DilemmaSettings, "weight", "0,05", "0.05"),
        (DilemmaSettings, "space", "matching:10,002", "10002"),
        (DilemmaSettings, "selection", "fermi:every=1,500", "1500"),
        (DilemmaSettings, "game", "1,500 0;2,500 1", "1500"),
    ],
)
def test_a_comma_with_two_readings_is_refused(kind, setting, text, meant):
    with pytest.raises(InputError, match=f"For one, write {meant};"):
        kind(**{setting: text})


@pytest.mark.parametrize("text", ["1, 500", "200,3000", "100,200", "50,200", "1,100,1000", "1500"])
def test_lists_stay_lists(text):
    assert Tournament(cycles=text).cycles == tuple(map(int, text.split(",")))


def test_a_square_matrix_has_one_reading():
    assert Game.of("3,100;5,1").payoffs(1).tolist() == [[3, 100], [5, 1]]
    with pytest.raises(InputError, match=r"payoff should be a valid number, not '\$100'"):
        Game.of("$100,0;5,1")


def test_an_axis_on_the_command_line(cli):
    assert "write 1500;" in cli("sweep", "--vary", "size=1,500", "--dry-run")[2]
    assert "2 combinations" in cli("sweep", "--vary", "initial_q=1, 500", "--dry-run")[1]


def refusal(page, **request):
    session = Session()
    session.answer({"do": "page", "name": page})
    return session.answer({**request, "label": "The field"})["error"]["text"]


def test_the_app_asks_too():
    assert "write 1500;" in refusal("tournament", do="entry", name="lengths", value="1,500")


def test_the_app_blames_a_typed_parameter_and_not_its_field():
    entered = refusal("tournament", do="entry", name="methods", value="grim, AR:alpha=2")
    assert entered.startswith("In 'AR:alpha=2': alpha should")
    typed = refusal("dilemma", do="set", value={"method": "AR:alpha=2"})
    assert typed.startswith("Learning rate (alpha) should")
    assert refusal("dilemma", do="set", value={"alpha": "2"}).startswith("The field should")
