"""A folder continues on evidence, gives no stale row, and loses nothing of the user's."""

import json
import math
import pickle
import shutil
import signal
import sqlite3
import warnings
from contextlib import closing

import golden
import networkx as nx
import pandas as pd
import pytest
from helpers import ROOT

from dilemmas.agents import Learner
from dilemmas.experiments import Notice, Sweep, rerun, run_sweep
from dilemmas.experiments.sweeps import workers
from dilemmas.model import Game, InputError
from dilemmas.model.worlds.dilemma import DilemmaWorld

RELEASED = ROOT / "tests/fixtures/sweeps-v1"
SMALL = Sweep(trials=4, cycles=100, every=50, vary={"method": ["NM", "AR"]})
pytestmark = pytest.mark.filterwarnings("error::dilemmas.experiments.Notice")


def run(sweep, out, **options):
    return run_sweep(sweep, out, figures=False, **options)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def query(folder, statement):
    with closing(sqlite3.connect(folder / "trials.sqlite")) as database, database:
        return database.execute(statement).fetchall()


def assert_refused(sweep, folder, cause, **options):
    before = contents(folder)
    with pytest.raises(InputError, match=cause):
        run(sweep, folder, **options)
    assert contents(folder) == before


def assert_as_if_new(sweep, folder):
    run(sweep, new := folder.with_name("new"))
    for table in new.glob("*.csv"):
        assert (folder / table.name).read_bytes() == table.read_bytes()
    assert not list(folder.glob("*.new*"))


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def played(monkeypatch):
    """The seeds of the trials that are played from now on."""
    seeds, run_job = [], workers.run_job
    monkeypatch.setattr(
        workers, "run_job", lambda job, meter: seeds.extend(job.seeds) or run_job(job, meter)
    )
    return seeds


def released(name, out):
    shutil.copytree(RELEASED / name, out)
    file = RELEASED / f"{name}.toml"
    return Sweep.from_file(file) if file.exists() else None


# Evidence


def test_a_game_that_reads_a_dataframe_gives_no_stale_row(out):
    table = pd.DataFrame([[3, 2, 1, 0], [5, 4, 3, 2]])
    settings = {"game": lambda action, d, k: table.iloc[action, d], "method": "always-C"}
    sweep = Sweep(trials=2, cycles=10, settings=settings)
    results = run(sweep, out)
    table.iloc[0, 0] = 24
    assert_refused(sweep, out, "C paid 3 when 0 of 3 partners played D, and now pays 24")
    assert set(run_sweep(sweep).trials.reward) == {24}
    with pytest.raises(InputError, match="no longer gives"):
        results.rerun(results.trials.seed[0])
    table.iloc[0, 0], table.iloc[1, 3] = 3, 9  # which cooperators never reach
    assert_refused(sweep, out, "D paid 2 when 3 of 3")
    table.iloc[1, 3] = 2
    assert list(run(sweep.replace(trials=3), out).trials.reward) == [3, 3, 3]


def test_a_game_function_need_only_know_its_own_group(out):
    settings = {"game": lambda action, d, k: [[3, 0], [5, 1]][action][d], "size": 2}
    run(Sweep(trials=1, cycles=10, settings=settings), out)
    assert json.loads((out / "settings.json").read_text())["sweep"]["settings"]["game"]["C"] == [
        3,
        0,
    ]


def test_a_change_that_shows_in_one_trial_of_one_cell_is_found(out):
    odd = []

    class Moody(Learner):
        def choose(self):
            return int(self.model.settings.seed in odd)

    sweep = Sweep(trials=30, cycles=5, vary={"method": ["AR", Moody, "NM"]})
    odd.append(run(sweep, out).trials.seed[46])
    assert_refused(sweep, out, r"trial 17 of \[method=Moody\] gave cooperation 1.*code \(Moody\)")
    odd.clear()
    run(sweep, out)


@pytest.mark.usefixtures("uncompiled")
def test_code_that_is_rewritten_to_the_same_effect_continues(out):
    run(Sweep(trials=2, cycles=50, settings={"method": lambda now: 2 * now.reward}), out)
    sweep = Sweep(trials=3, cycles=50, settings={"method": lambda now: now.reward + now.reward})
    run(sweep, out)
    assert_as_if_new(sweep, out)


def test_other_networks_from_the_same_seeds_are_refused(out, monkeypatch):
    run(sweep := Sweep(trials=2, cycles=50, settings={"space": "scale-free:20"}), out)
    draw = nx.barabasi_albert_graph
    monkeypatch.setattr(nx, "barabasi_albert_graph", lambda n, m, seed: draw(n, m, seed + 1))
    assert_refused(sweep, out, "trial 1 of .* now gives")


def test_a_new_measure_is_blank_in_earlier_trials(out, monkeypatch):
    before, measures = run(SMALL, out).trials, DilemmaWorld.measures
    monkeypatch.setattr(DilemmaWorld, "measures", lambda *a: {**measures(*a), "new": a[1][:, 0]})
    with pytest.warns(Notice, match="blanks for newer measures: new"):
        results = run(SMALL.replace(trials=5), out)
    after = results.trials
    assert after.dropna(subset="new").trial.tolist() == [5, 5]
    assert after[after.trial < 5].drop(columns="new").reset_index(drop=True).equals(before)
    assert results.rerun(after.seed[0]).cycle == 100


def test_a_long_sweep_is_checked_by_a_sample_of_every_cell(out, played):
    rows = run(sweep := SMALL.replace(trials=200), out).trials
    played.clear()
    run(sweep, out, check_seconds=0)
    assert rows[rows.seed.isin(played)].trial.tolist() == [1, 67, 133, 200] * 2
    played.clear()
    run(sweep, out, check_seconds=math.inf)
    assert sorted(played) == sorted(rows.seed)


def test_ctrl_c_during_the_check_changes_nothing(out, request):
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)  # background jobs ignore it
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, handler))
    sweep, before = released("unfinished", out), contents(out)
    with pytest.raises(KeyboardInterrupt):
        run(sweep, out, progress=lambda *_: signal.raise_signal(signal.SIGINT))
    assert contents(out) == before


def test_newer_and_foreign_stores_are_refused(out):
    run(SMALL, out)
    query(out, "UPDATE sweep SET value = '3' WHERE name = 'format'")
    assert_refused(SMALL, out, "format 3, from a newer Dilemmas")
    query(out, "DROP TABLE sweep")
    assert_refused(SMALL, out, "not from a sweep")
    (out / ".written.json").write_text('{"format": 2}')
    assert_refused(SMALL, out, "newer Dilemmas")


def test_a_damaged_record_counts_as_none(out):
    run(SMALL, out)
    (out / ".written.json").write_text("{")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*settings.json was edited")  # as with no record
        run(more := SMALL.replace(trials=5), out)
    assert not [*out.glob("*.new.csv")]
    run(more, new := out.with_name("new"))
    assert contents(out)["summary.csv"] == contents(new)["summary.csv"]


def test_an_error_in_a_game_names_the_function_and_the_case(out):
    def gappy(action, d, k):
        return {0: 1}[d]

    with pytest.raises(InputError, match=r"KeyError: 1.*gappy, with action=0 \(C\), d=1, k=\d"):
        run(Sweep(trials=1, cycles=10, settings={"game": Game.from_function(gappy)}), out)


# Folders of release 0.1.0


@pytest.mark.parametrize("name", ["finished", "unfinished", "bargaining"])
def test_released_folders_continue_and_extend(name, out):
    sweep = released(name, out)
    rows = RELEASED / ("unfinished-whole.csv" if name == "unfinished" else f"{name}/results.csv")
    run(larger := sweep.replace(trials=sweep.trials + 1), out)
    extended = (out / "results.csv").read_text("utf-8-sig")
    assert set(rows.read_text().splitlines()) < set(extended.splitlines())
    assert not query(out, "SELECT * FROM set_aside")
    assert_as_if_new(larger, out)


@pytest.mark.parametrize("name", ["finished", "mixed-observations"])
@pytest.mark.parametrize(
    "step",
    [
        "output.folders.Folder.save_adopted",
        "sweeps.store.TrialStore.commit",
        "sweeps.on_disk.continuation.write_sweep",
        "sweeps.results.Results.write",
    ],
)
def test_an_upgrade_that_dies_at_any_write_loses_nothing(step, name, out, monkeypatch):
    def die(*_, **__):
        raise SystemExit

    warnings.filterwarnings("ignore", "12 stored trials are played again")
    sweep = released(name, out)
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(f"dilemmas.experiments.{step}", die)
        run(sweep, out)
    run(larger := sweep.replace(trials=sweep.trials + 1), out)
    assert_as_if_new(larger, out)
    if name == "mixed-observations":
        assert query(out, "SELECT SUM(count) FROM set_aside") == [(12,)]
        before = (RELEASED / name / "results.csv").read_bytes()
        assert (out / "earlier-1/results.csv").read_bytes() == before
    else:
        assert not query(out, "SELECT * FROM set_aside")


def test_a_released_folder_that_is_refused_or_rerun_stays_as_it_was(out):
    sweep, before = released("finished", out), contents(out)
    assert_refused(sweep.replace(seed=sweep.seed + 1), out, "its seed is")
    row = pd.read_csv(out / "results.csv").iloc[0]
    assert rerun(out, row.seed).summary(sweep.measured)["reward"] == pytest.approx(row.reward)
    assert contents(out) == before


@pytest.mark.usefixtures("uncompiled")
def test_a_released_folder_with_own_code(out):
    released("own-code", out)
    sweep = Sweep(trials=4, cycles=100, vary={"method": ["AR", golden.envious, golden.Conformist]})
    with warnings.catch_warnings(action="ignore", category=Notice):  # of a corrected measure
        rows = run(sweep, out).trials
    earlier = pd.read_csv(RELEASED / "own-code/results.csv")
    assert rows[rows.trial < 4].reward.tolist() == pytest.approx(earlier.reward.tolist())
    assert_as_if_new(sweep, out)


def test_a_released_folder_knows_its_game_functions_payoffs(out):
    def looked_up(action, d, k):
        return table[action][d]

    released("game-function", out)
    table = [[3, 2, 1, 0], [5, 4, 3, 9]]
    sweep = Sweep(trials=3, cycles=20, settings={"game": looked_up, "method": "always-C"})
    assert_refused(sweep, out, "D paid 2 when 3 of 3")
    table[1][3] = 2
    run(sweep, out)
    assert_as_if_new(sweep, out)


def test_released_trials_with_a_corrected_measure_are_played_again(out):
    sweep = released("tied-payoffs", out)
    with pytest.warns(Notice, match="has been corrected .*public-goods"):
        run(sweep, out)
    assert_as_if_new(sweep, out)


@pytest.mark.parametrize("name", ["summary.csv", "settings.json"])
def test_a_released_file_that_was_edited_is_kept(name, out):
    sweep = released("finished", out)
    (out / name).write_text(edited := (out / name).read_text().replace("NM", "NM ") + "\n")
    with pytest.warns(Notice, match="new one is"):
        rows = run(sweep.replace(trials=5), out).trials
    assert (out / name).read_text() == edited
    assert [path.name for path in out.glob("*.new*")] == [name.replace(".", ".new.")]
    assert rerun(out, rows.seed[4]).summary(20)["reward"] == rows.reward[4]


@pytest.mark.parametrize("left_out", [False, True])
def test_a_released_cell_that_is_now_refused(left_out, out, cli):
    sweep = released("unmet-share", out)
    (file := out / "sweep.toml").write_text('trials = 2\ncycles = 50\nvary.method = ["NM"]')
    status, _, errors = cli(
        "sweep", file if left_out else RELEASED / "unmet-share.toml", "--out", out
    )
    assert status == (not left_out) and f"{sweep.cells[1]} cannot be played" in errors
    assert pd.read_csv(out / "results.csv").method.tolist() == ["NM", "NM"]
    assert len(pd.read_csv(out / "earlier-1/results.csv")) == 4
    assert cli("sweep", file, "--out", out)[::2] == (0, "")


# Observations


def test_a_sweep_has_one_observation_unless_asked(out):
    spaces = [f"small-world:20,rewire={rewire}" for rewire in (0, 0.02)]
    sweep = Sweep(trials=3, cycles=50, vary={"space": spaces})
    rows = run(sweep, out).trials
    assert {rerun(out, seed).settings.observe for seed in rows.seed} == {"count"}
    assert "observe: count" in sweep.describe()
    assert json.loads((out / "settings.json").read_text())["observe"] == ["count"]
    assert rows.seed[:3].equals(run_sweep(sweep.replace(vary={"space": spaces[:1]})).trials.seed)
    asked = run_sweep(sweep.replace(vary={"space": spaces, "observe": ["joint", "count"]}))
    for _, row in asked.trials.iterrows():
        assert asked.rerun(row.seed).settings.observe == row.observe


def test_a_released_folder_that_mixed_observations(out):
    sweep, before = released("mixed-observations", out), contents(out)
    for _, row in pd.read_csv(out / "results.csv").iterrows():  # as they were played then
        assert rerun(out, row.seed).summary(10)["reward"] == pytest.approx(row.reward)
    with pytest.warns(Notice, match="12 stored trials are played again.*earlier-1"):
        run(sweep, out)
    assert_as_if_new(sweep, out)
    for name in ("results.csv", "summary.csv", "settings.json"):
        assert (out / "earlier-1" / name).read_bytes() == before[name]
    assert query(out, "SELECT SUM(count) FROM set_aside") == [(12,)]
    run(sweep, out)
    assert not (out / "earlier-2").exists()


def test_extending_by_a_value_that_needs_a_count(out):
    run(Sweep(trials=3, cycles=50, vary={"size": [4]}), out)
    before = (out / "results.csv").read_bytes()
    with pytest.warns(Notice, match="3 stored trials are played again"):
        run(sweep := Sweep(trials=3, cycles=50, vary={"size": [4, 8]}), out)
    assert_as_if_new(sweep, out)
    assert (out / "earlier-1/results.csv").read_bytes() == before


# Users' files, and reading


def test_files_of_the_user_survive_every_repeat(out):
    run_sweep(SMALL, out)
    theirs = ["series.parquet", "failures.csv", "summary.csv", "lines.png", "settings.json"]
    for name in theirs:
        (out / name).write_text("mine")
    for trials in (5, 6):
        with pytest.warns(Notice) as notes:
            run_sweep(SMALL.replace(trials=trials), out)
        assert any(str(out / "summary.new.csv") in str(note.message) for note in notes)
        assert set(pd.read_csv(out / "summary.new.csv").trials) == {trials}
    (out / "summary.new.csv").write_text("mine")
    with pytest.warns(Notice):
        run_sweep(SMALL.replace(trials=7), out)
    assert {(out / name).read_text() for name in (*theirs, "summary.new.csv")} == {"mine"}
    assert set(pd.read_csv(out / "summary.new-2.csv").trials) == {7}


def test_our_files_that_are_out_of_date_go(out):
    run_sweep(SMALL, out)
    run(SMALL, out)
    assert (out / "lines.png").exists()
    (out / "summary.csv").write_text("mine")
    with pytest.warns(Notice):
        run(SMALL.replace(trials=5), out)
    (out / "summary.csv").unlink()
    run(SMALL.replace(trials=6), out)
    assert not [*out.glob("*.png"), *out.glob("*.new*")]


def test_results_are_free_of_their_folder(out):
    first, second = run(SMALL, out), run(SMALL, out)
    assert len(first.trials) == 8
    before = contents(out)
    assert len(first.series) == 16 and contents(out) == before
    with pytest.warns(Notice):
        run(SMALL.replace(trials=9, vary={**SMALL.vary, "size": [None, 8]}), out)
    shutil.rmtree(out)
    assert second.trials.equals(first.trials) and set(second.summary.trials) == {4}
    assert pickle.loads(pickle.dumps(second)).series.equals(first.series)


def test_a_second_sweep_in_a_busy_folder_is_refused(out):
    def another(*_):
        with pytest.raises(InputError, match="Another command is writing"):
            run(SMALL, out)

    assert len(run(SMALL, out, progress=another).trials) == 8


@pytest.mark.parametrize("options", [["--dry-run"], []])
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("settings.game={C=[3,0],D=[5,1]}\nvary.size=[2,3]", "with 1 partner, but one here has 2"),
        ("settings.place={9='NM'}\nvary.size=[10,4]", "not a position"),
        ("settings.space={nodes=['a','b','c'],edges=[]}", "Nobody has a partner"),
        ("vary.space=['random-regular:7,degree=3']", "even size"),
        ("settings.neighbors='ring:5'\nvary.alpha=[0.1,0.2]", "space of 5 agents"),
    ],
)
def test_what_every_trial_would_refuse_is_refused_first(text, message, options, cli, out, played):
    out.with_name("s.toml").write_text(text)
    status, _, errors = cli("sweep", "s.toml", "--out", out, *options)
    assert status == 2 and message in errors and not played and not out.exists()


def test_a_dry_run_looks_at_the_folder_and_leaves_it(cli, out):
    released("unfinished", out)
    before, options = contents(out), ("--out", out, "--dry-run")
    assert "holds 6 trials" in cli("sweep", RELEASED / "unfinished.toml", *options)[1]
    assert "another sweep" in cli("sweep", RELEASED / "finished.toml", *options)[2]
    assert contents(out) == before


def test_a_released_folder_with_nodes_out_of_order_continues(tmp_path):
    source, folder = ROOT / "tests/fixtures/sweeps-v1", tmp_path / "numbered"
    shutil.copytree(source / "numbered", folder)
    with pytest.warns(Notice, match="node i is now agent i"):
        results = run_sweep(source / "numbered.toml", folder, figures=False)
    assert results.trials.equals(run_sweep(source / "numbered.toml").trials)
    before = (source / "numbered/results.csv").read_bytes()
    assert (folder / "earlier-1/results.csv").read_bytes() == before
