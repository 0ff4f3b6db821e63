"""The table of payoffs on Watch says what the model pays, for every kind of game."""

from itertools import product

import pytest

from dilemmas import DilemmaModel, Game
from dilemmas.model import StageGame
from dilemmas.model.games.catalogue import GAMES
from dilemmas.model.interface import dilemma_of
from dilemmas.server.forms import payoffs


class Lottery(StageGame):
    def payoff(self, now, action):
        return action * now.draw(0)


def described(**settings):
    return payoffs.describe(dilemma_of(DilemmaModel(**settings)))


def first_rewards(game, moves):
    model = DilemmaModel(game=game, method="RD")
    for agent, move in zip(model.players, moves, strict=True):
        agent.force(move)
    model.step()
    return [agent.reward for agent in model.players]


OTHERS = [
    "commons:stock=0.5",
    "pricing:prices=3",
    Game.from_table([1, 2, 3], [6, 5, 4]),
    Game.from_matrix([[1, 2, 3], [4, 5, 6]], [[7, 8, 9], [10, 11, 12]]),
]


@pytest.mark.parametrize("game", [*sorted(GAMES.keys() - {"pricing"}), *OTHERS], ids=str)
def test_each_cell_is_what_the_model_pays(game):
    table, partners = described(game=game)["table"], Game.of(game).players - 1
    for (row, own), (column, theirs) in product(*map(enumerate, (table["rows"], table["columns"]))):
        if table["heading"].startswith("How many"):
            others = ["D"] * int(theirs) + ["C"] * (partners - int(theirs))
        else:
            others = [theirs] * partners
        cell = table["cells"][row][column]
        assert len(cell) == len(Game.of(game).action_names())
        assert cell == pytest.approx(first_rewards(game, [own, *others])[: len(cell)])


def test_notes_say_what_a_table_leaves_out():
    assert described(game="commons:stock=0.5")["notes"][0].startswith(
        "This is at the start, with stock 0.5."
    )
    assert described(game="rock-paper-scissors:total=true", space="ring:6")["notes"] == [
        "It plays this with each partner, and gets the sum."
    ]
    edged = described(space="lattice:9x9,torus=false,neighborhood=moore")
    assert edged["notes"] == ["This is for the commonest number of partners, 8."]
    assert described(size=101)["table"]["columns"] == [str(n) for n in range(0, 101, 10)]
    by_chance = described(game=Lottery)
    assert by_chance["table"] is None and "depend on chance" in by_chance["notes"][0]


def test_a_game_from_a_link_can_be_read_on_watch(relay, open_tab):
    tab = open_tab(relay.url + "#model=dilemma&game=3,0;5,3.001&method=AR,always-D")
    assert not tab.texts(".rewards td")
    tab.click("Payoffs")
    tab.page.wait_for_selector(".rewards td")
    assert tab.texts(".rewards tbody tr") == ["C 3 0", "D 5 3.001"]
    tab.click("Step")
    learner, defector = tab.texts(".disc b")
    assert learner in ("NR", "DR") and defector == "D"
