"""The learners that have no states, as they play a sequential game.

With one row for everything, a second mover could not answer one offer otherwise than another. So
here they have a row for each state. With memory=0 that is one for each first move.
"""

import numpy as np

from ..parts import Table
from .base import Method
from .bush_mosteller import BushMosteller
from .ewa import EWA


class EWAByState(EWA):
    attraction = Table("state", "action", title="Attraction")
    experience = Table("state", 1, start=1.0, title="Experience")  # type: ignore[assignment]

    def gain_experience(self, state: int) -> tuple[float, float]:
        before = self.experience[state, 0]
        self.experience[state, 0] = self.rho * before + 1
        return before, self.experience[state, 0]

    def attractions(self, state: int) -> np.ndarray:
        return self.attraction[state]

    def value_of(self, state: int, action: int) -> float:
        return self.attraction[state, action]


class BushMostellerByState(BushMosteller):
    propensity = Table("state", "action", start=1.0, title="Propensity")

    def propensities(self, state: int) -> np.ndarray:
        return self.propensity[state]


# They stand in for the originals, and go by the same names.
BY_STATE: dict[type[Method], type[Method]] = {EWA: EWAByState, BushMosteller: BushMostellerByState}
for _original, _stand_in in BY_STATE.items():
    _stand_in.name = _original.name
