"""Two Q-learners in a repeated prisoner's dilemma, here and in Axelrod and OpenSpiel.

    uv run --with axelrod --with open_spiel python benchmarks/run.py peers

Their learners differ in detail from ours (NM), so this compares the cost of a turn, not results.
"""

from itertools import product

import axelrod
import pyspiel
from open_spiel.python import rl_environment
from open_spiel.python.algorithms.tabular_qlearner import QLearner
from timing import heading, row, seconds, steps

from dilemmas.model import DilemmaModel, Game

GAME = Game.from_table(C=[3, 0], D=[5, 1])
FIXED = {
    "always-C": axelrod.Cooperator,
    "always-D": axelrod.Defector,
    "tit-for-tat": axelrod.TitForTat,
    "grim": axelrod.Grudger,
    "win-stay-lose-shift": axelrod.WinStayLoseShift,
}
TURNS = 3000


def check_fixed_strategies():
    for first, second in product(FIXED, repeat=2):
        match = axelrod.Match((FIXED[first](), FIXED[second]()), turns=200)
        match.play()
        model = DilemmaModel(game=GAME, method=[first, second])
        model.run(200, every=1)
        scores = model.datacollector.get_agent_vars_dataframe().groupby("AgentID").reward.sum()
        assert tuple(scores) == tuple(match.final_score()), (first, second)
    print(f"\nAll {len(FIXED) ** 2} pairings of the fixed strategies score as in Axelrod.")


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
    fast = seconds(lambda: ours().run(TURNS))
    heading(f"Two Q-learners, {TURNS} turns, with set-up", "Time", "Ratio to `run()`")
    for name, took in {
        f"Axelrod {axelrod.__version__}": seconds(in_axelrod),
        f"OpenSpiel {pyspiel.__version__}": seconds(in_open_spiel),
        "Dilemmas, `step()`": seconds(lambda: steps(ours(), TURNS)),
        "Dilemmas, `run()`": fast,
    }.items():
        row(name, took, f"{took / fast:,.0f}")
