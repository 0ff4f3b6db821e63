"""A model's space as one of Mesa's, kept true while agents move and links change."""

import copyreg
from collections.abc import Sequence
from random import Random

from ...agents.player import Player
from ..spaces.regular import Lattice, Space
from .dilemma import DilemmaWorld


class Grid:
    def __init__(self, world: DilemmaWorld, players: Sequence[Player], random: Random) -> None:
        self.is_network = not isinstance(world.space, Lattice) or "rewiring" in world.society.rules
        build = Space.mesa_space if self.is_network else type(world.space).mesa_space
        self.space = build(world.space, world.partners, random)
        self._all = list(self.space.all_cells)
        places = range(world.size) if self.is_network else world.cells.tolist()
        self.cells = [self._all[place] for place in places]  # by agent
        for cell, agent in zip(self.cells, players, strict=True):
            cell.add_agent(agent)
        self._links = world.partners
        # Mesa registers a class for each grid, which would keep the grid's arrays for ever.
        copyreg.dispatch_table.pop(getattr(self.space, "cell_klass", None), None)  # type: ignore[arg-type]

    def follow(self, world: DilemmaWorld, players: Sequence[Player]) -> None:
        """Change the same objects, since a drawing may hold on to them."""
        before = self._links
        if world.partners is before:
            return
        self._links = world.partners
        if self.is_network:
            old, new = ({*map(tuple, links.edges().tolist())} for links in (before, self._links))
            for first, second in old - new:
                self.space.remove_connection(self._all[first], self._all[second])
            for first, second in sorted(new - old):
                self.space.add_connection(self._all[first], self._all[second])
            return
        for agent, place in zip(players, world.cells.tolist(), strict=True):
            if self.cells[agent.index] is not self._all[place]:
                self.cells[agent.index].remove_agent(agent)
                self.cells[agent.index] = self._all[place]
                self._all[place].add_agent(agent)
