"""Takes a world back to its start with another seed, which is far quicker than building one."""

from typing import Any

import numpy as np

from ...agents.code.fingerprint import is_library
from ...agents.code.loads import attributes_read
from ...agents.luck import key_of
from .world import World


def always_starts_alike(world: World) -> bool:
    """Whether no seed could give this world another cycle 0."""
    beginnings: list[Any] = [kind.begin for kind in world.roster.classes]
    may_draw = any(not is_library(b) or {"luck", "draw"} & attributes_read(b) for b in beginnings)
    return not (may_draw or world.starts_by_luck())


class Start:
    """A copy of all that play can change, in a world at cycle 0 that always starts alike."""

    def __init__(self, world: World) -> None:
        self.world = world
        names = (*world.storage.layout.carried_blocks, "tables")
        blocks = (world.storage.blocks[name].view(np.uint8) for name in names)
        self._copies = [(block.data, block.copy().data) for block in blocks]

    def restore(self, seed: int) -> World:
        for block, copy in self._copies:
            block[:] = copy
        world = self.world
        world.key, world.fault = key_of(seed), None
        world.cycle = 0
        return world
