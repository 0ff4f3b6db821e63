"""What a sweep will play: its combinations of settings, its seeds and its cost."""

from .sweep import WORK_A_SECOND, Cell, Sweep, label_of

__all__ = ["WORK_A_SECOND", "Cell", "Sweep", "label_of"]
