"""--load-methods, and the commands that take it."""

import sys
from pathlib import Path

import pandas as pd
import pytest

from dilemmas import server
from dilemmas.agents import METHODS
from dilemmas.model import DilemmaModel, load
from dilemmas.model.loaded import LOADED

IMPORTS = "from dilemmas.agents import *\nfrom dilemmas.model import Mean\n"
MINE = f'''{IMPORTS}
class Timed(Method):
    """Defects from a given cycle on."""

    after = Parameter(3, "Cycles of C", at_least=0)
    played = Memory(0)

    def choose(self, now):
        return int(self.played >= self.after)

    def learn(self, now):
        self.played += 1

class Stubborn(Learner):
    def choose(self):
        return D

def defected(now):
    return now.action

class Defection(Mean):
    def value(self, now):
        return defected(now)

def modest(now):
    return now.reward / 2

if __name__ == "__main__":
    raise SystemExit("This is not run.")
'''
LOAD = ("--load-methods", "mine.py")


@pytest.fixture(autouse=True)
def mine(cli, monkeypatch):
    Path("mine.py").write_text(MINE)
    monkeypatch.setattr(sys, "path", [*sys.path])
    yield
    LOADED.clear()


def test_methods_lists_what_is_declared(cli):
    status, output, _ = cli("methods", *LOAD, *LOAD)
    assert status == 0 and LOADED.keys() == {"Timed", "Stubborn", "defection", "modest"}
    parameters = [name for method in METHODS.values() for name in method.own_parameters()]
    for word in (*METHODS, *parameters, *LOADED, "Cycles of C", "defects from a given cycle"):
        assert word in output


@pytest.mark.usefixtures("uncompiled")
def test_a_run_is_played_saved_and_continued(cli, monkeypatch):
    line = "run --method timed:after=4 --measures defection --cycles 10 --window 10 --save a"
    assert cli(*line.split(), *LOAD, "--out", "out")[0] == 0
    assert pd.read_csv("out/summary.csv").defection[0] == 0.6
    LOADED.clear()
    assert "--load-methods" in cli("run", "--load", "a")[2]
    assert cli("run", "--load", "a", "--save", "a", "--cycles", 10, *LOAD)[0] == 0
    assert load("a").summary()["defection"] == 0.8
    LOADED.clear()
    served = []
    monkeypatch.setattr(server, "serve", lambda model, **_: served.append(model.cycle))
    assert cli("serve", "--load", "a", *LOAD)[0] == 0 and served == [20]


def test_memory_and_start_are_options(cli):
    line = "run --memory 2 --start D --seed 3 --cycles 30 --save a"
    assert cli(*line.split())[0] == 0
    model = DilemmaModel(memory=2, start="D", rng=3)
    model.run(30)
    assert load("a").summary() == pytest.approx(model.summary())
    assert load("a").settings == model.settings


@pytest.mark.usefixtures("uncompiled")
def test_a_sweep_is_run_rerun_and_continued_after_a_comment(cli):
    line = "sweep --set method=Timed --vary method.after=2,5 --measures defection --out out"
    command = (*line.split(), "--set=cycles=10", "--set=window=10", "--set=trials=2", *LOAD)
    status, output, _ = cli(*command)
    rows = pd.read_csv("out/results.csv")
    assert status == 0 and "defection" in output and rows.defection.tolist() == [0.8, 0.8, 0.5, 0.5]
    LOADED.clear()
    assert "--load-methods" in cli("rerun", "out", rows.seed[3])[2]
    assert "Timed:after=5" in cli("rerun", "out", rows.seed[3], *LOAD)[1]
    Path("mine.py").write_text(f"# A comment moves every line.\n{MINE}")
    status, _, notes = cli(*command)
    assert status == 0 and "Note" not in notes


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (None, "Cannot read other.py"),
        ("x = 1\nif x\n", "other.py: Line 2: SyntaxError"),
        (
            "def f():\n    return 1 / 0\nf()",
            "Line 2: ZeroDivisionError: division by zero.\n    return",
        ),
        ("import absent_module", "Line 1: ModuleNotFoundError"),
        ("import json\njson.loads('')", "Line 2: JSONDecodeError"),
        ("raise SystemExit", "Line 1: SystemExit."),
        ("\0", "null bytes"),
        (IMPORTS, "defines nothing to load"),
        (f"{IMPORTS}class A(Method):\n    p = Parameter('x')", "Line 4: A parameter is a number"),
        (f"{IMPORTS}class Grim(Method): pass", "Grim is a built-in method's name"),
        (f"{IMPORTS}class timed(Learner): pass", "mine.py already has a Timed"),
        (f"{IMPORTS}class A(Method):\n    name = 'a,b'", "Text cannot name"),
        ("import random\ndef lucky(now):\n    return random.random()", "draws random numbers"),
    ],
)
def test_a_bad_file_is_one_plain_error(source, message, cli):
    if source is not None:
        Path("other.py").write_text(source)
    status, output, errors = cli("run", *LOAD, "--load-methods", "other.py", "--out", "out")
    assert (status, output) == (2, "") and message in errors and "Traceback" not in errors
    assert not LOADED and not Path("out").exists()


def test_a_cluster_needs_no_copy_of_the_file(cli):
    from distributed import LocalCluster

    line = "sweep --set method=Timed --vary method.after=2,5 --measures defection --out out"
    short = "--set=cycles=10", "--set=window=10", "--set=trials=1"
    options = {"n_workers": 1, "threads_per_worker": 1, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", **options) as cluster:
        assert cli(*line.split(), *short, *LOAD, "--scheduler", cluster.scheduler_address)[0] == 0
    assert pd.read_csv("out/results.csv").defection.tolist() == [0.8, 0.5]
