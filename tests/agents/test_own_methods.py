"""Methods and measures as a first-time user writes them, mistakes included."""

import copy
import inspect
import math
import pickle
import re

import numpy as np
import pytest
from helpers import agent_rows, by_cycle, model_rows, ran, stepped

from dilemmas.agents import METHODS, C, D, InputError, Memory, Method, Note, Parameter, Table
from dilemmas.model import DilemmaModel, Mean, Measure, Sum, load


class Patient(Method):
    """Cooperates until it has been let down too often."""

    patience = Parameter(3)
    letdowns = Memory(0)

    def choose(self, now):
        return int(self.letdowns >= self.patience)

    def learn(self, now):
        self.letdowns += now.defectors > 0


class Curious(Method):
    """Takes the action that it has tried less in this state."""

    tries = Table("state", "action")

    def choose(self, now):
        return np.argmin(self.tries[now.state])

    def learn(self, now):
        self.tries[now.state, now.action] += 1

    def explain(self, now):
        return f"It has tried that {self.tries[now.state, now.action]:.0f} times."


class Nosy(Method):
    """Copies a random partner that earned more, and now and then tosses a coin."""

    regret = Memory(0.0)
    seen = Table(3)

    def choose(self, now):
        if now.draw(0) < 0.2:
            return now.draw(1) < 0.5
        partner = int(now.draw(2) * now.partners)
        richer = now.partner_reward(partner) > now.reward
        return now.partner_action(partner) if richer else now.action

    def learn(self, now):
        self.regret += now.payoff_of(1 - now.action) - now.reward
        self.seen[0], self.seen[1] = now.partner_action(0), now.partner_reward(1)
        self.seen[-1] = now.draw(0)


class Regret(Mean):
    def value(self, now):
        return max(now.payoff_of(C), now.payoff_of(D)) - now.reward


class Spread(Measure):
    """The variance of rewards within a cycle."""

    total, squares, variance = Sum(), Sum(), Sum()

    def add(self, now):
        self.total += now.reward
        self.squares += now.reward**2

    def close(self):
        self.variance = self.squares / 6 - (self.total / 6) ** 2

    def finish(self, cycles, agents):
        return self.variance / cycles


def mixed():
    methods = [Patient(patience=5), Curious, Nosy, "AR", "bush-mosteller:aspiration=1", "NM"]
    return DilemmaModel(method=methods, measures=[Regret, Spread], memory=2, rng=1)


def all_of(model):
    declared = [
        (
            agent.explain(),
            [np.asarray(getattr(agent, name)).tobytes() for name in agent._declared()],
        )
        for agent in model.players
    ]
    return declared, agent_rows(model).to_csv(), model_rows(model).to_csv()


@pytest.fixture(scope="module")
def played():
    return stepped(mixed(), 100)


def test_own_methods_do_what_they_say_among_built_in_ones(played):
    actions, rewards = by_cycle(played, "action"), by_cycle(played, "reward")
    patient, curious, nosy = played.players[:3]
    letdowns = np.cumsum(actions[:, 1:].any(1))
    assert patient.letdowns == letdowns[-1] > 5
    assert actions[:, 0].tolist() == [C, *(letdowns[:-1] >= 5)]
    assert curious.tries.sum(0).tolist() == np.bincount(actions[:, 1]).tolist()
    assert set(curious.tries[:, C] - curious.tries[:, D]) == {0, 1}
    assert nosy.regret == np.where(actions[:, 2] == C, 2, -2).sum()  # D always pays 2 more
    assert nosy.seen[:2].tolist() == [actions[-1, 0], rewards[-1, 1]]


def test_own_measures_reach_rows_and_the_summary(played):
    regret, spread = 2 * (by_cycle(played, "action") == C), by_cycle(played, "reward").var(1)
    assert model_rows(played).regret.tolist() == pytest.approx(regret.mean(1))
    assert model_rows(played).spread.tolist() == pytest.approx(spread)
    summary = ran(mixed(), 100, every=30).summary()
    assert (summary["regret"], summary["spread"]) == pytest.approx((regret.mean(), spread.mean()))


def test_own_methods_are_explained(played):
    patient, curious = played.players[:2]
    assert "cooperates until it has been let down too often" in str(patient.explain())
    assert f"letdowns {patient.letdowns}" in str(patient.explain())
    assert re.search(r"\(Curious\).*tried that [1-9]\d* times", str(curious.explain()), re.S)


def test_own_code_is_run_copied_and_saved_to_the_bit(played, tmp_path):
    halfway = ran(mixed(), 50, every=1)
    halfway.save(tmp_path / "own.run")
    reopened = load(tmp_path / "own.run", [Patient, Curious, Nosy, Regret, Spread])
    for model in (reopened, copy.deepcopy(halfway), pickle.loads(pickle.dumps(halfway)), halfway):
        assert all_of(ran(stepped(model, 10), 40, every=1)) == all_of(played)
    with pytest.raises(InputError, match="Nosy"):
        load(tmp_path / "own.run", [Patient, Curious, Regret, Spread])


def test_an_edit_reaches_the_compiled_loop():
    model = ran(mixed(), 50)
    model.players[0].patience = 1000
    assert ran(model, 1).players[0].action == C
    model.players[0].letdowns = 1000
    assert ran(model, 1).players[0].action == D


def test_draws_are_uniform_and_independent():
    draws, model = [], DilemmaModel(method=Patient, size=2, rng=1)
    for _ in range(500):
        model.step()
        nows = [agent.now for agent in model.players]
        draws.append([x for now in nows for x in (now.luck, now.draw(0), now.draw(1), now.draw(9))])
    assert np.abs(np.mean(draws, 0) - 0.5).max() < 4 / (12 * 500) ** 0.5
    assert np.abs(np.corrcoef(draws, rowvar=False) - np.eye(8)).max() < 4 / 500**0.5


def test_a_users_copy_of_a_built_in_file_gives_the_same_bits():
    def copied(name):
        source = inspect.getsource(inspect.getmodule(METHODS[name]))
        source = source.replace("from .. ", "from dilemmas.agents ")
        source = source.replace("from ..", "from dilemmas.agents.")
        source = source.replace("from .", "from dilemmas.agents.methods.")
        names = {"__name__": "mine"}
        exec(source.replace(f'name = "{name}"', f'name = "my-{name}"'), names)
        return names[METHODS[name].__name__]

    names = ["AR", "epsilon-greedy", "bush-mosteller", "ewa", "memory-one", "punish-twice"]
    ours = stepped(DilemmaModel(method=names, noise=0.05, rng=1), 200)
    theirs = ran(DilemmaModel(method=[*map(copied, names)], noise=0.05, rng=1), 200, every=1)
    assert agent_rows(ours).drop(columns="method").equals(agent_rows(theirs).drop(columns="method"))
    for first, second in zip(ours.players, theirs.players, strict=True):
        assert second.method == f"my-{first.method}"
        assert all(np.array_equal(getattr(first, n), getattr(second, n)) for n in first._declared())


# Code that cannot be compiled


class Chatty(Method):
    def choose(self, now):
        action = D
        print(f"cycle {now.cycle}: {action}")  # here
        return action


class Misspelt(Method):
    def choose(self, now):
        half = 0.5
        return now.lucky < half  # here


class Undeclared(Method):
    def choose(self, now):
        action = C
        self.last = action  # here
        return action


class Narrow(Method):
    total = Memory(0)

    def choose(self, now):
        self.total += now.luck  # here
        return C


class Wordy(Method):
    def choose(self, now):  # here
        return "C"


def test_print_works_under_step(capsys):
    stepped(DilemmaModel(method=[Chatty, "AR"]), 2)
    assert capsys.readouterr().out == "cycle 1: 1\ncycle 2: 1\n"


class Forgetful(METHODS["AR"]):
    def felt(self):
        return self.evaluation  # here

    def choose(self, now):
        return int(self.felt() > 0)


@pytest.mark.parametrize(
    ("method", "cause"),
    [
        (Forgetful, "evaluation is a note"),
        (Chatty, "print works with step()"),
        (Misspelt, "no attribute lucky"),
        (Undeclared, "declare it in the class"),
        (Narrow, "start it at 0.0"),
        (Wordy, "must return 0 (C) or 1 (D)"),
    ],
)
def test_what_cannot_be_compiled_is_told_with_its_line(method, cause):
    lines, first = inspect.getsourcelines(method)
    number, line = next((n, text) for n, text in enumerate(lines, first) if "# here" in text)
    model = DilemmaModel(method=method)
    with pytest.raises(InputError) as refusal:
        model.run(5)
    for part in (f"in line {number} of test_own_methods.py", line.strip(), cause):
        assert part in str(refusal.value)
    assert model.cycle == 0


# Faults at run time. One class holds them all, so that they share a compilation.


class Faulty(Method):
    fault = Parameter(0)
    number, whole = Memory(0.0), Memory(0)
    by_state, three = Table("state", "action"), Table(3)

    def choose(self, now):
        if now.cycle == 3 and self.fault == 1:
            return 2
        if now.cycle == 3 and self.fault == 2:
            return -1
        if now.cycle == 3 and self.fault == 3:
            return int(now.luck < self.three[0] / self.three[1])
        return C

    def learn(self, now):
        fault, zero = self.fault * (now.cycle == 3), now.action
        if fault == 4:
            self.three[zero + 3] = 1
        elif fault == 5:
            self.three[zero - 4] = 1
        elif fault == 6:
            self.by_state[zero + 4, C] = 1  # the row after its last
        elif fault == 7:
            self.number = self.by_state[zero - 5, C]
        elif fault == 8:
            self.whole = now.partner_action(zero - 1)
        elif fault == 9:
            self.number = now.partner_reward(now.partners)
        elif fault == 10:
            self.number = now.payoff_of(zero - 1)
        elif fault == 11:
            self.number = now.draw(zero - 1)
        elif fault == 12:
            self.number = 1 / zero
        elif fault == 13:
            self.whole = 1 % zero
        elif fault == 14:
            self.number = 1 / self.three[0]
        elif fault == 15:
            self.number = math.inf * zero
        elif fault == 16:
            self.three[0] = math.inf * zero
        elif fault == 17:
            self.number = math.sqrt(zero - 1)
        elif fault == 18:
            self.whole = int(math.inf * zero)


class Fragile(Mean):
    def value(self, now):
        if now.reward == 4:
            return 1 / now.defectors
        return math.inf * now.action if now.defectors else 0.0


def faulty(fault=0, start=None):
    methods = [Faulty, Faulty(fault=fault)]
    return DilemmaModel(method=methods, measures=[Fragile], start=start, rng=1)


@pytest.mark.parametrize("play", [stepped, ran])
@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        *((n, "must return 0") for n in (1, 2)),
        *((n, "IndexError") for n in range(4, 12)),
        *((n, "by zero|invalid value .* divide") for n in (3, 12, 13, 14)),
        *((n, "NaN|ValueError") for n in range(15, 19)),
    ],
)
def test_a_fault_is_an_error_in_its_cycle_and_writes_nothing(fault, cause, play):
    model = faulty(fault)
    with pytest.raises(InputError, match=cause) as error:
        play(model, 10)
    assert "cycle 3" in str(error.value) and model.cycle == 3
    for agent in model.players:
        assert not (agent.number or agent.whole or agent.by_state.any() or (agent.three == 1).any())


class Freezing(METHODS["AR"]):
    way, bound = Parameter(0), Note(0.0)

    def pick_mode(self, now):
        self.alpha, self.bound = 0.0, math.inf
        if self.way == 1:
            self.temperature = 0.0
        return 2 ** (1 - self.way)


class Endless(Mean):
    def value(self, now):
        return math.inf


def test_whatever_a_users_code_has_stored_is_saved_and_opens(tmp_path):
    model = ran(DilemmaModel(method=Freezing, measures=[Endless]), 5)
    model.save(tmp_path / "run")
    opened = load(tmp_path / "run", [Freezing, Endless])
    assert opened.players[0].alpha == 0 and opened.players[0]._mind.bound == math.inf
    assert model_rows(opened).equals(model_rows(model))


@pytest.mark.parametrize(
    ("way", "play", "cause"), [(1, ran, "division"), (1, stepped, "divide"), (2, ran, "power")]
)
def test_what_would_give_a_wrong_number_is_an_error(way, play, cause):
    with pytest.raises(InputError, match=cause):
        play(DilemmaModel(method=Freezing(way=way), measures=[Endless]), 5)


def test_too_many_variants_of_a_method_are_refused_with_a_way_out():
    with pytest.raises(InputError, match="up to 500 methods.*agent.patience"):
        DilemmaModel(space="ring:5000", method=[Patient(patience=n) for n in range(5000)])


@pytest.mark.parametrize("sides", [(10**6, 10**4), ("state", 10**6, 10**4), (10**7, 10**20)])
def test_a_table_that_is_too_large_is_refused_by_name(sides):
    class Hoarder(Patient):
        hoard = Table(*sides)

    with pytest.raises(InputError, match="table hoard is too large: it has [10,]+ numbers"):
        DilemmaModel(method=Hoarder)


class Letdowns(Mean):
    letdowns = Memory(0)

    def value(self, now):
        return self.letdowns


@pytest.mark.parametrize("play", [stepped, ran])
def test_a_measure_reads_the_memory_that_it_declares(play):
    model = play(DilemmaModel(method=[Patient, "always-D"], measures=[Letdowns]), 5)
    assert list(model_rows(model).letdowns) == [0.5, 1, 1.5, 2, 2.5]


class Doubling(Method):
    way, number = Parameter(0), Memory(1)

    def choose(self, now):
        if self.way == 0:
            self.number *= 2
        elif self.way == 1:
            self.number += self.number
        else:
            self.number = 2**now.cycle if self.way == 2 else 1 << now.cycle
        return C


@pytest.mark.parametrize("play", [stepped, ran])
@pytest.mark.parametrize("way", range(4))
def test_a_whole_number_never_wraps_around(way, play):
    model = DilemmaModel(method=Doubling(way=way))
    with pytest.raises(InputError, match="cycle 63, .* too large"):
        play(model, 100)
    assert model.players[0].number == 2**62


@pytest.mark.parametrize("play", [stepped, ran])
@pytest.mark.parametrize(("start", "cause"), [(["D", "C"], "by zero"), (["C", "D"], "NaN")])
def test_a_fault_in_a_measure_is_an_error(start, cause, play):
    assert play(faulty(), 10).summary()["fragile"] == 0
    with pytest.raises(InputError, match=f"A measure failed in cycle 1, for agent 1.*{cause}"):
        play(faulty(start=start), 10)
