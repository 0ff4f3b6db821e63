"""A population that is dealt into new groups again and again."""

import numpy as np
from pydantic import model_validator

from ...agents.common.errors import InputError
from .links import Links
from .regular import Count, Space


class Matched(Space):
    """New groups every few cycles. Those who are left over sit out."""

    kind = "matching"
    size: Count
    group: Count = 2
    every: Count = 1

    @model_validator(mode="after")
    def _fits(self) -> "Matched":
        if not 2 <= self.group <= self.size:
            raise InputError(f"A group has from 2 to all {self.size} agents, not {self.group}.")
        return self

    @property
    def mean_degree(self) -> float:
        return self.group - 1

    def links(self, seed: int) -> Links:
        """Before the first cycle: in order of index."""
        agents = np.arange(self.size - self.size % self.group)[:, None]
        others = agents - agents % self.group + np.arange(self.group)
        sources = np.broadcast_to(agents, others.shape)
        return Links.from_pairs(self.size, sources.ravel(), others.ravel())
