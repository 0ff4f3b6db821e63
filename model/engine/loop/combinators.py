"""Functions made of others, in a form that can be compiled."""

from collections.abc import Callable, Sequence
from typing import Any

Step = Callable[[Any], None]  # of a world, or of an agent


def in_turn(functions: Sequence[Step]) -> Step:
    if len(functions) < 2:
        return functions[0] if functions else nothing
    first, others = functions[0], in_turn(functions[1:])

    def both(subject: Any) -> None:
        first(subject)
        others(subject)

    return both


def nothing(subject: Any) -> None:
    pass


def by_method(steps: Sequence[Step], first: int = 0) -> Step:
    """Calls the one for the agent's own method. `first` is the number of the first."""
    if all(step is steps[0] for step in steps):
        return steps[0]
    half = len(steps) // 2
    middle = first + half
    lower, upper = by_method(steps[:half], first), by_method(steps[half:], middle)

    def either(agent: Any) -> None:
        if agent.method < middle:
            lower(agent)
        else:
            upper(agent)

    return either
