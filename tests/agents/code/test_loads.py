"""What a user's code uses is read from what it loads, whatever the names around it."""

import math
import random
import statistics
from collections import namedtuple

import numpy as np
import pandas as pd
import pytest
from helpers import stepped

import dilemmas
from dilemmas import (
    Action,
    DilemmaModel,
    InputError,
    Learner,
    Memory,
    Method,
    Parameter,
    fit,
)
from dilemmas.model.engine.compiler import kernels


@pytest.mark.parametrize(
    "choose",
    [
        lambda self: statistics.mode([1]),
        lambda self: int(pd.Series([1]).mode()[0]),
        lambda self: int(np.choose(0, [1, 0])),
    ],
)
def test_another_mode_or_choose_does_not_give_an_agent_a_mode(choose):
    model = stepped(DilemmaModel(method=type("Own", (Learner,), {"choose": choose})), 3)
    assert math.isnan(model.summary()["nr_share"])


def method_from(source, **outside):
    names = {"__name__": "mine", "Memory": Memory, "Method": Method, **outside}
    exec(f"class Mine(Method):\n    {source}", names)
    return names["Mine"]


@pytest.mark.parametrize(
    ("source", "outside"),
    [
        ("D = Memory(2)\n    def choose(self, now): return self.D", {"D": 1}),
        ("defectors = Memory(2)\n    def choose(self, now): return self.defectors", {}),
        ("def choose(self, now): return int(C)", {"C": 2.5}),
    ],
)
def test_names_of_ones_own_do_not_bar_a_game_without_c_and_d(source, outside):
    model = DilemmaModel(game="rock-paper-scissors", method=method_from(source, **outside))
    assert stepped(model, 1).summary()["played_scissors"] == 1


@pytest.mark.parametrize("use", ["D", "dilemmas.D", "Action.D", "now.defectors", "self.ask(now)"])
def test_a_real_use_of_c_or_d_does(use):
    source = f"def choose(self, now): return {use}"
    source += "\n    def ask(self, at): return at.betrayed" if "ask" in use else ""
    method = method_from(source, D=dilemmas.D, dilemmas=dilemmas, Action=Action)
    with pytest.raises(InputError, match="needs the actions C and D"):
        DilemmaModel(game="rock-paper-scissors", method=method)


def test_an_unrelated_function_that_draws_is_not_held_against_a_method():
    def reward():
        return random.random()

    source = "def choose(self, now): return int(now.reward >= 0) + random(0)"
    method = method_from(source, reward=reward, random=abs)
    assert stepped(DilemmaModel(method=method), 1).summary()["cooperation"] == 0


@pytest.mark.parametrize(
    ("body", "outside"),
    [
        ("return np.random.randint(2)", {"np": np}),
        ("return draw() < 0.5", {"draw": random.random}),
        ("return generator.integers(2)", {"generator": np.random.default_rng()}),
        ("library = np; return library.random.randint(2)", {"np": np}),
        ("import random; return random.random() < 0.5", {}),
    ],
)
def test_every_way_to_draw_unseeded_is_refused(body, outside):
    with pytest.raises(InputError, match="draws random numbers"):
        DilemmaModel(method=method_from(f"def choose(self, now): {body}", **outside))


def test_a_global_with_a_parameters_name_costs_no_compiling():
    source = "patience = Parameter(3)\n    def choose(self, now): return now.cycle > self.patience"
    method, before = method_from(source, Parameter=Parameter), len(kernels._kernels)
    for patience in range(4):
        method.choose.__globals__["patience"] = patience
        model = DilemmaModel(method=method(patience=patience))
        model.run(10)
        assert model.summary()["cooperation"] == patience / 10
    assert len(kernels._kernels) == before + 1


def test_a_fit_asks_for_payoffs_only_where_a_method_reads_them():
    source = "reward = Memory(0)\n    def choose(self, now): return self.reward + luck"
    moves = pd.DataFrame({"id": 1, "round": [1, 2], "action": "C", "partner_action": "D"})
    found = fit(moves, [method_from(source, luck=0), "always-D"], samples=1)
    assert found.people["method"][0] == "Mine"


def test_the_fields_of_a_named_tuple_are_part_of_what_is_compiled():
    for fields, cooperation in (("a b", 1), ("b a", 0)):
        moves = namedtuple("Moves", fields)(0, 1)
        model = DilemmaModel(method=method_from("def choose(self, now): return M.a", M=moves))
        model.run(1)
        assert model.summary()["cooperation"] == cooperation
