"""Reads a table of people's choices, and checks what it read against the data.

`study.py` lists the steps in order. Each of the other files is one step.
"""

from .coding import SEPARATOR
from .options import Columns, Options, checked_options
from .reading import Reading
from .role_moves import RoleMoves
from .study import Study, read_study

__all__ = [
    "SEPARATOR",
    "Columns",
    "Options",
    "Reading",
    "RoleMoves",
    "Study",
    "checked_options",
    "read_study",
]
