"""Parameters as axes, design points, and users' measures in sweeps."""

import json
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import stepped

from dilemmas.agents import Memory, Method, Parameter
from dilemmas.experiments import Notice, Sweep, rerun, run_sweep
from dilemmas.experiments.sweep_figures import figures_of
from dilemmas.experiments.sweeps.on_disk.record import recorded_sweep, sweep_in
from dilemmas.model import DilemmaModel, InputError, Mean
from dilemmas.model.engine.compiler import kernels

BM = "bush-mosteller"
SHORT = {"trials": 2, "cycles": 40, "window": 40}
NAMES = ["method.aspiration", "game.factor"]
ROWS = [[0.75, 3.0], [0.25, 1.5], [0.75, 3.0], [-1.0, 2.0]]
GOODS = {"method": BM, "game": "public-goods"}
pytestmark = pytest.mark.filterwarnings("error::dilemmas.experiments.Notice")


class Timed(Method):
    """Defects from a given cycle on."""

    alpha = 0.1
    after = Parameter(3, at_least=0)
    played = Memory(0)

    def choose(self, now):
        return int(self.played >= self.after)

    def learn(self, now):
        self.played += 1


def scaled(factor):
    class Scaled(Mean):
        title = "Scaled reward"

        def value(self, now):
            return factor * now.reward

    return Scaled


def by_hand(seed, **settings):
    return stepped(DilemmaModel(rng=seed, **settings), 40).summary()["reward"]


@pytest.mark.usefixtures("compiled")
def test_axes_equal_the_same_cells_written_by_hand():
    vary = {"method.aspiration": np.array([0.5, -1, 2]), "game.factor": [1.6, 3]}
    results = run_sweep(Sweep(**SHORT, settings=GOODS, vary=vary))
    assert results.summary[NAMES].to_numpy().tolist() == [
        [a, f] for a in (0.5, -1, 2) for f in (1.6, 3)
    ]
    for a, f, seed, reward in results.trials[[*NAMES, "seed", "reward"]].itertuples(index=False):
        settings = {"method": f"{BM}:aspiration={a}", "game": f"public-goods:factor={f}"}
        assert reward == pytest.approx(by_hand(seed, **settings))
        written = Sweep(**SHORT, settings=settings)
        assert seed in written.seeds(written.cells[0], [1, 2])
    figures = figures_of(results)
    assert figures["lines.png"].axes[0].lines[0].get_xdata().tolist() == [-1, 0.5, 2]
    assert figures["heatmap.png"].axes[0].get_ylim() == (-1.75, 2.75)


@pytest.mark.usefixtures("uncompiled")
def test_a_users_whole_parameter_gives_the_closed_form(tmp_path):
    sweep = Sweep(**SHORT, settings={"method": Timed}, vary={"method.after": [0, 3.0, "10"]})
    summary = run_sweep(sweep, tmp_path, figures=False).summary
    assert summary["method.after"].dtype == int
    assert summary.cooperation.tolist() == [0, 3 / 40, 10 / 40]
    assert json.loads((tmp_path / "settings.json").read_text())["own_code"] == ["Timed"]
    assert recorded_sweep(tmp_path, like=sweep).cells == sweep.cells


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ({"method": [BM, "AR"]}, {"method": [f"{BM}:aspiration=1", "AR"]}),
        ({"method": {BM: 0.5, "AR": 0.5}}, {"method": {f"{BM}:aspiration=1": 0.5, "AR": 0.5}}),
        ({"place": {0: f"{BM}:rate=1"}}, {"place": {0: f"{BM}:rate=1,aspiration=1"}}),
        ({"method": BM, "method.rate": 1}, {"method": f"{BM}:rate=1,aspiration=1"}),
    ],
)
def test_every_method_that_has_the_parameter_takes_it(given, meant):
    sweep = Sweep(settings=given, vary={"method.aspiration": [1]})
    assert sweep.cells[0].settings == Sweep(settings=meant).cells[0].settings
    assert Sweep.of(json.loads(json.dumps(sweep.to_data()))).cells == sweep.cells


def test_a_crossed_method_axis_shows_the_methods_as_written():
    methods = ["NM", "epsilon-greedy:epsilon=0.5"]
    cells = Sweep(vary={"method": methods, "method.alpha": [0.1, 0.2]}).cells
    assert [tuple(c.values.values()) for c in cells] == [
        (m, a) for m in methods for a in (0.1, 0.2)
    ]


@pytest.mark.parametrize(
    ("sweep", "message"),
    [
        ({"vary": {"method.aspiration": [1]}}, "change nothing where the method is AR"),
        ({"vary": {"method": [BM, "NM"], "method.rate": [1]}}, "where the method is NM"),
        ({"settings": GOODS, "vary": {"method.aspirasion": [1]}}, "Did you mean 'aspiration'"),
        ({"vary": {"game.factor": [1]}}, "where the game is prisoners-dilemma"),
        ({"vary": {"space.size": [1]}}, "only these have parameters: method, game"),
        ({"model": "bargaining", "vary": {"method.discount": [0]}}, "plain settings"),
        ({"settings": GOODS, "vary": {"method.rate": [2]}}, "rate should be"),
        ({"settings": GOODS, "vary": {"game.factor": ["x"]}}, "factor should be"),
        ({"settings": GOODS, "vary": {"game.factor": [2, 2.0]}}, "same value twice"),
        ({"settings": {"method": f"{BM}:rate=1"}, "vary": {"method.rate": [0]}}, "also given"),
        ({"settings": {"game": "snowdrift:cost=1"}, "vary": {"game.cost": [0]}}, "also given"),
        ({"settings": {"method": Timed}, "vary": {"alpha": [0.2]}}, "Vary method.alpha"),
        ({"settings": {"method": Timed}, "points": [{"method.after": 1.5}]}, "Point 1: after"),
        ({"vary": {"measures": [scaled(1)]}}, r"under \[settings\]"),
        ({"points": []}, "empty"),
        ({"points": np.ones((3, 2))}, "should be a list of dicts"),
        ({"points": np.ones((2, 2)).tolist()}, "names should be"),
        ({"points": [{"alpha": 1}, {"gamma": 0}]}, "point 2 has gamma"),
        ({"points": (["alpha"], np.ones((3, 2)))}, "Point 1 needs a row"),
        ({"points": (["alpha", "alpha"], [[1, 1]])}, "alpha twice"),
        ({"points": pd.DataFrame({"alpha": [1, np.nan]})}, "Point 2: alpha should be"),
        ({"points": [{"alpha": 1}], "vary": {"alpha": [1]}}, "both in the points"),
        ({"points": [{"alpha": 1}], "settings": {"alpha": 1}}, "both fixed and varied"),
        ({"points": [{"seed": 1}]}, "belongs to the sweep"),
        ({"points": [{"method": lambda now: 0}, {"method": lambda now: 1}]}, "of one name"),
    ],
)
def test_no_axis_is_ignored(sweep, message):
    with pytest.raises(InputError, match=message):
        Sweep(**sweep)


def test_points_come_back_in_order_with_repeats(tmp_path):
    sweep = Sweep(**SHORT, every=20, settings=GOODS, points=(NAMES, np.array(ROWS)))
    results = run_sweep(sweep, tmp_path)
    summary, trials = pd.read_csv(tmp_path / "summary.csv"), results.trials
    assert summary[NAMES].to_numpy().tolist() == ROWS and summary.point.tolist() == [1, 2, 3, 4]
    assert trials.point.tolist() == [1, 1, 2, 2, 3, 3, 4, 4] and len(results.series) == 16
    for (a, f), mean, (_, rows) in zip(ROWS, summary.reward, trials.groupby("point"), strict=True):
        settings = {"method": f"{BM}:aspiration={a}", "game": f"public-goods:factor={f}"}
        assert mean == pytest.approx(np.mean([by_hand(s, **settings) for s in rows.seed]))
    assert (tmp_path / "points.png").exists() and sweep_in(tmp_path).rows == sweep.rows
    assert rerun(tmp_path, trials.seed[0]).cycle == results.rerun(trials.seed[0]).cycle == 40
    longer = sweep.replace(points=(NAMES, [[0, 1], *ROWS]))
    assert (
        run_sweep(longer, tmp_path).summary.reward[1:].tolist() == results.summary.reward.tolist()
    )


def test_points_are_crossed_with_vary():
    sweep = Sweep(points=[{"alpha": 0.9}, {"alpha": 0.1}], vary={"size": [2, 3]})
    rows = [tuple(row.values.values()) for row in sweep.rows]
    assert rows == [(1, 0.9, 2), (1, 0.9, 3), (2, 0.1, 2), (2, 0.1, 3)]
    assert Sweep.of(sweep.to_data()).rows == sweep.rows


@pytest.mark.usefixtures("compiled")
def test_many_points_share_one_loop():
    rows, before = np.random.default_rng(1).uniform(0, 3, (300, 2)), len(kernels._kernels)
    summary = run_sweep(Sweep(trials=1, cycles=5, settings=GOODS, points=(NAMES, rows))).summary
    assert (summary[NAMES].to_numpy() == rows).all() and len(kernels._kernels) <= before + 1


@pytest.mark.parametrize(
    "text",
    [
        f"points = {{ names = {NAMES}, values = {ROWS} }}",
        "".join(f"[[points]]\n'method.aspiration' = {a}\ngame.factor = {f}\n" for a, f in ROWS),
        "points = 'commas.csv'",
        "points = 'semicolons.csv'",
    ],
)
def test_every_form_of_points_is_the_same(text, tmp_path):
    table = pd.DataFrame(ROWS, columns=NAMES)
    table.to_csv(tmp_path / "commas.csv")
    table.to_csv(tmp_path / "semicolons.csv", sep=";", decimal=",", index=False)
    (tmp_path / "s.toml").write_text(f"{text}\n[settings]\nmethod = '{BM}'\ngame = 'public-goods'")
    for points in (table, table.to_dict("records"), (NAMES, ROWS)):
        assert (
            Sweep.from_file(tmp_path / "s.toml").rows == Sweep(settings=GOODS, points=points).rows
        )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0.1,0.2\n0.3,0.4", "needs a row of names"),
        ("alpha,gamma", "needs a row of names"),
        ("alpha,gamma\n0.1,0.2\n0.3,", "Row 3: a cell is empty"),
        ("alpha,gamma\n0.1,0.2,0.3", "Row 2 has more cells"),
        ("alpha,gamma\n0.1,NA", "Point 1: gamma should be"),
        ("alpha\n0,1\n0,2", "more cells"),
    ],
)
def test_bad_files_of_points(text, message, cli):
    Path("p.csv").write_text(text)
    status, _, errors = cli("sweep", "--points", "p.csv")
    assert status == 2 and message in errors


def test_options_and_files_describe_the_same_sweep(cli):
    Path("s.toml").write_text(
        f"trials = 2\ncycles = 40\n[settings]\nmethod = '{BM}'\n[vary]\nmethod.rate = [0.1, 1]"
    )
    line = f"sweep --set trials=2 --set cycles=40 --set method={BM} --vary method.rate=0.1,1"
    assert cli("sweep", "s.toml")[0] == cli(*line.split())[0] == 0
    assert (
        Path("results/s/results.csv").read_text() == Path("results/sweep/results.csv").read_text()
    )
    line = "sweep s.toml --dry-run --out new --set method.rate=1 --set trials=9"
    assert "1 combinations x 9" in cli(*line.split())[1]


def measured(*measures, trials=4):
    return Sweep(
        trials=trials,
        cycles=40,
        every=20,
        settings={"measures": measures},
        vary={"noise": [0, 0.1]},
    )


def test_a_measure_reaches_tables_and_figures_and_changes_no_seed():
    plain, results = run_sweep(measured()), run_sweep(measured(scaled(2)))
    assert results.trials.drop(columns="scaled").equals(plain.trials)
    for table in (results.trials, results.summary, results.series):
        assert table.scaled.tolist() == pytest.approx((2 * table.reward).tolist())
    for figure in figures_of(results).values():
        assert figure.axes[3].get_title() == "Scaled reward"


def test_a_folder_follows_an_added_or_edited_measure(tmp_path):
    def run(*measures, **changes):
        sweep = measured(*measures, **changes)
        return run_sweep(sweep, tmp_path, figures=False, check_seconds=0).trials

    before = run()
    for factor in (2, 3):
        with pytest.warns(Notice, match="new or have changed: scaled") as notices:
            rows = run(scaled(factor))
        assert len(notices) == 1 and rows.drop(columns="scaled").equals(before)
        assert rows.scaled.tolist() == pytest.approx((factor * rows.reward).tolist())
    assert run(scaled(3), trials=5).scaled.notna().all()
    with pytest.raises(InputError, match="it has the measure scaled"):
        run(trials=5)


@pytest.mark.usefixtures("uncompiled")
def test_an_edit_that_no_replayed_trial_shows_is_noticed(tmp_path):
    def sweep(value):
        class Rare(Mean):
            def value(self, now):
                return value if now.cycle > 1000 else 0

        return measured(Rare)

    run_sweep(sweep(1), tmp_path, figures=False)
    with pytest.warns(Notice, match="have changed: rare"):
        run_sweep(sweep(2), tmp_path, figures=False)


def test_a_method_that_cannot_be_compiled_is_refused_once(tmp_path):
    class Talkative(Method):
        def choose(self, now):
            print("hello")
            return 0

    with warnings.catch_warnings(action="error"), pytest.raises(InputError, match="line"):
        run_sweep(Sweep(trials=1000, settings={"method": Talkative}), tmp_path / "out")
    assert not list(tmp_path.iterdir())
