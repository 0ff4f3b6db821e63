"""Movement: on a lattice with empty cells, an agent may go to one of them."""

from ...agents.imitation import NOBODY
from ...agents.parts import Field, Memory, Parameter, view
from .rule import SOCIETY, Books, Member, SocialRule

STAY = -1  # in place of a cell


class Whereabouts(Books):
    cell, came_from, target = Memory(0), Memory(0), Memory(STAY)


class Mover(Member):
    """The cell at (x, y) has the number x * height + y."""

    stream, common_source = 2, 4
    cell = Field[int](Whereabouts.declarations["cell"].key)

    @property
    def empty_cells(self) -> int:
        """How many are within the rule's radius."""
        world, found = self.world, 0
        for place in range(world.reach_starts[self.cell], world.reach_starts[self.cell + 1]):
            found += world.occupant[world.reach_list[place]] == NOBODY
        return found

    def empty_cell(self, number: int) -> int:
        """One of those, numbered from 0."""
        world = self.world
        for place in range(world.reach_starts[self.cell], world.reach_starts[self.cell + 1]):
            number -= world.occupant[world.reach_list[place]] == NOBODY
            if number == -1 and world.occupant[world.reach_list[place]] == NOBODY:
                return world.reach_list[place]
        raise IndexError("There is no empty cell with that number")

    def count_around(self, cell: int, action: int) -> int:
        """How many of those who would be its partners there played this action."""
        world, found = self.world, 0
        if not 0 <= cell < world.cells:
            raise IndexError("There is no such cell")
        for place in range(world.near_starts[cell], world.near_starts[cell + 1]):
            other = world.occupant[world.near_list[place]]
            found += other != NOBODY and other != self.index and world.action[other] == action
        return found


class Movement(SocialRule):
    """Write `move`. Of those who want the same cell, one gets it, and the others stay."""

    owner, setting, books, now_type = f"{SOCIETY}movement.", "movement", Whereabouts, Mover
    changes_links = True

    every = Parameter(1, "Cycles between rounds", at_least=1)
    radius = Parameter(1, "How far it can go", at_least=1, at_most=100)

    def move(self, now: Mover) -> int:
        """The number of an empty cell, or STAY."""
        raise ValueError("The rule has no move(self, now)")


class WalkAway(Movement):
    """Moves on if it is alone, or if most of its partners defected (after Aktipis, 2004)."""

    name, needs_c_and_d = "walk-away", True
    had_partners, had_defectors = Memory(0), Memory(0)

    def move(self, now: Mover) -> int:
        self.had_partners, self.had_defectors = now.partners, now.defectors
        if now.partners > 0 and 2 * now.defectors <= now.partners:
            return STAY
        empty = now.empty_cells
        return now.empty_cell(int(now.luck * empty)) if empty else STAY

    def explain(self, now: Member) -> str:
        partners, defectors = self.had_partners, self.had_defectors
        if partners and 2 * defectors <= partners:
            return ""
        why = f"{defectors} of its {partners} partners had defected" if partners else "It was alone"
        is_stuck = view(Whereabouts, self.world, self.index).target == STAY
        return f"{why}, but no cell was free." if is_stuck else f"{why}."
