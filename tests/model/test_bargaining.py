import nashpy
import numpy as np
import pytest
from helpers import by_cycle, model_rows, ran
from plain_mesa import PlainBargaining

from dilemmas.model import BargainingGame, BargainingModel, InputError


@pytest.mark.parametrize("history", [(0, 0), (1, 3), (2, 2)])
def test_learning_equals_plain_mesa_given_the_same_actions(history):
    ours, plain = ran(BargainingModel(history=history, rng=1), 1500, 1), PlainBargaining(history)
    for actions in by_cycle(ours, "action"):
        plain.players[0].action, plain.players[1].action = actions
        plain.agents.do("learn")
    for mine, theirs in zip(ours.players, plain.players, strict=True):
        assert np.allclose(mine.q, theirs.q, rtol=1e-12)
        assert np.allclose(mine.p, theirs.p, rtol=1e-12)


def test_choices_follow_the_chances_that_are_explained():
    model, surprise, variance = BargainingModel(temperature=30, exploration=0.3, rng=1), 0, 0
    for _ in range(3000):
        model.step()
        why = model.players[0].explain()
        likelier = int(np.argmax(why.probabilities))
        surprise += (why.action == likelier) - why.probabilities[likelier]
        variance += np.prod(why.probabilities)
    assert abs(surprise) < 4 * variance**0.5


def test_s_and_x():
    model = ran(BargainingModel(history=1, exploration=0.5, rng=1), 500, every=1)
    first, second = by_cycle(model, "reward").mean(axis=0)
    moves = by_cycle(model, "action").sum(axis=1)
    assert model.summary()["s"] == pytest.approx(first + 2 * second)
    assert model.summary()["x"] == pytest.approx((moves == 0).sum() / (moves != 1).sum())
    assert list(model_rows(model).x.isna()) == list(moves == 1)


def test_other_matrices():
    chicken = BargainingModel(matrix=[[(0, 0), (-1, 1)], [(2, -1), (-9, -9)]])
    assert chicken.game.move_names == ("11", "B", "A", "22")
    assert chicken.game.s_weight == 1.5
    dilemma = ran(BargainingModel(matrix="3,3,0,5,5,0,1,1"), 10)
    assert not {"s", "x"} & set(model_rows(dilemma))
    assert "no such pair" in dilemma.game.why_no_agreements


def test_nash_solutions_of_the_papers_matrix():
    found = {s.disagreement: s.x for s in BargainingModel().game.solutions if s.rule == "Nash"}
    assert found == pytest.approx({"threat": 0.5, "maximin": 0.6, "mixed equilibrium": 0.725})


@pytest.mark.parametrize("seed", range(25))
def test_analysis_equals_nashpy_and_a_grid_search(seed):
    matrix = np.random.default_rng(seed).uniform(-5, 5, (2, 2, 2))
    game, one, two = BargainingGame(matrix), matrix[..., 0], matrix[..., 1]
    ours = [(1 - m // 2, 1 - m % 2) for m in game.pure_equilibria]
    ours += [game.mixed_equilibrium] if game.mixed_equilibrium else []
    theirs = [(a[0], b[0]) for a, b in nashpy.Game(one, two).support_enumeration()]
    assert np.allclose(sorted(ours), sorted(theirs))
    for level, own in zip(game.maximin, (one, two.T), strict=True):
        assert level == pytest.approx(nashpy.Game(own)[nashpy.Game(own).linear_program()][0])

    shares = np.linspace(0, 1, 4001)[:, None]
    cloud = np.concatenate([a + shares * (b - a) for a in game.points for b in game.points])
    for solution in game.solutions:
        start = game.disagreement_points[solution.disagreement]
        gains = (cloud - start)[(cloud >= np.subtract(start, 1e-9)).all(axis=1)]
        gained = np.subtract(solution.payoffs, start)
        if solution.rule == "Nash":
            assert gained.prod() == pytest.approx(gains.prod(axis=1).max(), abs=0.02)
        elif (ideal := gains.max(axis=0)).min() > 0.1:
            assert gained == pytest.approx((gains / ideal).min(axis=1).max() * ideal, abs=0.02)


def test_a_planted_convention_is_found():
    model = BargainingModel(history=2, rng=1)
    for player in model.players:  # A after B B, else B
        player.q[:, 1], player.q[15] = 1, [[2, 2], [0, 0]]
    found = model.convention()
    assert (found.cycle, found.x) == (("A", "B", "B"), 1 / 3)
    first = found.deviations[0]
    assert (first.moves, first.returns, first.gain) == (("21", "B", "B"), True, -2)


def test_unplayed_actions_leave_no_nan_or_denormal():
    model = ran(BargainingModel(history=0, exploration=0, rng=1), 50_000)
    for player in model.players:
        assert np.isfinite(player.values(0)).all()
        assert player.p[player.p > 0].min() > np.finfo(float).tiny


def test_history_of_ten_runs_and_a_huge_one_is_refused():
    assert len(ran(BargainingModel(history=(10, 0)), 1000).players[0].q) == 4**10
    with pytest.raises(InputError, match="would need 128.0 GB"):
        BargainingModel(history=15)


def nash_solution(game, disagreement):
    found = (s for s in game.solutions if (s.rule, s.disagreement) == ("Nash", disagreement))
    return next(found).payoffs


def test_optimal_threats_where_the_frontier_bulges_past_ab():
    assert nash_solution(BargainingModel(matrix="8,7,5,9,9,2,0,1").game, "threat") == pytest.approx(
        (8, 7)
    )


@pytest.mark.parametrize("whole", [False, True])
@pytest.mark.parametrize("seed", range(40))
def test_neither_player_has_a_better_threat_by_brute_force(seed, whole):
    matrix = np.random.default_rng(seed).uniform(0, 6, (2, 2, 2))
    game = BargainingGame(matrix.round() if whole else matrix)
    shares = np.linspace(0, 1, 1501)[:, None]
    cloud = np.concatenate([a + shares * (b - a) for a in game.points for b in game.points])

    def settlement(first, second):
        start = np.kron([first, 1 - first], [second, 1 - second]) @ game.points
        gains = cloud - start
        worth = np.where(gains.min(axis=1) > -0.005, (gains + 0.005).prod(axis=1), -1)
        return cloud[worth.argmax()]

    (first, second), ours = game.threats, np.array(nash_solution(game, "threat"))
    assert settlement(first, second) == pytest.approx(ours, abs=0.05)
    for other in np.linspace(0, 1, 21):
        assert settlement(other, second)[0] < ours[0] + 0.05
        assert settlement(first, other)[1] < ours[1] + 0.05


def test_rounding_breaks_no_tie_between_equilibria():
    game = BargainingGame([[(0.1 + 0.2, 1), (0, 0)], [(0.3, 1), (1, 0.5)]])
    assert game.pure_equilibria == BargainingGame(game.points.round(9)).pure_equilibria == [0, 2]


def test_threats_do_not_depend_on_units():
    for matrix in np.random.default_rng(1).integers(0, 6, (200, 2, 2, 2)):
        assert BargainingGame(matrix * 0.1 + 0.7).threats == BargainingGame(matrix).threats
