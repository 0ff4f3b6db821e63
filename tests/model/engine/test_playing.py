"""When play is in Python, and when it is by the compiled loop."""

import sys
from collections import Counter
from unittest import mock

import pytest
from helpers import memory_of, ran, stepped

from dilemmas import DilemmaModel, InputError, Learner, Method, Notice
from dilemmas.agents import rules, turn
from dilemmas.agents.methods.self_evaluating import SelfEvaluating
from dilemmas.model.engine import playing
from dilemmas.model.engine.compiler.machine import Machine


@pytest.fixture
def loop_calls(monkeypatch):
    """A list that grows whenever compiled code is called, in a process that has played nothing."""
    calls, call = [], Machine.call
    monkeypatch.setattr(playing, "_work", Counter())
    monkeypatch.setattr(playing, "_is_debugging", lambda: False)  # as under a tool for coverage
    monkeypatch.setattr(Machine, "call", lambda *given: calls.append(1) or call(*given))
    return calls


@pytest.fixture
def with_a_loop(loop_calls):
    ran(DilemmaModel(), 1)
    loop_calls.clear()


def test_a_short_run_waits_for_no_compiling_but_a_long_one_does(loop_calls, monkeypatch):
    monkeypatch.setattr(playing, "is_at_hand", lambda *_: False)
    short, long = DilemmaModel(rng=1), DilemmaModel(rng=1)
    short.run(1000)
    assert not loop_calls
    long.run(100_000)
    assert loop_calls and memory_of(long.at(1000)) == memory_of(short)


def test_steps_go_over_to_the_loop_with_the_same_bits(loop_calls, monkeypatch):
    monkeypatch.setattr(playing, "WORTH_LOADING", 100)
    monkeypatch.setattr(playing, "WORTH_COMPILING", 100)
    model = DilemmaModel(rng=1)
    for _ in range(50):
        model.step()
    assert 0 < len(loop_calls) < 50
    assert memory_of(model) == memory_of(stepped(DilemmaModel(rng=1), 50))


@pytest.mark.usefixtures("with_a_loop")
def test_on_request_all_stays_in_python(loop_calls):
    model = DilemmaModel(compiled=False)
    model.step()
    model.run(20)
    model.players[0].history()
    assert not loop_calls
    model.compiled = None
    model.step()
    assert loop_calls


@pytest.mark.parametrize("wish", [1, "no"])
def test_a_request_is_true_false_or_none(wish):
    with pytest.raises(InputError, match="compiled is True, False or None"):
        DilemmaModel(compiled=wish)


def test_a_debugger_sees_the_equations():
    ran(DilemmaModel(), 1)
    model, seen, usual = DilemmaModel(), set(), sys.gettrace()
    sys.settrace(lambda frame, *_: seen.add(frame.f_code.co_name))
    try:
        model.step()
    finally:
        sys.settrace(usual)
    assert {"play_cycle", "q_update"} <= seen


class Chatty(Method):
    def choose(self, now):
        print("choosing")
        return 0


class ChattyAgent(Learner):
    def choose(self):
        print("choosing")
        return super().choose()


@pytest.mark.usefixtures("with_a_loop")
@pytest.mark.parametrize("method", [Chatty, ChattyAgent])
def test_a_step_runs_users_code_in_python(method, loop_calls, capsys):
    DilemmaModel(method=method).step()
    assert capsys.readouterr().out == "choosing\n" * 4 and not loop_calls


@pytest.mark.usefixtures("with_a_loop")
def test_a_step_notices_an_agent_whose_class_has_changed(capsys):
    model = DilemmaModel()
    model.players[2].__class__ = ChattyAgent
    model.step()
    assert capsys.readouterr().out == "choosing\n"


@pytest.mark.usefixtures("with_a_loop")
@pytest.mark.parametrize(("owner", "name"), [(SelfEvaluating, "learn"), (turn, "commit")])
def test_a_step_notices_a_patch_that_lasts_only_for_it(owner, name):
    calls = []

    class Patching(DilemmaModel):
        def step(self):
            with mock.patch.object(owner, name, lambda *_: calls.append(1)):
                super().step()

    Patching().step()
    assert len(calls) == 4


def with_a_print(reward, bonus):
    print("evaluating")
    return reward + bonus


@pytest.mark.usefixtures("with_a_loop")
def test_an_equation_that_prints_is_played_in_python(loop_calls, monkeypatch, capsys):
    """As if rules.py had been edited, and reloaded."""
    monkeypatch.setattr(rules.self_evaluation, "__code__", with_a_print.__code__)
    model = DilemmaModel(rng=1)
    with pytest.warns(Notice, match="plays in Python"):
        monkeypatch.setattr(playing, "WORTH_COMPILING", 0)
        model.step()
    model.run(2)
    assert capsys.readouterr().out == "evaluating\n" * 12 and not loop_calls
