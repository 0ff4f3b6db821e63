"""Could a search have found the paper's two conditions? Rank a family of them over random games.

    python examples/rank_conditions.py           # about a minute
    python examples/rank_conditions.py --quick   # a few seconds, to see that it runs

Each rule is in NR if one of two tests holds, or if both do. Its score is how far a group of four
ends from the best summed reward, so lower is better. All rules meet the same games and luck.
"""

import sys
from itertools import product

import numpy as np
from scipy import stats

from dilemmas import Sweep, run_sweep
from dilemmas.agents import DR, METHODS, NR, Parameter, rules
from dilemmas.experiments.reproductions.scoreboard import random_games

GAMES, TRIALS, CYCLES = (6, 1, 300) if "--quick" in sys.argv else (500, 4, 3000)
OUTLOOKS = ("never", "best q_act < 0", "best q_recog < 0", "reward < 0")
LETDOWNS = (
    "never",
    "reward < q_act's",
    "reward < q_recog's",
    "reward fell",
    "reward < neighbours'",
)
PAPERS = {(1, 1, 0): "AA", (1, 2, 0): "AR", (2, 2, 0): "RR"}


class Conditions(METHODS["AR"]):
    """Switches by one test of each kind. They are parameters, so one loop plays them all."""

    outlook, letdown = Parameter(1, "Place in OUTLOOKS"), Parameter(2, "Place in LETDOWNS")
    both = Parameter(0, "Whether both must hold")

    def check_conditions(self, now):
        best_act, best_recog = self.q_act[now.state].max(), self.q_recog[now.state].max()
        self.condition1 = (0.0, best_act, best_recog, now.reward)[self.outlook] < 0
        cell = now.state, now.action
        expected = (
            -np.inf,
            rules.expected_reward(self.q_act[cell], self.act_next, self.gamma),  # eq. 5
            rules.expected_reward(self.q_recog[cell], self.recog_next, self.gamma),
            now.previous_reward,
            now.neighbor_reward / now.neighbors,
        )
        self.condition2 = now.reward < expected[self.letdown]

    def pick_mode(self, now):
        return NR if int(self.condition1) + int(self.condition2) > self.both else DR


def family():
    """Yield each rule's outlook, letdown and `both`. With a test that never holds, "and" is DR."""
    for outlook, letdown, both in product(range(len(OUTLOOKS)), range(len(LETDOWNS)), (0, 1)):
        if not both or (outlook and letdown):
            yield outlook, letdown, both


def shortfalls(method, games):
    """Return the method's shortfall in each game."""
    sweep = Sweep(
        trials=TRIALS,
        cycles=CYCLES,
        window=5,
        seed=1,
        settings={"method": method},
        vary={"game": games},
    )
    best = [max(game.analyze().totals) for game in games]
    return best - run_sweep(sweep).summary["total_reward"].to_numpy()


def method_of(outlook, letdown, both):
    return Conditions(outlook=outlook, letdown=letdown, both=both)


def in_words(outlook, letdown, both):
    tests = [test for test in (OUTLOOKS[outlook], LETDOWNS[letdown]) if test != "never"]
    paper = PAPERS.get((outlook, letdown, both))
    words = (" and " if both else " or ").join(tests) or "never"
    return f"{words} (the paper's {paper})" if paper else words


if __name__ == "__main__":
    games = random_games(GAMES, seed=1)
    found = {rule: shortfalls(method_of(*rule), games) for rule in family()}
    ranked = sorted(found, key=lambda rule: found[rule].mean())
    print("Rank | Shortfall | Behind the first, with its 95% interval | In NR if")
    for rank, rule in enumerate(ranked, 1):
        behind = found[rule] - found[ranked[0]]
        margin = stats.t.ppf(0.975, GAMES - 1) * stats.sem(behind)
        gap = f"{behind.mean():.2f} ±{margin:.2f}"
        print(rank, f"{found[rule].mean():.2f}", gap, in_words(*rule), sep=" | ")
