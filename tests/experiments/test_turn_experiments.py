"""Sequential games in sweeps, tournaments, fits and PettingZoo."""

import numpy as np
import pandas as pd
import pytest
from helpers import by_cycle, in_python
from pettingzoo.test import api_test, parallel_api_test

from dilemmas import InputError, Learner, Sweep, fit, run_sweep, run_tournament
from dilemmas.experiments.environment import SeatsEnv, TurnsEnv


def table_of(model):
    """Its moves as a study's table, with the game's own names for the roles."""
    moves, names = by_cycle(model, "action"), model.game.action_names()
    rows = [
        {"person": who, "round": n + 1, "group": 1, "role": role, "action": names[who][move[who]]}
        for n, move in enumerate(moves)
        for who, role in enumerate(["Proposer", "responder"])
    ]
    return pd.DataFrame(rows)


def test_a_sweep_over_the_pie():
    settings = {"method": ["RD", "threshold:accepts=3"]}
    games = [f"ultimatum:pie={pie}" for pie in (4, 9)]
    found = run_sweep(Sweep(settings=settings, vary={"game": games}, trials=4, window=3000)).summary
    assert found["played_reject"].tolist() == pytest.approx([3 / 5, 3 / 10], abs=0.02)
    assert found["offer"].tolist() == pytest.approx([2, 4.5], abs=0.1)
    assert (found["rejected_2"] == 1).all() and (found["rejected_3"] == 0).all()


def test_a_tournament_has_each_method_in_both_roles(uncompiled):
    fair, greedy = "threshold:accepts=4", "threshold:accepts=1,offers=1"
    scores = run_tournament([fair, greedy], game="ultimatum", cycles=5, repetitions=2).matrix()
    # The fair one keeps 5, and rejects 1. The greedy one is given 5, and has its offer rejected.
    assert scores.loc[fair, greedy] == scores.loc[greedy, fair] == (5 + 0) / 2
    assert scores.loc[greedy, greedy] == (9 + 1) / 2


def test_a_fit_finds_the_threshold(uncompiled):
    choices = table_of(in_python(60, game="ultimatum", method=["RD", "threshold:accepts=4"]))
    methods = ["RD", *(f"threshold:accepts={least},offers=5" for least in (3, 4, 5))]
    found = fit(choices, methods, game="ultimatum", samples=0).people
    assert found["method"].tolist() == ["RD", "threshold:accepts=4,offers=5"]
    with pytest.raises(InputError, match="not the previous action"):
        lagged = choices.drop(columns="group").assign(partner_previous="accept")
        fit(lagged, methods, game="ultimatum")


@pytest.mark.parametrize(
    "method",
    ["NM:alpha=0.3,gamma=0.5,temperature=2", "ewa:delta=0.5,phi=0.9,rho=0.9,temperature=2"],
)
def test_a_fit_gives_a_second_mover_the_chances_that_it_had(method, uncompiled):
    model = in_python(40, game="ultimatum:pie=3", method=["RD", method])
    responder = model.players[1]
    whys = (responder.explain(cycle) for cycle in range(1, 41))
    chances = [why.probabilities[why.action] for why in whys]
    moves = fit(table_of(model), [method], game=model.game, samples=0).moves
    assert moves.query("person == '1'").filter(like="chance_").squeeze().tolist() == pytest.approx(
        chances, abs=1e-6
    )


@pytest.mark.filterwarnings("ignore:Agents have different")
def test_pettingzoo_accepts_both_environments(uncompiled):
    parallel_api_test(SeatsEnv(seats=[1], game="trust", cycles=10), 20)
    api_test(TurnsEnv(seats=[1, 0], game="ultimatum", cycles=10), 20)


def test_a_seat_that_moves_second_observes_the_offer_that_it_is_paid(uncompiled):
    settings = {"game": "ultimatum", "space": "matching:8", "memory": 0, "noise": [0.3, 0] * 4}
    env = SeatsEnv(seats=[1, 3], cycles=20, **settings)
    seen, _ = env.reset(seed=1)
    while env.agents:
        offers = seen
        seen, rewards, *_ = env.step(dict.fromkeys(env.agents, 0))
        assert rewards == offers


def test_seats_of_both_roles_take_turns(uncompiled):
    with pytest.raises(InputError, match="Use TurnsEnv"):
        SeatsEnv(seats=[0, 1], game="ultimatum")
    env, heard = TurnsEnv(seats=[1, 0], game="ultimatum", memory=0, cycles=2), []
    env.reset(seed=1)
    assert env.observe("seat_1") == 0  # No offer has been made, so none is made up.
    moves = iter([3, 0, 1, 1, None, None])
    for seat in env.agent_iter():
        heard.append((seat[-1], *env.last()[:2]))
        env.step(next(moves))
    assert heard[:4] == [("0", 0, 0), ("1", 3, 0), ("0", 0, 7), ("1", 1, 3)]
    assert heard[4:] == [("0", 0, 0), ("1", 1, 0)]


def test_an_offer_that_only_an_agents_own_code_can_make_is_not_guessed(uncompiled):
    class Generous(Learner):
        def choose(self):
            return np.int64(9)

    with pytest.raises(InputError, match="Generous makes its first move in its own code"):
        SeatsEnv(seats=[1], game="ultimatum", method=[Generous, "NM"]).reset()
