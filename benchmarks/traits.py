"""What traits cost, and reputations beside a vectorised NumPy program."""

import numpy as np
from societies import an_agent_cycle
from timing import heading, row, seconds, warmed

from dilemmas import DilemmaModel

SIZES = (1000, 100_000)
ERROR, NOISE, EPSILON, ALPHA, GAMMA = 0.02, 0.05, 0.1, 0.5, 0.5
TAGS = {"traits": "tag:red=0.5,blue=0.5", "observe": "tag"}
JUDGED = {"reputation": f"stern-judging:error={ERROR}"}
PAIRS, LATTICE = "matching:{0}", "lattice:{1}x25"
LEARNERS = {"game": "donation", "method": "epsilon-greedy"}
FIXED = {"game": "donation", "method": "tit-for-tat", "noise": NOISE}
CASES = {  # the space, the model without traits, and what is added
    "Tags, `epsilon-greedy` in new pairs": (PAIRS, LEARNERS, TAGS),
    "Tags, AR on a lattice": (LATTICE, {}, TAGS),
    "Reputation, `epsilon-greedy` in new pairs": (PAIRS, LEARNERS, JUDGED),
    "Reputation, `discriminator` against `tit-for-tat`": (
        PAIRS,
        FIXED,
        JUDGED | {"method": "discriminator"},
    ),
    "Reputation, AR on a lattice": (LATTICE, {}, JUDGED),
}


def partners_in(rng, size):
    order, partners = rng.permutation(size), np.empty(size, int)
    partners[order[::2]], partners[order[1::2]] = order[1::2], order[::2]
    return partners


def discriminators_in_numpy(size, cycles):
    rng, good, totals = np.random.default_rng(), np.ones(size, bool), np.zeros(2)
    for _ in range(cycles):
        partners = partners_in(rng, size)
        met_good = good[partners]
        helps = met_good != (rng.random(size) < NOISE)
        rewards = 5.0 * helps[partners] - helps
        good = (helps == met_good) != (rng.random(size) < ERROR)
        totals += good.sum(), rewards.sum()
    return totals / cycles / size


def learners_in_numpy(size, cycles):
    rng, good, totals = np.random.default_rng(), np.ones(size, bool), np.zeros(2)
    q, first = np.zeros(8 * size), 8 * np.arange(size)  # four states of two actions each
    for _ in range(cycles):
        partners = partners_in(rng, size)
        met_good = good[partners]
        state, luck = first + 4 * good + 2 * met_good, rng.random(size)
        refuses = np.where(luck < EPSILON, luck < EPSILON / 2, q[state + 1] > q[state])
        helps, cell = ~refuses, state + refuses
        rewards = 5.0 * helps[partners] - helps
        good = (helps == met_good) != (rng.random(size) < ERROR)
        after = first + 4 * good + 2 * good[partners]
        q[cell] += ALPHA * (rewards + GAMMA * np.maximum(q[after], q[after + 1]) - q[cell])
        totals += good.sum(), rewards.sum()
    return totals / cycles / size


def ours(space, size, **settings):
    return an_agent_cycle(space=space.format(size, size // 25), compiled=True, **settings)


def beside_plain(space, plain, added, size):
    before, after = ours(space, size, **plain), ours(space, size, **plain | added)
    return f"{after * 1e9:.0f} ns; {after / before:.2f} times"


def beside_numpy(program, settings, size):
    cycles = 4 * 10**6 // size
    theirs = seconds(lambda: program(size, cycles)) / cycles / size
    model = warmed(DilemmaModel(space=PAIRS.format(size), **settings, **JUDGED))
    usual = seconds(lambda: model.run(cycles, every=cycles)) / cycles / size
    on_one_core = ours(PAIRS, size, **settings, **JUDGED)
    return f"{theirs * 1e9:.0f} ns; {theirs / on_one_core:.1f} times, or {theirs / usual:.1f}"


def main():
    titles = [f"{size:,} agents" for size in SIZES]
    heading("An agent-cycle; against the same without traits, on one core", *titles)
    for name, case in CASES.items():
        row(name, *(beside_plain(*case, size) for size in SIZES))
    heading("NumPy's agent-cycle; against ours on one core, or on all", *titles)
    for name, program, settings in (
        ("Discriminators", discriminators_in_numpy, FIXED | {"method": "discriminator"}),
        ("Q-learners", learners_in_numpy, LEARNERS),
    ):
        row(name, *(beside_numpy(program, settings, size) for size in SIZES))
