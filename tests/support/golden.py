"""Seeded runs whose results may never change.

fixtures/golden.json holds what the first release that could play each of them gave. To add a run,
put it here and start this file with that release installed: it writes only the missing entries.
"""

import hashlib
import json
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
from golden_parts import PARTS, Anybody, Conformist, Pasture, Restless, Snob, envious

from dilemmas import BargainingModel, DilemmaModel, Sweep, fit, run_sweep, run_tournament

FILE = Path(__file__).parents[1] / "fixtures" / "golden.json"
CHOICES = Path(__file__).parents[2] / "examples" / "choices.csv"

METHODS = "RD NM NR DR AA AR RR adaptive always-C always-D tit-for-tat grim win-stay-lose-shift"
MIX = {"AR": 0.4, "adaptive": 0.2, "NM": 0.1, "grim": 0.1, "tit-for-tat": 0.1, "always-D": 0.1}
NEWER = [
    *(
        "trigger",
        "punish-twice",
        "memory-one:cc=0.9,cd=0.2,dd=0.3",
        "bush-mosteller:habituation=0.1",
    ),
    *("epsilon-greedy:decay=0.01", "ewa", "imitate", "imitate:rule=fermi"),
]


def digest_of(arrays):
    digest = hashlib.sha256()
    for numbers in arrays:
        digest.update(np.asarray(numbers, "<f8").tobytes())
    return digest.hexdigest()[:32]


def numbers_of(agent, attributes):
    """Those of these attributes that it has, and its last move."""
    kept = [getattr(agent, name) for name in attributes if hasattr(agent, name)]
    return [*kept, [agent.state, agent.action, agent.reward]]


def means_of(model):
    return {key: value for key, value in model.summary().items() if not np.isnan(value)}


def played(kind, attributes, cycles, until_stable=None, **settings):
    """A digest of what every agent ends with, and the means of the whole run."""
    model = kind(rng=2027, **settings)
    model.run(cycles, until_stable=until_stable)
    arrays = [each for agent in model.players for each in numbers_of(agent, attributes)]
    return {"tables": digest_of(arrays), "means": means_of(model)}


def dilemma(cycles=1000, also="", **settings):
    return partial(played, DilemmaModel, ["q_act", "q_recog", *also.split()], cycles, **settings)


def bargaining(**settings):
    return partial(played, BargainingModel, ["q", "p"], 200_000, **settings)


def society(cycles=200, **settings):
    """Also who ends with which method, and with which partners."""

    def result():
        model = DilemmaModel(rng=2027, **settings)
        model.run(cycles)
        arrays = []
        for agent in model.players:
            partners = [partner.index for partner in agent.partners]
            arrays += [*numbers_of(agent, ["q_act", "alpha"]), partners, [*agent.method.encode()]]
        return {"tables": digest_of(arrays), "means": means_of(model)}

    return result


def cells_of(table, labels, columns):
    return {
        " ".join([*(str(row[label]) for label in labels), column]): row[column]
        for row in table.to_dict("records")
        for column in columns
    }


def tournament():
    standings = run_tournament(cycles=[20, 200], noise=0.05, repetitions=5, seed=2027, workers=1)
    scores = standings.matrix(200).sort_index().sort_index(axis=1)
    ranking = cells_of(standings.ranking, ["cycles", "method"], ["rank"])
    return {"tables": digest_of([scores.to_numpy().round(12)]), "means": ranking}


def sweep():
    plan = Sweep(vary={"method": ["AR", "NM"], "alpha": [0.1, 0.5]}, trials=3, cycles=200, seed=7)
    trials = run_sweep(plan, workers=1).trials
    return {"tables": digest_of([trials["seed"], trials["reward"]]), "means": {}}


def fitted():
    """These come from a search for a maximum, so they are held to a tolerance.

    Log-likelihoods are held to a direct maximisation instead, in test_fitting.py.
    """
    methods = ["always-D", "tit-for-tat", "trigger", "NM", "bush-mosteller"]
    found = fit(CHOICES, methods, game="3,0;5,1", by="treatment", samples=20)
    shares = cells_of(found.shares, ["group", "method"], ["share"])
    return {"estimates": shares | cells_of(found.groups, ["group"], ["slip"])}


RUNS = {
    **{
        f"{method}, {observe}, noise {noise}": dilemma(method=method, observe=observe, noise=noise)
        for method, observe, noise in product(METHODS.split(), ("joint", "count"), (0, 0.05))
    },
    **{
        game: dilemma(game=game, size=5)
        for game in ("independent", "coordination", "public-goods:factor=3,cost=0.1", "snowdrift")
    },
    "a mix": dilemma(
        space="lattice:10x6",
        method=MIX,
        alpha={0.1: 0.5, 0.9: 0.5},
        gamma={0.3: 0.25, 0.8: 0.75},
        noise={0: 0.8, 0.1: 0.2},
        place={"0:2,0:2": "NR", "5,5": {"method": "RR", "weight": 0.5}},
    ),
    "cooling": dilemma(temperature=5, temperature_decay=0.99, min_temperature=0.2, initial_q=3),
    "wider neighbours": dilemma(space="ring:12", neighbors=3, weight=0.3),
    "hexagons with edges": dilemma(space="lattice:5x4,neighborhood=hexagonal,torus=false"),
    "a rule": dilemma(method=["AR", envious, envious, "NM"]),
    "a subclass": dilemma(200, method=["AR", Conformist, "NR", Conformist]),
    "4,900 agents": dilemma(100, space="lattice:70x70"),
    "13,200 mixed agents": dilemma(
        60, space="lattice:110x120,neighborhood=moore", method=MIX, noise=0.01
    ),
    **{f"bargaining, h = {h}": bargaining(history=h) for h in (0, 1, 3, (1, 6), (5, 2))},
    "bargaining, chicken": bargaining(matrix="0,0,-1,1,2,-1,-9,-9", exploration=(0.2, 0)),
    "the newer methods": dilemma(
        method=NEWER, noise=0.02, observe="count", also="propensity drift attraction plan"
    ),
    "PQh in a matrix": dilemma(game="chicken", method=["PQh", "ewa"], memory=2, also="q p"),
    "two roles": dilemma(game="battle-of-the-sexes", method=["AR", "epsilon-greedy"]),
    "two roles on a ring": dilemma(300, game="matching-pennies", space="ring:10", method="NR"),
    "three actions": dilemma(game="rock-paper-scissors", method=["AR", "bush-mosteller"]),
    "punishment": dilemma(game="punishment", method=["AR", "NR", "ewa", "always:plays=2"]),
    "the commons": dilemma(game="commons", method="NR", observe="stock", also="stock"),
    "pricing until stable": dilemma(
        10**6, game="pricing", method="epsilon-greedy:decay=1e-4", until_stable=2000
    ),
    **{
        f"selection by {rule}": society(
            space="scale-free:60",
            method={"AR": 0.4, "always-D": 0.3, "tit-for-tat": 0.3},
            alpha={0.1: 0.5, 0.9: 0.5},
            selection=f"{rule}:every=2,mutation=0.02",
        )
        for rule in ("best", "fermi", "proportional", "death-birth")
    },
    "random matching": society(space="matching:40,group=4,every=3"),
    "assortative matching": society(space="matching:40", matching="assortative:strength=0.7"),
    "rewiring": society(space="random-regular:40,degree=4", rewiring="drop-defectors"),
    "movement": society(space="lattice:10x10,density=0.5", movement="walk-away:radius=2"),
    "a society in blocks": society(
        20, space="lattice:70x70", method={"AR": 0.5, "always-D": 0.5}, selection="fermi"
    ),
    "users' methods, game and measures": dilemma(
        game=Pasture, observe="stock", also="earned mood grass", **PARTS
    ),
    "users' social rules": society(
        space="small-world:30",
        method={Restless: 0.5, "NM": 0.5},
        selection=Anybody(every=5),
        rewiring=Snob(),
    ),
    "a sweep": sweep,
    "a tournament": tournament,
    "a fit": fitted,
}

if __name__ == "__main__":
    known = json.loads(FILE.read_text())
    known |= {name: run() for name, run in RUNS.items() if name not in known}
    lines = [f"{json.dumps(name)}: {json.dumps(result)}" for name, result in known.items()]
    FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")
