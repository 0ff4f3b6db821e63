"""How trials played by release 0.1.0 differ from those played now."""

from collections.abc import Iterable, Iterator
from typing import Any

from ...model import InputError, Network
from ...model.spaces.regular import FEW_PARTNERS
from .plan import Cell, Sweep

# It miscounted these for some subclasses of Learner, and for games with tied payoffs.
CORRECTED = ("nr_share", "condition1", "condition2", "nash", "weak_nash", "pareto")


def observations(sweep: Sweep, cell: Cell, seeds: Iterable[int]) -> Iterator[str]:
    """What the trials with these seeds observed. By default the drawn network decided."""
    settings: Any = cell.settings
    space = getattr(settings, "space", None)
    if sweep.model != "dilemma":
        yield ""
    elif settings.observe or not _varies_with_seed(space):
        yield settings.observation()
    else:
        for seed in seeds:
            yield "joint" if settings.space.links(seed).most <= FEW_PARTNERS else "count"


def _varies_with_seed(space: Any) -> bool:
    return bool(space and space.needs_seed and space.seed is None and not space.is_regular)


def renumbered(cells: Iterable[Cell]) -> Iterator[tuple[Cell, InputError]]:
    """The cells with a network whose nodes 0 to n - 1 were agents in the order of their file."""
    for cell in cells:
        for network in (value for _, value in cell.settings if isinstance(value, Network)):
            in_order = tuple(map(str, range(network.agent_count)))
            if network.nodes != in_order and {*network.nodes} == {*in_order}:
                yield cell, InputError(f"In {network.name}, node i is now agent i.")
