"""The short cuts for large models and wide sweeps change no result."""

import copy
import pickle
import re
import tracemalloc

import mesa
import pandas as pd
import pytest
from helpers import ran, stepped, tables_of

from dilemmas.agents import InputError, Learner
from dilemmas.experiments import Sweep, run_sweep, trials
from dilemmas.experiments.sweeps import workers
from dilemmas.model import DilemmaModel, DilemmaSettings, limits
from dilemmas.model.dilemma import CROWD
from dilemmas.model.engine.mesa.overrides import agents_in_python
from dilemmas.model.engine.restarting import always_starts_alike
from dilemmas.model.engine.state.society import Society
from dilemmas.model.society.rewiring import DropDefectors
from dilemmas.model.spaces.links import Links
from dilemmas.model.worlds.dilemma import DilemmaWorld


def crowd():
    return DilemmaModel(space=f"ring:{CROWD},degree=4", rng=1)


def test_a_crowd_runs_without_mesa_agents_and_has_them_when_asked():
    model = ran(crowd(), 3)
    past, changed = model.at(2), model.what_if(2, "force", "D", agent=0).changed
    assert "players" not in vars(changed) and model.alpha == 0.5
    assert "players" not in vars(model) | vars(past) and "cycle 3" in repr(model)
    for each in (copy.deepcopy(model), pickle.loads(pickle.dumps(model)), model):
        assert [agent.unique_id for agent in each.agents] == [*range(1, CROWD + 1)]
        assert list(each.agents) == each.players
    assert tables_of(stepped(past, 1)).tobytes() == tables_of(model).tobytes()


def test_every_way_to_a_crowds_agents_finds_them():
    assert crowd().agent_types == [Learner]
    assert len(crowd().agents_by_type[Learner]) == CROWD
    assert mesa.Agent(crowd()).unique_id == CROWD + 1
    with pytest.raises(InputError, match="cannot leave"):
        crowd().remove_all_agents()
    with pytest.raises(InputError, match="cannot leave"):
        (agents := crowd().agents).remove(next(iter(agents)))


def test_a_crowd_notices_a_patched_learner(monkeypatch):
    model = crowd()
    monkeypatch.setattr(Learner, "choose", lambda self: 1)
    assert agents_in_python(model) == {index: {"choose"} for index in range(CROWD)}


def test_a_refused_group_is_told_the_true_limit():
    with limits.limited_to(limits.Limits(8 * 2**20, 10**6)):
        with pytest.raises(InputError, match="observe='share'") as refusal:
            DilemmaModel(size=1000)
        most = int(re.search(r"up to (\d+)", str(refusal.value))[1])
        assert DilemmaModel(size=most).size == most
        assert DilemmaModel(size=most + 3, observe="share").size == most + 3
        with pytest.raises(InputError, match=f"up to {most}"):
            DilemmaModel(size=most + 3)


@pytest.mark.parametrize("settings", [{"size": 7000}, {"size": 10_000, "observe": "share"}])
def test_large_groups_fit_the_default_limit(settings):
    assert DilemmaWorld.estimate(DilemmaSettings(**settings)).memory <= 4 * limits.GB


def test_a_group_past_the_stated_limit_is_refused():
    with pytest.raises(InputError, match="up to 10,000 agents"):
        DilemmaModel(size=10_001, observe="share")


def test_building_a_group_stays_within_its_estimate():
    DilemmaModel()
    tracemalloc.start()
    model = DilemmaModel(size=1500, observe="share")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak <= model.world.memory


@pytest.mark.parametrize(
    ("settings", "worlds"),
    [
        ({}, 0),
        ({"method": ["AR", "AR:gamma=0.9", "AR", "AR"], "place": {0: {"alpha": 1}}}, 0),
        ({"start": "D", "temperature_decay": 0.9}, 0),
        ({"method": {"AR": 0.5, "AR:gamma=0.9": 0.5}}, 23),
    ],
)
@pytest.mark.usefixtures("compiled")
def test_settings_that_share_a_world_give_the_same_numbers(settings, worlds, monkeypatch):
    def played():
        vary = {"alpha": [0.1, 0.9], "gamma": [0.2, 0.5, 0.8], "noise": [0.0, 0.1]}
        return run_sweep(Sweep(trials=2, cycles=60, settings=settings, vary=vary), workers=1).trials

    built, world_of = [], trials.world_of
    monkeypatch.setattr(trials, "world_of", lambda *given: built.append(1) or world_of(*given))
    together = played()
    assert len(built) == worlds
    monkeypatch.setattr(workers, "_JOBS_A_BUNDLE", 1)
    pd.testing.assert_frame_equal(together, played(), check_exact=True)


@pytest.mark.parametrize(
    "settings",
    [{}, {"game": "pricing"}, {"space": "matching:4"}, {"game": "commons"}],
)
def test_the_estimate_knows_which_trials_build_a_new_world(settings):
    settings = DilemmaSettings(seed=1, **settings)
    is_rebuilt = not always_starts_alike(DilemmaWorld(settings))
    assert is_rebuilt == (DilemmaWorld.estimate(settings).start_work > 10_000)


def test_a_hub_whose_degree_leaps_gets_just_its_own_table():
    society = Society({"rewiring": DropDefectors()})
    star = Links.from_edges(9000, [(0, leaf + 1) for leaf in range(8000)])
    steady, leaping = (society.degrees_for(star, 3, star.degrees - by) for by in (1, 2000))
    assert {7999, 8000, 8001} <= {*steady} and [*leaping[leaping > 100]] == [8000]
