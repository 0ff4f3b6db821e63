"""step() and run() are one model, whatever is recorded, copied or overridden."""

import copy
import gc
import os
import pickle
import shutil
import signal
import subprocess
import sys
import weakref

import mesa
import numpy as np
import pandas as pd
import pytest
from cases import CASES
from helpers import ROOT, agent_rows, memory_of, model_rows, once_it_plays, ran, stepped, tables_of
from hypothesis import given
from hypothesis import strategies as st

from dilemmas.agents import Bargainer, InputError, Learner, rules
from dilemmas.model import BargainingModel, Collector, DilemmaModel, Lattice
from dilemmas.model.engine import playing


@pytest.mark.parametrize("case", CASES)
def test_steps_and_runs_agree_in_tables_and_data(case):
    slow, fast = stepped(CASES[case](), 120), ran(CASES[case](), 120, every=1)
    assert memory_of(slow) == memory_of(fast)
    pd.testing.assert_frame_equal(model_rows(slow), model_rows(fast), check_exact=True)
    pd.testing.assert_frame_equal(agent_rows(slow), agent_rows(fast), check_exact=True)
    assert slow.steps == fast.steps == 120


@pytest.mark.parametrize("case", ["all", "rule"])
def test_a_subclass_that_changes_nothing_gives_the_same_bits(case):
    compiled, interpreted = CASES[case](), CASES[case]()
    for agent in interpreted.players:  # an override makes an agent learn in Python
        agent.evaluate = lambda agent=agent: Learner.evaluate(agent)
    assert agent_rows(stepped(interpreted, 200)).equals(agent_rows(ran(compiled, 200, every=1)))
    assert np.array_equal(tables_of(interpreted), tables_of(compiled))


@given(st.sampled_from(list(CASES)), st.lists(st.integers(0, 30), min_size=1, max_size=5))
def test_any_cutting_up_gives_the_same_run(case, pieces):
    cut = CASES[case]()
    cut.watch([])
    for cycles in pieces:
        ran(cut, cycles, every=7) if cycles else stepped(cut, 1)
    assert memory_of(cut) == memory_of(ran(CASES[case](), cut.cycle))


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda model: pickle.loads(pickle.dumps(model))])
@pytest.mark.parametrize("case", CASES)
def test_a_copy_continues_alone_and_alike(case, clone):
    model = ran(CASES[case](), 30)
    before, twin = memory_of(model), clone(model)
    stepped(ran(twin, 20), 5)
    assert memory_of(model) == before
    assert memory_of(ran(model, 25)) == memory_of(twin)


def test_threads_change_nothing(monkeypatch):
    def run_on(cores):
        monkeypatch.setattr(playing, "cores", lambda: cores)
        return ran(DilemmaModel(space=Lattice(110, 120), temperature_decay=0.9, rng=1), 3, every=1)

    one, three = run_on(1), run_on(3)
    slow = stepped(DilemmaModel(one.settings), 3)
    for other in (three, slow):
        assert np.array_equal(tables_of(one), tables_of(other))
        pd.testing.assert_frame_equal(model_rows(one), model_rows(other), check_exact=True)
    assert one.players[-1].explain() == slow.players[-1].explain()


def test_rows_are_means_over_their_spans():
    fine, coarse = ran(DilemmaModel(rng=1), 250, every=1), ran(DilemmaModel(rng=1), 250, every=100)
    assert model_rows(coarse)[["cycle", "span"]].values.tolist() == [
        [100, 100],
        [200, 100],
        [250, 50],
    ]
    assert model_rows(coarse).reward.iloc[-1] == pytest.approx(model_rows(fine).reward[200:].mean())
    assert coarse.summary()["cooperation"] == pytest.approx(model_rows(fine).cooperation.mean())
    assert coarse.steps == 3


def test_a_drawn_seed_is_kept():
    model = ran(DilemmaModel(), 50)
    assert memory_of(model) == memory_of(ran(DilemmaModel(rng=model.settings.seed), 50))
    assert DilemmaModel().settings.seed != DilemmaModel().settings.seed


def test_a_forced_move_shifts_nobody_elses_luck():
    free, forced = DilemmaModel(method="RD", rng=1), DilemmaModel(method="RD", rng=1)
    forced.players[0].force(1 - ran(free, 1).players[0].action)
    differences = agent_rows(ran(forced, 50, 1)).action != agent_rows(ran(free, 49, 1)).action
    assert list(differences[differences].index) == [(1, 1)]


def test_run_honours_every_kind_of_override(monkeypatch):
    class Counting(DilemmaModel):
        calls = 0

        def step(self):
            self.calls += 1
            super().step()

    assert ran(Counting(), 300).calls == 300
    patched = DilemmaModel(method="always-C")
    patched.players[1].choose = lambda: 1
    assert ran(patched, 300).summary()["cooperation"] == 0.75
    monkeypatch.setattr(Bargainer, "choose", lambda self: 0)
    assert ran(BargainingModel(), 300).summary()["x"] == 1


@pytest.mark.skipif(not hasattr(mesa.Model, "schedule_event"), reason="Mesa 3.3 has no events")
def test_scheduled_events_fire_at_their_cycle():
    model, seen = DilemmaModel(), []

    def note():
        seen.append(model.cycle)

    model.schedule_event(note, at=150.5)
    assert ran(model, 300).cycle == 300
    assert seen == [150]


def test_own_reporters_see_each_row():
    model = ran(DilemmaModel(rng=1), 10)
    model.datacollector = Collector(
        model, {"top": lambda m: m.players[0].q_act.max()}, {"s": "state"}
    )
    ran(model, 90, every=30)
    assert model_rows(model).top.iloc[-2] == ran(DilemmaModel(rng=1), 70).players[0].q_act.max()
    assert list(agent_rows(model).s[-4:]) == [agent.state for agent in model.players]
    model.datacollector = mesa.DataCollector({"cycle": "cycle"})
    assert list(model_rows(ran(model, 20, every=10)).cycle) == [110, 120]


@pytest.mark.parametrize("make", [DilemmaModel, BargainingModel, CASES["subclasses"]])
def test_ctrl_c_leaves_a_model_that_continues_exactly(make):
    model = ran(make(), 1)
    once_it_plays(model, lambda: signal.raise_signal(signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        model.run(10**11)
    assert model_rows(model).span.sum() == model.cycle > 1
    fresh = type(model)(model.settings)
    assert memory_of(stepped(model, 1)) == memory_of(ran(fresh, model.cycle))


@pytest.mark.parametrize("space", [None, "lattice:4x4", "lattice:4x4,neighborhood=hex", "ring:9"])
def test_dropped_models_are_freed(space):
    model = stepped(ran(DilemmaModel(space=space), 5), 1)
    assert model.players[0].cell.agents == [model.players[0]]
    alive = weakref.ref(model)
    del model
    gc.collect()
    assert alive() is None


def test_a_faulty_rule_or_subclass_is_named():
    def divides(now):
        return now.reward / (now.cycle - 7)

    def prints(now):
        return open("x")  # noqa: SIM115, PTH123

    class Undecided(Learner):
        def choose(self):
            return "maybe"

    for play in (ran, stepped):
        with pytest.raises(InputError, match="divides .* cycle 7"):
            play(DilemmaModel(method=divides), 20)
        with pytest.raises(InputError, match="Undecided.choose"):
            play(DilemmaModel(method=Undecided), 1)
    with pytest.raises(InputError, match="prints cannot be compiled"):
        DilemmaModel(method=prints).run(1)


@pytest.mark.parametrize("chance", [lambda gap: 0.3 / (1 + gap), lambda gap: gap % 1 / 2])
def test_another_chance_of_worse_is_both_played_and_explained(chance, monkeypatch):
    usual = ran(DilemmaModel(rng=1), 300)
    monkeypatch.setattr(rules, "chance_of_worse", chance)
    slow, fast = stepped(DilemmaModel(rng=1), 300), ran(DilemmaModel(rng=1), 300)
    assert memory_of(slow) == memory_of(fast)
    assert not np.array_equal(tables_of(fast), tables_of(usual))
    agent = fast.players[0]
    gap = abs(agent.now.act_c - agent.now.act_d)
    assert min(agent.explain().probabilities.values()) == chance(gap)


def test_editing_a_rule_changes_both_schedulers_despite_the_cache(tmp_path):
    for package in ("agents", "model"):
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / package, tmp_path / "edited" / package, ignore=ignore)
    script = (
        "from edited.model import DilemmaModel as M\n"
        "a, b = M(rng=1, compiled=True), M(rng=1, compiled=False)\n"
        "a.run(50); [b.step() for _ in range(50)]\n"
        "print(a.players[0].q_act.sum(), b.players[0].q_act.sum())"
    )

    def results():
        environment = {k: v for k, v in os.environ.items() if k != "NUMBA_CACHE_DIR"}
        command = [sys.executable, "-c", script]
        return subprocess.check_output(command, cwd=tmp_path, env=environment).split()

    before, file = results(), tmp_path / "edited/agents/rules.py"
    assert list(tmp_path.glob("edited/model/engine/compiler/__pycache__/*.compiled"))
    file.write_text(file.read_text().replace("return reward + bonus", "return reward - bonus"))
    after = results()
    assert before[0] == before[1] != after[0] == after[1]
