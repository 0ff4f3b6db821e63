"""Functions that read or write a part's element of one column, in Python.

`part.world.reward` is far quicker than `getattr(part.world, "reward")`. So each function is written
for a column called `column`, and is then given the real name in place of that word.
"""

from collections.abc import Callable
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable)


def reader(key: str) -> Callable[[Any], Any]:
    return _naming(key, lambda part: part.world.column[part.index])


def reader_of_anybody(key: str) -> Callable[[Any, int], Any]:
    def read(part: Any, agent: int) -> Any:
        if not 0 <= agent < part.world.size:
            raise IndexError("There is no agent with that index")
        return part.world.column[agent]

    return _naming(key, read)


def refuser(why: str) -> Callable[[Any, Any], None]:
    def refuse(part: Any, value: Any) -> None:
        raise AttributeError(why)

    return refuse


def writer(key: str) -> Callable[[Any, Any], None]:
    def write(part: Any, value: Any) -> None:
        part.world.column[part.index] = value

    return _naming(key, write)


def checking_writer(
    key: str, kind: type, limit: float, fitted: Callable[[Any], Any]
) -> Callable[[Any, Any], None]:
    """A value of another kind, or not below the limit, goes through `fitted`."""

    def write(part: Any, value: Any) -> None:
        fits = isinstance(value, kind) and abs(value) < limit  # type: ignore[arg-type]
        part.world.column[part.index] = value if fits else fitted(value)

    return _naming(key, write)


def _naming(key: str, function: F) -> F:
    names = (key if name == "column" else name for name in function.__code__.co_names)
    function.__code__ = function.__code__.replace(co_names=tuple(names))
    return function
