"""Norms, against their closed forms and a judgement by hand."""

import numpy as np
import pytest
from helpers import in_python, ran, stepped

from dilemmas import DilemmaModel, InputError, Norm
from dilemmas.experiments.environment import SeatsEnv

# The share who are good among discriminators, with errors u of judging and e of acting.
GOOD_SHARE = {
    "image-scoring": lambda u, e: 0.5,
    "simple-standing": lambda u, e: (1 - u) / (1 + (1 - 2 * u) * e),
    "stern-judging": lambda u, e: (1 - e) * (1 - u) + e * u,
    "shunning": lambda u, e: u / (1 - (1 - 2 * u) * (1 - e)),
}
# Whether it is good to play C to the good, C to the bad, D to the good and D to the bad.
VERDICTS = {
    "image-scoring": (True, True, False, False),
    "simple-standing": (True, True, False, True),
    "stern-judging": (True, False, False, True),
    "shunning": (True, False, False, False),
}


@pytest.mark.parametrize("norm", GOOD_SHARE)
@pytest.mark.parametrize(("u", "e"), [(0.02, 0), (0.02, 0.05), (0.1, 0.2)])
def test_the_share_who_are_good_has_its_closed_form(norm, u, e):
    strangers = {"game": "donation", "space": "matching:1000", "method": "discriminator"}
    model = ran(DilemmaModel(**strangers, reputation=f"{norm}:error={u}", noise=e, rng=1), 10_000)
    assert model.summary(9000)["good_share"] == pytest.approx(GOOD_SHARE[norm](u, e), abs=0.005)


@pytest.mark.parametrize("norm", VERDICTS)
@pytest.mark.parametrize("space", ["matching:7", "ring:8,degree=4"])
def test_all_are_judged_at_once_by_the_move_really_made(norm, space):
    mix, names = "RD=0.5,discriminator=0.5", "reputation:good=0.5,bad=0.5"
    model = DilemmaModel(space=space, method=mix, noise=0.2, reputation=norm, traits=names, rng=1)
    for _ in range(12):
        before = [agent.reputation == "good" for agent in model.players]
        for agent in stepped(model, 1).players:
            if agent.sat_out:
                assert (agent.reputation == "good") == before[agent.index]
                continue
            met_good = np.mean([before[other.index] for other in agent.partners]) > 0.5
            assert (agent.reputation == "good") == VERDICTS[norm][2 * agent.action + (not met_good)]
            why, word = agent.explain(), {True: "good", False: "bad"}
            is_good_now = np.mean([each.reputation == "good" for each in agent.partners]) > 0.5
            assert why.state == f"{word[before[agent.index]]} meets {word[met_good]}"
            assert why.next_state == f"{agent.reputation} meets {word[is_good_now]}"
            if agent.method == "discriminator" and why.cause == "chosen":
                assert agent.action == (not met_good)


def test_an_explanation_says_what_it_saw_and_why_it_was_judged_so():
    pair = {"game": "donation", "method": ["discriminator", "always-D"]}
    told = str(in_python(2, **pair, reputation="image-scoring").players[0].explain())
    assert "Its reputation was good, and its partner's was bad." in told
    assert (
        "It played D with a bad partner, which image-scoring calls bad. So it is now bad." in told
    )
    told = str(in_python(1, **pair, reputation="shunning:error=1").players[0].explain())
    assert "which shunning calls good. But by an error it was judged bad." in told


class Staying(Norm):
    """Only meeting the good can change a name."""

    def is_good(self, now):
        return now.helped if now.partner_was_good else now.was_good


@pytest.mark.parametrize("play", [stepped, ran])
def test_a_norm_of_ones_own_can_read_the_agents_reputation(play):
    names = {"reputation": ["good", "bad", "bad", "bad"]}
    model = DilemmaModel(method="always-C", traits=names, reputation=Staying())
    assert play(model, 3).trait_table()["reputation"].tolist() == names["reputation"]
    assert "only meeting the good can change a name" in str(model.players[0].explain())


def test_a_norm_must_give_a_verdict():
    class Mute(Norm):
        def is_good(self, now):
            pass

    with pytest.raises(InputError, match="must return True or False"):
        DilemmaModel(reputation=Mute).step()


def test_a_seat_in_the_environment_sees_its_next_partner():
    env = SeatsEnv(space="matching:6", method="RD", reputation="image-scoring")
    (seen, _), states = env.reset(seed=1), set()
    for _ in range(15):
        expected = env.model.players[0].state_name(int(seen["seat_0"]))
        seen, *_ = env.step({"seat_0": 0})
        assert env.model.players[0].explain().state == expected
        states.add(expected)
    assert len(states) == 2


def test_donation_pays_a_cost_to_give_a_benefit():
    game = DilemmaModel(game="donation:benefit=4,cost=1.5").game
    assert game.payoffs(1).tolist() == [[2.5, -1.5], [4, 0]]
    assert game.payoffs(4)[:, 1].tolist() == [1.5, 3]
