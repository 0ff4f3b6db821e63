"""Trials, sweeps, tournaments, reproductions and figures."""

from ..model.notices import Notice
from .fitting import Fit, fit
from .sweeps.on_disk.stored_reruns import rerun
from .sweeps.plan import Sweep
from .sweeps.results import Results
from .sweeps.runner import TrialsFailed, run_sweep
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
