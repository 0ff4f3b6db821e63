"""Which method do people follow? Fits methods to a table of their choices."""

from .estimation import checked_settings, fit
from .results import Fit

__all__ = ["Fit", "checked_settings", "fit"]
