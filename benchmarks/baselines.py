"""Dilemmas beside plain Mesa and plain C, and at its largest."""

import inspect
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import mesa
from plain_mesa import PlainBargaining, PlainDilemma
from timing import heading, row, seconds, steps, warmed

from dilemmas.agents import METHODS
from dilemmas.experiments import Sweep, run_sweep
from dilemmas.model import BargainingModel, DilemmaModel

PEAK = "import resource; print(resource.getrusage(0).ru_maxrss // 1024)"
MILLION = f"""
import time
from dilemmas.model import DilemmaModel
start = time.time(); model = DilemmaModel(space="lattice:1000x1000", observe="count")
print(time.time() - start); model.run(20)
start = time.time(); model.run(100); print(100 / (time.time() - start)); {PEAK}
"""
README = """
import time
from dilemmas import DilemmaModel
start = time.time(); model = DilemmaModel(rng=1); model.run(3000)
str(model.players[0].explain(120)); print(time.time() - start)
"""
TRIALS = f"""
import sys, tempfile, time
from dilemmas.experiments import Sweep, run_sweep
run_sweep(Sweep(trials=100)); start = time.time()
with tempfile.TemporaryDirectory() as out:
    run_sweep(Sweep(trials=int(sys.argv[1])), out, figures=False)
print(time.time() - start); {PEAK}
"""


def numbers_from(*command, **environment):
    output = subprocess.check_output(command, env=os.environ | environment)
    return [float(word) for word in output.split()]


def in_a_batch(kind, **parameters):
    """Seconds an agent-cycle, over five runs of 100 steps on 400 agents, building included."""
    parameters["method"] = ["AR"] * 5

    def batch():
        mesa.batch_run(kind, parameters, max_steps=100, display_progress=False)

    return seconds(batch) / (5 * 100 * 400)


def in_c():
    if not shutil.which("cc"):
        return "", "", ""
    with tempfile.TemporaryDirectory() as folder:
        source, program = Path(__file__).with_name("plain.c"), Path(folder, "plain")
        subprocess.run(["cc", "-O3", "-march=native", source, "-o", program, "-lm"], check=True)
        return numbers_from(program)[:3]


def copy_of(name):
    """The method, from its file's text run as a user's module."""
    method = METHODS[name]
    mine = {"__name__": "mine", "__package__": method.__module__.rpartition(".")[0]}
    exec(inspect.getsource(inspect.getmodule(method)).replace('"' + name + '"', '"mine"'), mine)
    return mine[method.__name__]


def pricing():
    """Seconds a cycle, over ten whole trials."""
    firms = {"game": "pricing", "method": "epsilon-greedy:decay=4e-6", "alpha": 0.15, "gamma": 0.95}
    DilemmaModel(**firms, compiled=True).run(1, until_stable=1)
    models = [DilemmaModel(**firms) for _ in range(10)]
    took = seconds(lambda: [model.run(10**8, until_stable=100_000) for model in models], 1)
    return took / sum(model.cycle for model in models)


def main():
    def compare(name, plain, ours, c=""):
        row(name, plain, ours, f"{plain / ours:,.{1 if plain < 10 * ours else 0}f}", c)

    def stepping(model, count):
        model.step()
        return seconds(lambda: steps(model, count)) / count / len(model.agents)

    def running(model, count):
        warmed(model)
        return seconds(lambda: model.run(count)) / count / len(model.agents)

    c_dilemma, c_bargaining, c_pricing = in_c()
    four = stepping(PlainDilemma(), 3000)
    heading("", "Plain Mesa", "Dilemmas", "Ratio", "Plain C")
    compare("`run()`, 4 agents, an agent-cycle", four, running(DilemmaModel(), 10**6), c_dilemma)
    lattice = (
        stepping(PlainDilemma(side=100), 5),
        running(DilemmaModel(space="lattice:100x100"), 1000),
    )
    compare("`run()`, 100 x 100, an agent-cycle", *lattice)
    on_one = DilemmaModel(space="lattice:100x100")
    on_one.world.one_thread = True
    compare("the same on one core", lattice[0], running(on_one, 1000))
    pair = stepping(PlainBargaining(), 5000), running(BargainingModel(), 10**7)
    compare("`run()`, bargaining, a cycle", 2 * pair[0], 2 * pair[1], c_bargaining)
    row("`run()` until stable, pricing, a cycle", "", pricing(), "", c_pricing)
    sweep = seconds(lambda: run_sweep(Sweep(trials=10_000)).trials)
    compare("10,000 trials on all cores, a trial", four * 12_000, sweep / 10_000)

    heading("`step()` with data, an agent-cycle", "Plain Mesa", "Dilemmas", "Ratio", "In Python")
    for name, side, count in (("4 agents", 0, 3000), ("20 x 20", 20, 100), ("100 x 100", 100, 5)):
        space = {"space": f"lattice:{side}x{side}"} if side else {}
        plain = stepping(PlainDilemma(side=side, collect=True), count)
        ours = stepping(warmed(DilemmaModel(**space)), 10 * count)
        compare(name, plain, ours, stepping(DilemmaModel(**space, compiled=False), count // 5))
    plain = in_a_batch(PlainDilemma, side=20, collect=True)
    compare("`batch_run`, 20 x 20", plain, in_a_batch(DilemmaModel, space="lattice:20x20"))

    heading("The README's example, after imports", "Empty cache", "Loop on disk")
    with tempfile.TemporaryDirectory() as cache:
        cold = numbers_from(sys.executable, "-c", README, NUMBA_CACHE_DIR=cache)
        numbers_from(sys.executable, "-c", README + "model.run(10**6)", NUMBA_CACHE_DIR=cache)
        row("", *cold, *numbers_from(sys.executable, "-c", README, NUMBA_CACHE_DIR=cache))

    heading("A user's copy of a method", "Built in", "Copy", "Ratio")
    for name in ("AR", "epsilon-greedy", "PQh"):
        size = 2 if METHODS[name].for_pairs else 4
        times = [running(DilemmaModel(method=m, size=size), 10**6) for m in (name, copy_of(name))]
        row(f"`{name}`, an agent-cycle", *times, f"{times[1] / times[0]:.2f}")

    heading("At scale", "Time", "Peak memory")
    built, rate, peak = numbers_from(sys.executable, "-c", MILLION)
    row("A million agents", f"{built:.1f} s to build, {rate:.0f} cycles a second", f"{peak:.0f} MB")
    for trials in (10_000, 100_000):
        took, peak = numbers_from(sys.executable, "-c", TRIALS, str(trials))
        row(f"{trials:,} trials, written to disk", took, f"{peak:.0f} MB")
