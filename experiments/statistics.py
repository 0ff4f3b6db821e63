"""Means over trials, with their uncertainty."""

import math
from collections.abc import Collection, Sequence
from itertools import product
from typing import Any, Self

import numpy as np
from scipy.special import ndtri, stdtrit

from ..agents.common.errors import InputError
from ..model.measures.base import ratio

_ENDINGS = {"_sd": "SD", "_low": "interval", "_high": "interval"}
SD_OF_REWARD = "reward_sd_of_trials"
_INEQUALITY = "reward_sd"  # a measure of every space, so the reward's SD needs another name


def check_distinct(names: Collection[str]) -> None:
    """Refuse a column that has the name of another's SD or interval in a summary."""
    for name, (ending, what) in product(names, _ENDINGS.items()):
        if name + ending in names and name + ending != _INEQUALITY:
            raise InputError(
                f"{name + ending} is a column of its own, but a summary of trials needs that name "
                f"for the {what} of {name}. Rename the action, method or measure that ends in "
                f"{ending[1:]}."
            )


def wilson(share: float, trials: int) -> tuple[float, float]:
    """Return Wilson's 95% interval for a chance. Unlike Student's, it holds near 0 and 1."""
    z = float(ndtri(0.975))
    centre = share + z * z / (2 * trials)
    half = z * math.sqrt(share * (1 - share) / trials + z * z / (4 * trials**2))
    low, high = ((centre + side * half) / (1 + z * z / trials) for side in (-1, 1))
    return min(max(low, 0.0), share), max(min(high, 1.0), share)


class Moments:
    """Mean and spread along the first axis, gathered in batches. Missing values are left out."""

    def __init__(self) -> None:
        self.count: Any = 0
        self.mean: Any = 0.0
        self.squares: Any = 0.0  # of the differences from the mean

    def add(self, values: np.ndarray) -> Self:
        """Take in a batch, by the pairwise update of Chan, Golub and LeVeque."""
        count = np.isfinite(values).sum(axis=0)
        mean = np.nansum(values, axis=0) / np.maximum(count, 1)
        shift, share = mean - self.mean, count / np.maximum(self.count + count, 1)
        self.squares += np.nansum((values - mean) ** 2, axis=0) + shift**2 * self.count * share
        self.mean += shift * share
        self.count += count
        return self

    def named(self, names: Sequence[str]) -> dict[str, Any]:
        """Return, for each name along the last axis, the mean, SD and Student's 95% interval."""
        if not names:
            return {}
        mean = np.where(self.count > 0, self.mean, np.nan)
        freedom = np.maximum(self.count - 1, 0)
        sd = np.sqrt(ratio(self.squares, freedom))
        half = stdtrit(np.maximum(freedom, 1), 0.975) * ratio(sd, np.sqrt(self.count))
        parts = {"": mean, "_sd": sd, "_low": mean - half, "_high": mean + half}
        found = {name + end: v.T[i] for i, name in enumerate(names) for end, v in parts.items()}
        if _INEQUALITY in names and "reward" in names:
            found[_INEQUALITY] = mean.T[names.index(_INEQUALITY)]
            found[SD_OF_REWARD] = sd.T[names.index("reward")]
        return found
