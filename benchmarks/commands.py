"""Whole commands, with their start-up."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import heading, row, seconds

COMPILING = (  # the loops that the timed commands use
    "reproduce self-evaluation --trials 25",
    "run --history 5 --cycles 100000",
    "reproduce bargaining --table-only --cycles 100000",
    "run --space lattice:9x9",
    "run --space lattice:90x90 --cycles 100",
)


def run_in(folder, line, sweep, **environment):
    Path(folder, "sweep.toml").write_text(sweep)
    arguments = [sys.executable, "-m", "dilemmas.cli", *line.split()]
    env = {**os.environ, **environment}
    subprocess.run(arguments, cwd=folder, env=env, check=True, capture_output=True)


def command(line, sweep="", **environment):
    def run():
        with tempfile.TemporaryDirectory() as folder:
            run_in(folder, line, sweep, **environment)

    return seconds(run, 1 if environment else 3)


def again(sweep):
    """A finished sweep, whose stored trials are checked."""
    with tempfile.TemporaryDirectory() as folder:
        run_in(folder, "sweep sweep.toml", sweep)
        return seconds(lambda: run_in(folder, "sweep sweep.toml", sweep), 3)


def main():
    for line in COMPILING:
        with tempfile.TemporaryDirectory() as folder:
            run_in(folder, line, "")
    heading("Command", "n", "10 n", "100 n")
    cases = {
        "run --cycles {}": 100_000,
        "run --space lattice:{}x50 --cycles 100 --out out --save run": 20,
        "run --history 5 --cycles {}": 10**6,
        "classify snowdrift --players {}": 100,
        "reproduce self-evaluation --trials {}": 25,
        "reproduce bargaining --table-only --cycles {}": 10**5,
    }
    for line, n in cases.items():
        row(f"`{line.format(n)}`", *(command(line.format(n * scale)) for scale in (1, 10, 100)))
    sweep = 'trials = {}\n[vary]\nmethod = ["NM", "AR"]\nalpha = [0.1, 0.5]'
    row(
        "`sweep` of 100 trials",
        *(command("sweep sweep.toml", sweep.format(25 * n)) for n in (1, 10, 100)),
    )
    row("the same again, in its folder", *(again(sweep.format(25 * n)) for n in (1, 10, 100)))
    row("`--help`", command("--help"), "", "")
    with tempfile.TemporaryDirectory() as cache:
        for line in ("run", "run --cycles 100000"):
            row(f"`{line}`, with an empty cache", command(line, NUMBA_CACHE_DIR=cache), "", "")
