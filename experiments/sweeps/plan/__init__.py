"""What a sweep will play: its combinations of settings, its seeds and its cost."""

from .cells import Cell, label_of
from .costs import WORK_A_SECOND
from .sweep import MAX_TRIALS, Sweep

__all__ = ["MAX_TRIALS", "WORK_A_SECOND", "Cell", "Sweep", "label_of"]
