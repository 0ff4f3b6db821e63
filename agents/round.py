"""Who played what in a cycle, as methods and games see it."""

from .luck import CHOICE, NOISE, OWN_USE, draw, other_key
from .parts import Field, Part
from .rules import D

FIRST_MOVER, SECOND_MOVER = range(2)  # the roles, in a sequential game
ANSWERS = ("accept", "reject")  # a second mover's actions, where the first move is an offer
ACCEPT, REJECT = range(len(ANSWERS))


class Seat(Part):
    """One agent's place in a game."""

    role = Field[int]()  # 0, or 1 for the column player of a game with two roles
    actions = Field[int]()  # how many it can choose from
    partner_actions = Field[int]()  # how many each partner can
    partners = Field[int]()  # how many it plays with
    action = Field[int]()
    reward = Field[float]()
    defectors = Field[int]()  # how many partners played D, in the last cycle that it played
    met = Field[int]()  # how many partners it had then

    def partner(self, number: int) -> int:
        """The index of a partner. They are numbered from 0 to `partners` - 1."""
        if not 0 <= number < self.partners:
            raise IndexError("There is no partner with that number")
        return self.world.partner_list[self.world.first_partner[self.index] + number]

    def partner_action(self, number: int) -> int:
        return self.world.action[self.partner(number)]

    def count(self, action: int) -> int:
        """How many partners played this action."""
        if not 0 <= action < self.partner_actions:
            raise IndexError("There is no such action")
        found = 0
        for number in range(self.partners):
            found += self.partner_action(number) == action
        return found

    def partner_weight(self, number: int) -> float:
        """How much a partner counts. An agent's weights have a mean of 1, and by default are 1."""
        if not 0 <= number < self.partners:
            raise IndexError("There is no partner with that number")
        if not self.world.weighs_partners:
            return 1.0
        return self.world.partner_weights[self.world.first_partner[self.index] + number]

    def weighted_count(self, action: int) -> float:
        """As `count`, but each partner counts by its weight."""
        if not (self.world.weighs_partners and 0 <= action < self.partner_actions):
            return self.count(action)
        found = 0.0
        for number in range(self.partners):
            found += self.partner_weight(number) * (self.partner_action(number) == action)
        return found

    @property
    def weighted_defectors(self) -> float:
        return self.weighted_count(D) if self.world.weighs_partners else self.defectors

    # Methods, games and social rules each have luck of their own, which these numbers pick.
    purpose, common_source = CHOICE, 1

    @property
    def cycle(self) -> int:
        return self.world.cycle

    def draw(self, number: int) -> float:
        """Uniform in [0, 1), for this agent and cycle. Draws 0, 1, 2, ... are independent."""
        return draw(self.key_of(number), self.cycle, self.index, self.purpose)

    def common_draw(self, number: int) -> float:
        """Likewise, but the same for all agents, as the weather is."""
        return draw(self.key_of(number), self.cycle, self.common_source, OWN_USE)

    def key_of(self, number: int) -> int:
        if number < 0:
            raise IndexError("Draws are numbered from 0")
        return other_key(self.world.key, number)


class Round(Seat):
    """`now` as a game gets it, once all have chosen."""

    purpose, common_source = NOISE, 0

    def partner_action(self, number: int) -> int:
        return self.world.choice[self.partner(number)]


class LastRound(Round):
    """The latest round that has been paid, to ask what another action would have got."""

    cycle = Field[int]("game.memory.played_in.int")

    def partner_action(self, number: int) -> int:
        return self.world.action[self.partner(number)]

    @property
    def defectors(self) -> int:  # type: ignore[override]
        """Among its present partners, who may be new."""
        return self.count(D)
