"""Drift, heritable traits, and the chance that a method takes over."""

from itertools import product

import numpy as np
import pytest
from helpers import in_python, ran, stepped
from scipy import stats

from dilemmas import DilemmaModel, InputError, Method, Parameter, Selection, Sweep, Trait, run_sweep
from dilemmas.experiments.statistics import wilson

NEAR = 3.5  # standard errors, which chance passes once in 2,000 tries


class Follow(Selection):
    """All copy agent 0, who copies nobody."""

    def pick(self, now):
        return 0 if now.index else -1


class Trusting(Method):
    trust = Parameter(5.0, at_least=0, at_most=10)
    edge = Parameter(0.999, above=0, below=1)
    unbounded, whole = Parameter(1.0, at_least=0), Parameter(1, at_least=0, at_most=5)
    size = Trait(0.0, at_least=-2, at_most=2, heritable=True)

    def choose(self, now):
        return 0


def test_a_copy_gains_a_normal_error_of_a_share_of_its_range():
    model = DilemmaModel(space="ring:3000", method=Trusting, selection=Follow(drift=0.02), rng=1)
    first, *others = ran(model, 2, every=1).players
    assert (first.trust, first.size) == (5, 0)
    trust, size, edge = (
        np.array([getattr(a, n) for a in others]) for n in ("trust", "size", "edge")
    )
    assert stats.kstest(trust, stats.norm(5, 0.2).cdf).pvalue > 0.001
    assert stats.kstest(size, stats.norm(0, 0.08).cdf).pvalue > 0.001
    assert abs(np.corrcoef(trust, size)[0, 1]) < NEAR / 3000**0.5
    assert 0.9999 < edge.max() < 1
    assert {(a.unbounded, a.whole, a.noise, a.weight) for a in others} == {(1, 1, 0, 1)}


def test_a_mean_is_over_those_whose_method_has_the_parameter():
    mix = ["memory-one:cc=0.5", "always-D", "NM"] * 4
    model = in_python(6, space="ring:12", method=mix, selection="fermi:drift=0.1,temperature=50")
    cc = [agent.cc for agent in model.players if agent.method == "memory-one"]
    alpha = [agent.alpha for agent in model.players if agent.method == "NM"]
    means = stepped(model, 1).summary(1)
    assert len(set(cc)) > 1 and means["mean_cc"] == pytest.approx(np.mean(cc))
    assert means["mean_alpha"] == pytest.approx(np.mean(alpha))


def test_selection_moves_a_drifting_parameter_the_way_that_pays():
    def evolved(game):
        fickle = "memory-one:cc=0.5,cd=0.5,dc=0.5,dd=0.5"
        model = DilemmaModel(
            game=game, space="ring:100", method=fickle, selection="fermi:drift=0.02"
        )
        return ran(DilemmaModel(model.settings, rng=1), 2000).summary(200)

    assert evolved("1,1;0,0")["mean_cc"] > 0.9 and evolved("0,0;1,1")["mean_dd"] < 0.1


def test_only_heritable_traits_are_copied_and_a_mutant_draws_them_anew():
    traits = {"tag": [*"abbb"] * 75, "home": [*"xyyy"] * 75}
    given = {"space": "ring:300", "traits": traits, "heritable": "tag"}
    table = in_python(1, **given, selection=Follow()).trait_table()
    assert set(table["tag"]) == {"a"} and table["home"].tolist() == traits["home"]
    mutants = in_python(1, **given, selection=Follow(mutation=1)).trait_table()["tag"]
    assert (mutants == "a").mean() == pytest.approx(0.5, abs=NEAR * 0.5 / 300**0.5)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"method": "grim"}, "Nothing here can drift"),
        ({"traits": {"size": 1}, "heritable": "size"}, "size has no range to drift in"),
    ],
)
def test_drift_needs_something_to_move(settings, cause):
    with pytest.raises(InputError, match=cause):
        DilemmaModel(**settings, selection="fermi:drift=0.1")


@pytest.mark.parametrize("own", [Parameter(0.3), 5])
def test_a_rule_with_a_drift_of_its_own_copies_exactly(own):
    class Wandering(Follow):
        drift = own

    model = in_python(3, method="NM", selection=Wandering())
    assert model.alpha == 0.5 and "mean_alpha" not in model.summary()


def test_a_declared_range_holds_for_interventions():
    with pytest.raises(InputError, match="size should be less than or equal to 2"):
        DilemmaModel(method=Trusting).players[0].size = 7


RIVALS = {"space": "ring:8", "method": "always-C=0.5,always-D=0.5", "selection": "death-birth"}


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize("every", [None, 7])
def test_a_run_stops_in_the_very_cycle_that_leaves_one_method(compiled, every):
    by_hand = DilemmaModel(**RIVALS, rng=1, compiled=False)
    while isinstance(by_hand.method, tuple):
        by_hand.step()
    model = DilemmaModel(**RIVALS, rng=1, compiled=compiled)
    assert model.run(3, until_fixed=True) is False
    assert model.run(10**4, every, until_fixed=True) is True
    assert model.run(10, until_fixed=True) is True
    assert (model.cycle, model.method) == (by_hand.cycle, by_hand.method)
    assert [a.explain() for a in model.players] == [a.explain() for a in by_hand.players]
    assert model.summary()["reward"] == pytest.approx(by_hand.summary()["reward"])
    assert model.run(5) is None and model.cycle == by_hand.cycle + 5


@pytest.mark.parametrize(
    ("settings", "options", "cause"),
    [
        ({"method": "NM,NR"}, {}, "needs two or more methods, and selection"),
        ({"selection": "best"}, {}, "needs two or more methods"),
        (RIVALS, {"until_stable": 5}, "two ways to stop"),
    ],
)
def test_waiting_for_what_cannot_come_is_refused(settings, options, cause):
    with pytest.raises(InputError, match=cause):
        DilemmaModel(**settings).run(10, until_fixed=True, **options)
    with pytest.raises(InputError, match=cause):
        run_sweep(Sweep(settings=settings, until_fixed=True, **options))


def invasions(trials, newcomer="always-C", **settings):
    """One newcomer among defectors."""
    given = {"method": "always-D", "place": {"0": newcomer}, **settings}
    return run_sweep(Sweep(settings=given, trials=trials, cycles=10**6, until_fixed=True))


def is_near(values, truth):
    return abs(values.mean() - truth) < NEAR * values.sem()


@pytest.mark.parametrize("rule", ["death-birth", "fermi"])
def test_with_no_selection_one_newcomer_in_n_takes_over(rule):
    results = invasions(4000, game="0,0;0,0", space="ring:10", selection=rule)
    assert is_near(results.trials["took_over_always-C"], 1 / 10)
    assert results.summary["fixed"][0] == 1


def exact_chain(size, benefit, temperature):
    """Death-birth on a ring: each state's chance that C takes over, and mean time if it does."""
    states = list(product((0, 1), repeat=size))  # 1 cooperates
    moves = np.zeros((len(states), len(states)))
    for number, state in enumerate(states[1:-1], 1):
        c = np.array(state)
        odds = np.exp((benefit * (np.roll(c, 1) + np.roll(c, -1)) / 2 - c) / temperature)
        for dead in range(size):
            parents = [(dead - 1) % size, (dead + 1) % size]
            for parent in parents:
                after = states.index((*state[:dead], state[parent], *state[dead + 1 :]))
                moves[number, after] += odds[parent] / odds[parents].sum() / size
    inner = np.eye(len(states) - 2) - moves[1:-1, 1:-1]
    chances = np.linalg.solve(inner, moves[1:-1, -1])
    return chances, np.linalg.solve(inner, chances) / chances


def test_the_chance_and_the_time_are_those_of_the_exact_chain():
    results = invasions(6000, game="donation:benefit=6", space="ring:6", selection="death-birth")
    (chance, *_), (time, *_) = exact_chain(6, 6, 1.0)
    assert is_near(results.trials["took_over_always-C"], chance)
    assert is_near(results.trials["takeover_time_always-C"].dropna(), time)
    row = results.summary.iloc[0]
    wins = int(results.trials["took_over_always-C"].sum())
    interval = stats.binomtest(wins, 6000).proportion_ci(method="wilson")
    assert [row["took_over_always-C_low"], row["took_over_always-C_high"]] == pytest.approx(
        [*interval]
    )
    assert (
        results.rerun(int(results.trials["seed"][0])).cycle == results.trials["stopped_at"][0] + 1
    )


@pytest.mark.parametrize(("benefit", "is_favoured"), [(2, False), (8, True)])
def test_a_cooperator_beats_chance_where_benefit_over_cost_exceeds_the_degree(benefit, is_favoured):
    """Ohtsuki, Hauert, Lieberman and Nowak (2006), for degree 4."""
    space, rule = "random-regular:50,degree=4,seed=1", "death-birth:temperature=5"
    row = invasions(
        8000, game=f"donation:benefit={benefit}", space=space, selection=rule
    ).summary.iloc[0]
    low, high = row["took_over_always-C_low"], row["took_over_always-C_high"]
    assert low > 1 / 50 if is_favoured else high < 1 / 50


def test_an_interval_holds_where_no_trial_or_every_trial_won():
    assert wilson(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)
    assert wilson(1, 20) == pytest.approx((0.8389, 1), abs=1e-4)


def test_a_stored_sweep_goes_on_and_is_not_taken_for_another(tmp_path):
    plan = Sweep(settings=RIVALS, trials=4, cycles=20, until_fixed=True)
    run_sweep(plan, tmp_path, figures=False)
    more = run_sweep(plan.replace(trials=12), tmp_path, figures=False).trials
    assert more.equals(run_sweep(plan.replace(trials=12)).trials)
    unfixed = more[more["fixed"] == 0]
    assert len(unfixed) and (unfixed["stopped_at"] == 20).all()
    with pytest.raises(InputError, match="its until_fixed is True"):
        run_sweep(plan.replace(trials=12, until_fixed=False, window=1), tmp_path)
