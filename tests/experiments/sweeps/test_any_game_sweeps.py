"""Sweeps, commands and PettingZoo with games of more actions, two roles or a state."""

from pathlib import Path

import pandas as pd
import pytest
from pettingzoo.test import parallel_api_test

from dilemmas.agents.common.errors import InputError
from dilemmas.cli.loading import load_files
from dilemmas.experiments import Sweep, run_sweep
from dilemmas.experiments.environment import SeatsEnv
from dilemmas.experiments.sweep_figures import figures_of
from dilemmas.model import Game
from dilemmas.model.games.catalogue import GAMES, parameters_of
from dilemmas.model.loaded import LOADED

WELL = '''
from dilemmas.agents import Memory, Parameter
from dilemmas.model import StageGame

class Well(StageGame):
    """It pays what is left."""

    actions = ("sip", "gulp")
    K = Parameter(1.0)
    water = Memory(100.0, "Water left")

    def payoff(self, now, action):
        return self.water

    def move_on(self, now):
        self.water -= self.K
'''


@pytest.fixture
def well(tmp_path):
    (tmp_path / "well.py").write_text(WELL)
    yield "--load-methods", "well.py"
    LOADED.clear()


@pytest.mark.parametrize("game", [name for name in GAMES if parameters_of(name)])
def test_every_parameter_of_a_game_is_an_axis(game):
    for name, declared in parameters_of(game).items():
        start = declared.start
        value = not start if isinstance(start, bool) else start + 1 if start > 1 else start / 2
        value += isinstance(value, int) and value == start
        if name == "self_play" and len(Game.named(game).action_names()) > 1:
            continue
        (cell,) = Sweep(settings={"game": game}, vary={f"game.{name}": [value]}).cells
        (written,) = Sweep(settings={"game": Game.named(game, **{name: value})}).cells
        assert cell.key == written.key and cell.values == {f"game.{name}": value}


def test_matrices_in_a_sweep_file(cli):
    Path("pd.toml").write_text("matrix = [[7, 0], [9, 1]]")
    Path("s.toml").write_text("""
        trials = 1
        cycles = 10
        [settings]
        method = "always-C"
        [vary]
        game = [[[3, 0], [5, 1]], "4,0;5,1", { matrix = [[6, 0], [8, 1]] }, "pd.toml", "chicken"]
    """)
    assert cli("sweep", "s.toml", "--out", "a")[0] == 0
    rows = pd.read_csv("a/results.csv")
    assert rows["reward"].tolist() == [3, 4, 6, 7, 0]
    assert cli("rerun", "a", rows["seed"][2])[0] == 0
    Path("s.toml").write_text("[settings]\ngame = { matrix = [[6, 0], [8, 1]], total = true }")
    assert Sweep.from_file("s.toml").cells[0].settings.game.payoffs(2)[0, 0] == 12
    line = "--set game=two-by-two --vary game.R=2,4 --set method=always-C --set trials=1 --out b"
    assert cli("sweep", *line.split())[0] == 0
    assert "in brackets" in cli("sweep", "--vary", "game=3,0;5,1")[2]
    rows = pd.read_csv("b/results.csv")
    assert rows["game.R"].tolist() == rows["reward"].tolist() == [2, 4]


@pytest.mark.usefixtures("uncompiled")
def test_cells_keep_their_own_columns(tmp_path, recwarn):
    games, settings = ["commons", "prisoners-dilemma"], {"method": "always:plays=1"}
    sweep = Sweep(trials=2, every=1000, settings=settings, vary={"game": games})
    run_sweep(sweep.replace(trials=1), tmp_path, figures=False)
    results = run_sweep(sweep, tmp_path, figures=False)
    assert sweep.observations == ["stock", "joint"] and not recwarn
    commons, dilemma = (row.dropna() for _, row in results.summary.iterrows())
    assert (commons["stock"], commons["reward"]) == pytest.approx((0.625, 5))
    assert "cooperation" not in commons and "stock" not in dilemma and dilemma["cooperation"] == 0
    for figure in figures_of(results).values():
        assert [a.get_title() for a in figure.axes] == ["Share playing C", "Stock", "Mean reward"]
    assert len(figure.legends[0].texts) == 2


@pytest.mark.usefixtures("uncompiled")
def test_a_users_game_is_listed_swept_and_checked(cli, well):
    assert "It pays what is left." in cli("games", *well)[1]
    assert "Well" not in cli("methods", *well)[1]
    line = "--set game=Well --vary game.K=1,2 --set trials=2 --set cycles=10 --set method=RD"
    sweep = ("sweep", *well, *line.split(), "--out", "out")
    status, printed, _ = cli(*sweep)
    rows = pd.read_csv("out/results.csv")
    assert status == 0 and "water" in printed and rows["reward"].tolist() == [91, 91, 82, 82]
    assert rows["game.K"].tolist() == [1, 1, 2, 2]
    assert cli(*sweep)[0] == 0 and cli("rerun", "out", rows["seed"][3], *well)[0] == 0
    Path("well.py").write_text(WELL.replace("return self.water", "return self.water + 1"))
    status, _, errors = cli(*sweep)
    assert status == 2 and "your code (Well)" in errors


def test_seats_have_their_roles_actions():
    rows, columns = [[1, 2, 3], [4, 5, 6]], [[10, 20, 30], [40, 50, 60]]
    game = Game.from_matrix(rows, columns, actions=["up", "down"], column_actions=[*"lmr"])
    env = SeatsEnv(seats=[0, 1], cycles=20, game=game, method="RD", render_mode=None)
    assert [env.action_space(seat).n for seat in env.possible_agents] == [2, 3]
    parallel_api_test(env)
    env.reset(seed=1)
    seen, rewards, *_ = env.step({"seat_0": 1, "seat_1": 2})
    assert rewards == {"seat_0": 6, "seat_1": 60} and seen == {"seat_0": 5, "seat_1": 5}
    with pytest.raises(InputError, match="for seat_0"):
        env.step({"seat_0": 2, "seat_1": 2})
    with pytest.raises(InputError, match="render_mode can only be None"):
        SeatsEnv(render_mode="human")


def test_a_cluster_plays_a_users_game(well, tmp_path):
    from distributed import LocalCluster

    load_files([tmp_path / "well.py"])
    settings = {"game": "Well", "method": "RD"}
    sweep = Sweep(trials=2, cycles=10, settings=settings, vary={"game.K": [1, 2]})
    options = {
        "n_workers": 1,
        "threads_per_worker": 1,
        "dashboard_address": None,
        "processes": False,
    }
    with LocalCluster(host="127.0.0.1", protocol="tcp", **options) as cluster:
        rows = run_sweep(sweep, scheduler=cluster.scheduler_address).trials
    assert rows["reward"].tolist() == [91, 91, 82, 82]
