"""Users' own rules and subclasses, doing the things that users do."""

import copy
import random
from collections import defaultdict
from types import ModuleType

import mesa
import pandas as pd
import pytest
from helpers import agent_rows, by_cycle, memory_of, model_rows, ran, stepped

from dilemmas.agents import Bargainer, InputError, Learner
from dilemmas.experiments import Sweep, rerun, run_sweep
from dilemmas.model import BargainingModel, Collector, DilemmaModel, Game, load

config = ModuleType("config")


def configured(now):
    return config.value


def test_a_rule_can_subtract_counts():
    model = DilemmaModel(method=lambda now: now.defectors - now.partners, rng=1)
    assert set(agent_rows(ran(model, 50)).evaluation) <= {-3, -2, -1, 0}


def test_a_rules_constants_are_those_at_the_time_of_building():
    config.value = 1.0
    first = DilemmaModel(method=configured)
    config.value = 2.0
    models = (first, copy.deepcopy(first), DilemmaModel(method=configured))
    assert [ran(model, 1).players[0].evaluation for model in models] == [1, 1, 2]


def test_rules_that_would_break_replay_are_refused():
    def meddles(now):
        now.reward -= 1
        return now.reward

    with pytest.raises(InputError, match="changes reward"):
        DilemmaModel(method=meddles)
    with pytest.raises(InputError, match="random numbers"):
        DilemmaModel(method=lambda now: random.random())


def test_a_failing_rule_stops_the_run_in_that_cycle():
    model = DilemmaModel(method=["AR", lambda now: 1 / (now.cycle - 7)], watch=[])
    with pytest.raises(InputError, match="cycle 7, for agent 2"):
        model.run(100_000)
    assert model.cycle == model.summary()["span"] == 7
    with pytest.raises(InputError, match="Step again"):
        model.players[0].explain()
    assert ran(model, 10).steps == len(model_rows(model))


def test_a_failing_rule_stops_all_threads():
    model = DilemmaModel(space="lattice:70x70", place={"69,69": lambda now: 1 / (now.cycle - 7)})
    with pytest.raises(InputError, match="cycle 7, for agent 4900"):
        model.run(1000)
    assert model.cycle == model.summary()["span"] == 7


class Meddler(Learner):
    def choose(self):
        others = self.model.players
        if self.model.cycle == 3:
            self.partners = [0, 4]
        if self.model.cycle == 5:
            others[0].method = "always-C"
        if self.model.cycle == 8:
            self.model.watch([0])
        return 1

    def learn(self):
        super().learn()
        self.alpha = 1 / self.model.cycle
        if self.model.cycle == 12:
            self.model.players[1].choose = lambda: 0


@pytest.mark.filterwarnings("ignore:New partners")
def test_changes_made_from_inside_a_cycle():
    def make():
        return DilemmaModel(space="ring:8", method=["always-D"] * 7 + [Meddler], rng=1)

    slow, fast = stepped(make(), 30), ran(make(), 30, every=20)
    assert memory_of(slow) == memory_of(fast)
    assert fast.summary() == pytest.approx(slow.summary(), nan_ok=True)
    assert list(model_rows(slow).cooperation[:4]) == [0] * 4
    assert list(agent_rows(fast).cycle) == [20, 30]


def test_a_frozen_learner_is_recorded_and_saved(tmp_path):
    class Frozen(Learner):
        method = "always-D"

        def learn(self):
            pass

    stepped(DilemmaModel(method=[Frozen, "always-C"]), 3).save(tmp_path / "run")
    rows = agent_rows(load(tmp_path / "run", [Frozen])).xs(1, level="AgentID")
    assert rows[["cycle", "action", "reward"]].values.tolist() == [[n, 1, 4] for n in (1, 2, 3)]


def test_class_attributes_are_honoured_or_refused():
    class Slow:
        alpha = 0.1

    class Mixed(Slow, Learner):
        pass

    class Counting(Learner):
        def __init__(self, *args):
            super().__init__(*args)
            self.index = 100

    assert DilemmaModel(method=Mixed).players[0]._mind.alpha == 0.1
    Mixed.alpha = 0.2
    assert DilemmaModel(method=Mixed).players[0]._mind.alpha == 0.2
    with pytest.raises(InputError, match="index"):
        DilemmaModel(method=Counting)
    with pytest.raises(InputError, match="when its model is built"):
        BargainingModel().players[0].temperature = 9


def test_an_own_bargainer_explains_itself_truly():
    class Firm(Bargainer):
        def choose(self):
            return 0

    class Pair(BargainingModel):
        player_types = (Firm, Bargainer)

    model = Pair(history=0, rng=1)
    model.players[0].force(1)
    values = ran(model, 50).players[0].values(0)
    why = ran(model, 1).players[0].explain()
    assert (why.cause, why.values) == ("chosen", values)


def test_run_inside_step_is_refused():
    class Nested(DilemmaModel):
        def step(self):
            self.run(10)

    with pytest.raises(InputError, match="run"):
        Nested().step()


def test_an_error_in_a_subclass_keeps_the_cycles_before_it():
    class Fragile(Learner):
        def choose(self):
            return 1 // (150 - self.model.cycle) and 1

    model = DilemmaModel(method=Fragile)
    with pytest.raises(ZeroDivisionError, match="Cycle 150 was cut short"):
        ran(model, 300, every=100)
    assert model_rows(model)[["cycle", "span"]].values.tolist() == [[100, 100], [149, 49]]


def test_reporters_copy_tables_and_survive_an_error():
    model = DilemmaModel(rng=1)
    reporters = {"inverse": lambda m: 1 / (m.cycle - 3)}
    model.datacollector = Collector(model, reporters, {"q": "q_act"})
    with pytest.raises(ZeroDivisionError):
        ran(model, 5, every=1)
    assert list(model_rows(ran(model, 1)).inverse.isna()) == [False, False, True, False]
    first, *_, last = by_cycle(model, "q")[:, 0]
    assert (first != last).any()
    assert mesa.Agent(model).unique_id == 5


def test_a_later_method_leaves_the_first_ones_history_whole():
    model = stepped(DilemmaModel(method="always-C"), 90)
    model.players[0].method = "always-D"
    assert stepped(model, 10).summary()["reward_always-C"] == 2 * 360 / 390


def test_what_would_not_load_is_not_saved(tmp_path):
    game = Game.from_function(lambda action, d, k: action - d)
    game.analyze(players=6)
    model = DilemmaModel(game=game)
    model.running = False
    model.save(tmp_path / "run")
    assert len(load(tmp_path / "run").players) == 4 and not load(tmp_path / "run").running
    for spoil in (
        lambda m: m.players[0].q_act.fill(float("-inf")),
        lambda m: setattr(m, "counts", defaultdict(int)),
        mesa.Agent,
    ):
        spoil(model := DilemmaModel())
        with pytest.raises(InputError, match="Cannot save"):
            model.save(tmp_path / "run")


@pytest.mark.skipif(not hasattr(mesa.Model, "schedule_event"), reason="Mesa 3.3 has no events")
def test_events_do_not_fire_twice_across_a_save(tmp_path):
    class Timed(DilemmaModel):
        def __init__(self, **settings):
            super().__init__(**settings)
            self.fired = []
            self.schedule_event(self.fire, at=50.5)

        def fire(self):
            self.fired.append(self.cycle)

    model = ran(Timed(), 30)
    with pytest.raises(InputError, match="events"):
        model.save(tmp_path / "run")
    ran(model, 30).save(tmp_path / "run")
    assert stepped(Timed.load(tmp_path / "run"), 100).fired == [50]


def test_a_sweep_notices_a_change_in_a_helper(tmp_path):
    def helper():
        return config.value

    class Helped(Learner):
        alpha = 0.3

        def choose(self):
            return helper()

    sweep, config.value = Sweep(trials=2, cycles=5, settings={"method": Helped}), 0
    seed = run_sweep(sweep, tmp_path).trials.seed[0]
    run_sweep(sweep, tmp_path)
    config.value = 1
    with pytest.raises(InputError, match="another sweep"):
        run_sweep(sweep, tmp_path)
    with pytest.raises(InputError, match=r"your own code \(Helped\)"):
        rerun(tmp_path, seed)


def test_trials_may_end_with_different_methods():
    class Converter(Learner):
        def choose(self):
            if self.model.cycle == 1 and self.luck() < 0.5:
                self.model.players[1].method = "always-D"
            return 0

    results = run_sweep(Sweep(trials=20, cycles=5, settings={"method": [Converter, "always-C"]}))
    assert set(results.trials["cooperation_always-D"].fillna(-1)) == {-1, 0}
    assert results.summary["reward_always-D"][0] == 4


def test_a_rerun_that_differs_from_its_row_is_refused(tmp_path):
    seed = run_sweep(Sweep(trials=2, cycles=50), tmp_path).trials.seed[0]
    table = pd.read_csv(tmp_path / "results.csv")
    table.assign(reward=99).to_csv(tmp_path / "results.csv", index=False)
    with pytest.raises(InputError, match="no longer gives"):
        rerun(tmp_path, seed)
