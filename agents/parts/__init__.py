"""Parts, and what they declare.

A part is a class such as a method or a measure. Its instances hold no numbers: each is a view of
one agent, whose declared attributes live in the world's columns. So the same code can run in
Python or compiled, and the engine can show, edit and save whatever a part declares.
"""

from .declarations import (
    MAX_ACTIONS,
    NOT_A_NUMBER,
    TOO_LARGE,
    Array,
    Choice,
    Declared,
    Field,
    Lifetime,
    Memory,
    Note,
    Notes,
    Option,
    Parameter,
    Table,
)
from .engine_state import Block, Scalar, Stored
from .part import PLACES, Columns, Part, phase, view
from .public import Public
from .traits import Trait

__all__ = [
    "MAX_ACTIONS",
    "NOT_A_NUMBER",
    "PLACES",
    "TOO_LARGE",
    "Array",
    "Block",
    "Choice",
    "Columns",
    "Declared",
    "Field",
    "Lifetime",
    "Memory",
    "Note",
    "Notes",
    "Option",
    "Parameter",
    "Part",
    "Public",
    "Scalar",
    "Stored",
    "Table",
    "Trait",
    "phase",
    "view",
]
