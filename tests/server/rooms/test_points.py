"""What a phone is told of its points, before a move and after it, is what the model pays."""

import random
import re
from collections import Counter

import pytest
from classes import play

from dilemmas.server.rooms.game import table
from dilemmas.server.rooms.game.plan import PRESETS
from dilemmas.server.rooms.game.play import Play
from dilemmas.server.rooms.phones import phone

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
    setup = table.set_up(plan.replace(trained=False, learners=0), [*range(PEOPLE)], is_preview=True)
    game, model, luck = Play(setup), table.GameTable(setup), random.Random(1)
    assert not re.search(r"\b[CDP]\b", setup["words"]["idea"])
    for _ in range(8):
        told = {player: phone._playing(game, player) for player in game.seats}
        moves = {seat: luck.randrange(len(setup["actions"][0])) for seat in game.seats.values()}
        played = model.play(game.players, moves)
        game.add_round(played | {"workings": model.workings(setup["buttons"])})
        for player, seat in game.seats.items():
            last, rules = phone._last(game, player), phone._rules(game, seat)
            rules |= told[player]["table"] or {}
            theirs = setup["buttons"][setup["roles"][seat] - 1]
            cases = [counts_in(case, theirs, last["partners"]) for case in rules["cases"]]
            row = cases.index(None if None in cases else Counter(last["theirs"]))
            assert rules["yours"][row][moves[seat]] == pytest.approx(last["reward"])
            if "last did" not in told[player]["stakes"]["caption"]:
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
    assert ann.view["last"]["working"] == ["effort 2 × 8 × a stock of 72.0%", "11.5"]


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
