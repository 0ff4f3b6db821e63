"""Fitting, against closed forms, real runs and simulated players whose methods are known."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.special import betaln, expit, logsumexp, softmax

from dilemmas import DilemmaModel, Game, InputError, Learner, Memory, Method, Parameter, Table, fit
from dilemmas.agents import METHODS

GAME = "3,0;5,1"
# Each as a plain function of both players' moves so far in the match. True is D.
STRATEGIES = {
    "always-D": lambda own, other: True,
    "always-C": lambda own, other: False,
    "trigger": lambda own, other: any(own + other),
    "tit-for-tat": lambda own, other: bool(other) and other[-1],
    "win-stay-lose-shift": lambda own, other: bool(own) and own[-1] != other[-1],
}
VARIANTS = {
    "tit-for-tat:start=D": lambda own, other: not other or other[-1],
    "tit-for-two-tats": lambda own, other: other[-2:] == [True, True],
}
RULES = STRATEGIES | VARIANTS


def simulated(strategies, slip, seed, matches=10, rounds=6):
    """Each person meets partners who move at random."""
    draws, rows = np.random.default_rng(seed), []
    for person, name in enumerate(strategies):
        for match in range(matches):
            own, other = [], []
            for number in range(1, rounds + 1):
                own = [*own, bool(RULES[name](own, other) ^ (draws.random() < slip))]
                other = [*other, bool(draws.random() < 0.4)]
                rows.append((person, match, number, "CD"[own[-1]], "CD"[other[-1]]))
    return pd.DataFrame(rows, columns=["id", "match", "round", "action", "partner_action"])


def table_of(model, cycles):
    """A run as a table of choices, with the chance that each move really had."""
    rows = []
    for cycle in range(1, cycles + 1):
        model.step()
        for agent in model.players:
            chances = agent.explain().probabilities if cycles < 100 else {}
            rows.append(
                {
                    "id": agent.index,
                    "round": cycle,
                    "role": ("row", "column")[agent.now.role],
                    "action": agent.action.name,
                    "partner_action": "|".join(each.action.name for each in agent.partners),
                    "partner_rewards": "|".join(str(each.reward) for each in agent.partners),
                    "chance": chances.get(agent.action.name),
                    "mode": agent.mode,
                }
            )
    return pd.DataFrame(rows).sort_values(["id", "round"])


def pairs(count):
    return nx.Graph((first, first + 1) for first in range(0, count, 2))


def misses(table, name):
    """For each person, how many moves differ from the strategy's."""
    found = {}
    for (person, _), rows in table.groupby(["id", "match"]):
        own, other = ((rows[n] == "D").tolist() for n in ("action", "partner_action"))
        wrong = sum(own[n] != RULES[name](own[:n], other[:n]) for n in range(len(own)))
        found[person] = found.get(person, 0) + wrong
    return np.array([*found.values()])


def test_shares_and_slip_are_those_of_a_general_optimiser():
    table = simulated(np.random.default_rng(1).choice([*STRATEGIES], 40), 0.2, 2, 3, 4)
    wrong = np.column_stack([misses(table, name) for name in STRATEGIES])

    def loss(x):
        slip = expit(x[0])
        return -np.log((slip**wrong * (1 - slip) ** (12 - wrong)) @ softmax(x[1:])).sum()

    best, found = minimize(loss, [-1, 0, 0, 0, 0, 0]), fit(table, [*STRATEGIES], samples=0)
    assert found.shares["share"].to_numpy() == pytest.approx(softmax(best.x[1:]), abs=0.005)
    assert found.groups["slip"][0] == pytest.approx(expit(best.x[0]), abs=0.002)
    assert found.groups["log_likelihood"][0] == pytest.approx(-best.fun, abs=0.01)


def highest_log_likelihood(chances):
    """By direct search. `chances` are those of the moves made, by person, method and move."""

    def loss(x):
        slip = expit(x[0])
        logs = np.log(chances * (1 - slip) + (1 - chances) * slip).sum(-1)
        return -logsumexp(logs, b=softmax(x[1:]), axis=1).sum()

    start = np.append(-2, np.zeros(chances.shape[1]))
    return -minimize(loss, start, bounds=[(-25, 25)] * len(start), tol=1e-14).fun


@pytest.mark.parametrize("slip", [0, 0.03, 0.3])
def test_the_log_likelihood_of_22000_moves_is_the_true_maximum(slip):
    draws = np.random.default_rng(1)
    other = draws.random((220, 100)) < 0.4
    copied = np.column_stack([np.zeros(220, bool), other[:, :-1]])
    plans = np.stack([copied, np.full(other.shape, 0.5)], 1)  # each method's chance of D
    meant = draws.random(other.shape) < plans[np.arange(220), draws.choice(2, 220, p=[0.8, 0.2])]
    own = meant ^ (draws.random(other.shape) < slip)
    person, number = np.indices(own.shape).reshape(2, -1)
    table = pd.DataFrame({"id": person, "round": number, "action": own.ravel()})
    table["partner_action"] = other.ravel()
    found = fit(table, "tit-for-tat,RD", actions=[0, 1], samples=0).groups["log_likelihood"][0]
    chances = np.where(own[:, None], plans, 1 - plans)
    assert found == pytest.approx(highest_log_likelihood(chances), abs=0.01)


def test_roles_with_different_numbers_of_actions_have_one_chance_of_a_slip():
    game = Game.from_matrix(np.eye(2, 3), np.eye(2, 3), actions=[*"ab"], column_actions=[*"xyz"])
    rows, columns = "a" * 16 + "b" * 4, "x" * 16 + "yyzz"
    table = pd.DataFrame({"id": np.repeat([1, 2], 20), "round": [*range(20)] * 2})
    table = table.assign(action=[*rows, *columns], partner_action=[*columns, *rows])
    found = fit(table, "always:plays=0", game=game, samples=0).groups.iloc[0]
    assert found["slip"] == pytest.approx(0.2, abs=1e-4)
    exact = 32 * np.log(0.8) + 4 * np.log(0.2) + 4 * np.log(0.1)
    assert found["log_likelihood"] == pytest.approx(exact, abs=0.01)


def test_suspicious_and_forgiving_tit_for_tat_are_told_from_the_plain_one():
    truth = ["tit-for-tat", *VARIANTS] * 2
    table = simulated(truth, 0.05, 1)
    found = fit(table, "tit-for-tat,tit-for-tat:start=D,tit-for-two-tats", samples=0)
    assert found.people["method"].tolist() == truth
    for name in VARIANTS:
        wrong = (1 - found.moves[f"chance_{name}"]).groupby(found.moves["person"]).sum()
        assert wrong.tolist() == misses(table, name).tolist()


def test_a_start_takes_the_place_of_a_fitted_first_move():
    table = simulated(["always-D", "always-C"], 0, 1, matches=8, rounds=1)
    found = fit(table, "memory-one:cc=1,cd=0,dc=1,start=D,always-C", samples=0)
    assert found.moves["chance_memory-one:cc=1,cd=0,dc=1,start=D"].tolist() == [1] * 8 + [0] * 8
    assert found.groups["log_likelihood"][0] == pytest.approx(2 * np.log(0.5), abs=0.01)


def test_known_shares_and_slips_are_recovered_for_each_group():
    truth = {
        "a": ({"always-D": 30, "tit-for-tat": 20}, 0.05),
        "b": ({"trigger": 35, "always-C": 15}, 0.15),
    }
    tables = [
        simulated([n for n, count in mix.items() for _ in range(count)], slip, seed).assign(
            Site=site
        )
        for seed, (site, (mix, slip)) in enumerate(truth.items())
    ]
    found = fit(pd.concat(tables), [*STRATEGIES], by="site")
    for row in found.shares.itertuples():
        assert row.share == pytest.approx(truth[row.group][0].get(row.method, 0) / 50, abs=0.03)
    for row in found.groups.itertuples():
        assert row.slip == pytest.approx(truth[row.group][1], abs=0.02)
        assert row.slip_low < row.slip < row.slip_high < row.slip_low + 0.04
    first = found.shares.iloc[0]  # its interval is the binomial's, as nobody is in doubt
    assert first.high - first.low == pytest.approx(2 * 1.96 * np.sqrt(0.6 * 0.4 / 50), abs=0.04)


def test_methods_that_the_data_cannot_tell_apart_are_said_to_be_so():
    table = simulated(["always-C"] * 6 + ["always-D"] * 2, 0, 1).assign(partner_action="C")
    found = fit(table, "always-C,tit-for-tat,always-D")
    assert found.shares["share"].tolist() == [0.375, 0.375, 0.25]
    assert found.shares["low"].tolist()[:2] == [0, 0] and found.shares["high"][0] > 0.75
    assert found.doubts() == [
        "The data cannot tell always-C from tit-for-tat.",
        "The data cannot tell tit-for-tat from always-C.",
        "For 6 of 8 people, no one method is clearly the best.",
    ]
    assert found.people["probability"].tolist() == [0.5] * 6 + [1.0] * 2


HELD = {"alpha": 0.5, "gamma": 0.5, "temperature": 1.0}


@pytest.mark.parametrize(
    ("settings", "method", "held"),
    [
        ({"game": "prisoners-dilemma"}, "AR", HELD),
        ({"game": GAME, "space": "lattice:4x4"}, "RR", HELD),
        ({"game": GAME, "size": 2, "memory": 2}, "adaptive", HELD | {"memory": 2}),
        ({"game": "commons"}, "NR", HELD),
        ({"game": "battle-of-the-sexes", "space": "ring:4"}, "NR", HELD),
        (
            {"game": "rock-paper-scissors", "size": 3},
            "ewa:delta=0.5,phi=0.9,rho=0.9",
            {"temperature": 1},
        ),
    ],
)
def test_a_led_method_has_the_chances_and_modes_that_it_had_in_a_real_run(settings, method, held):
    model = DilemmaModel(method=method, rng=3, **settings)
    table = table_of(model, 40)
    if "space" not in settings:
        table = table.drop(columns="partner_rewards")
    moves = fit(table, [method], game=settings["game"], samples=0, **held).moves
    assert moves[f"chance_{method}"].to_numpy() == pytest.approx(table["chance"], abs=1e-6)
    if not method.startswith("ewa"):
        assert moves[f"mode_{method}"].tolist() == table["mode"].tolist()


def test_the_penalty_is_that_of_the_closed_form():
    """A chance of C with a flat prior has the evidence of a beta function."""
    table = simulated(["always-C"] * 3 + ["always-D"] * 40, 0, 1, matches=30, rounds=1)
    table.loc[table["id"].lt(3) & (table["match"] < 5 * (table["id"] + 1)), "action"] = "D"
    found = fit(table, "always-D,memory-one:cc=1,cd=0,dc=1,dd=0", samples=0)
    rows = found.likelihoods.query("parameters == 1").head(3)
    for row, defections in zip(rows.itertuples(), (5, 10, 15), strict=True):
        exact = betaln(defections + 1, 31 - defections)
        assert row.log_likelihood - row.penalty == pytest.approx(exact, abs=0.05)
    assert found.parameters["value"][:3].tolist() == pytest.approx([5 / 6, 4 / 6, 3 / 6], abs=0.02)


def test_learners_and_their_rates_are_recovered_among_all_built_in_methods():
    rates = [0.1, 0.7] * 4
    methods = [m for rate in rates for m in (f"NM:alpha={rate},temperature=2", "RD")]
    methods += ["tit-for-tat", "RD"] * 4
    model = DilemmaModel(game="3,-3;2,-1", method=methods, space=pairs(len(methods)), rng=1)
    table = table_of(model, 600).query("id % 2 == 0")
    found = fit(table, game="3,-3;2,-1", samples=0)
    left_out = {"always", "discriminator", "threshold", "empathic"}
    assert {*found.shares["method"]} == METHODS.keys() - left_out
    likeliest = [{row.method, *row.could_be.split(", ")} for row in found.people.itertuples()]
    assert all(
        name in some for name, some in zip(["NM"] * 8 + ["tit-for-tat"] * 4, likeliest, strict=True)
    )
    shares = found.shares.set_index("method")["share"]
    assert shares["NM"] + shares["DR"] == pytest.approx(
        2 / 3, abs=0.02
    )  # DR can look much the same
    alphas = found.parameters.query("method == 'NM' and parameter == 'alpha'").head(8)
    assert alphas["value"][::2].mean() == pytest.approx(0.1, abs=0.05)
    assert alphas["value"][1::2].mean() == pytest.approx(0.7, abs=0.1)
    assert ((alphas["low"] < rates) & (rates < alphas["high"])).sum() >= 6


class Generous(Method):
    forgiveness = Parameter(0.3, at_least=0, at_most=1)

    def choose(self, now):
        return int(now.defectors > 0 and now.luck >= self.forgiveness)


class Patient(Method):
    patience = Parameter(3, fit=(1, 6))
    letdowns = Memory(0)

    def choose(self, now):
        return int(self.letdowns >= self.patience)

    def learn(self, now):
        self.letdowns += now.defectors > 0


class Counting(Method):
    seen = Table("action")

    def choose(self, now):
        return int(self.seen[1] > self.seen[0])

    def learn(self, now):
        self.seen[now.partner_action(0)] += 1


class Grudging(Learner):
    hurt = False

    def choose(self):
        return int(self.hurt)

    def learn(self):
        self.hurt |= self.now.defectors > 0


def two_matches(own="CCDD", other="DDDC"):
    rows = {"id": 1, "match": [1, 1, 2, 2], "round": [1, 2, 1, 2]}
    return pd.DataFrame(rows | {"action": [*own], "partner": [*other]})


def test_a_users_own_code_gives_its_chances():
    methods = [Generous(forgiveness=0.3), Counting, Grudging, "grim"]
    moves = fit(two_matches(), methods).moves
    assert moves["chance_Generous:forgiveness=0.3"].tolist() == [1, 0.3, 0, 0.7]
    assert moves["chance_Counting"].tolist() == [1, 0, 1, 1]  # a table lasts into the next match
    assert moves["chance_Grudging"].tolist() == moves["chance_grim"].tolist() == [1, 0, 0, 1]
    assert fit(two_matches(), [Counting], carry="none").moves["chance_Counting"].tolist() == [
        1,
        0,
        0,
        1,
    ]
    assert fit(two_matches(), [Grudging], carry="all").moves["chance_Grudging"].tolist() == [
        1,
        0,
        1,
        1,
    ]


def test_a_users_own_parameters_are_recovered():
    methods = [
        Patient(patience=2),
        "RD",
        Patient(patience=5),
        "RD",
        Generous(forgiveness=0.6),
        "RD",
    ]
    table = table_of(DilemmaModel(game=GAME, method=methods, space=pairs(6), rng=1), 300)
    found = fit(table.query("id % 2 == 0"), [Patient, Generous])
    assert found.people["method"].tolist() == ["Patient", "Patient", "Generous"]
    values = found.parameters.set_index(["person", "method"])["value"]
    assert (values["0", "Patient"], values["2", "Patient"]) == (2, 5)
    assert values["4", "Generous"] == pytest.approx(0.6, abs=0.1)


def test_a_choose_written_after_chance_of_is_the_one_that_counts():
    class Stubborn(METHODS["NM"]):
        def choose(self, now):
            return 1

    found = fit(two_matches(), [Stubborn], game=GAME, alpha=0.5, gamma=0.5, temperature=1)
    assert found.moves["chance_Stubborn"].tolist() == [0, 0, 1, 1]


def test_each_group_may_have_its_own_game():
    table = pd.concat([two_matches().assign(arm=arm) for arm in "ab"])
    held, games = "bush-mosteller:aspiration=2,rate=1", {"a": GAME, "b": Game.of("3,3;5,1")}
    chances = fit(table, held, games=games, by="arm").moves[f"chance_{held}"]
    assert chances[[1, 5]].tolist() == pytest.approx([0.5 - 0.5 * 2 / 3, 0.5 + 0.5 / 3], abs=1e-6)


def test_the_luck_of_a_subclass_of_learner_is_averaged():
    class Fickle(Learner):
        def choose(self):
            return int(self.luck() < 0.3)

    chances = fit(two_matches(), [Fickle]).moves["chance_Fickle"].tolist()
    assert chances == pytest.approx([0.7, 0.7, 0.3, 0.3], abs=3 * 0.046)  # three standard errors


class Boastful(Generous):
    def chance_of(self, now, action):
        return 0.9


class Failing(Method):
    def choose(self, now):
        return 7


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"methods": "AR"}, "AR learns from payoffs"),
        ({"methods": "grim,Grim"}, "listed twice"),
        ({"methods": "grim", "alpha": 0.1}, "makes use of alpha"),
        ({"methods": [Failing]}, "Failing failed on these moves: choose"),
        ({"methods": [Boastful(forgiveness=0)]}, "add up to 1"),
        ({"methods": "grim:start=X"}, "one of 'C, D', not 'X'"),
        ({"methods": "grim:noise=0.1"}, "Leave noise out"),
        ({"columns": "person=nr"}, "maps names to headings"),
        ({"methods": []}, "from 1 to 100"),
        ({"noise": 0.1}, "Unknown setting of a fit"),
        ({"games": {"x": GAME}}, "Unknown group 'x'"),
        ({"game": "rock-paper-scissors"}, "not one of the actions"),
        ({"samples": 10**6}, "samples should be"),
        ({"carry": "some"}, "Unknown value of carry"),
    ],
)
def test_what_cannot_be_fitted_is_refused_by_cause(options, words):
    with pytest.raises(InputError, match=words):
        fit(two_matches(), **options)
