"""Societies on the command line, in sweeps and in PettingZoo, and their reproductions."""

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT

from dilemmas.agents.common.errors import InputError
from dilemmas.experiments import Sweep, rerun, run_sweep
from dilemmas.experiments.environment import SeatsEnv
from dilemmas.experiments.reproductions import imitation, survival
from dilemmas.model import DilemmaModel
from dilemmas.model.loaded import LOADED

HALVES = {"always-C": 0.5, "always-D": 0.5}
WALKERS = {"space": "lattice:8x8,density=0.3", "movement": "walk-away", "method": HALVES}
OWN_RULE = ROOT / "examples/own_selection.py"


@pytest.fixture(autouse=True)
def nothing_stays_loaded():
    yield
    LOADED.clear()


def next_lattice(defects):
    """Nowak and May's round: each plays its eight neighbours and itself, and copies the best."""

    def around(grid):
        return np.array([np.roll(grid, (x, y), (0, 1)) for x in (0, -1, 1) for y in (0, -1, 1)])

    scores = around(1 - defects).sum(axis=0) * np.where(defects, 1.85, 1)
    return np.take_along_axis(around(defects), around(scores).argmax(axis=0)[None], 0)[0]


def test_the_lattice_follows_plain_numpy_cycle_for_cycle():
    settings = imitation.STUDIES["lattice"].fields["settings"] | imitation.nowak_may(30)
    model, lattices = DilemmaModel(**settings, rng=1, compiled=True), []
    for _ in range(60):
        model.run(1)
        lattices.append(np.reshape([agent.action for agent in model.players], (30, 30)))
    assert lattices[0].mean() == 0.1 and (lattices[-1] != lattices[-2]).any()
    for before, after in zip(lattices, lattices[1:], strict=False):
        assert (after == next_lattice(before)).all()


def test_the_kaleidoscope_is_symmetric_and_grows_from_one_defector():
    expected = [np.pad([[1]], 49)]
    for _ in range(221):
        expected.append(next_lattice(expected[-1]))
    for number, pair in zip(imitation.KALEIDOSCOPE_ROUNDS, imitation.kaleidoscope(), strict=True):
        assert (pair == expected[number - 1 : number + 1]).all()
        after = pair[1]
        assert (after == after.T).all() and (after == after[::-1]).all() and 0 < after.mean() < 1


def test_the_imitation_studies(tmp_path):
    table = imitation.reproduce(tmp_path, trials=2)
    lattice, hubs, regular, averaged, fixed, choosing = table["cooperation"]
    assert lattice == pytest.approx(0.318, abs=0.01)
    assert min(hubs, choosing) > 0.5 and max(regular, averaged, fixed) < 0.15
    assert pd.read_csv(tmp_path / "imitation.csv")["case"].equals(table["case"])
    assert {path.name for path in tmp_path.glob("*.png")} == {"cooperation.png", "kaleidoscope.png"}


@pytest.mark.parametrize("life", survival.LIVES)
def test_survival_compares_like_with_like(life):
    cells = survival.sweep_for(life).cells
    assert len(cells) == len(survival.ARENAS) * len(survival.RULES)
    for settings in (cell.settings for cell in cells):
        space, rule = settings.actual_space(), settings.selection
        assert (space.agent_count, space.mean_degree, settings.observe) == (225, 4, "share")
        assert (rule.every, rule.mutation) == (life, survival.MUTATION)


@pytest.mark.parametrize(
    ("setting", "axis", "value", "others"),
    [
        ("selection=fermi", "temperature", 0.5, {"method": HALVES}),
        ("rewiring=drop-defectors", "rate", 0.5, {"space": "ring:20"}),
        ("movement=walk-away", "radius", 2, {"space": WALKERS["space"]}),
        ("matching=assortative", "strength", 0.5, {"space": "matching:20"}),
        ("method=imitate", "rule", "fermi", {}),
    ],
)
def test_an_axis_has_the_seeds_of_its_written_form(setting, axis, value, others):
    owner, name = setting.split("=")
    varied = Sweep(settings={owner: name, **others}, vary={f"{owner}.{axis}": [value]})
    written = Sweep(settings={owner: f"{name}:{axis}={value}", **others})
    assert varied.cells[0].values == {f"{owner}.{axis}": value}
    assert varied.seeds(varied.cells[0], [1]) == written.seeds(written.cells[0], [1])
    assert Sweep.of(varied.to_data()).cells[0].key == written.cells[0].key


@pytest.mark.parametrize(
    ("settings", "axis", "message"),
    [
        ({}, "selection.every", "without a rule. Set selection to one of: best"),
        ({"selection": "best"}, "selection.temperature", "where the selection is best"),
        ({"selection": "best:every=3"}, "selection.every", "also given in best:every=3"),
        ({"selection": "best"}, "selection.mutation", "mutation"),
        ({"method": "imitate"}, "method.rule", "fermi"),
    ],
)
def test_an_axis_is_refused_by_its_cause(settings, axis, message):
    with pytest.raises(InputError, match=message):
        Sweep(settings=settings, vary={axis: [7]})


def test_a_sweep_of_walkers_continues_and_plays_again(tmp_path):
    def sweep(trials):
        return Sweep(trials=trials, cycles=20, settings=WALKERS, vary={"movement.radius": [1, 3]})

    run_sweep(sweep(2), tmp_path, figures=False)
    rows = run_sweep(sweep(3), tmp_path, figures=False).trials
    assert rows.equals(run_sweep(sweep(3)).trials) and rows["sitting_out"].max() > 0
    last = rows.iloc[-1]
    assert rerun(tmp_path, int(last["seed"])).summary(2)["reward"] == pytest.approx(last["reward"])


def test_a_sweep_on_a_network_with_an_isolated_agent():
    import networkx as nx

    graph = nx.path_graph(3)
    graph.add_node(3)
    settings = {"space": graph, "method": "always-C"}
    row = run_sweep(Sweep(trials=2, cycles=10, settings=settings)).summary.iloc[0]
    assert (row["sitting_out"], row["cooperation"], row["reward"]) == (0.25, 1, 2)


def test_a_users_rule_in_commands_and_on_a_cluster(cli, tmp_path):
    from distributed import LocalCluster

    code = ("--load-methods", OWN_RULE)
    assert "anybody" in cli("society", *code)[1] and "anybody" not in cli("methods", *code)[1]
    mix = "always-C=0.5,always-D=0.5"
    status, printed, _ = cli(
        "run", *code, "--selection", "anybody", "--method", mix, "--size", 20, "--out", "run"
    )
    assert status == 0 and "share_always-D" in printed
    assert pd.read_csv("run/summary.csv")["share_always-D"][0] == 1
    (tmp_path / "own.toml").write_text(
        f'trials = 2\ncycles = 5\n[settings]\nsize = 20\nmethod = "{mix}"\nselection = "anybody"\n'
        "[vary]\nselection.temperature = [0.1, 10]"
    )
    assert cli("sweep", "own.toml", *code, "--out", "here")[0] == 0
    options = {"n_workers": 1, "threads_per_worker": 1, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", **options) as cluster:
        there = ("--scheduler", cluster.scheduler_address, "--out", "there")
        assert cli("sweep", "own.toml", *code, *there)[0] == 0
    rows = pd.read_csv("here/results.csv")
    assert rows.equals(pd.read_csv("there/results.csv"))
    assert cli("rerun", "here", rows["seed"][3], *code)[0] == 0
    LOADED.clear()
    assert "your own code (anybody)" in cli("rerun", "here", rows["seed"][3])[2]


def test_a_choice_is_listed_by_its_words(cli):
    assert "best, fermi, proportional, death-birth" in cli("methods")[1]


def test_a_seat_with_no_partner_sits_out():
    env, alone = SeatsEnv([0], cycles=40, **WALKERS, rng=1), []
    env.reset(seed=1)
    while env.agents:
        seen, rewards, _, _, infos = env.step({"seat_0": 1})
        assert env.observation_space("seat_0").contains(seen["seat_0"])
        alone.append(infos["seat_0"].get("sat_out", False))
        assert rewards["seat_0"] == 0 if alone[-1] else env.model.players[0].action == 1
    assert any(alone) and not all(alone)


def test_seats_refuse_selection():
    with pytest.raises(InputError, match="Selection copies methods"):
        SeatsEnv(selection="best", method=HALVES)
