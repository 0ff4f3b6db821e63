"""The short import, signatures, printing and other people's names for things."""

import inspect
import pydoc
import re
import subprocess
import sys

import mesa
import pytest
from helpers import ROOT

import dilemmas
from dilemmas import (
    METHODS,
    BargainingModel,
    BargainingSettings,
    DilemmaModel,
    DilemmaSettings,
    Game,
    InputError,
    Learner,
    Method,
    Results,
    Sweep,
    load,
    run_sweep,
)
from dilemmas.agents.common.other_names import SAME, SIMILAR
from dilemmas.model.games.catalogue import GAMES
from dilemmas.model.spaces.catalogue import SPACES, space_of

MODELS = [DilemmaModel, BargainingModel]


def test_the_top_level_has_the_names_of_the_three_library_packages():
    packages = (dilemmas.agents, dilemmas.model, dilemmas.experiments)
    theirs = {name: getattr(package, name) for package in packages for name in package.__all__}
    assert {name: getattr(dilemmas, name) for name in dilemmas.__all__} == theirs
    assert not hasattr(dilemmas, "DilemaModel")


def test_the_version_needs_nothing_heavy(tmp_path, cli):
    code = "import sys, dilemmas; print(dilemmas.__version__); assert 'numpy' not in sys.modules"
    shown = subprocess.check_output([sys.executable, "-c", code], text=True, cwd=tmp_path)
    assert shown == cli("--version")[1]


@pytest.mark.parametrize("kind", MODELS)
def test_the_signature_and_help_show_each_setting_with_its_default(kind):
    shown = inspect.signature(kind).parameters
    names = kind._settings_type.model_fields.keys() - {"seed"}
    assert shown.keys() == names | {"settings", "rng", "watch", "compiled", "kwargs"}
    assert kind._settings_type(**{name: shown[name].default for name in names}).changed() == {}
    page = pydoc.plain(pydoc.render_doc(kind))
    for name in names:
        assert str(shown[name]) in page and f"  {name}: " in kind.__doc__


def test_only_a_given_default_replaces_a_value_in_settings():
    settings = DilemmaModel(alpha=0.1, gamma=0.2).settings
    model = DilemmaModel(settings, alpha=0.5)
    assert (model.alpha, model.gamma) == (0.5, 0.2)


def test_models_and_agents_print_before_and_after_a_cycle():
    model = DilemmaModel(method=["always-C", "always-D"], game="two-by-two", rng=3)
    assert repr(model.players[1]) == "<Learner 2: players[1], always-D>"
    assert "<table" not in model._repr_html_()
    model.step()
    assert repr(model).endswith("seed=3): 2 agents, cycle 1>")
    assert repr(model.players[1]) == "<Learner 2: players[1], always-D, played D for 5>"
    assert "action=1, reward=5.0" in repr(model.players[1].now) == str(model.players[1].now)
    assert "<th>reward</th> <td>2.5</td>" in " ".join(model._repr_html_().split())
    for each in (model.players[0].explain(), model.game.analyze(), BargainingModel().game):
        assert repr(each) == str(each) and "\n" in repr(each)


@pytest.mark.parametrize("kind", [*MODELS, Learner, Results, DilemmaSettings, Game])
def test_a_half_built_object_prints(kind):
    assert kind.__name__ in repr(object.__new__(kind))


def test_long_settings_print_briefly():
    assert len(repr(DilemmaSettings(size=100_000, alpha=[0.1] * 100_000))) < 100


@pytest.mark.parametrize("name", GAMES)
def test_every_game_shows_its_actions(name):
    game = Game.named(name)
    assert game.actions[0] in game._repr_html_().partition("</p>")[2] or name == "commons"


def test_users_text_stays_text_in_jupyter():
    game = Game.from_matrix([[1, 2, 0]] * 3, actions=["<i>", "b", "c"], name="<script>")
    for each in (game, DilemmaModel(game=game), DilemmaSettings(game=game)):
        html = each._repr_html_()
        assert "&lt;script&gt;" in html and "<script" not in html and "<i>" not in html


def test_other_names_give_our_names_and_seeds():
    def sweep(game, *methods):
        settings = {"game": game}
        return run_sweep(Sweep(trials=2, cycles=20, settings=settings, vary={"method": methods}))

    theirs, ours = sweep("IPD", "q_learning"), sweep("prisoners-dilemma", "NM")
    assert theirs.trials.equals(ours.trials)
    assert "combinations of method: 1, trials each: 2" in repr(theirs)
    assert "NM" in str(theirs) and "<td>NM</td>" in theirs._repr_html_()
    mix = DilemmaSettings(method="TFT,Pavlov,ALLD,random").method
    assert mix == ("tit-for-tat", "win-stay-lose-shift", "always-D", "RD")
    assert space_of("watts_strogatz:20,degree=6") == space_of("small-world:20,degree=6")


def test_other_names_lead_to_names_that_exist():
    settings = {*DilemmaSettings.model_fields, *BargainingSettings.model_fields}
    known = {"method": METHODS, "game": GAMES, "space": SPACES}
    for kind, table in (*SAME.items(), *SIMILAR.items()):
        assert set(table) <= set(known.get(kind, settings))


@pytest.mark.parametrize(
    ("kind", "given", "hint"),
    [
        (DilemmaModel, {"game": "Hawk-Dove"}, "'snowdrift' or 'two-by-two' or 'chicken'"),
        (DilemmaModel, {"space": "grid:5x5"}, "mean 'lattice'"),
        (DilemmaModel, {"space": "barabasi-albert:50,2"}, "scale-free:50,degree="),
        (DilemmaModel, {"learning_rate": 0.1}, "mean 'alpha'"),
        (DilemmaModel, {"N": 10}, "mean 'size'"),
        (BargainingModel, {"gamma": 0.1}, "mean 'discount'"),
    ],
)
def test_the_error_for_a_doubtful_name_gives_ours(kind, given, hint):
    with pytest.raises(InputError, match=hint):
        kind(**given)


class Pavlov(Method):
    def choose(self, now):
        return 1


def test_a_users_class_wins_over_another_name_for_ours(tmp_path):
    model = DilemmaModel(method=[Pavlov, "NM", "NM"], place={1: "Pavlov"})
    model.players[2].method = model.players[0].method
    assert [type(agent._mind) for agent in model.players] == [Pavlov] * 3
    model.save(path := tmp_path / "run.dilemmas")
    with pytest.raises(InputError, match="a method of your own, 'Pavlov'"):
        load(path)
    assert type(load(path, [Pavlov]).players[2]._mind) is Pavlov


FOR_SUBCLASSES = {"blank", "play_cycle", "collect_payoff", "end_turn"}


@pytest.mark.parametrize("kind", [DilemmaModel, BargainingModel])
def test_every_public_name_is_in_the_manual(kind):
    manual, model = "".join(page.read_text("utf-8") for page in ROOT.glob("docs/*.md")), kind()
    for ours, mesas in ((model, mesa.Model()), (model.players[0], mesa.Agent(mesa.Model()))):
        names = {name for name in {*dir(ours)} - {*dir(mesas)} if not name.startswith("_")}
        assert {name for name in names if not re.search(rf"[.`]{name}\b", manual)} <= FOR_SUBCLASSES
