"""Reads a table of people's choices, and checks what it read against the data.

`study.py` lists the steps in order. Each of the other files is one step.
"""

from .coding import SEPARATOR
from .options import Columns, Options, checked_options
from .reading import Reading
from .seatings import Seating
from .study import Study, read_study

__all__ = [
    "SEPARATOR",
    "Columns",
    "Options",
    "Reading",
    "Seating",
    "Study",
    "checked_options",
    "read_study",
]
