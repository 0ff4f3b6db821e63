"""Replicator dynamics: methods that score above the population's mean spread."""

import numpy as np
from scipy.special import softmax


def replicate(scores: np.ndarray, times: np.ndarray) -> np.ndarray:
    """Return shares by [time][method], equal at time 0, from scores by [method][opponent].

    A share x_i follows dx_i/dt = x_i ((A x)_i - x A x). A is `scores` over their range, so that
    shifting or scaling all payoffs changes nothing. It is solved for log x, so that a rare
    method is never rounded to extinction.
    """
    from scipy.integrate import solve_ivp  # which is slow to import

    gaps = scores - scores.min()
    is_flat = gaps.max() <= 1e-12 * np.abs(scores).max()  # but for rounding
    payoffs = np.zeros_like(gaps) if is_flat else gaps / gaps.max()

    def growth(_time: float, logs: np.ndarray) -> np.ndarray:
        shares = softmax(logs)
        fitness = payoffs @ shares
        return fitness - shares @ fitness

    start = np.zeros(len(scores))
    solved = solve_ivp(growth, (0, times[-1]), start, "DOP853", times, rtol=1e-10, atol=1e-10)
    return softmax(solved.y.T, axis=1)
