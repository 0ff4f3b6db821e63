"""Values that partners can read, and phases that a part brings."""

import numpy as np
import pytest
from helpers import by_cycle, stepped

from dilemmas import DilemmaModel, InputError, Learner, Mean, Memory, Method, Public, phase


class Averaging(Method):
    """DeGroot's model: an opinion becomes the mean of the partners'."""

    opinion = Memory(0.0)
    opinion_of = Public("opinion")

    def begin(self, now):
        self.opinion = 1.0 * now.index**2

    def choose(self, now):
        return 0

    def learn(self, now):
        total = 0.0
        for number in range(now.partners):
            total += self.opinion_of(now.partner(number))
        self.opinion = total / now.partners


def opinions(model):
    return [agent.opinion for agent in model.players]


def test_all_read_the_values_of_the_same_moment():
    model = stepped(DilemmaModel(method=Averaging, space="ring:5"), 6)
    ring = (np.roll(np.eye(5), 1, 0) + np.roll(np.eye(5), -1, 0)) / 2
    assert opinions(model) == pytest.approx(np.linalg.matrix_power(ring, 6) @ np.arange(5) ** 2)


def test_even_the_first_phase_reads_this_cycles_values():
    class Early(Averaging):
        heard = Memory(0.0)

        @phase(before="choose")
        def listen(self, now):
            self.heard = self.opinion_of(now.partner(0))

    assert stepped(DilemmaModel(method=Early, size=2), 1).players[0].heard == 1


def test_a_value_that_is_set_between_cycles_is_the_one_that_is_read():
    model = DilemmaModel(method=Averaging, size=2)
    model.players[0].opinion = 7.0
    assert opinions(stepped(model, 1)) == [1, 7]


def test_an_agent_with_another_method_shows_0():
    model = stepped(DilemmaModel(method=Averaging, size=2), 1)
    model.players[0].method = "always-C"
    assert stepped(model, 1).players[1].opinion == 0


def test_an_agent_in_python_among_them_changes_nothing():
    class Slow(Learner):
        method = Averaging

        def choose(self):
            return 0

    mixed = stepped(DilemmaModel(method=[Slow, Averaging, Averaging]), 3)
    assert opinions(mixed) == opinions(stepped(DilemmaModel(method=Averaging, size=3), 3))


def test_an_index_that_is_no_agents_is_an_error():
    class Nosy(Averaging):
        def choose(self, now):
            return int(self.opinion_of(-1))

    with pytest.raises(InputError, match="no agent with that index"):
        stepped(DilemmaModel(method=Nosy), 1)


def test_phases_come_where_they_say():
    class Diary(Method):
        entries = Memory(0)

        @phase(before="measure")
        def last(self, now):
            self.entries = 10 * self.entries + 5

        @phase(before="choose")
        def first(self, now):
            self.entries = 1

        def choose(self, now):
            self.entries = 10 * self.entries + 2
            return 1

        @phase(before="be paid")
        def waiting(self, now):
            self.entries = 10 * self.entries + 9 * (now.action == 0)

        @phase(before="learn")
        def paid(self, now):
            self.entries = 10 * self.entries + (3 if now.action == 1 else 0)

        def learn(self, now):
            self.entries = 10 * self.entries + 4

    model = stepped(DilemmaModel(method=[Diary, "AR"]), 1)
    assert model.players[0].entries == 129345 and by_cycle(model, "action")[0, 0] == 1


def test_an_override_of_a_phase_is_one_too():
    class Counting(Averaging):
        calls = Memory(0)

        @phase(before="learn")
        def count(self, now):
            self.calls += 1

    class Doubling(Counting):
        def count(self, now):
            self.calls += 2

    assert stepped(DilemmaModel(method=Doubling), 3).players[0].calls == 6


def test_one_name_cannot_be_public_as_two_types():
    class Whole(Method):
        opinion = Memory(0)
        opinion_of = Public("opinion")

        def choose(self, now):
            return 0

    with pytest.raises(InputError, match="both make opinion public"):
        DilemmaModel(method=[Averaging, Whole])


@pytest.mark.parametrize("member", [Memory(0), Public("x"), phase(before="learn")(lambda: 0)])
def test_a_mesa_agent_cannot_declare(member):
    with pytest.raises(InputError, match="Mine.x would have no effect"):
        type("Mine", (Learner,), {"x": member})


def test_mistakes_are_named():
    with pytest.raises(InputError, match="Say where"):
        phase(lambda self, now: None)

    with pytest.raises(InputError, match="in quotes"):
        Public(Memory(0))

    with pytest.raises(InputError, match="has none called 'mood'"):

        class Blank(Method):
            mood_of = Public("mood")

    with pytest.raises(InputError, match="be paid"):
        phase(before="pay")

    with pytest.raises(InputError, match="measure"):

        class Peeking(Mean):
            mood = Memory(0.0)
            mood_of = Public("mood")
