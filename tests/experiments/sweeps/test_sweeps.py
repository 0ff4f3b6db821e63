import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, model_rows, ran
from own_agents import Contrary, averaging
from scipy import stats

from dilemmas.agents import Learner
from dilemmas.experiments import Sweep, TrialsFailed, run_sweep
from dilemmas.experiments.environment import SeatsEnv
from dilemmas.experiments.sweeps.on_disk.record import sweep_in
from dilemmas.model import DilemmaModel, Game, InputError

SMALL = Sweep(trials=6, cycles=200, vary={"method": ["NM", "AR"]})
LONG = 'trials = 4000\ncycles = 3000\n[vary]\nmethod = ["NM", "AR"]'


@pytest.mark.parametrize(
    "sweep",
    [
        {
            "settings": {"temperature_decay": 0.99, "initial_q": 1},
            "vary": {"method": ["adaptive", "grim"]},
        },
        {"vary": {"space": ["scale-free:20", "lattice:3x4"], "method": ["AR", "AR=0.5,NM=0.5"]}},
        {"vary": {"method": [averaging, [Contrary, "AR", "AR"]]}},
        {"model": "bargaining", "vary": {"history": [0, [1, 2]]}},
    ],
)
@pytest.mark.usefixtures("compiled")
def test_each_trial_equals_the_model_with_its_seed(sweep):
    results = run_sweep(Sweep(trials=3, cycles=250, every=100, window=70, **sweep))
    assert len(results.trials) == 3 * len(results.sweep.cells)
    for _, row in results.trials.iterrows():
        model = results.rerun(row.seed)
        means = pd.Series(model.summary(70)).drop(["cycle", "span"])
        assert means.equals(row[means.index].astype(float))
        series = results.series[results.series.seed == row.seed]
        again = model_rows(ran(type(model)(model.settings), 250, every=100))
        pd.testing.assert_frame_equal(series[again.columns].reset_index(drop=True), again)


@pytest.mark.usefixtures("compiled")
def test_rows_do_not_depend_on_workers_or_on_other_rows():
    rows = run_sweep(SMALL, workers=1).trials
    larger = SMALL.replace(trials=9, settings={"alpha": 0.5}, vary={"method": ["DR", "ar", "NM"]})
    merged = rows.merge(run_sweep(larger, workers=3).trials)
    assert merged.equals(rows) and rows.seed.is_unique
    assert set(rows.seed).isdisjoint(run_sweep(SMALL.replace(seed=2)).trials.seed)


def test_intervals_are_students():
    results = run_sweep(SMALL.replace(every=20, window=20, trials=5000, vary={}))
    interval = stats.ttest_1samp(results.trials.reward, 0).confidence_interval()
    for table in (results.summary, results.bands(results.sweep.cells[0])):
        assert tuple(table[["reward_low", "reward_high"]].iloc[-1]) == pytest.approx(interval)


def test_the_example_file_gives_tables_and_figures(cli, tmp_path):
    assert "80 trials" in cli("sweep", ROOT / "examples/sweep.toml", "--dry-run")[1]
    assert not list(tmp_path.iterdir())
    assert cli("sweep", ROOT / "examples/sweep.toml", "--out", "結果 1")[0] == 0
    rows = pd.read_csv("結果 1/results.csv")
    assert rows.groupby(["method", "alpha"]).size().tolist() == [20] * 4
    names = {path.name for path in (tmp_path / "結果 1").iterdir()}
    assert {"summary.csv", "lines.png", "heatmap.png", "settings.json"} <= names
    assert cli("rerun", "結果 1", rows.seed[33], "--out", "again")[0] == 0
    assert pd.read_csv("again/summary.csv").reward[0] == rows.reward[33]


def test_parquet_series(tmp_path):
    results = run_sweep(SMALL.replace(every=50, series_format="parquet"), tmp_path)
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "series.parquet"), results.series)


def test_a_folder_is_extended_but_never_mixed(tmp_path):
    run_sweep(SMALL, tmp_path / "a", figures=False)
    before = (tmp_path / "a/results.csv").read_text()
    for other in ({"seed": 2}, {"cycles": 300}, {"trials": 2}, {"settings": {"gamma": 0}}):
        with pytest.raises(InputError, match="another sweep"):
            run_sweep(SMALL.replace(**other), tmp_path / "a")
    with pytest.raises(InputError, match="other files"):
        run_sweep(SMALL, tmp_path)
    assert (tmp_path / "a/results.csv").read_text() == before
    run_sweep(SMALL.replace(trials=8), tmp_path / "a", figures=False)
    assert set(before.splitlines()) < set((tmp_path / "a/results.csv").read_text().splitlines())


@pytest.mark.usefixtures("uncompiled")
def test_an_edited_rule_does_not_reuse_old_trials(tmp_path):
    def sweep(factor):
        return Sweep(trials=2, cycles=10, settings={"method": lambda now: factor * now.reward})

    run_sweep(sweep(1), tmp_path)
    run_sweep(sweep(1), tmp_path)
    with pytest.raises(InputError, match="another sweep"):
        run_sweep(sweep(2), tmp_path)


def test_failures_are_reported_and_the_rest_finish(cli, tmp_path):
    def unlucky(now):
        return 1 / (now.cycle + now.action - 1)

    with pytest.warns(TrialsFailed, match="unlucky"):
        results = run_sweep(Sweep(trials=60, cycles=5, settings={"method": [unlucky, "AR"]}))
    assert 0 < len(results.failures) < 60
    assert sorted([*results.trials.trial, *results.failures.trial]) == list(range(1, 61))
    # The table suits only those trials in which no link happens to be rewired.
    (tmp_path / "s.toml").write_text(
        "trials=9\n[settings]\ngame={C=[3,1,0],D=[5,2,1]}\nspace='small-world:8,degree=2'"
    )
    status, _, errors = cli("sweep", "s.toml", "--out", "out")
    finished, failed = (pd.read_csv(f"out/{name}.csv").trial for name in ("results", "failures"))
    assert status == 1 and f"{len(failed)} trials failed" in errors
    assert len(finished) and sorted([*finished, *failed]) == list(range(1, 10))


def test_names_stay_text_in_spreadsheets(tmp_path):
    games = [Game.from_table([1, 0], [2, 1], name) for name in ("=1+1", r"$\bad$")]
    run_sweep(Sweep(trials=2, cycles=5, vary={"game": games}), tmp_path)
    assert pd.read_csv(tmp_path / "results.csv").game[0].startswith("'=1+1")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("trails = 5", "Did you mean 'trials'"),
        ("[vary]\nalfa = [0.1]", "Did you mean 'alpha'"),
        ("[vary]\nalpha = 0.1", "give a list"),
        ("[vary]\nalpha = [0.1, 0.10]", "same value twice"),
        ("[settings]\nseed = 1", "belongs to the sweep"),
        ("[settings]\ngame = 'gone.csv'", "Cannot read"),
        ("trials = ", "not valid TOML"),
        ("window = 4000", "only 3000 cycles"),
    ],
)
def test_bad_sweep_files(text, message, cli, tmp_path):
    (tmp_path / "s.toml").write_text(text)
    status, _, errors = cli("sweep", "s.toml")
    assert status == 2 and errors.startswith("Error: s.toml: ") and message in errors


@pytest.fixture(scope="module")
def long_sweep(tmp_path_factory):
    """A sweep file, and its results.csv when nothing goes wrong."""
    folder = tmp_path_factory.mktemp("long")
    (folder / "long.toml").write_text(LONG)
    run_sweep(folder / "long.toml", folder / "whole", figures=False)
    return folder / "long.toml", (folder / "whole/results.csv").read_bytes()


def command(file, out):
    return [sys.executable, "-m", "dilemmas.cli", "sweep", file, "--out", out, "--workers", "1"]


def assert_continues(long_sweep, out):
    shares = []
    run_sweep(
        long_sweep[0], out, figures=False, progress=lambda done, all: shares.append(done / all)
    )
    assert 0 < shares[0] < 1
    assert (out / "results.csv").read_bytes() == long_sweep[1]


@pytest.mark.parametrize("how", ["interrupted", "killed"])
def test_a_stopped_sweep_continues(how, long_sweep, tmp_path):
    if how == "interrupted" and sys.platform == "win32":
        pytest.skip("Windows cannot send Ctrl-C to one process alone")
    store = tmp_path / "trials.sqlite"
    with subprocess.Popen(command(long_sweep[0], tmp_path), stderr=subprocess.PIPE) as process:
        while process.poll() is None and not (store.exists() and store.stat().st_size > 150_000):
            time.sleep(0.01)
        process.kill() if how == "killed" else process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.stderr.read()
    assert process.returncode in ((130,) if how == "interrupted" else (1, -9))
    if how == "interrupted":
        rows = (tmp_path / "results.csv").read_bytes().splitlines()
        assert len(rows) > 1 and set(rows) < set(long_sweep[1].splitlines())
        assert pd.read_csv(tmp_path / "summary.csv").trials.sum() == len(rows) - 1
    assert_continues(long_sweep, tmp_path)


def test_a_sweep_continues_after_the_disk_was_full(long_sweep, tmp_path):
    resource = pytest.importorskip("resource")

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (250_000, 250_000))

    stopped = subprocess.run(
        command(long_sweep[0], tmp_path), preexec_fn=small_disk, capture_output=True
    )
    assert stopped.returncode == 2 and b"Cannot keep results" in stopped.stderr
    assert_continues(long_sweep, tmp_path)


def test_dask_gives_the_same_rows_though_a_worker_is_killed(long_sweep, tmp_path):
    from distributed import Client, LocalCluster

    killed = []

    def kill_one(done, total):
        if done > total / 4 and not killed:
            killed.append(next(iter(cluster.workers.values())).process.process)
            killed[0].kill()

    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", **options) as cluster, Client(cluster):
        address = cluster.scheduler_address
        run_sweep(long_sweep[0], tmp_path, scheduler=address, progress=kill_one, figures=False)
    assert killed
    assert (tmp_path / "results.csv").read_bytes() == long_sweep[1]


def test_a_worker_that_gets_other_numbers_is_refused():
    from distributed import Client, LocalCluster

    class Locked(Learner):
        lock = threading.Lock()

    def draw_other_networks():
        import networkx as nx

        draw = nx.barabasi_albert_graph
        nx.barabasi_albert_graph = lambda size, links, seed: draw(size, links, seed + 1)

    sweep = Sweep(trials=2, cycles=100, settings={"space": "scale-free:20"})
    options = {"n_workers": 1, "threads_per_worker": 1, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", **options) as cluster, Client(cluster) as client:
        address = cluster.scheduler_address
        assert run_sweep(sweep, scheduler=address).trials.equals(run_sweep(sweep).trials)
        with pytest.raises(InputError, match="cannot be sent to a cluster"):
            run_sweep(Sweep(trials=1, cycles=2, settings={"method": Locked}), scheduler=address)
        client.run(draw_other_networks)
        with pytest.raises(InputError, match="A worker gets other numbers"):
            run_sweep(sweep, scheduler=address)


@pytest.mark.parametrize("settings", [{}, {"space": "scale-free:12"}, {"model": "bargaining"}])
def test_pettingzoos_own_tests(settings):
    from pettingzoo.test import parallel_api_test, parallel_seed_test

    parallel_api_test(SeatsEnv([0, 1], cycles=30, rng=1, **settings), num_cycles=100)
    parallel_seed_test(lambda: SeatsEnv([0, 1], cycles=30, rng=1, **settings))


def test_an_outside_defector_meets_the_same_learners_as_ours():
    env = SeatsEnv([2], cycles=100)
    env.reset(seed=5)
    moves = [1, np.int64(1), np.array([1]), np.array([[1.0]])] * 25
    earned = [env.step({"seat_2": move})[1]["seat_2"] for move in moves]
    ours = ran(DilemmaModel(place={2: "always-D"}, rng=5), 100, every=1)
    assert earned == list(model_rows(ours)["reward_always-D"]) and not env.agents


def test_a_sweep_file_in_its_own_results_folder_is_kept(tmp_path):
    (tmp_path / "series.toml").write_text("trials = 2\ncycles = 10\nevery = 5")
    sweep = run_sweep(tmp_path / "series.toml", tmp_path, figures=False).sweep
    run_sweep(sweep.replace(series_format="parquet"), tmp_path, figures=False)
    assert {path.name for path in tmp_path.glob("series.*")} == {"series.toml", "series.parquet"}


def test_a_value_for_each_agent_is_checked_beside_the_other_settings(tmp_path):
    vary = {"space": ["ring:6", "group:6"], "gamma": [0.1, [0.5, 0.9] * 3]}
    sweep = Sweep(trials=1, cycles=10, settings={"alpha": [0.1, 0.2] * 3}, vary=vary)
    run_sweep(sweep, tmp_path, figures=False)
    assert sweep_in(tmp_path).cells == sweep.cells


def test_in_a_space_the_rewards_sd_and_the_inequality_both_have_a_column():
    result = run_sweep(Sweep(trials=4, cycles=20, settings={"space": "ring:6"}))
    summary, trials = result.summary.iloc[0], result.trials
    assert summary["reward_sd"] == pytest.approx(trials["reward_sd"].mean())
    assert summary["reward_sd_of_trials"] == pytest.approx(trials["reward"].std())
