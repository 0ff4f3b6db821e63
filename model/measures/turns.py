"""The measures of sequential games."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ...agents.now import Now
from ...agents.round import FIRST_MOVER, REJECT
from .base import Measure, Results, Sums, ratio
from .built_in import PairOutcomes

REJECTED = "rejected_"  # before an offer's name


class TurnOutcomes(PairOutcomes):
    """For a pair that takes turns. Its first verdict on an outcome is about subgame perfection."""

    titles = {"subgame_perfect": "Subgame-perfect", "pareto": "Pareto-optimal"}
    shares = tuple(titles)

    def finish(self, cycles: np.ndarray, agents: int) -> Results:
        totals = {"subgame_perfect": self.nash, "pareto": self.pareto}
        return {name: ratio(total, self.cycles) for name, total in totals.items()}


@lru_cache(maxsize=64)
def rejections_of(offers: Sequence[str]) -> type[Measure]:
    """Return the measure of how often each of these offers is rejected."""

    class Rejections(Measure):
        titles = {REJECTED + offer: f"Offers of {offer} rejected" for offer in offers}
        shares = tuple(titles)
        made, rejected = Sums(len(offers)), Sums(len(offers))

        def add(self, now: Now) -> None:
            if now.role == FIRST_MOVER:
                self.made[now.action] += now.partners
                self.rejected[now.action] += now.count(REJECT)

        def finish(self, cycles: np.ndarray, agents: int) -> Results:
            return dict(zip(self.titles, ratio(self.rejected, self.made), strict=True))

    return Rejections
