"""Trials, sweeps, reproductions and figures."""

from .plan import Sweep
from .results import Results, rerun
from .runner import TrialsFailed, run_sweep

__all__ = ["Results", "Sweep", "TrialsFailed", "rerun", "run_sweep"]
