"""A memory that other agents can read."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from ..common.errors import InputError, quoted
from . import accessors
from .declarations import Declared, Field, Memory
from .part import Part, placed, view


class Published(Declared[Any]):
    """The copy of a memory that others read."""

    role = "public"


class Public:
    """Lets a part read any agent's memory, by that agent's index.

        mood = Memory(0.0)
        mood_of = Public("mood")  # self.mood_of(now.partner(0))

    It gives the value that the memory had when this cycle's turns began, so their order cannot
    matter. For an agent whose method makes no such memory public, it gives 0.
    """

    def __init__(self, memory: str) -> None:
        if not isinstance(memory, str):
            raise InputError('Give Public the name of a Memory in quotes, as in Public("mood").')
        self.memory = memory

    def add_to(self, part: type[Part], name: str) -> None:
        """Give the part a column for the copy, a phase that fills it, and a function to read it."""
        memory = part.declarations.get(self.memory)
        if not isinstance(memory, Memory):
            raise InputError(
                f'{part.__name__}.{name} needs the name of a Memory, as in Public("mood"), and '
                f"{part.__name__} has none called {quoted(self.memory)}."
            )
        own_key, published = memory.key, Published(memory.kind())
        published.owner = memory.owner
        part.declarations[f"public {memory.name}"] = published.named(memory.name)

        class Pair(Part):
            own, shown = Field[Any](own_key), Field[Any](published.key, writable=True)

        def publish(self: Part, now: Part) -> None:
            pair = view(Pair, self.world, self.index)
            pair.shown = pair.own

        setattr(part, f"publish {memory.name}", placed("all", publish))
        setattr(part, name, accessors.reader_of_anybody(published.key))

    if TYPE_CHECKING:

        def __call__(self, agent: int) -> Any: ...


def check_published_alike(methods: Iterable[type[Part]]) -> None:
    """Each type of number has a column of its own, so a near miss would read 0."""
    first: dict[str, tuple[type[Part], Published]] = {}
    for method in methods:
        for each in method.declared(Published).values():
            other, theirs = first.setdefault(each.name, (method, each))
            if theirs.key != each.key:
                raise InputError(
                    f"{other.__name__} and {method.__name__} both make {each.name} public, but as "
                    "different types. Start both at a real number, such as 0.0, or rename one.",
                    "method",
                )
