"""Methods, games, measures and social rules that read and write traits."""

import numpy as np
import pytest
from helpers import ROOT, in_python, ran, stepped

from dilemmas import (
    NOBODY,
    DilemmaModel,
    InputError,
    Mean,
    Memory,
    Method,
    Rewiring,
    StageGame,
    Trait,
    fit,
)

both_ways = pytest.mark.parametrize("play", [stepped, ran])


class Relay(Method):
    """Takes its first partner's number twice a cycle. Written in place, one would run the ring."""

    baton = Trait(0.0, changes=True)
    held_after_writing = Memory(0.0)

    def choose(self, now):
        self.baton = self.baton_of((now.index + 1) % 5)
        self.held_after_writing = self.baton
        return 0

    def learn(self, now):
        self.baton = self.baton_of((now.index - 2) % 5)


@both_ways
def test_all_read_a_trait_as_it_was_before_the_phase(play):
    model = play(DilemmaModel(space="ring:5", method=Relay, traits={"baton": range(5)}), 1)
    assert [agent.baton for agent in model.players] == [4, 0, 1, 2, 3]
    assert [agent.held_after_writing for agent in model.players] == [0, 1, 2, 3, 4]
    assert model.summary()["mean_baton"] == 2
    assert model.players[0].history()["baton"].tolist() == [1]  # when the moves were made


class Envy(StageGame):
    wealth = Trait(1.0, changes=True)

    def payoff(self, now, action):
        return self.wealth - self.wealth_of(now.partner(0)) + action

    def move_on(self, now):
        self.wealth += 1 + now.index


class Hindsight(Method):
    gap = Memory(0.0)

    def choose(self, now):
        return 1

    def learn(self, now):
        self.gap += abs(now.payoff_of(now.action) - now.reward)


class Avoid(Rewiring):
    tag = Trait()
    lonely = Trait(False, changes=True)

    def drop(self, now):
        self.lonely = now.partners == 0
        for number in range(now.partners):
            if self.tag_of(now.partner(number)) != self.tag:
                return now.partner(number)
        return NOBODY


class Red(Mean):
    tag = Trait(among=("red", "blue"))

    def value(self, now):
        return self.tag == 0


@both_ways
def test_a_game_pays_by_the_traits_with_which_the_moves_were_made(play):
    model = play(DilemmaModel(game=Envy(), size=2, method=Hindsight), 3)
    assert [(a.wealth, a.reward, a.gap) for a in model.players] == [(4, -1, 0), (7, 3, 0)]
    with pytest.raises(InputError, match="depend on wealth"):
        model.game.analyze()


def test_a_rule_and_a_measure_read_a_tag():
    settings = {"space": "ring:30", "traits": "tag:red=0.3,blue=0.7", "measures": [Red]}
    model = ran(DilemmaModel(**settings, rewiring=Avoid(), rng=1), 100)
    tags = model.trait_table()["tag"].to_numpy()
    assert len(model.links) == 30 and (tags[model.links[:, 0]] == tags[model.links[:, 1]]).all()
    assert [a.lonely == "True" for a in model.players] == [not a.partners for a in model.players]
    playing = [agent.tag == "red" for agent in model.players if agent.partners]
    assert model.summary(1)["red"] == pytest.approx(np.mean(playing))


class Numbered(Method):
    rank = Trait(0.0, changes=True)

    def begin(self, now):
        self.rank = now.index + 1

    def choose(self, now):
        return 0


def test_what_begin_writes_holds_at_once_and_under_selection():
    model = DilemmaModel(method=[Numbered, "always-D"], game="0,0;-1,-1", selection="best")
    assert [agent.rank for agent in model.players] == [1, 0]
    assert [agent.rank for agent in stepped(model, 1).players] == [1, 2]


class Clumsy(Method):
    mood = Trait("calm", among=("calm", "cross"), changes=True)

    def choose(self, now):
        self.mood = now.cycle
        return 0


class Vandal(Method):
    tag = Trait(0.0)

    def choose(self, now):
        self.tag = 1.0
        return 0


@both_ways
def test_a_write_that_cannot_be_is_an_error(play):
    model = DilemmaModel(method=Clumsy)
    with pytest.raises(InputError, match="Clumsy failed in cycle 2.*a word's place"):
        play(model, 5)
    assert model.players[0].mood == "cross"
    with pytest.raises(InputError, match="declare it with changes=True"):
        play(DilemmaModel(method=Vandal), 1)


class Other(Method):
    tag = Trait(among=("blue", "red"))


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"measures": [Red]}, "red needs the trait tag"),
        ({"measures": [Red], "traits": "tag:green"}, "Unknown value of tag 'green'"),
        ({"measures": [Red], "method": Other, "traits": "tag:red"}, "different words"),
        ({"method": Vandal, "traits": "tag:red"}, "takes the trait tag for a number"),
        ({"method": Numbered, "observe": "rank"}, "a number that changes"),
    ],
)
def test_declarations_must_agree_with_the_settings(settings, cause):
    with pytest.raises(InputError, match=cause):
        DilemmaModel(**settings)


def test_a_method_that_joins_later_cannot_bring_a_trait():
    model = in_python(2)
    with pytest.raises(InputError, match="Numbered needs the trait rank"):
        model.players[0].method = Numbered
    model.step()
    assert model.method == "AR"


def test_a_fit_knows_no_traits():
    with pytest.raises(InputError, match="uses the trait reputation"):
        fit(ROOT / "examples" / "choices.csv", ["discriminator"])


@pytest.mark.parametrize(
    "declare",
    [
        lambda: Trait("red"),
        lambda: Trait(among="red"),
        lambda: Trait("pink", among=("red", "blue")),
        lambda: Trait(among=("a", "b"), at_least=0),
        lambda: Trait(2.0, at_most=1),
    ],
)
def test_a_senseless_declaration(declare):
    with pytest.raises(InputError):
        declare()
