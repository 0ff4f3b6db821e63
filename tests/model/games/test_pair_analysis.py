"""Two-player analysis, against closed forms and exact brute force."""

import subprocess
import sys
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest

from dilemmas.model import Game, InputError
from dilemmas.model.games.stage import StageGame

pytestmark = pytest.mark.filterwarnings("error")


def analysis_of(rows, columns):
    names = [[f"{side}{n}" for n in range(size)] for side, size in zip("rc", np.shape(rows))]  # noqa: B905
    return Game.from_matrix(rows, columns, actions=names[0], column_actions=names[1]).analyze()


def profiles(found):
    """Every equilibrium listed, as two vectors of chances."""
    pure = [({row: 1}, {column: 1}) for row, column in found.strict_nash + found.weak_nash]
    return [
        tuple(np.array([mix[n].get(name, 0.0) for name in found.actions[n]]) for n in (0, 1))
        for mix in [*pure, *found.mixed]
    ]


def rounded(pairs):
    return sorted(tuple(np.array([*x, *y], float).round(7).tolist()) for x, y in pairs)


def solved(square):
    """The exact weights for which each row comes to 1, if there is just one such set."""
    table = [[*map(Fraction, row), Fraction(1)] for row in square]
    for at in range(len(table)):
        table[at:] = sorted(table[at:], key=lambda row: row[at] == 0)
        if not table[at][at]:
            return None
        pivot = np.array(table[at]) / table[at][at]
        table = [pivot if n == at else row - row[at] * pivot for n, row in enumerate(table)]
    return [row[-1] for row in table]


def exact_corners(payoffs):
    payoffs, corners = (payoffs - payoffs.min() + 1).astype(object), set()
    for size in range(1, min(payoffs.shape) + 1):
        for tight, used in product(*(combinations(range(n), size) for n in payoffs.shape)):
            if weights := solved(payoffs[np.ix_(tight, used)]):
                mix = np.zeros(payoffs.shape[1], object)
                mix[list(used)] = weights
                if min(mix) >= 0 and max(payoffs @ mix) == 1:
                    corners.add(tuple(mix / sum(mix)))
    return [*map(np.array, corners)]


@pytest.mark.parametrize("highest", [2, 4, 1000], ids=["many ties", "some ties", "hardly any"])
def test_random_games_against_exact_brute_force(highest):
    rng = np.random.default_rng(highest)
    for _ in range(40):
        a, b = rng.integers(highest, size=(2, *rng.integers(2, 5, size=2)))
        truth = [
            (x, y)
            for x, y in product(exact_corners(b.T), exact_corners(a))
            if x @ a @ y == max(a @ y) and x @ b @ y == max(x @ b)
        ]
        found = analysis_of(a, b)
        assert found.is_complete and rounded(profiles(found)) == rounded(truth)
        blends = (((x + u) / 2, (y + v) / 2) for (x, y), (u, v) in combinations(truth, 2))
        stable = [(x, y) for x, y in blends if x @ a @ y == max(a @ y) and x @ b @ y == max(x @ b)]
        assert found.has_continua == bool(set(rounded(stable)) - set(rounded(truth)))
        cells = [*np.ndindex(a.shape)]
        assert found.pareto == tuple(
            (f"r{p[0]}", f"c{p[1]}")
            for p in cells
            if not any(a[q] >= a[p] and b[q] >= b[p] and a[q] + b[q] > a[p] + b[p] for q in cells)
        )
        in_other_units = analysis_of(a * 1e-40 + 7e-40, b * 0.1e30 - 1e31)
        assert rounded(profiles(in_other_units)) == rounded(truth)
        assert in_other_units.weakly_dominated == found.weakly_dominated


def test_closed_forms():
    (mix,) = Game.named("battle-of-the-sexes", favourite=3).analyze().mixed
    assert mix.row == pytest.approx({"opera": 3 / 4, "football": 1 / 4})
    assert mix.column["opera"] == pytest.approx(1 / 4)
    assert mix.payoffs == pytest.approx((3 / 4, 3 / 4))
    (mix,) = Game.named("rock-paper-scissors").analyze().mixed
    assert [*mix.row.values()] == pytest.approx([1 / 3] * 3) and mix.payoffs == (0, 0)
    for crash in (10, 1e11):
        (mix,) = Game.named("chicken", crash=crash).analyze_pair().mixed
        assert mix.row["D"] * crash == pytest.approx(1)
    found = Game.named("convention", m=7).analyze()
    assert found.is_complete and len(profiles(found)) == 2**7 - 1 and not found.is_degenerate


def test_dominance():
    found = analysis_of([[1, 1, 0], [0, 0, 2]], [[0, 2, 1], [3, 1, 0]])
    assert found.strictly_dominated == ({}, {"c2": "c1"})
    assert found.survivors == (("r0",), ("c1",)) and found.strict_nash == (("r0", "c1"),)
    found = Game.of([[1, 0], [0, 0]]).analyze_pair()
    assert found.weakly_dominated[0] == {"D": "C"} and found.survivors[0] == ("C", "D")
    assert found.weak_survivors == (("C",), ("C",)) and found.weak_nash == (("D", "D"),)
    assert found.is_degenerate and not found.has_continua and "isolated" in str(found)


def test_what_is_not_known_is_said():
    assert "infinitely many" in str(Game.of(np.zeros((3, 3))).analyze())
    near = Game.of([[1, 0, 0], [1 - 1e-11, 1, 0], [0, 0, 1]]).analyze()
    assert not near.is_complete and "too nearly equal" in str(near)
    large = Game.named("convention", m=32).analyze()
    assert len(large.strict_nash) == 32 and "may be incomplete: 32 x 32" in str(large)
    assert [*large.mixed[-1].row.values()] == pytest.approx([1 / 32] * 32)


@pytest.mark.parametrize("shape", [(32, 32), (10, 10), (3, 32), (20, 13)])
@pytest.mark.parametrize("highest", [3, 10**6])
def test_all_that_is_listed_for_a_large_game_is_an_equilibrium(shape, highest):
    a = np.random.default_rng(1).integers(highest, size=shape)
    listed = profiles(analysis_of(a, -a))
    assert listed
    for x, y in listed:
        assert (x.sum(), y.sum()) == pytest.approx((1, 1))
        assert max(a @ y) - min(x @ a) < 1e-8 * highest


def test_prices_in_equilibrium_are_next_to_the_nash_price():
    game = Game.named("pricing")
    found, step = game.analyze(), np.diff(game.stage.grid())[0]
    assert found.is_complete and found.strict_nash
    assert all(abs(float(price) - 1.473) < step for price, _ in found.strict_nash)


class Lottery(StageGame):
    def payoff(self, now, action):
        return action * now.draw(0)


def test_what_cannot_be_analysed_is_refused():
    with pytest.raises(InputError, match="depend on chance"):
        Game.of(Lottery).analyze()
    assert Game.named("punishment").analyze(2) == Game.named("punishment").analyze()
    with pytest.raises(InputError, match="two players only, not 4"):
        Game.named("punishment").analyze(4)
    with pytest.raises(InputError, match="commons has a state"):
        Game.named("commons").analyze(4)


def test_classify(cli, tmp_path):
    (tmp_path / "g.csv").write_text(",L,R\nup,2/1,0/0\ndown,0/0,1/2")
    status, out, _ = cli("classify", str(tmp_path / "g.csv"))
    assert status == 0 and "2*, 1*" in out and "Strict Nash equilibria: (up, L), (down, R)" in out
    assert "row plays up 66.67%, down 33.33%; column plays L 33.33%, R 66.67%" in out
    assert "leave out interpolate" in cli("classify", str(tmp_path / "g.csv"), "--interpolate")[2]
    assert "both play C 90%, D 10%" in cli("classify", "chicken")[1]
    assert "too wide" in cli("classify", "pricing")[1]


def test_nashpy_is_imported_only_when_needed():
    code = "import sys, dilemmas.model; print('nashpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
