"""The papers' equations, and the Mesa agents that use them."""

from .bargainer import Bargainer, BargainingExplanation
from .errors import InputError
from .explanation import Explanation
from .learner import Action, Learner
from .methods import METHODS, PAPER_METHODS
from .rules import C, D

__all__ = [
    "METHODS",
    "PAPER_METHODS",
    "Action",
    "Bargainer",
    "BargainingExplanation",
    "C",
    "D",
    "Explanation",
    "InputError",
    "Learner",
]
