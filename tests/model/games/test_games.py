from itertools import product

import numpy as np
import pandas as pd
import pytest
from helpers import by_cycle, stepped
from hypothesis import given
from hypothesis import strategies as st

from dilemmas.model import DilemmaModel, Game, InputError

TABLE_2 = {
    "independent": ([-2, -2, -2, -2], [2, 2, 2, 2], "non-interference"),
    "prisoners-dilemma": ([2, 0, -2, -4], [4, 2, 0, -2], "bog"),
    "coordination": ([2, -2, -2, -2], [-2, -2, -2, 0], "selection"),
    "volunteers-dilemma": ([0, 0, 0, 0], [2, 2, 2, -2], "competition"),
}
CLASSIC = Game.from_table(C=[3, 0], D=[5, 1])


@pytest.mark.parametrize("name", TABLE_2)
def test_the_papers_games(name):
    game = Game.named(name)
    assert (*game.payoffs(3).tolist(), game.analyze().game_class) == TABLE_2[name]


def test_the_further_games_at_two_players_are_the_textbook_ones():
    assert Game.named("snowdrift").payoffs(1).tolist() == [[3, 2], [4, 0]]
    assert Game.named("stag-hunt").payoffs(1).tolist() == [[4, 0], [3, 3]]
    assert Game.of("public-goods:factor=1.5").payoffs(1).tolist() == [[0.5, -0.25], [0.75, 0]]


@given(
    st.integers(2, 5).flatmap(
        lambda n: st.lists(st.integers(-2, 2), min_size=2 * n, max_size=2 * n)
    )
)
def test_analysis_equals_brute_force(numbers):
    table = np.reshape(numbers, (2, -1))
    n = table.shape[1]
    paid = {p: np.array([table[a, sum(p) - a] for a in p]) for p in product((0, 1), repeat=n)}
    loss = {
        p: min(paid[p][i] - paid[(*p[:i], 1 - p[i], *p[i + 1 :])][i] for i in range(n))
        for p in paid
    }
    pareto = {
        p
        for p in paid
        if not any((q >= paid[p]).all() and (q > paid[p]).any() for q in paid.values())
    }
    symmetric = {p for p in ((0,) * n, (1,) * n) if loss[p] >= 0}
    found = Game.from_table(*table.tolist()).analyze()
    assert set(found.strict_nash) == {sum(p) for p in paid if loss[p] > 0}
    assert set(found.weak_nash) == {sum(p) for p in paid if loss[p] == 0}
    assert set(found.pareto) == set(map(sum, pareto))
    kinds = {(False, False): "competition", (True, False): "non-interference", (False, True): "bog"}
    assert found.game_class == kinds.get(
        (bool(symmetric & pareto), bool(symmetric - pareto)), "selection"
    )


def test_an_analysis_calls_the_counted_action_by_its_name():
    backwards = Game.from_matrix([[1, 5], [0, 3]], actions=["D", "C"])
    assert "Strict Nash equilibria: 0 of 2 play C" in str(backwards.analyze())
    assert "partners who play C" in backwards._repr_html_()
    assert "Strict Nash equilibria: 2 of 2 play D" in str(CLASSIC.analyze())


def test_a_dataframe_is_read_by_its_labels():
    rows = pd.DataFrame([[2, 0], [0, 1]], ["up", "down"], ["l", "r"])
    columns = pd.DataFrame([[1, 0], [4, 3]], ["up", "down"], ["l", "r"])
    game = Game.from_matrix(rows, columns.iloc[::-1, ::-1], column_actions=["x", "y"])
    assert game.matrices()[1].tolist() == [[1, 0], [4, 3]]
    assert game.action_names() == (("up", "down"), ("x", "y"))
    with pytest.raises(InputError, match="the same labels"):
        Game.from_matrix(rows, columns.T)
    swapped = pd.DataFrame([[0, 3], [1, 5]], ["C", "D"], ["D", "C"])
    assert Game.of(swapped).payoffs(1).tolist() == [[3, 0], [5, 1]]
    assert Game.of(pd.DataFrame([[3, 0], [5, 1]])) == Game.of("3,0;5,1")


def scores(first, second):
    model = DilemmaModel(game=CLASSIC, method=[first, second])
    return by_cycle(stepped(model, 200), "reward").sum(axis=0)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("tit-for-tat", "always-D", [199, 204]),
        ("grim", "always-D", [199, 204]),
        ("win-stay-lose-shift", "always-D", [100, 600]),
        ("always-C", "always-D", [0, 1000]),
        ("tit-for-tat", "win-stay-lose-shift", [600, 600]),
    ],
)
def test_fixed_strategies_score_as_in_axelrod(first, second, expected):
    """benchmarks/peers.py checks every pairing against the library itself."""
    assert scores(first, second).tolist() == expected


def test_fixed_strategies_answer_a_single_defection():
    def replies(method):
        model = DilemmaModel(game=CLASSIC, method=[method, "always-C"])
        model.players[1].force("D")
        return by_cycle(stepped(model, 4), "action")[:, 0].tolist()

    assert replies("tit-for-tat") == [0, 1, 0, 0]
    assert replies("grim") == replies("win-stay-lose-shift") == [0, 1, 1, 1]
    half = DilemmaModel(method=["tit-for-tat", "always-C", "always-D"])
    assert stepped(half, 5).players[0].action == 0


def test_a_table_fits_other_degrees_only_on_request():
    with pytest.raises(InputError, match="1 partner, but one here has 4"):
        DilemmaModel(game=CLASSIC, space="lattice:3x3")
    stretched = Game.from_table(*TABLE_2["prisoners-dilemma"][:2], interpolate=True)
    assert np.allclose(stretched.payoffs(8), Game.named("prisoners-dilemma").payoffs(8))


def test_a_function_is_asked_for_each_degree():
    model = DilemmaModel(
        game=lambda action, d, k: 100 * k + d, space="scale-free:20", method="always-D"
    )
    assert all(agent.reward == 101 * len(agent.partners) for agent in stepped(model, 1).players)
