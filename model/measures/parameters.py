"""Under drift: the mean of each parameter that evolves."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ...agents.methods.base import Method
from ...agents.now import Now
from ...agents.parts import Field, Parameter
from ..society.drift import drifting_parameters
from .base import Measure, Sum, ratio
from .groups import MEAN


def of_parameters(methods: Sequence[type[Method]]) -> tuple[type[Measure], ...]:
    """`methods` are the first classes of a world, in their order there."""
    drifting = [drifting_parameters(method) for method in methods]
    named = {name: each for of_one in drifting for name, each in of_one.items()}
    return tuple(
        _mean(each, tuple(place for place, of_one in enumerate(drifting) if name in of_one))
        for name, each in named.items()
    )


@lru_cache(maxsize=256)
def _mean(parameter: Parameter, owners: tuple[int, ...]) -> type[Measure]:
    """`owners` are the places of the methods that have it. Only their agents count."""

    class ParameterMean(Measure):
        name, title = MEAN + parameter.name, f"{parameter.title}, mean"
        shares = (name,) if sorted(parameter.bounds.values()) == [0, 1] else ()
        value, method = Field[float](parameter.key), Field[int]()
        total, agents = Sum(), Sum(0)

        def add(self, now: Now) -> None:
            if self.method in owners:
                self.total += self.value
                self.agents += 1

        def finish(self, cycles: np.ndarray, agents: int) -> np.ndarray:
            return ratio(self.total, self.agents)

    return ParameterMean
