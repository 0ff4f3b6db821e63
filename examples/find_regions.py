"""How well do the modes of each switching method show where the dilemma is?

    python examples/find_regions.py           # about three minutes
    python examples/find_regions.py --quick   # a few seconds, to see that it runs

A torus is a chessboard of two games, with ever smaller squares. The score is the chance that an
agent in the dilemma has been in NR more often than one in the other game: 0.5 is a guess.
"""

import sys

import numpy as np
from scipy import stats

from dilemmas import DilemmaModel

QUICK = "--quick" in sys.argv
SIDE, CYCLES, WINDOW, SEEDS = (12, 300, 50, 2) if QUICK else (48, 3000, 200, 20)
WIDTHS = (6, 1) if QUICK else (24, 8, 4, 2, 1)


def score(method, width, seed):
    x, y = np.indices((SIDE, SIDE)) // width
    is_dilemma = ((x + y) % 2 == 0).ravel()
    model = DilemmaModel(space=f"lattice:{SIDE}x{SIDE}", method=method, rng=seed, watch=[])
    model.intervene("paint", {"game": "independent", "agents": np.flatnonzero(~is_dilemma)})
    model.run(CYCLES)
    in_nr = model.agent_means(WINDOW)["nr_share"].to_numpy()
    inside, outside = in_nr[is_dilemma], in_nr[~is_dilemma]
    return stats.mannwhitneyu(inside, outside).statistic / (len(inside) * len(outside))


def with_interval(scores):
    margin = stats.t.ppf(0.975, len(scores) - 1) * stats.sem(scores)
    return f"{np.mean(scores):.3f} ±{margin:.3f}"


if __name__ == "__main__":
    print("Width of a square:", *WIDTHS, sep=" | ")
    for method in ("AA", "AR", "RR", "adaptive", "empathic"):
        cells = ([score(method, width, seed) for seed in range(SEEDS)] for width in WIDTHS)
        print(method, *map(with_interval, cells), sep=" | ", flush=True)
