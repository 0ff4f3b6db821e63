"""The equations, against closed forms, published vectors and a separate implementation."""

import math

import numpy as np
import pytest
from helpers import by_cycle, model_rows, ran, stepped
from hypothesis import given
from hypothesis import strategies as st
from plain_mesa import PlainDilemma
from scipy import stats

from dilemmas.agents import luck, rules
from dilemmas.agents.explanation import Condition
from dilemmas.model import DilemmaModel, Lattice

values = st.floats(-1e200, 1e200)


def test_squares_gives_the_reference_generators_numbers():
    """The expected values are from `randomgen.Squares` (variant 64) with the same key."""
    expected = [11717812660776484229, 9980180211324870456, 6798351383897640148]
    assert [luck.squares(counter, luck.key_of(1)) % 2**64 for counter in range(3)] == expected


def test_draws_are_uniform_and_unrelated_across_cycles_agents_and_seeds():
    cases = [(1, 0, 0), (1, 1, 0), (1, 0, 1), (2, 0, 0)]
    draws = np.array(
        [[luck.draw(luck.key_of(s), c, a, p) for c in range(5000)] for s, a, p in cases]
    )
    assert min(stats.kstest(row, "uniform").pvalue for row in draws) > 0.001
    correlations = np.corrcoef([*draws, np.roll(draws[0], 1)]) - np.eye(5)
    assert np.abs(correlations).max() < 4 / math.sqrt(5000)


def softmax_choice(values, temperature, luck):
    return rules.softmax_choice(lambda _, a: values[a], 0, len(values), temperature, luck)


@pytest.mark.parametrize("others", [[], [0.5], [3, -40, 1]])
@pytest.mark.parametrize("gap", [-9, -2, -0.3, 0, 0.01, 1, 4])
def test_softmax_choice_follows_the_boltzmann_distribution(gap, others):
    q, draws = [1, 1 + gap, *others], (np.arange(10_000) + 0.5) / 10_000
    shares = np.bincount([softmax_choice(q, 2, draw) for draw in draws], minlength=len(q)) / 10_000
    exact = np.exp(np.array(q) / 2) / np.exp(np.array(q) / 2).sum()
    assert shares == pytest.approx(exact, abs=1e-4)
    assert rules.softmax(q, 2) == pytest.approx(exact)


@given(
    st.lists(values, min_size=2, max_size=5),
    st.floats(1e-300, 1e300),
    st.floats(0, 1, exclude_max=True),
)
def test_softmax_never_overflows(q, temperature, draw):
    assert sum(rules.softmax(q, temperature)) == pytest.approx(1)
    assert softmax_choice(q, temperature, draw) in range(len(q))


@pytest.mark.parametrize("side", [0, 4])
@pytest.mark.parametrize("method", ["NM", "NR", "DR", "AA", "AR", "RR"])
def test_learning_equals_plain_mesa_given_the_same_actions(method, side):
    ours = DilemmaModel(method=method, space=Lattice(side, side) if side else None, rng=3)
    stepped(ours, 200) if side else ran(ours, 200, every=1)  # each lattice would need a loop
    plain = PlainDilemma(side=side, method=method)
    for actions, modes in zip(by_cycle(ours, "action"), by_cycle(ours, "mode"), strict=True):
        for agent, action in zip(plain.agents, actions, strict=True):
            agent.action = action
        plain.agents.do("be_paid")
        plain.agents.do("learn")
        assert method == "NM" or [agent.mode for agent in plain.agents] == list(modes)
    for mine, theirs in zip(ours.players, plain.agents, strict=True):
        assert np.array_equal(mine.q_act, theirs.q_act)
        assert np.array_equal(mine.q_recog, theirs.q_recog)


def test_values_converge_to_reward_over_one_minus_gamma():
    model = ran(DilemmaModel(game="independent", method="NM", gamma=0.8, rng=1), 20_000)
    assert model.players[0].q_recog.max() == pytest.approx(2 / (1 - 0.8))


def test_model_columns_are_means_of_the_agent_rows():
    model = ran(DilemmaModel(game="coordination", temperature=5, rng=2), 400, every=1)
    rows, defectors = model_rows(model), by_cycle(model, "action").sum(axis=1)
    assert np.allclose(rows.cooperation, 1 - defectors / 4)
    assert np.allclose(rows.total_reward, by_cycle(model, "reward").sum(axis=1))
    assert np.allclose(rows.nr_share, (by_cycle(model, "mode") == "NR").mean(axis=1))
    assert np.allclose(rows.condition2, by_cycle(model, "condition2").astype(float).mean(axis=1))
    assert list(rows.nash) == list(np.isin(defectors, (0, 4)))
    assert list(rows.weak_nash) == list(defectors == 2)
    assert list(rows.pareto) == list(defectors == 0)


def test_explanation_gives_the_numbers_that_were_used():
    model = ran(DilemmaModel(rng=4), 40)
    agent = model.players[2]
    state, act, recog = agent.state, agent.q_act.copy(), agent.q_recog.copy()
    ran(model, 1)
    why, action = agent.explain(), agent.action
    assert why.probabilities["D"] == pytest.approx(np.exp(act[state, 1]) / np.exp(act[state]).sum())
    assert why.conditions[0].margin == -act[state].max()
    expected = recog[state, action] - 0.5 * recog[agent.state].max()
    assert why.conditions[1].margin == expected - agent.reward
    assert (why.q_act.before, why.q_act.after) == (act[state, action], agent.q_act[state, action])
    assert why.evaluation == why.reward + why.bonus == agent.evaluation
    assert agent.q_tables().loc[why.state, ("q_recog", why.action)] == why.q_recog.after
    assert f"({why.mode})" in str(why)


def test_close_comparisons_are_never_shown_as_equal_numbers():
    assert "near-tie" in str(Condition("", "reward", 2.0, "expected", 2 + 1e-12, True))
    assert "e-1" not in str(Condition("", "reward", 2.0, "expected", 2 + 4e-16, True))
    close = Condition("", "reward", 2.0, "expected", 2.00001, True)
    assert "2 < expected 2.00001 (by 0.00001)" in str(close)
