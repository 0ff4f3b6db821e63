"""Seeded models of several kinds. Tests that use them share their compiled loops."""

from own_agents import Contrary, Envious, averaging

from dilemmas.agents import METHODS
from dilemmas.model import BargainingModel, DilemmaModel

IN_GROUPS = [
    name for name, method in METHODS.items() if not (method.for_pairs or method.for_offers)
]
CASES = {
    "AR": lambda: DilemmaModel(noise=0.05, rng=1),
    "all": lambda: DilemmaModel(
        method=IN_GROUPS, observe="count", noise=0.05, reputation="image-scoring", rng=1
    ),
    "moore": lambda: DilemmaModel(space="lattice:4x5,neighborhood=moore", neighbors=2, rng=2),
    "mixed": lambda: DilemmaModel(
        space="scale-free:30",
        method={"AR": 0.4, "adaptive": 0.3, "grim": 0.3},
        alpha={0.1: 0.5, 0.9: 0.5},
        temperature_decay=0.97,
        rng=3,
    ),
    "subclasses": lambda: DilemmaModel(method=["AR", Envious, "NR", Contrary, Envious], rng=4),
    "rule": lambda: DilemmaModel(method=["AR", averaging, averaging], rng=5),
    "bargaining": lambda: BargainingModel(history=(2, 0), exploration=0.2, rng=6),
}
