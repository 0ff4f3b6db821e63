"""New links: by matching, rewiring or movement. Proposals run in parallel, the rest on one thread.

Under matching and movement, each agent has room for the most partners that it can have. Under
rewiring, each round copies the lists from one half of `partner_list` into the other.
"""

from ...agents.imitation import NOBODY
from ...agents.parts import Block, Columns, Field, Part, Scalar, view
from ...agents.turn import SOCIETY, Turn, attempt
from .matching import Seeker, Standing
from .movement import STAY, Mover, Whereabouts
from .rewiring import Chooser, Proposal
from .rule import STREAMS, Member

NO_TABLE, NO_ROOM = 1, 2  # in `cramped`: what Python must make before the loop can go on


class Relinking(Part):
    """What changing links need of the world. Society.furnish fills it in."""

    order = Block("u4")  # the agents, in the order of their turns
    cramped = Block("i8")  # one number: 0, or a sum of NO_TABLE and NO_ROOM
    payoff_starts, tabulated = Block("i8"), Scalar()  # the game's table for each degree
    # For matching.
    group, match_length = Scalar(), Scalar()
    # For rewiring.
    capacity = Scalar()  # half of `partner_list`
    cuts = Block("i4")  # whom each agent has just dropped
    # For movement: who is on each cell, the cells beside it, and those within reach.
    cells, occupant = Scalar(), Block("i4")
    near_starts, near_list = Block("u4"), Block("u4")
    reach_starts, reach_list = Block("u4"), Block("u4")


class Linked(Turn):
    """An agent whose links may be written."""

    partners, first_partner = Field[int](writable=True), Field[int](writable=True)
    neighbors, first_neighbor = Field[int](writable=True), Field[int](writable=True)
    first_payoff = Field[int](writable=True)


class Shuffler(Member):
    stream = STREAMS - 2


def seat(world: Columns, index: int, first: int, degree: int) -> None:
    """Python is asked for more room if the game has no table for that many partners."""
    agent = view(Linked, world, index)
    agent.first_partner, agent.partners = first, degree
    if world.neighbors_follow:
        agent.first_neighbor, agent.neighbors = first, degree
    if world.is_by_defectors:
        start = world.payoff_starts[degree] if degree < world.tabulated else -1
        first = world.first_of_game[index] if world.has_regions else 0
        agent.first_payoff = first + max(start, 0)
        if start < 0:
            world.cramped[0] |= NO_TABLE


def shuffle(world: Columns, count: int, step: int) -> None:
    """The first `count` in `order`. With a step of 2, even and odd places stay apart."""
    order = world.order
    for place in range(step, count):
        back = step * int(view(Shuffler, world, place).luck * (place // step + 1))
        order[place], order[place - back] = order[place - back], order[place]


# Matching


def propose_rank(agent: Turn) -> None:
    attempt(ask_rank, agent, SOCIETY)


def ask_rank(agent: Turn) -> None:
    world, index = agent.world, agent.index
    rank = view(world.matching, world, index).rank(view(Seeker, world, index))
    view(Standing, world, index).ranked = 1.0 * rank


def deal(world: Columns) -> None:
    """Those left over at the end of the line sit out."""
    order, group = world.order, world.group
    for index in range(world.size):
        order[index] = index
    shuffle(world, world.size, world.roles)
    world.line_up(world)
    playing = world.size - world.size % group
    for start in range(0, playing, group):
        for place in range(start, start + group):
            first = order[place] * (group - 1)
            for number in range(group - 1):
                other = start + number
                world.partner_list[first + number] = order[other + (other >= place)]
            if playing < world.size:  # Otherwise everyone has as many partners as before.
                seat(world, order[place], first, group - 1)
    for place in range(playing, world.size):
        seat(world, order[place], order[place] * (group - 1), 0)


def line_up(world: Columns) -> None:
    """Sort `order` by rank, keeping the order of equals. It merges into its own second half."""
    order, size, run = world.order, world.size, 1
    while run < size:
        for start in range(0, size, 2 * run):
            middle, end = min(start + run, size), min(start + 2 * run, size)
            left, right = start, middle
            for place in range(start, end):
                if right == end or (left < middle and not is_before(world, right, left)):
                    order[size + place], left = order[left], left + 1
                else:
                    order[size + place], right = order[right], right + 1
        for place in range(size):
            order[place] = order[size + place]
        run *= 2


def is_before(world: Columns, place: int, other: int) -> bool:
    first, second = world.order[place], world.order[other]
    return view(Standing, world, first).ranked < view(Standing, world, second).ranked


# Rewiring


def propose_link(agent: Turn) -> None:
    books = view(Proposal, agent.world, agent.index)
    books.dropped, books.joined, books.degree = NOBODY, NOBODY, agent.partners
    books.is_done, agent.world.cuts[agent.index] = False, NOBODY
    attempt(ask_link, agent, SOCIETY)


def ask_link(agent: Turn) -> None:
    world = agent.world
    rule, now = view(world.rewiring, world, agent.index), view(Chooser, world, agent.index)
    books, dropped = view(Proposal, world, agent.index), rule.drop(now)
    if dropped is None or not (dropped == NOBODY or now.is_partner(dropped)):
        raise ValueError("drop() must return a partner's index, as now.partner(0) is, or NOBODY")
    joined = rule.link(now, int(dropped))
    if joined is None or not NOBODY <= joined < world.size or joined != int(joined):
        raise ValueError("link() must return an agent's index, or NOBODY")
    if joined == agent.index:
        raise ValueError("An agent cannot link to itself")
    books.dropped, books.joined = int(dropped), int(joined)
    books.was_linked = joined != NOBODY and now.is_partner(joined)


def rewire(world: Columns) -> None:
    count = 0
    for index in range(world.size):
        books = view(Proposal, world, index)
        world.order[count] = index
        count += (books.dropped != NOBODY) | (books.joined != NOBODY)
    shuffle(world, count, 1)
    for place in range(count):
        settle(view(Proposal, world, world.order[place]))
    if count:
        copy_kept_links(world)
        add_new_links(world, count)


def settle(books: Proposal) -> None:
    """Only its two ends can change a link, and each has one turn. So no list is searched."""
    world, index, dropped, joined = books.world, books.index, books.dropped, books.joined
    if dropped != NOBODY and world.cuts[dropped] == index:
        return
    if joined != NOBODY:
        other = view(Proposal, world, joined)
        is_still_linked = books.was_linked and world.cuts[joined] != index
        if is_still_linked or (other.is_done and other.joined == index):
            return
    books.is_done, world.cuts[index] = True, dropped
    count_link(world, index, dropped, -1)
    count_link(world, index, joined, 1)


def count_link(world: Columns, index: int, other: int, change: int) -> None:
    if other != NOBODY:
        view(Proposal, world, index).degree += change
        view(Proposal, world, other).degree += change


def copy_kept_links(world: Columns) -> None:
    links, cuts = world.partner_list, world.cuts
    start = first = world.capacity if world.first_partner[0] < world.capacity else 0
    for index in range(world.size):
        books, old, filled = view(Proposal, world, index), world.first_partner[index], first
        for place in range(old, old + world.partners[index]):
            links[filled] = other = links[place]
            filled += (cuts[index] != other) & (cuts[other] != index)
        books.filled = filled
        seat(world, index, first, books.degree)
        first += books.degree
    if first - start + 2 * world.size >= world.capacity:  # the next round could overflow
        world.cramped[0] |= NO_ROOM


def add_new_links(world: Columns, count: int) -> None:
    links = world.partner_list
    for place in range(count):
        books = view(Proposal, world, world.order[place])
        if books.is_done and books.joined != NOBODY:
            other = view(Proposal, world, books.joined)
            links[books.filled], links[other.filled] = books.joined, books.index
            books.filled, other.filled = books.filled + 1, other.filled + 1


# Movement


def propose_move(agent: Turn) -> None:
    books = view(Whereabouts, agent.world, agent.index)
    books.came_from, books.target = books.cell, STAY
    attempt(ask_cell, agent, SOCIETY)


def ask_cell(agent: Turn) -> None:
    world, rule = agent.world, view(agent.world.movement, agent.world, agent.index)
    cell = rule.move(view(Mover, world, agent.index))
    if cell is None or not STAY <= cell < world.cells or cell != int(cell):
        raise ValueError("move() must return a cell's number, or STAY")
    if cell != STAY and world.occupant[int(cell)] != NOBODY:
        raise ValueError("move() must return an empty cell, or STAY")
    view(Whereabouts, world, agent.index).target = int(cell)


def move(world: Columns) -> None:
    count, occupant = 0, world.occupant
    for index in range(world.size):
        world.order[count] = index
        count += view(Whereabouts, world, index).target != STAY
    shuffle(world, count, 1)
    for place in range(count):
        books = view(Whereabouts, world, world.order[place])
        if occupant[books.target] == NOBODY:
            occupant[books.cell], occupant[books.target] = NOBODY, books.index
            books.cell = books.target
    for index in range(world.size if count else 0):
        look_around(world, index)


def look_around(world: Columns, index: int) -> None:
    cell, first = view(Whereabouts, world, index).cell, world.first_partner[index]
    filled = first
    for place in range(world.near_starts[cell], world.near_starts[cell + 1]):
        other = world.occupant[world.near_list[place]]
        world.partner_list[filled] = max(other, 0)
        filled += other != NOBODY
    seat(world, index, first, filled - first)
