"""Short texts and tables, for a terminal and for Jupyter."""

import reprlib
from abc import abstractmethod
from collections.abc import Mapping
from html import escape
from typing import Any

MAX_ROWS, MAX_COLUMNS = 30, 12
brief = reprlib.Repr()
brief.maxstring = brief.maxother = 100


class InWords:
    """Python's prompt and Jupyter show its `__str__`, which a subclass must have."""

    def __repr__(self) -> str:
        return str(self)


def as_call(name: str, values: Mapping[str, Any]) -> str:
    """'Name(a=1, b=2)', with long values cut short."""
    return f"{name}({', '.join(f'{key}={brief.repr(value)}' for key, value in values.items())})"


def as_text(heading: str, table: Any) -> str:
    """`table` is a DataFrame, or None."""
    if table is None:
        return heading
    return f"{heading}\n{table.to_string(max_rows=MAX_ROWS, max_cols=MAX_COLUMNS)}"


def as_html(heading: str, table: Any) -> str:
    """The same as `as_text`. Users' text is read neither as HTML nor as formulas."""
    cells = "" if table is None else table.to_html(max_rows=MAX_ROWS, max_cols=MAX_COLUMNS)
    return f'<div class="tex2jax_ignore mathjax_ignore"><p>{escape(heading)}</p>{cells}</div>'


class AsTable:
    """Jupyter shows a heading and a table."""

    @abstractmethod
    def _display(self) -> tuple[str, Any]:
        """The heading, and a DataFrame or None."""

    def _repr_html_(self) -> str:
        return as_html(*self._display())
