"""The repeated prisoner's dilemma, here and in Axelrod and OpenSpiel.

    uv run --with axelrod --with open_spiel python benchmarks/run.py peers

Their learners differ in detail from ours (NM), so those compare the cost of a turn, not results.
The tournaments are of strategies that are the same in both, and compare results too.
"""

import os
import subprocess
import sys
import time
from itertools import product
from tempfile import TemporaryDirectory

import axelrod
import numpy as np
import pyspiel
from open_spiel.python import rl_environment
from open_spiel.python.algorithms.tabular_qlearner import QLearner
from timing import heading, row, seconds, steps, warmed

from dilemmas.experiments import run_tournament
from dilemmas.model import DilemmaModel, Game
from dilemmas.model.engine.loop.threads import cores

GAME = Game.from_table(C=[3, 0], D=[5, 1])
FIXED = {
    "always-C": axelrod.Cooperator,
    "always-D": axelrod.Defector,
    "tit-for-tat": axelrod.TitForTat,
    "grim": axelrod.Grudger,
    "win-stay-lose-shift": axelrod.WinStayLoseShift,
}
BY_CHANCE = {
    "RD": axelrod.Random,
    f"memory-one:cd={1 / 3},dd={1 / 3}": axelrod.GTFT,
    f"memory-one:cc={8 / 9},cd=0.5,dc={1 / 3}": axelrod.ZDExtort2,
}
TURNS = 3000
NOISY = {"noise": 0.05, "repetitions": 1000}  # in matches of 200 turns


def check_fixed_strategies():
    for first, second in product(FIXED, repeat=2):
        match = axelrod.Match((FIXED[first](), FIXED[second]()), turns=200)
        match.play()
        model = DilemmaModel(game=GAME, method=[first, second])
        model.run(200, every=1)
        scores = model.datacollector.get_agent_vars_dataframe().groupby("AgentID").reward.sum()
        assert tuple(scores) == tuple(match.final_score()), (first, second)
    print(f"\nAll {len(FIXED) ** 2} pairings of the fixed strategies score as in Axelrod.")


def axelrods_tournament(strategies, processes=None, **options):
    players = [strategy() for strategy in strategies.values()]
    tournament = axelrod.Tournament(players, turns=200, seed=1, **options)
    return tournament.play(processes=processes, progress_bar=False)


def check_tournament():
    theirs, ours = axelrods_tournament(FIXED, repetitions=2), run_tournament([*FIXED])
    names = [*FIXED]
    assert np.allclose(ours.matrix().loc[names, names], theirs.payoff_matrix, 0, 1e-12)
    scores = ours.ranking.set_index("method").score[names]
    assert np.allclose(scores, np.mean(theirs.normalised_scores, axis=1), 0, 1e-12)
    print("So do their tournament's matrix and ranking.")


def check_noisy_scores(theirs, ours):
    """Each score against another strategy, in standard errors of the difference."""
    size, count = len(ours.names), NOISY["repetitions"]
    others = ~np.eye(size, dtype=bool)
    mean, sd = (ours.pairs[name].to_numpy().reshape(size, size) for name in ("score", "score_sd"))
    samples = np.array([theirs.payoffs[i][j] for i, j in np.argwhere(others)])
    error = np.sqrt((sd[others] ** 2 + samples.var(axis=1, ddof=1)) / count)
    gaps = np.abs(mean[others] - samples.mean(axis=1)) / error
    assert gaps.max() < 4, gaps
    print(
        f"\nWith noise, {(gaps < 1.96).sum()} of {len(gaps)} pair scores are within 1.96 standard "
        f"errors of Axelrod's; the largest gap is {gaps.max():.1f}."
    )


def command_seconds(methods, cache):
    options = [f"--{name}={value}" for name, value in NOISY.items()]
    command = [sys.executable, "-m", "dilemmas.cli", "tournament", "--methods", ",".join(methods)]
    with TemporaryDirectory() as out:
        environment = os.environ | {"NUMBA_CACHE_DIR": cache}
        arguments = [*command, *options, "--out", out]
        return seconds(
            lambda: subprocess.run(arguments, env=environment, check=True, capture_output=True), 1
        )


def race_tournaments():
    strategies = FIXED | BY_CHANCE

    def ours():
        standings = run_tournament([*strategies], **NOISY)
        return standings, standings.ranking, standings.pairs

    standings, *_ = ours()  # which compiles
    start = time.perf_counter()
    theirs = axelrods_tournament(strategies, cores(), **NOISY)
    slow = time.perf_counter() - start
    check_noisy_scores(theirs, standings)
    title = f"{len(strategies)} strategies, 200 turns, 5% noise, 1000 repetitions, {cores()} cores"
    heading(title, "Time", "Axelrod's time over it")
    with TemporaryDirectory() as cache:
        for name, took in {
            f"Axelrod {axelrod.__version__}": slow,
            "`run_tournament`": seconds(ours),
            "`dilemmas tournament`, empty cache": command_seconds(strategies, cache),
            "`dilemmas tournament`, again in a new folder": command_seconds(strategies, cache),
        }.items():
            row(name, took, f"{slow / took:,.0f}")


def in_axelrod():
    axelrod.Match((axelrod.RiskyQLearner(), axelrod.RiskyQLearner()), turns=TURNS).play()


def in_open_spiel():
    game = pyspiel.create_repeated_game("matrix_pd", {"num_repetitions": TURNS})
    environment, learners = rl_environment.Environment(game), [QLearner(i, 2) for i in range(2)]
    moment = environment.reset()
    while not moment.last():
        moment = environment.step([learner.step(moment).action for learner in learners])


def main():
    def ours():
        return DilemmaModel(game=GAME, method="NM")

    check_fixed_strategies()
    check_tournament()
    race_tournaments()
    warmed(ours())
    fast = seconds(lambda: ours().run(TURNS))
    heading(f"Two Q-learners, {TURNS} turns, with set-up", "Time", "Ratio to `run()`")
    for name, took in {
        f"Axelrod {axelrod.__version__}": seconds(in_axelrod),
        f"OpenSpiel {pyspiel.__version__}": seconds(in_open_spiel),
        "Dilemmas, `step()`": seconds(lambda: steps(ours(), TURNS)),
        "Dilemmas, `run()`": fast,
    }.items():
        row(name, took, f"{took / fast:,.0f}")
