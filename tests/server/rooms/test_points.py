"""What a phone is told of its points, before a move and after it, is what the model pays."""

import random
import re
from collections import Counter
from types import SimpleNamespace

import pytest
from classes import play

from dilemmas import Game
from dilemmas.agents import Memory
from dilemmas.model import StageGame
from dilemmas.model.loaded import LOADED
from dilemmas.server.forms.stakes import Place, Stakes
from dilemmas.server.rooms.game import table
from dilemmas.server.rooms.game.plan import PRESETS, GamePlan
from dilemmas.server.rooms.game.play import Play
from dilemmas.server.rooms.phones import phone
from dilemmas.server.rooms.teacher import results

PEOPLE = 12
PLANS = PRESETS | {"Pricing": PRESETS["Bargaining"].replace(game="pricing", method="RD")}


def value_of(text):
    return float(text.replace("−", "-"))


def counts_in(case, buttons, partners):
    """Read a row's heading as a student would. None stands for any moves."""
    if case.startswith("Whatever"):
        return None
    if "×" in case:
        return Counter({button: int(n) for n, button in re.findall(r"(\d+) × ([^,]+)", case)})
    return Counter({next(each for each in buttons if case.endswith(each)): partners})


@pytest.mark.parametrize("plan", PLANS.values(), ids=PLANS)
def test_each_result_was_in_the_table_and_its_working_adds_up(plan):
    plan = plan.replace(trained=False, learners=0, swap=0)
    setup = table.set_up(plan, [*range(PEOPLE)], is_preview=True)
    game, model, luck = Play(setup), table.GameTable(setup), random.Random(1)
    assert not re.search(r"\b[CDP]\b", setup["words"]["idea"])
    for _ in range(8):
        live = SimpleNamespace(stakes={}, clock=dict)
        told = {player: phone._playing(live, game, player) for player in game.seats}
        actions = {seat: setup["actions"][setup["roles"][seat]] for seat in game.seats.values()}
        moves = {seat: luck.randrange(len(names)) for seat, names in actions.items()}
        played = model.play(game.players, moves)
        game.add_round(played | {"workings": model.workings(setup["buttons"])})
        for player, seat in game.seats.items():
            last, rules = phone._last(game, player), phone._rules(game, seat)
            rules |= told[player]["table"] or {}
            theirs = setup["buttons"][setup["roles"][seat] - 1]
            cases = [counts_in(case, theirs, last["partners"]) for case in rules["cases"]]
            row = cases.index(None if None in cases else Counter(last["theirs"]))
            assert rules["yours"][row][moves[seat]] == pytest.approx(last["reward"])
            if "last round" not in told[player]["stakes"]["caption"]:
                least, most = told[player]["stakes"]["ranges"][moves[seat]]
                assert least - 1e-9 <= last["reward"] <= most + 1e-9
            working, total = last["working"]
            assert value_of(total) == pytest.approx(last["reward"], abs=0.051)
            assert not re.search(r"\b[CDP]\b", working)
            if len(terms := working.split(", ")) > 1:
                signs = [-1 if term.startswith("less") else 1 for term in terms]
                amounts = [value_of(re.search(r"−?[\d.]+", term)[0]) for term in terms]
                added = sum(sign * amount for sign, amount in zip(signs, amounts, strict=True))
                assert added == pytest.approx(last["reward"], abs=0.016)


def test_the_commons_shows_its_stock_now_to_all_and_to_a_latecomer(new):
    (ann,) = new.join("Ann")
    new.start(game="commons", group=4, method="always:plays=2", rounds=2)
    play([ann], [2])
    stock = 0.6 + 0.5 * 0.6 * 0.4  # all four took 40%, and the rest grew back
    (bob,) = new.join("Bob")
    for each in (ann, bob):
        assert each.view["state"] == [["Stock", pytest.approx(stock), True]]
        assert each.view["stakes"]["ranges"][2] == pytest.approx([16 * stock] * 2)
    assert new.view()["states"][0]["means"] == pytest.approx([stock])
    play([ann, bob], [2, 0])
    assert ann.view["last"]["working"] == ["effort 2 × 8 × a stock of 72%", "11.5"]


def test_a_table_has_0_where_the_terms_cancel(new):
    ann, bob, cy, di = phones = new.join("Ann", "Bob", "Cy", "Di")
    new.start(game="punishment", group=4, rounds=1)
    play(phones, [1, 2, 0, 0])
    assert ann.view["last"]["working"] == [
        "1.2 from the pot, less a fine of 1.2 from one partner",
        "0",
    ]
    assert b"e-1" not in new.server.fetch(f"{new.path}/0.csv")
    assert new.rows().set_index("player")["reward"].to_dict() == {
        "Ann": 0,
        "Bob": -0.2,
        "Cy": 0.2,
        "Di": 0.2,
    }


class Dice(StageGame):
    def payoff(self, now, action):
        return 6.0

    def split_payoff(self, now, action):
        red = int(6 * now.draw(0))
        return [(red, "{} from red"), (6 - red, "{} from blue")]


def test_each_has_their_own_luck_in_the_working_where_all_play_together(monkeypatch):
    monkeypatch.setitem(LOADED, "Dice", Dice)
    plan = GamePlan(game="Dice", arrangement="everyone", learners=0, method="RD")
    setup = table.set_up(plan, [*range(PEOPLE)], is_preview=True)
    model = table.GameTable(setup)
    model.play(setup["players"], dict.fromkeys(range(PEOPLE), 0))
    assert len({working for working, _ in model.workings(setup["buttons"])}) > 2


class Share(StageGame):
    left = Memory(1.0)

    def payoff(self, now, action):
        return 1 / self.left if action else self.tabulated(0)

    def tabulate(self, players):
        return [players]


def test_stakes_follow_the_state_and_the_largest_group_and_survive_a_fault():
    def told(left):
        return Stakes(Game.of(Share), [["a", "b"]], Place(0, 1, 9, (("left", left),)))

    assert told(0.5).under_buttons(None)["ranges"] == [[9, 9], [2, 2]]
    assert "theirs" not in told(0.5).table()
    assert told(0.0).under_buttons([0]) is None and told(0.0).table()["cases"] == []


class Haggle(Share):
    actions, column_actions = ("ask", "wait"), ("bid", "pass")


def test_a_bargain_with_a_state_has_a_plane_but_no_fixed_outcomes(monkeypatch):
    monkeypatch.setitem(LOADED, "Haggle", Haggle)
    setup = table.set_up(GamePlan(game="Haggle", learners=0, method="RD"), [0, 1], is_preview=True)
    game = Play(setup)
    game.add_round(table.GameTable(setup).play(game.players, {0: 1, 1: 0}))
    plane = results._plane(game, {})
    assert plane["pairs"] == [{"payoffs": [1, 2], "people": 2}] and plane["outcomes"] == []
