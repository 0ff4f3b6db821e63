"""The game and network readers are each a list of layouts. This is a row of such a list."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

Source = TypeVar("Source")
Found = TypeVar("Found")
Result = TypeVar("Result", covariant=True)


@dataclass(frozen=True)
class FileLayout(Generic[Source, Found, Result]):
    """One way in which a file may be laid out.

    `find` returns the part of a file that has this layout, or None if the file has another.
    `read` turns that part into the result. Either raises an InputError at a doubtful file.
    """

    name: str
    find: Callable[[Source], Found | None]
    read: Callable[[Found], Result]


def read_first(layouts: Iterable[FileLayout[Source, Any, Result]], source: Source) -> Result | None:
    """Read `source` by the first layout that it has. Return None if it has none of them."""
    for layout in layouts:
        found = layout.find(source)
        if found is not None:
            return layout.read(found)
    return None
