"""What a Mesa user would try on a model either works, or is refused."""

import copy
import json
import pickle
import re

import ipyvuetify
import mesa
import numpy as np
import pytest
import solara
from helpers import ROOT, agent_rows, by_cycle, memory_of, model_rows, once_it_plays, ran, stepped

from dilemmas.agents import Bargainer, Learner
from dilemmas.model import BargainingModel, DilemmaModel, InputError, load
from dilemmas.server.forms import links
from dilemmas.server.lessons.lesson import Lesson
from dilemmas.server.sessions.session import Session

FIXTURES = ROOT / "tests/fixtures"
both_schedulers = pytest.mark.parametrize("play", [ran, stepped])


class Defector(Learner):
    alpha = 0.25

    def choose(self):
        return 1


@both_schedulers
@pytest.mark.parametrize(("name", "value"), [("alpha", 0.1), ("method", "NM"), ("noise", 0.2)])
def test_a_setting_given_to_the_model_reaches_every_agent(name, value, play, tmp_path):
    model, built = DilemmaModel(gamma=[0.1, 0.2] * 2, rng=1), {"gamma": [0.1, 0.2] * 2, name: value}
    setattr(model, name, value)
    assert getattr(model, name) == value and model.gamma == (0.1, 0.2, 0.1, 0.2)
    assert memory_of(play(model, 50)) == memory_of(ran(DilemmaModel(**built, rng=1), 50))
    model.save(tmp_path / "run")
    logged = [{"cycle": 0, "what": name, "value": value, "agent": None}]
    assert load(tmp_path / "run").interventions == logged


@pytest.mark.parametrize(
    ("make", "name", "value"),
    [
        (DilemmaModel, "space", "ring:4"),
        (DilemmaModel, "size", 8),
        (DilemmaModel, "observe", "count"),
        (DilemmaModel, "neighbors", "none"),
        (DilemmaModel, "seed", 2),
        (DilemmaModel, "alpha", [0.1] * 3),
        (BargainingModel, "history", 1),
        (BargainingModel, "temperature", 1),
    ],
)
def test_what_cannot_change_says_so(make, name, value):
    with pytest.raises(InputError, match=name):
        setattr(make(rng=1), name, value)


def test_a_subclass_may_keep_its_arguments_but_not_hide_a_setting():
    class Keeps(DilemmaModel):
        def __init__(self, size, space):
            super().__init__(size=size, space=space)
            self.size, self.space = size, space

    class Hides(DilemmaModel):
        alpha = 0.1

    class Early(DilemmaModel):
        def __init__(self):
            self.alpha = 0.1
            super().__init__()

    assert Keeps(6, "ring:6").size == 6
    for kind in (Hides, Early):
        with pytest.raises(InputError, match=r"__init__\(alpha="):
            kind()


@pytest.mark.parametrize("make", [DilemmaModel, BargainingModel])
@pytest.mark.parametrize(
    "attempt",
    [
        lambda m: m.reset_rng(3),
        lambda m: m.reset_randomizer(3),
        lambda m: type(m)(rng=1, seed=2),
        lambda m: m.agents.remove(m.players[0]),
        lambda m: m.agents.discard(m.players[0]),
        lambda m: m.agents.clear(),
        lambda m: m.agents.select(at_most=1, inplace=True),
        lambda m: m.agents_by_type[type(m.players[0])].remove(m.players[0]),
        lambda m: m.deregister_agent(m.players[0]),
        lambda m: m.remove_all_agents(),
        lambda m: type(m.players[0])(m, len(m.players)),
        lambda m: type(m.players[0])(m, 0),
        lambda m: type(m.players[0]).create_agents(m, 2),
    ],
)
def test_a_refusal_changes_nothing(make, attempt):
    for model in (make(rng=1), pickle.loads(pickle.dumps(make(rng=1)))):
        with pytest.raises(InputError):
            attempt(model)
        assert list(model.agents) == model.players
        assert memory_of(stepped(model, 5)) == memory_of(ran(make(rng=1), 5))


def test_selections_and_other_agents_are_free_to_change():
    model = DilemmaModel()
    for some in (model.agents.select(), copy.copy(model.agents), model.agents.shuffle()):
        some.remove(model.players[0])
        assert len(some) == 3
    mesa.Agent(model).remove()
    assert len(model.agents) == 4


def test_the_order_of_agents_does_not_part_the_schedulers():
    class Tosser(Learner):
        def choose(self):
            return self.random.randrange(2)

    slow, fast = DilemmaModel(method=Tosser, rng=1), DilemmaModel(method=Tosser, rng=1)
    slow.agents.sort("index", inplace=True)
    assert memory_of(stepped(slow, 20)) == memory_of(ran(fast, 20))


def test_running_false_ends_a_run():
    class Quitter(Learner):
        def choose(self):
            self.model.running = self.model.cycle < 37
            return 0

    class Brief(DilemmaModel):
        def step(self):
            super().step()
            self.running = self.cycle < 37

    for model in (DilemmaModel(method=Quitter), Brief()):
        assert ran(model, 1000).cycle == model_rows(model).span.sum() == 37
        with pytest.warns(UserWarning, match="No cycle is played"):
            assert ran(model, 10).cycle == 37
        assert "has stopped at cycle 37" in Session(model).answer({"do": "step"})["error"]["text"]


def test_running_false_from_another_thread_leaves_a_whole_model():
    model = ran(DilemmaModel(rng=1, watch=[]), 1)
    once_it_plays(model, lambda: setattr(model, "running", False))
    model.run(10**11)
    assert memory_of(model) == memory_of(ran(DilemmaModel(rng=1), model.cycle))


@pytest.mark.parametrize("placed", [0.9, 0.5])
def test_place_overrides_a_class_which_overrides_the_model(placed):
    model = DilemmaModel(method=[Defector, Defector, "AR"], place={0: {"alpha": placed}})
    assert model.alpha == (placed, 0.25, 0.5)


def test_a_subclassed_agent_keeps_its_method():
    model = DilemmaModel(method=[Defector, "AR"])
    for owner in (model, model.players[0]):
        with pytest.raises(InputError, match="cannot become a Defector, or stop being one"):
            owner.method = "always-C"
    assert model.method == ("Defector", "AR") and not model.interventions


def test_a_share_too_small_for_one_agent_is_refused():
    with pytest.raises(InputError, match="always-D gives it none of the 4 agents.* 0.25"):
        DilemmaModel(method="AR=0.9,always-D=0.1")
    with pytest.raises(InputError, match="noise 0.1 gives it none"):
        DilemmaModel(noise={0: 0.99, 0.1: 0.01})
    assert DilemmaModel(method="AR=1,always-D=0").method == "AR"


def test_a_released_run_with_such_a_share_opens():
    old = load(FIXTURES / "unmet-share-v1.dilemmas")
    assert memory_of(ran(old, 50)) == memory_of(ran(DilemmaModel(rng=7), 100))


@pytest.mark.parametrize(
    ("link", "reward"), json.loads((FIXTURES / "links-v1.json").read_text()).items()
)
def test_released_links_give_the_runs_that_they_gave(link, reward):
    settings = links.settings_in(link)
    kind = BargainingModel if "bargain" in link else DilemmaModel
    means = stepped(kind(settings), 300).summary()
    assert means.get("reward", means.get("reward1")) == reward
    assert links.settings_in(links.fragment_of(settings)) == settings


@both_schedulers
def test_a_rule_that_ignores_its_tables_has_no_mode(play):
    model = play(DilemmaModel(method=[Defector, "NR", "NR", "NR"], rng=1), 60)
    why, means = model.players[0].explain(), model.summary()
    assert (model.players[0].mode, why.mode, why.conditions) == (None, None, ())
    assert "its own rule chose D" in str(why) and "q_act" not in str(why)
    assert means["nr_share"] == 1 and np.isnan(means["condition1"])
    assert agent_rows(model).xs(1, level="AgentID")[["mode", "condition2"]].isna().all().all()


def greedy(agent):
    return int(agent.q_act[agent.state].argmax())


@pytest.mark.parametrize(
    "members",
    [
        {"choose": lambda self: Learner.choose(self)},
        {"choose": lambda self: greedy(self)},
        {"choose": (lambda wrapped: lambda self: wrapped(self))(greedy)},
        {"choose": lambda self: 1, "method": "AR"},
    ],
)
def test_a_rule_that_uses_its_method_keeps_its_mode(members):
    model = ran(DilemmaModel(method=type("Own", (Learner,), members), rng=1), 20)
    assert model.players[0].mode in ("NR", "DR") and len(model.players[0].explain().conditions) == 2


@pytest.mark.filterwarnings("ignore:New partners")
@both_schedulers
def test_new_partners_leave_the_past_as_it_was(play):
    methods = ["grim", "always-D", "always-C", "tit-for-tat", "always-C"]
    model = play(DilemmaModel(space="ring:5", method=methods), 3)
    grim, _, _, copier, _ = model.players
    grim.partners, copier.partners = [2, 4], [1]
    assert (grim.state_name(grim.state), copier.state_name(copier.state)) == ("D|DC", "C|D")
    assert by_cycle(play(model, 1), "action")[-1].tolist() == [1, 1, 0, 1, 0]


@pytest.mark.parametrize(
    ("space", "expected"),
    [
        ("small-world:20,rewire=0.02", "count"),
        ("random:8,degree=2", "count"),
        ("small-world:20,rewire=0", "joint"),
        ("random-regular:20", "joint"),
        ("lattice:1x30,radius=2,torus=false", "joint"),
        ("lattice:1x30,radius=3,torus=false", "count"),
    ],
)
def test_the_seed_never_decides_what_agents_observe(space, expected):
    assert {DilemmaModel(space=space, rng=seed).observe for seed in range(20)} == {expected}


def test_the_cases_of_a_lesson_and_the_sides_of_a_comparison_observe_alike():
    words = dict.fromkeys(["title", "question", "predict", "notice", "answer"], "words")
    lesson = Lesson(**words, cases=[{"label": "4"}, {"label": "8", "settings": {"size": 8}}])
    assert [DilemmaModel(lesson.preset(case)).observe for case in lesson.cases] == ["count"] * 2
    session = Session()
    session.answer({"do": "page", "name": "compare"})
    for size, expected in ((8, "count"), (3, "joint")):
        session.answer({"do": "set", "name": "B", "value": {"size": size}})
        assert [run.model.observe for run in session.page().runs.values()] == [expected] * 2


def test_step_works_again_after_an_exception():
    """In Mesa 3.5.0 and 3.5.1 it does nothing for ever, so pyproject.toml excludes them."""
    model = DilemmaModel()
    model.players[0].choose = lambda: 1 // (model.cycle - 1) and 1
    with pytest.raises(ZeroDivisionError):
        model.step()
    assert stepped(model, 3).cycle == 4


def test_keeping_an_argument_leaves_what_was_placed():
    class Keeps(DilemmaModel):
        def __init__(self, alpha, method):
            super().__init__(alpha=alpha, method=method, place={0: {"alpha": 0.9}})
            self.alpha, self.method = alpha, method

    model = Keeps(0.2, ["AR", Defector, "NM"])
    assert model.alpha == (0.9, 0.25, 0.2) and not model.interventions
    with pytest.raises(InputError, match="alpha"):
        model.alpha = [0.1, 0.2, 7]
    model.alpha = [0.9, 0.25, 0.3]
    assert model.alpha == (0.9, 0.25, 0.3) and len(model.interventions) == 1


def test_an_agents_class_cannot_hide_a_setting_of_the_model():
    with pytest.raises(InputError, match="initial_q"):
        DilemmaModel(method=type("Hopeful", (Learner,), {"initial_q": 50}))
    hot = type("Hot", (Bargainer,), {"temperature": 50})
    with pytest.raises(InputError, match="temperature"):
        type("Pair", (BargainingModel,), {"player_types": (hot, Bargainer)})()


@pytest.mark.skipif(not hasattr(mesa.Model, "scenario"), reason="Mesa 3.3 has no scenarios")
def test_a_scenario_gives_the_seed():
    from mesa.experimental.scenarios import Scenario

    assert DilemmaModel(scenario=Scenario(rng=5)).seed == 5


def test_batch_run_keeps_seeds_that_are_given_as_a_parameter():
    class Seeded(DilemmaModel):
        def step(self):
            seeds.append(self.settings.seed)
            super().step()

    seeds = []
    mesa.batch_run(Seeded, {"seed": [5, 6]}, max_steps=1, display_progress=False)
    assert set(seeds) == {5, 6}


def test_the_manuals_mesa_page_runs_and_its_app_steps_and_resets():
    names = {}
    section = (ROOT / "docs/inspecting.md").read_text("utf-8").partition("## With Mesa")[2]
    for code in re.findall(r"^```python\n(.*?)^```", section, re.M | re.S):
        exec(code, names)
    assert {(row["method"], row["seed"]) for row in names["rows"]} == {
        (method, seed) for method in ("NM", "AR") for seed in range(3)
    }
    _, page = solara.render(solara.AppLayout(children=[names["page"]]), handle_error=False)
    for button, cycle in (("Step", 1), ("Reset", 0)):
        page.find(ipyvuetify.Btn, children=[button]).widget.click()
        shown = str([each.children for each in page.find(ipyvuetify.Html).widgets])
        assert re.search(rf"'(Step|Time): {cycle}\b", shown), button
    page.close()


def test_a_subclass_may_use_the_obvious_private_names():
    class Mine(DilemmaModel):
        def __init__(self):
            super().__init__(rng=1)
            self._clock = self._timeline = self._members = self._log = self._past = 0

    assert memory_of(stepped(Mine(), 3)) == memory_of(stepped(DilemmaModel(rng=1), 3))
