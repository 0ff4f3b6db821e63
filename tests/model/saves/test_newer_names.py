"""A run that used names of the user's own, before Dilemmas came to have them too."""

import io

import pytest
from helpers import ROOT, stepped

from dilemmas import DilemmaModel, InputError, Method, StageGame, load
from dilemmas.model.saves import saving

SAVED = ROOT / "tests/fixtures/own-names-0.2.4.dilemmas"


class Gift(StageGame):
    name = "donation"

    def payoff(self, now, action):
        return 7.0 + action


class Picky(Method):
    name = "discriminator"

    def choose(self, now):
        return 1


def test_it_opens_with_its_own_game_method_and_attributes():
    model = stepped(load(SAVED, [Gift, Picky]), 1)
    assert (model.cycle, model.summary()["reward"]) == (4, 8)
    assert (model.own_reputation, model.own_traits) == ([1, 2], "mine")
    with pytest.raises(InputError, match="a game of your own, 'donation'"):
        load(SAVED, [Picky])


def test_a_run_of_the_built_in_game_keeps_that_one():
    saved = saving.to_bytes(stepped(DilemmaModel(game="donation", method="always-C"), 1))
    assert (
        stepped(saving.read(io.BytesIO(saved), [DilemmaModel], [Gift]), 1).summary()["reward"] == 4
    )
