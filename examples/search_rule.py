"""Search for the constants of a self-evaluation rule, as was done for `adaptive`.

    python examples/search_rule.py           # about five minutes
    python examples/search_rule.py --quick   # a few seconds, to see that it runs

To search a method of your own, replace `make_rule` and `BOUNDS`. Constants that are its Parameters
need no compiling from one try to the next.
"""

import sys

import numpy as np
from scipy.optimize import differential_evolution

from dilemmas.experiments.reproductions.scoreboard import PARTS, Size, adaptive_with, score

make_rule = adaptive_with  # any function from constants to a method or a rule
BOUNDS = {
    "gain": (20, 500),
    "softening": (0.02, 0.5),
    "patience": (20, 200),
    "forgetting": (0.0001, 0.01),
}
SEED = 1  # the scoreboard uses another, so that it tests on new trials and new games
QUICK = "--quick" in sys.argv
SIZE = Size(trials=10, games=5, side=4) if QUICK else Size(trials=200, games=100, side=20)


def scores(method):
    return score(method, SIZE, SEED, parts=PARTS[:4])["score"]


def loss(logarithms, baseline):
    """The shortfall in random games as a share of AR's, plus penalties for missed targets."""
    ours = scores(make_rule(*np.exp(logarithms).tolist()))
    misses = [
        *(np.array([0.99, 0.99, 0.99, 0.95]) - ours.filter(like="pareto")),  # with room to spare
        -2.1 - ours["reward among always-D"],
        (1.5 - ours["reward on a lattice"]) / 10,
    ]
    shortfall = ours["shortfall in random games"] / baseline["shortfall in random games"]
    return shortfall + 10 * sum(max(miss, 0) for miss in misses)


if __name__ == "__main__":
    found = differential_evolution(
        loss,
        np.log(list(BOUNDS.values())),
        args=(scores("AR"),),
        popsize=1 if QUICK else 5,
        maxiter=0 if QUICK else 10,
        polish=False,
        rng=SEED,
    )
    best = dict(zip(BOUNDS, np.exp(found.x).tolist(), strict=True))
    print("Best:", {name: float(f"{value:.2g}") for name, value in best.items()})
    print(scores(make_rule(**best)).round(3).to_string())
