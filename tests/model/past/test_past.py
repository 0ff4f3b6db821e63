"""The past, played again: against what was seen while it happened."""

import copy
import pickle
import random

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, agent_rows, by_cycle, memory_of, model_rows, ran, stepped

from dilemmas.agents import C, D, InputError, Learner, Memory, Method, rules
from dilemmas.model import BargainingModel, Collector, DilemmaModel, NoPast, load
from dilemmas.model.past import checkpoints
from dilemmas.model.past.timeline import timeline_of

pytestmark = pytest.mark.filterwarnings("ignore:New partners")


@pytest.fixture(params=["from the start", "with checkpoints"])
def either_way(request, monkeypatch):
    if request.param == "with checkpoints":
        monkeypatch.setattr(checkpoints, "PLAY_A_CHECKPOINT", 0)


def interpreted(model):
    """Replays then need no loop of their own."""
    model.compiled = False
    return model


def winding(model, seen):
    """A run with every kind of change. `seen` gets the model as it was, by cycle."""
    first, second = model.players[:2]
    table = first.q_act
    changes = [
        lambda: setattr(second, "alpha", 0.1),
        lambda: table.__setitem__(3, [9, -9]),
        lambda: (first.force("D"), setattr(model, "game", "coordination")),
        lambda: (first.q_recog.fill(2), setattr(second, "method", "ewa")),
        lambda: second.attraction.__setitem__(0, 5.0),
        lambda: setattr(first, "partners", [1, 2]),
    ]
    for change in changes:
        for _ in range(7):
            model.step()
            seen[model.cycle] = [agent.explain() for agent in model.players]
        change()
        seen["after", model.cycle] = copy.deepcopy(model)
    return model


def test_any_past_cycle_is_as_it_was(either_way):
    seen = {}
    model = stepped(winding(interpreted(DilemmaModel(rng=1)), seen), 3)
    for cycle in range(1, 43, 3):
        assert [agent.explain(cycle) for agent in model.players] == seen[cycle]
    for cycle in range(7, 43, 7):
        past, then = model.at(cycle), seen["after", cycle]
        assert memory_of(past) == memory_of(then) and past.interventions == then.interventions
        pd.testing.assert_frame_equal(agent_rows(past), agent_rows(then))
        assert past.players[0].explain(5) == seen[5][0]
        assert memory_of(stepped(past, 4)) == memory_of(stepped(then, 4))
    assert model.cycle == 45 and model.at(0).cycle == 0


@pytest.mark.usefixtures("compiled")
def test_writes_into_tables_are_logged_once_and_saved(tmp_path):
    model = ran(DilemmaModel(rng=1), 10)
    model.players[2].q_act[1, D] = 7
    assert model.interventions == [
        {"cycle": 10, "what": "q_act", "value": {"at": [1, 1], "to": 7.0}, "agent": 2}
    ]
    ran(model, 10).save(tmp_path / "run")
    assert len(model.interventions) == 1
    for other in (load(tmp_path / "run"), pickle.loads(pickle.dumps(model))):
        assert other.at(10).players[2].q_act[1, D] == 7
        assert memory_of(other.at(15)) == memory_of(model.at(15))


@pytest.mark.usefixtures("compiled")
def test_a_past_has_its_rows_and_its_reporters():
    model = DilemmaModel(rng=1)
    model.datacollector = Collector(model, model_reporters={"best": lambda m: m.players[0].reward})
    past = ran(model, 100, every=10).at(25)
    assert model_rows(past)["cycle"].tolist() == [10, 20, 25]
    assert model_rows(past)["best"][:2].tolist() == model_rows(model)["best"][:2].tolist()
    assert past.summary() == pytest.approx(ran(DilemmaModel(rng=1), 25).summary())


@pytest.mark.usefixtures("compiled")
def test_checkpoints_are_few_and_change_no_result(monkeypatch):
    monkeypatch.setattr(checkpoints, "PLAY_A_CHECKPOINT", 0)
    model = DilemmaModel(rng=1)
    for _ in range(200):
        model.run(10, every=10)
    cycles = [each.cycle for each in timeline_of(model).checkpoints]
    assert len(cycles) == checkpoints.MOST + 1 and np.diff(cycles).max() < 300
    assert memory_of(model.at(1234)) == memory_of(ran(DilemmaModel(rng=1), 1234))
    assert memory_of(model) == memory_of(ran(DilemmaModel(rng=1), 2000))


# Where it cannot be played again

OUTSIDE = random.Random(1)


class Unseeded(Learner):
    def choose(self):
        return OUTSIDE.random() < 0.5


class Tired(Learner):
    def __init__(self, *args):
        super().__init__(*args)
        self.moves = 0

    def choose(self):
        self.moves += 1
        return super().choose() if self.moves % 5 or self.random.random() < 0.5 else D


class Meddling(DilemmaModel):
    def __init__(self, period):
        super().__init__(rng=1)
        self.period = period

    def step(self):
        if self.cycle % self.period == 0:
            self.players[0].force("D")
        super().step()
        self.players[1].q_act[0] += 1


@pytest.mark.parametrize("build", [lambda: DilemmaModel(method=[Tired, "AR"]), lambda: Meddling(3)])
def test_a_subclass_with_state_of_its_own_is_played_again(build, either_way):
    model = interpreted(build())
    seen = [stepped(model, 1).players[0].explain() for _ in range(20)]
    assert [model.players[0].explain(cycle) for cycle in (1, 7, 20)] == [seen[0], seen[6], seen[19]]
    assert model.players[0].history()["played"].tolist() == [why.action for why in seen]


@pytest.mark.parametrize(
    "ask", [lambda model: model.at(5), lambda model: model.what_if(5, "alpha", 0.1, until=8)]
)
def test_a_past_that_did_not_happen_is_never_shown(ask):
    model = stepped(interpreted(DilemmaModel(method=[Unseeded, "AR"], rng=1)), 30)
    with pytest.raises(NoPast, match="turns out otherwise"):
        ask(model)


def test_a_past_that_answers_alone_do_not_explain_is_never_shown():
    class Scribbler(Learner):
        def choose(self):
            self.q_act[self.state] += OUTSIDE.random()
            return super().choose()

    model = stepped(interpreted(DilemmaModel(method=[Scribbler, "AR"], rng=1)), 30)
    for ask in (lambda agent: agent.explain(5), lambda agent: agent.history(3, 6)):
        with pytest.raises(NoPast, match="turns out otherwise"):
            ask(model.players[1])
    assert model.players[1].policy().table["visits"].isna().all()


def test_a_write_by_a_reporter_and_a_changed_constant_are_caught():
    model = interpreted(DilemmaModel(rng=1))
    model.datacollector = Collector(model, {"reset": lambda m: m.players[0].q_act.fill(0)})
    with pytest.raises(NoPast):
        stepped(model, 20).at(10)
    odds = [0.2]

    class Coin(Method):
        def choose(self, now):
            return int(now.luck < odds[0])

    model = stepped(interpreted(DilemmaModel(method=[Coin, "AR"], rng=1)), 30)
    odds[0] = 0.9
    with pytest.raises(NoPast):
        model.at(10)


class Moody(Learner):
    mood = C

    def choose(self):
        return self.mood

    def learn(self):
        pass


def test_a_run_that_ends_alike_but_went_otherwise_is_caught():
    model = interpreted(DilemmaModel(method=[Moody, "tit-for-tat"]))
    for mood in (C, D, C):
        model.players[0].mood = mood
        stepped(model, 5)
    with pytest.raises(NoPast):
        model.at(7)
    assert "".join(model.players[0].history()["played"]) == "CCCCCDDDDDCCCCC"


def test_code_that_was_swapped_in_for_a_while_is_caught(monkeypatch):
    model = stepped(interpreted(DilemmaModel(rng=1)), 5)
    with monkeypatch.context() as patch:
        patch.setattr(Learner, "choose", lambda self: D)
        stepped(model, 10)
    with pytest.raises(NoPast):
        stepped(model, 5).at(10)


def test_a_slice_that_is_held_is_watched_and_any_number_is_written_again():
    model = stepped(interpreted(DilemmaModel(rng=1)), 5)
    column = model.players[0].q_act[:, C]
    [agent.q_act.max() for agent in model.players]
    stepped(model, 5)
    assert list(timeline_of(model).shadow.agents) == [0]
    column[:] = -np.inf
    assert stepped(model, 10).players[0].history(11)["played"].eq("D").all()
    model.interventions.clear()
    assert len(model.interventions) == 1


def test_a_format_1_file_has_a_past_only_from_where_it_was_saved():
    model = load(ROOT / "tests/fixtures/bargaining-v1.dilemmas")
    saved_at = model.cycle
    with pytest.raises(NoPast, match="format 1"):
        model.at(saved_at - 1)
    why = stepped(model, 2).players[0].explain()
    assert stepped(model, 3).players[0].explain(saved_at + 2) == why
    assert model.players[0].history()["cycle"].tolist() == [*range(saved_at + 1, saved_at + 6)]


def test_an_attribute_of_a_users_may_be_called_history(tmp_path):
    model = DilemmaModel()
    model.players[0].history, model.policies = [1, 2], "strict"
    model.save(tmp_path / "run")
    assert (load(tmp_path / "run").players[0].history, load(tmp_path / "run").policies) == (
        [1, 2],
        "strict",
    )


def test_cycles_that_there_are_not():
    model = DilemmaModel()
    with pytest.raises(InputError, match="Nothing has happened"):
        model.players[0].history()
    stepped(model, 5)
    for ask in (lambda: model.at(6), lambda: model.at(1.5), lambda: model.players[0].explain(0)):
        with pytest.raises(InputError, match="ycle"):
            ask()
    with pytest.raises(InputError, match="comes after"):
        model.players[0].history(4, 2)


# Histories


@pytest.mark.usefixtures("compiled")
def test_a_history_is_every_cycles_explanation_for_an_agent_that_nobody_watched():
    model = ran(DilemmaModel(noise=0.1, watch=[], rng=1), 300)
    history = model.players[2].history(101, 250)
    live = stepped(DilemmaModel(noise=0.1, rng=1), 100)
    for row in history.to_dict("records"):
        why = stepped(live, 1).players[2].explain()
        assert row == {
            **{name: getattr(why, name) for name in ("cycle", "method", "state", "next_state")},
            **{name: getattr(why, name) for name in ("cause", "reward", "mode", "evaluation")},
            **{f"chance_{name}": chance for name, chance in why.probabilities.items()},
            **{f"condition{n}": each.holds for n, each in enumerate(why.conditions, 1)},
            **{"action": "CD".index(why.action), "played": why.action, "lambda": why.bonus},
            **{"q_act_before": why.q_act.before, "q_act": why.q_act.after},
            **{"q_recog_before": why.q_recog.before, "q_recog": why.q_recog.after},
        }
    assert len(history) == 150


class Tally(Method):
    defections = Memory(0)

    def choose(self, now):
        return C

    def learn(self, now):
        self.defections += now.defectors


def test_a_history_follows_changes_of_method_partners_and_sitting_out():
    settings = {"space": "matching:5", "method": {Tally: 0.6, "RD": 0.4}, "watch": "all"}
    model = interpreted(DilemmaModel(**settings, selection="fermi:mutation=0.2,every=3", rng=1))
    history = stepped(model, 60).players[1].history()
    rows = agent_rows(model).xs(2, level="AgentID")
    for name in ("method", "action", "reward"):
        assert history[name].astype(str).tolist() == rows[name].astype(str).tolist()
    assert set(history["cause"]) == {"chosen", "sat out"} and "q_act" not in history
    played = history[history["cause"] == "chosen"]
    assert (played["defections"].notna() == (played["method"] == "Tally")).all()
    assert (played["chance_D"].dropna() == 0.5).all()


def test_a_bargainers_history():
    model = ran(interpreted(BargainingModel(rng=1, watch="all")), 50, every=1)
    history = model.players[1].history()
    assert history["reward"].tolist() == by_cycle(model, "reward")[:, 1].tolist()
    why = model.players[1].explain(50)
    assert tuple(history.iloc[-1][["chance_1", "chance_2"]]) == why.probabilities


# Policies


@pytest.mark.parametrize(
    ("after_cc_cd_dc_dd", "name"),
    [
        ("CDCD", "tit-for-tat"),
        ("CDDC", "win-stay-lose-shift"),
        ("CDDD", "grim"),
        ("DDDD", "always-D"),
        ("DCCC", None),
    ],
)
@pytest.mark.parametrize("observe", ["joint", "count"])
def test_a_table_is_named_for_the_strategy_that_it_holds(after_cc_cd_dc_dd, name, observe):
    agent = DilemmaModel(size=2, observe=observe).players[0]
    assert agent.policy().verdict == "It has no preferences yet."
    agent.q_act[:] = [[move == "C", move == "D"] for move in after_cc_cd_dc_dd]
    policy = agent.policy()
    assert (policy.name, "".join(policy.table["action"])) == (name, after_cc_cd_dc_dd)
    assert policy.table["chance"].tolist() == pytest.approx([1 / (1 + np.exp(-1))] * 4)


def test_a_policy_counts_visits_and_goes_by_the_states_that_matter():
    model = ran(DilemmaModel(game=[[3, 0], [5, 1]], method="NM", alpha=0.1, rng=1), 3000)
    agent = model.players[0]
    visits = agent.history()["state"].value_counts()
    assert agent.policy().table["visits"].to_dict() == visits[visits > 0].to_dict()
    assert agent.policy(since=2900).table["visits"].sum() == 100
    names = [each.policy().name or "no known strategy" for each in model.players]
    assert model.policies().to_dict() == {name: names.count(name) for name in names}


def test_a_rule_that_fits_several_strategies_is_not_named():
    model = interpreted(DilemmaModel(method=["epsilon-greedy:epsilon=0", "always-C"]))
    policy = stepped(model, 20).players[0].policy()
    assert policy.name is None and "always-C, tit-for-tat" in policy.verdict
    assert "In C|C it plays C (20 visits, 100.0% sure)." in str(policy)
    assert model.policies().to_dict() == {"no known strategy": 1, "always-C": 1}


# What if


def test_one_defection_spreads_along_a_line_of_grim_agents():
    model = stepped(interpreted(DilemmaModel(space=nx.path_graph(8), method="grim")), 14)
    found = model.what_if(10, "force", "D", agent=0)
    assert found.parted_at == 10 and found.affected["first_cycle"].tolist() == [10, 11, 12, 13, 14]
    assert found.spread["distance"].tolist() == [0, 1, 2, 3, 4]
    assert found.spread["differing"].tolist() == [1, 1, 3, 4, 5]
    assert "5 of 8 agents have moved differently, up to 4 links away" in str(found)
    assert model.what_if(10, "force", "C", agent=0).parted_at is None
    assert not model.interventions


def test_in_another_future_a_models_own_code_acts_on_what_happens_there():
    class Punishing(DilemmaModel):
        def step(self):
            super().step()
            if self.players[0].action == D:
                self.players[1].force("D")

    model = stepped(interpreted(Punishing(method=["always-C"] * 2)), 2)
    model.players[0].force("D")
    assert stepped(model, 6).summary()["cooperation"] == 14 / 16
    assert model.what_if(3, "force", "C", agent=0).changed.summary()["cooperation"] == 1


@pytest.mark.usefixtures("compiled")
def test_both_futures_are_the_runs_that_they_claim_to_be():
    def run(alpha_at_20, cycles):
        model = ran(DilemmaModel(rng=1), 19)
        if alpha_at_20:
            model.players[1].alpha = alpha_at_20
        ran(model, 21).noise = 0.05
        return ran(model, cycles - 40, every=1)

    found = run(None, 100).what_if(20, "alpha", 0.05, agent=1, until=150)
    actual, changed = run(None, 150), run(0.05, 150)
    assert (memory_of(found.actual), memory_of(found.changed)) == (
        memory_of(actual),
        memory_of(changed),
    )
    differs = (by_cycle(actual, "action") != by_cycle(changed, "action")).sum(axis=1)
    assert found.spread["differing"].tolist() == differs[19:].tolist() and differs.any()
    assert found.changed.players[1].explain(60) == changed.players[1].explain(60)


@pytest.mark.parametrize("play", [ran, stepped])
@pytest.mark.parametrize("in_place", [False, True], ids=["patched", "reloaded"])
def test_a_past_is_refused_once_an_equation_is_replaced(play, in_place, monkeypatch):
    """IPython's autoreload swaps the code inside a function."""
    model = play(DilemmaModel(rng=1), 60)
    before = model.at(40).players[0].q_act.copy()
    with monkeypatch.context() as patch:
        if in_place:
            patch.setattr(rules.self_evaluation, "__code__", selfish.__code__)
        else:
            patch.setattr(rules, "self_evaluation", selfish)
        with pytest.raises(NoPast, match="turns out otherwise"):
            model.at(40)
    assert np.array_equal(model.at(40).players[0].q_act, before)


def selfish(reward, bonus):
    return reward
