"""Commands twice, at once, and with options that cannot apply."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from subprocess import PIPE

import pandas as pd
import pytest
from helpers import ROOT

from dilemmas.experiments import single_run
from dilemmas.experiments.reproductions import scoreboard
from dilemmas.experiments.sweeps import workers
from dilemmas.model import load

RELEASED = ROOT / "tests/fixtures/reproductions-v1"
SWEEP, GAME = ROOT / "examples/sweep.toml", ROOT / "examples/game.csv"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("run --load a --model bargaining", "leave out model"),
        ("run --load a --interpolate", "leave out interpolate"),
        ("run --load a --set noise=0.1", "leave out noise"),
        ("run --load a --mutual both", "leave out mutual"),
        ("run --mutual both --space ring:5", "network from a file"),
        ("run --interpolate", "game from a file"),
        ("run --interpolate --game snowdrift", "game from a file"),
        ("classify snowdrift --interpolate", "game from a file"),
        ("run --seed 1 --set seed=2", "seed is given twice"),
        ("run --set initial-q=1 --set initial_q=2", "initial_q is given twice"),
        ("run --place 0=NM --place 0=NR", "place 0 is given twice"),
        ("run --window 0 --out out", "window should be"),
        ("run --window=", "window should be"),
        ("run --model=", "Unknown model"),
        ("run --out out --save out/Summary.csv", "one of the results"),
        ("sweep SWEEP --workers 2 --scheduler unused", "not both"),
        ("sweep SWEEP --dry-run --workers 0", "workers should be"),
        ("sweep SWEEP --dry-run --check-all", "leave out --check-all"),
        ("reproduce self-evaluation --out out --workers 2 --scheduler unused", "not both"),
    ],
)
def test_no_option_is_ignored(line, message, cli, tmp_path):
    status, _, errors = cli(*(SWEEP if word == "SWEEP" else word for word in line.split()))
    assert status == 2 and message in errors and not list(tmp_path.iterdir())


def test_set_stands_for_any_option(cli):
    same = ("run", "--seed", 1, "--cycles", 50)
    stretched = (*same, "--size", 9, "--interpolate")
    for by_option, by_set in (
        (cli(*stretched, "--game", GAME), cli(*stretched, "--set", f"game={GAME}")),
        (cli(*same, "--history", 1), cli(*same, "--set", "history=1")),
    ):
        assert by_option == by_set and by_set[0] == 0


def test_a_run_takes_a_table_of_traits_and_stops_when_fixed(cli):
    Path("people.csv").write_text("name;income\n1;5\n2;1\n3;7\n4;1")
    status, printed, _ = cli(
        *("run", "--traits", "people.csv", "--place", "income>=5=always:plays=1"),
        *("--method", "always-C", "--selection", "best", "--until-fixed", "--save", "saved"),
    )
    assert status == 0 and "always took over at cycle 1." in printed
    assert load("saved").trait_table()["income"].tolist() == [5, 1, 7, 1]


def test_a_share_axis_keeps_its_spelling_and_a_chance_has_its_interval(cli):
    _, printed, _ = cli(
        *("sweep", "--set", "method=always-C", "--set", "selection=best", "--set", "trials=20"),
        *("--vary", "share.always-D=0,0.25", "--until-fixed", "--out", "out"),
    )
    assert pd.read_csv("out/summary.csv")["share.always-D"].tolist() == [0, 0.25]
    assert "1.0000 [0.8389, 1.0000]" in printed


def test_commands_say_what_they_read_of_a_network(cli):
    Path("ties.csv").write_text("from,to\nA,B\nB,A\nB,C\nC,B\nA,C\n")
    Path("s.toml").write_text("settings.space = 'ties.csv'\nvary.alpha = [0.1, 0.2]")
    assert "3 agents and 3 links" in cli("run", "--space", "ties.csv")[1]
    assert "3 agents and 2 links" in cli("run", "--space", "ties.csv", "--mutual", "both")[1]
    assert cli("sweep", "s.toml", "--dry-run")[1].count("3 agents and 3 links") == 1


ENDLESS = """
import sys
from dilemmas.cli import main
from dilemmas.experiments.single_run import SingleRun

SingleRun.play = lambda *_: print("playing", flush=True) or sys.stdin.read()
main()
"""


@pytest.mark.parametrize("option", ["--out", "--save"])
def test_one_place_takes_one_run_and_a_crash_frees_it(option, cli, tmp_path):
    endless = [sys.executable, "-c", ENDLESS, "run", option, "place"]
    with subprocess.Popen(endless, cwd=tmp_path, stdin=PIPE, stdout=PIPE, text=True) as first:
        try:
            assert "playing\n" in first.stdout
            status, output, errors = cli("run", option, "place")
        finally:
            first.kill()
    assert (status, output) == (2, "") and "Another command is writing to place" in errors
    assert cli("run", "--cycles", 10, option, "place")[0] == 0
    assert not list(tmp_path.rglob(".*.lock"))


def test_files_that_appear_during_a_run_are_kept(cli, monkeypatch):
    theirs, play = [Path("out/summary.csv"), Path("a.dilemmas")], single_run.SingleRun.play

    def play_and_meddle(plan, progress):
        play(plan, progress)
        for file in theirs:
            file.write_text("mine")

    monkeypatch.setattr(single_run.SingleRun, "play", play_and_meddle)
    status, _, notes = cli("run", "--cycles", 10, "--out", "out", "--save", "a.dilemmas")
    assert status == 0 and "summary.new.csv" in notes and "a.new.dilemmas" in notes
    assert [file.read_text() for file in theirs] == ["mine", "mine"]
    assert load("a.new.dilemmas").cycle == pd.read_csv("out/summary.new.csv").cycle[0] == 10


def test_a_run_may_replace_the_file_that_it_continues(cli):
    cli("run", "--cycles", 10, "--save", "a")
    assert cli("run", "--cycles", 5, "--load", "a", "--save", "a")[::2] == (0, "")
    assert load("a").cycle == 15


@pytest.mark.parametrize(
    ("name", "options", "updated", "edited"),
    [
        ("self-evaluation", "--trials 3", "table3.csv", "figure1.csv"),
        ("bargaining", "--cycles 10 --rounds 3", "table1.csv", "figure4.csv"),
    ],
)
def test_released_reproductions_extend(name, options, updated, edited, cli):
    out = shutil.copytree(RELEASED / name, Path("out"))
    (out / edited).write_text("mine")
    status, _, notes = cli("reproduce", name, *options.split(), "--out", out)
    new = edited.replace(".", ".new.")
    assert status == 0 and new in notes and (out / edited).read_text() == "mine"
    assert [path.name for path in out.rglob("*.new*")] == [new]
    assert set(pd.read_csv(out / updated).filter(["trials", "rounds"]).squeeze()) == {3}


@pytest.mark.parametrize(
    ("name", "options"),
    [("self-evaluation", "--trials 3"), ("bargaining", "--cycles 10 --rounds 3"), ("adaptive", "")],
)
def test_a_released_reproduction_that_is_refused_stays_as_it_was(name, options, cli):
    def contents(folder):
        return {f.relative_to(folder): f.read_bytes() for f in folder.rglob("*") if f.is_file()}

    out = shutil.copytree(RELEASED / name, Path("out"))
    status, _, errors = cli("reproduce", name, *options.split(), "--seed", 77, "--out", out)
    assert status == 2 and "another s" in errors
    assert contents(out) == contents(RELEASED / name)


def test_the_scoreboard_extends_and_resumes(cli, monkeypatch):
    out = shutil.copytree(RELEASED / "adaptive", Path("out"))
    command, table = ("reproduce", "adaptive", "--out", out, "--trials", 3), out / "scoreboard.csv"
    assert "another scoreboard" in cli(*command, "--seed", 5)[2]
    assert cli(*command)[0] == 0 and not list(out.glob("*.new*"))
    first = table.read_text("utf-8-sig")
    assert first != (RELEASED / "adaptive/scoreboard.csv").read_text()
    monkeypatch.setattr(scoreboard, "PAPER_METHODS", ("AR",))  # the others resume in the same way
    sizes, run_job = set(), workers.run_job
    monkeypatch.setattr(
        workers, "run_job", lambda job, meter: sizes.add(len(job.seeds)) or run_job(job, meter)
    )
    assert cli(*command)[0] == 0
    assert {*table.read_text("utf-8-sig").splitlines()} < {*first.splitlines()}
    assert sizes == {1}  # one trial of each combination, as a check


def test_a_run_on_a_map_writes_it_with_the_means_of_its_window(cli, tmp_path):
    (tmp_path / "xy.csv").write_text("x,y\n0,0\n1,0\n3,1\n")
    place = ["--game", "public-goods", "--place", "1=game.factor=3"]
    space = f"{tmp_path / 'xy.csv'}:weights=distance"
    status, output, _ = cli(
        "run", "--space", space, *place, "--window", "7", "--out", tmp_path / "o"
    )
    features = json.loads((tmp_path / "o/map.geojson").read_text())["features"]
    rewards = [each["properties"]["reward"] for each in features]
    assert status == 0 and "3 points and 3 links" in output and "factor=3" in output
    assert sum(rewards) / 3 == pytest.approx(pd.read_csv(tmp_path / "o/summary.csv").reward[0])
