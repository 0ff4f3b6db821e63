"""The papers' equations, and the Mesa agents that use them."""

from .bargainer import Bargainer, BargainingExplanation
from .common.errors import InputError
from .explanation import Account, Explanation
from .learner import Action, Learner
from .methods import METHODS, PAPER_METHODS
from .methods.base import Method
from .now import EXPLORED, Now
from .parts import Choice, Memory, Note, Notes, Parameter, Public, Table, Trait, phase
from .rules import DR, NR, C, D

__all__ = [
    "Account",
    "Action",
    "Bargainer",
    "BargainingExplanation",
    "C",
    "Choice",
    "D",
    "DR",
    "EXPLORED",
    "Explanation",
    "InputError",
    "Learner",
    "METHODS",
    "Memory",
    "Method",
    "NR",
    "Note",
    "Notes",
    "Now",
    "PAPER_METHODS",
    "Parameter",
    "Public",
    "Table",
    "Trait",
    "phase",
]
