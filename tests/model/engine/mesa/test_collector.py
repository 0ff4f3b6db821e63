"""Users' reporters, `mesa.batch_run`, and users' values in saved runs."""

import pickle

import mesa
import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, agent_rows, by_cycle, memory_of, model_rows, ran, stepped

from dilemmas.agents import Learner
from dilemmas.model import BargainingModel, Collector, DilemmaModel, InputError, load


class Reporting(DilemmaModel):
    def __init__(self, at_start=False, rng=None, **settings):
        super().__init__(rng=1, **settings)
        self.datacollector = Collector(self, {"when": "cycle"}, {"got": "reward"})
        if at_start:
            self.datacollector.collect(self)


def batch(kind, period, **parameters):
    options = {"max_steps": 20, "data_collection_period": period, "display_progress": False}
    return pd.DataFrame(mesa.batch_run(kind, parameters, **options))


@pytest.mark.parametrize("period", [1, 5, -1])
@pytest.mark.parametrize(("kind", "column"), [(DilemmaModel, "reward"), (BargainingModel, "s")])
def test_batch_run_gives_the_models_rows(kind, column, period):
    table = batch(kind, period, seed=[1, 2])
    assert set(table.seed) == {1, 2} and len(table) >= 2 * (20 // period if period > 0 else 1)
    for seed, rows in table.groupby("seed"):
        expected = model_rows(stepped(kind(rng=seed), 21)).set_index("cycle")[column]
        assert list(rows[column]) == list(expected[rows.cycle])


@pytest.mark.parametrize("at_start", [False, True])
def test_batch_run_gives_agents_rows_of_the_same_cycle(at_start):
    table = batch(Reporting, 1, at_start=at_start)
    assert table.cycle.min() == 1 - at_start and (table.when == table.cycle).all()
    played = table[table.cycle > 0].groupby("cycle")
    assert len(played) >= 19 and (played.size() == 4).all()
    assert played.got.mean().equals(played.reward.first().rename("got"))


def test_reading_the_latest_row_at_each_step_works_out_each_row_a_few_times(monkeypatch):
    model, worked_out = DilemmaModel(rng=1), []
    measures = model.world.measures
    monkeypatch.setattr(model.world, "measures", lambda r: worked_out.append(len(r)) or measures(r))
    latest = [stepped(model, 1).datacollector.model_vars["reward"][-1] for _ in range(200)]
    assert sum(worked_out) < 3 * 200 and latest == list(model_rows(model).reward)
    model.players[0].method = "NM"
    assert pd.DataFrame(ran(model, 30).datacollector.model_vars).equals(model_rows(model))


@pytest.mark.parametrize(
    ("reporters", "message"),
    [
        ({"agent_reporters": {"r": "rewrd"}}, "Did you mean 'reward'"),
        ({"model_reporters": {"c": "cycel"}}, "Did you mean 'cycle'"),
        ({"agenttype_reporters": {Learner: {"r": "rewrd"}}}, "Did you mean 'reward'"),
        ({"agenttype_reporters": {"AR": {"r": "reward"}}}, "class"),
        ({"model_reporters": {"cycle": "steps"}}, "already there"),
        ({"model_reporters": {"three": 3}}, "should be an attribute's name"),
    ],
)
def test_a_faulty_reporter_is_named(reporters, message):
    model = DilemmaModel()
    with pytest.raises(InputError, match=message):
        model.datacollector = Collector(model, **reporters)
        model.step()


class Diarist(Learner):
    def __init__(self, *args):
        super().__init__(*args)
        self.diary = {"cycles": []}

    def choose(self):
        self.diary["cycles"].append(self.model.cycle)
        return super().choose()


def test_nested_values_are_copied_and_may_be_missing_in_some_agents():
    model = DilemmaModel(method=[Diarist, "AR"])
    model.datacollector = Collector(model, agent_reporters={"diary": "diary", "with": "partners"})
    assert by_cycle(stepped(model, 2), "diary").tolist() == [
        [{"cycles": [1]}, None],
        [{"cycles": [1, 2]}, None],
    ]
    assert by_cycle(model, "with")[0, 0] == (model.players[1],)


def test_reporters_follow_watch_and_classes():
    class Referee(mesa.Agent):
        whistle = 7

    model, asked = DilemmaModel(method=[Diarist, "AR", Diarist, "AR"], watch=[0, 1]), set()
    Referee(model)
    model.datacollector = Collector(
        model,
        agent_reporters={"index": lambda agent: asked.add(agent.index)},
        agenttype_reporters={Diarist: {"got": "reward"}, Referee: {"whistle": "whistle"}},
    )
    of_class = ran(model, 30, every=10).datacollector.get_agenttype_vars_dataframe
    assert asked == {0, 1}
    assert of_class(Diarist).got.equals(
        agent_rows(model).query("AgentID == 1").reward.rename("got")
    )
    assert of_class(Referee).whistle.to_dict() == {(1, 5): 7, (2, 5): 7, (3, 5): 7}


def test_a_collection_before_the_first_cycle_is_step_0():
    model = pickle.loads(pickle.dumps(stepped(Reporting(at_start=True), 2)))
    assert list(model_rows(model).when) == [0, 1, 2]
    assert list(agent_rows(model).got.xs(0, level="Step")) == [0] * 4


def test_reported_tables_are_saved(tmp_path):
    model = DilemmaModel(rng=1)
    reporters = {"q": "q_act", "did": "action", "best": lambda a: a.q_act.max(), "with": "partners"}
    model.datacollector = Collector(model, None, reporters, None, {Learner: {"s": "state"}})
    ran(model, 30, every=10).save(tmp_path / "run")
    loaded = load(tmp_path / "run")
    assert np.array_equal(by_cycle(loaded, "q")[-1, 2], model.players[2].q_act)
    assert agent_rows(loaded)[["did", "best"]].equals(agent_rows(model)[["did", "best"]])
    assert by_cycle(loaded, "with")[0, 0] == loaded.players[0].partners
    tables = (m.datacollector.get_agenttype_vars_dataframe(Learner) for m in (model, loaded))
    assert next(tables).equals(next(tables))


def test_what_agents_share_is_shared_after_loading(tmp_path):
    class Gossip(Learner):
        def choose(self):
            self.board["posts"][0] += 1
            return int(self.board["posts"][0] % 3 == 0)

    model = DilemmaModel(method=Gossip, rng=1)
    model.board = {"posts": np.zeros(1), 5: (1, [2])}
    model.agents.set("board", model.board)
    ran(model, 10).save(tmp_path / "run")
    loaded = load(tmp_path / "run", [Gossip])
    assert loaded.players[3].board is loaded.board and loaded.board[5] == (1, [2])
    assert memory_of(ran(loaded, 10)) == memory_of(ran(model, 10))
    model.players[0].row = model.players[0].q_act[0]
    with pytest.raises(InputError, match="Gossip.row: it is a view"):
        model.save(tmp_path / "run")


def test_a_version_1_run_keeps_its_users_values():
    """Its script had set model.alpha, which did nothing in that release."""
    loaded = load(ROOT / "tests/fixtures/own-values-v1.dilemmas")
    assert (loaded.own_alpha, loaded.alpha) == (0.1, 0.5)
    assert loaded.players[1].notes == {"seen": [1, ["list", 2]]}
    assert (
        list(model_rows(loaded).when) == [10, 20]
        and list(agent_rows(loaded).who) == [0, 1, 2, 3] * 2
    )
    assert loaded.datacollector.tables == {"events": {"at": [3]}}


def test_reported_sets_hold_the_agents_themselves_and_tables_can_widen():
    model = DilemmaModel()
    model.datacollector = Collector(model, tables={"log": ["x"]})
    model.datacollector.add_table_row("log", {"x": 1})
    reporters = {"set": lambda m: set(m.players), "some": lambda m: m.agents.select(at_most=2)}
    model.datacollector = Collector(model, reporters, tables={"log": ["x", "y"]})
    model.datacollector.add_table_row("log", {"x": 2, "y": 3})
    collected = stepped(model, 1).datacollector.model_vars
    assert collected["set"] == [set(model.players)] and [*collected["some"][0]] == model.players[:2]
    assert model.datacollector.tables["log"] == {"x": [1, 2], "y": [None, 3]}
