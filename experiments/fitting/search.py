"""Each person's evidence for one method: the likelihood, averaged over the method's parameters.

That average is the penalty for having parameters: a method loses by all the values at which it
fits badly. It is found by importance sampling. Points are first spread evenly, and then drawn
around the person's best ones. They are normal scores, so that the prior is the standard normal.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from ...model.games.game import Names
from . import slips
from .guide import Guide

FIRST_POINTS, LATER_POINTS, LEADERS = 96, 48, 12
MOVES_AT_ONCE = 5000
_INTERVAL = (0.025, 0.975)


class Evidence(NamedTuple):
    """What the search found for one method and some people.

    Likelihoods go by person and node. Parameters go by person, rough node and parameter, and are
    shares of their ranges.
    """

    mean: np.ndarray  # the logarithm of the mean likelihood
    best: np.ndarray  # and of the highest
    value: np.ndarray  # at which it is highest
    low: np.ndarray
    high: np.ndarray


class Cloud(NamedTuple):
    """A normal distribution for each person, and how many points are drawn from it."""

    centre: np.ndarray
    root: np.ndarray  # of the covariance
    size: int

    def points(self, skipped: int) -> np.ndarray:
        scores = ndtri(evenly(skipped + self.size, self.centre.shape[1])[skipped:])
        return self.centre[:, None] + scores @ self.root.mT

    def density(self, points: np.ndarray) -> np.ndarray:
        scores = (points - self.centre[:, None]) @ np.linalg.inv(self.root).mT
        return np.exp(-0.5 * (scores**2).sum(-1)) / np.linalg.det(self.root)[:, None]


def evenly(count: int, sides: int) -> np.ndarray:
    """Spread points over the unit cube, by steps of the powers of a generalised golden ratio."""
    ratio = 2.0
    for _ in range(40):
        ratio = (1 + ratio) ** (1 / (sides + 1))
    return (0.5 + np.arange(1, count + 1)[:, None] * ratio ** -np.arange(1.0, sides + 1)) % 1


def batches(starts: np.ndarray) -> list[slice]:
    """Divide the people into batches whose results take little memory."""
    edges = np.unique(starts[:-1] // MOVES_AT_ONCE, return_index=True)[1].tolist()
    return [slice(*each) for each in zip(edges, [*edges[1:], len(starts) - 1], strict=True)]


def evidence_for(guide: Guide, people: slice, names: Names) -> Evidence:
    """Search the method's parameters for these people, and return the evidence.

    The chance of a slip is the same for both roles, even if one has more actions.
    """
    actions = len(names[guide.role_moves.role])
    slip = slips.chance_at(slips.NODES, max(map(len, names)))
    starts, sides = guide.role_moves.starts[people.start : people.stop + 1], len(guide.ranges)
    size = len(starts) - 1

    def likelihoods(points: np.ndarray) -> np.ndarray:
        chances = guide.lead(people, ndtr(points))[0]
        return slips.log_likelihoods(chances, starts, guide.role_moves.counts, actions, slip)

    if not sides:
        points = np.zeros((size, 1, 0))
        return _summed_up(points, likelihoods(points), np.ones((size, 1)))
    fewer = 1 if guide.runs == 1 else 2
    prior = Cloud(np.zeros((size, sides)), np.eye(sides)[None], FIRST_POINTS // fewer)
    clouds, points = [prior], prior.points(0)
    found, worth = [likelihoods(points)], np.ones((size, prior.size))
    peaks = np.zeros((size, 0))  # each point's likelihood at its best slip
    for _ in range(_passes(int(np.diff(guide.role_moves.starts).max()), sides)):
        peaks = np.hstack([peaks, found[-1].max(-1)])
        clouds.append(_around_the_best(points, peaks + np.log(worth), LATER_POINTS // fewer))
        more = clouds[-1].points(points.shape[1])
        points = np.hstack([points, more])
        found.append(likelihoods(more))
        drawn = sum(each.size * each.density(points) for each in clouds) / points.shape[1]
        worth = np.maximum(prior.density(points), 1e-300) / np.maximum(drawn, 1e-300)
    return _summed_up(points, np.hstack(found), worth)


def _passes(moves: int, sides: int) -> int:
    """Return how often to draw more points. More moves and parameters make a narrower peak."""
    return max(3, round(math.log(moves) * math.sqrt(sides) / 2))


def _around_the_best(points: np.ndarray, log_weights: np.ndarray, count: int) -> Cloud:
    """Return a cloud around each person's leading points.

    Those count alike, so that one alone cannot shrink the cloud to nothing.
    """
    level = np.partition(log_weights, -LEADERS, axis=1)[:, [-LEADERS]]
    weights = np.exp(np.minimum(log_weights - level, 0))[..., None]
    weights /= weights.sum(1, keepdims=True)
    centre = (weights * points).sum(1)
    apart = points - centre[:, None]
    spread = 1.5 * (weights * apart).mT @ apart + 1e-6 * np.eye(points.shape[2])
    return Cloud(centre, np.linalg.cholesky(spread), count)


def _summed_up(points: np.ndarray, found: np.ndarray, worth: np.ndarray) -> Evidence:
    """Turn the log-likelihoods `found` at these points into evidence.

    `worth` is each point's density in the prior, over that with which it was drawn.
    """
    best, shares = found.max(1), ndtr(points)
    weights = np.exp(found - best[:, None]) * worth[..., None]
    mean = best + np.log(weights.sum(1) / worth.sum(1)[:, None])
    value = shares[np.arange(len(points))[:, None], found[..., slips.ROUGH].argmax(1)]
    low, high = _intervals(shares, weights[..., slips.ROUGH])
    return Evidence(mean, best, value, np.minimum(low, value), np.maximum(high, value))


def _intervals(shares: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return both ends by person, node and parameter: weighted percentiles of the points."""
    people, _, sides = shares.shape
    everyone, ends = np.arange(people)[:, None], np.zeros((2, people, weights.shape[2], sides))
    weights = (weights / weights.sum(1, keepdims=True)).astype(np.float32)  # for speed
    for side in range(sides):
        order = shares[..., side].argsort(1)
        below = weights[everyone, order].cumsum(1)
        for end, share in zip(ends, _INTERVAL, strict=True):
            end[..., side] = shares[everyone, order[everyone, (below >= share).argmax(1)], side]
    return ends
