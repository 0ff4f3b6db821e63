"""A group's shares of methods and its chance of a slip, by maximum likelihood.

This is the strategy frequency estimation of Dal Bó and Fréchette (2011), solved by
expectation-maximisation. A bootstrap sample is the same people, each counted some number of times.
"""

from typing import NamedTuple

import numpy as np

from . import slips

TOO_CLOSE = 1.92  # the loss of log-likelihood that a 95% test of one parameter allows
_STEPS = 25  # of the shares, for each one of the slip
_CELLS_AT_ONCE = 200_000
_FIRST_SLIPS = np.array([-10, -7, -4.5, -3, -2, -1, -0.5, -0.1])


class Mixtures(NamedTuple):
    """The fitted mixture of each sample: every field has the samples along its first axis."""

    shares: np.ndarray
    slip: np.ndarray  # its level; see slips.py
    log_likelihood: np.ndarray


def estimate(evidence: np.ndarray) -> Mixtures:
    """Fit one mixture to log-likelihoods by person, method and node.

    It tries several slips to start from. It then starts again from the best, since a share that a
    poor slip has crushed recovers slowly.
    """
    everyone = np.ones((len(_FIRST_SLIPS), len(evidence)))
    rough = _solve(evidence, everyone, _FIRST_SLIPS, 1e-3, 400)
    best = rough.slip[[rough.log_likelihood.argmax()]]
    return Mixtures(*(each[0] for each in _solve(evidence, everyone[:1], best, 1e-6, 1000)))


def bootstrap(evidence: np.ndarray, slip: np.ndarray, samples: int, seed: int) -> Mixtures:
    """Fit a mixture to each of `samples` resamplings of the people, starting from `slip`."""
    people, draws = len(evidence), np.random.default_rng(seed)
    at_once, found = max(1, _CELLS_AT_ONCE // evidence[..., 0].size), []
    for first in range(0, samples, at_once):
        count = min(at_once, samples - first)
        times = draws.multinomial(people, np.full(people, 1 / people), count).astype(float)
        found.append(_solve(evidence, times, np.full(count, slip), 2e-4 * people, 20))
    return Mixtures(*map(np.concatenate, zip(*found, strict=True)))


def at_slip(evidence: np.ndarray, slip: np.ndarray) -> np.ndarray:
    """Return log-likelihoods at this slip by person and method; for several, by slip first."""
    return np.einsum("...n,pmn->...pm", slips.weights_at(slip), evidence)


def _solve(
    evidence: np.ndarray, times: np.ndarray, slip: np.ndarray, tolerance: float, most: int
) -> Mixtures:
    """Improve each sample's mixture until a round gains less log-likelihood than `tolerance`.

    `times` says, by sample, how often each person counts. There are at most `most` rounds.
    """
    methods = evidence.shape[1]
    shares, slip = np.full((len(times), methods), 1 / methods), slip.copy()
    reached, going = np.full(len(times), -np.inf), np.arange(len(times))
    for _ in range(most):
        before = reached[going]
        shares[going], slip[going], reached[going] = _improve(
            evidence, times[going], shares[going], slip[going]
        )
        going = going[reached[going] - before > tolerance]
        if not len(going):
            break
    return Mixtures(shares, slip, reached)


def _improve(
    evidence: np.ndarray, times: np.ndarray, shares: np.ndarray, slip: np.ndarray
) -> Mixtures:
    """Play one round of expectation-maximisation: several steps of shares, and one of the slip."""
    logs = at_slip(evidence, slip)
    top = logs.max(-1, keepdims=True)
    likelihoods = np.exp(np.maximum(logs - top, -200))
    weights, shares = times[..., None] / len(evidence), shares[..., None]
    for _ in range(_STEPS):  # each share becomes the mean chance that a person follows it
        shares = shares * (likelihoods.mT @ (weights / (likelihoods @ shares))) + 1e-30
    totals = likelihoods @ shares
    follows = likelihoods * shares.mT * (weights / totals)
    by_node = np.einsum("spm,pmn->sn", follows, evidence)  # `@` starts threads, which cost more
    reached = (times * (np.log(totals) + top)[..., 0]).sum(-1)
    return Mixtures(shares[..., 0], slips.best_level(by_node), reached)


def stand_ins(logs: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Return at [a, b] whether method b could take all of a's share, and fit about as well."""
    likelihoods = np.exp(np.maximum(logs - logs.max(-1, keepdims=True), -200))
    losses = []
    for method, share in enumerate(shares):
        rest = np.delete(likelihoods, method, 1) @ np.delete(shares, method)
        instead = np.log(rest[:, None] + share * likelihoods + 1e-300).sum(0)
        losses.append(instead[method] - instead)
    return (np.array(losses) < TOO_CLOSE) & ~np.eye(len(shares), dtype=bool)


def twins(logs: np.ndarray) -> np.ndarray:
    """Return at [a, b] whether the two methods give every person's moves the same likelihood."""
    return np.array([np.abs(logs - column[:, None]).max(0) < 1e-6 for column in logs.T])
