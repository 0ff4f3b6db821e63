"""Trials, sweeps, tournaments, reproductions and figures."""

from ..model.notices import Notice
from .fitting import Fit, fit
from .plan import Sweep
from .reruns import rerun
from .results import Results
from .runner import TrialsFailed, run_sweep
from .tournaments import Standings, Tournament, run_tournament

__all__ = [
    "Fit",
    "Notice",
    "Results",
    "Standings",
    "Sweep",
    "Tournament",
    "TrialsFailed",
    "fit",
    "rerun",
    "run_sweep",
    "run_tournament",
]
