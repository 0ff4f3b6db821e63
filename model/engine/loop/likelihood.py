"""Leads one agent through moves that were really made, and notes the chance that it gave to each.

It chooses and learns by the same code as in a run. Its partners are stand-ins that only move.
"""

from collections.abc import Callable
from functools import lru_cache

from ....agents import turn
from ....agents.code.fingerprint import is_library
from ....agents.luck import CHOICE, draw, key_of, other_key
from ....agents.methods.base import Method
from ....agents.now import Now
from ....agents.parts import Block, Columns, Part, Scalar, view
from ....agents.turn import METHOD, Turn, attempt
from .combinators import Step, by_method

BEGINS, OWN, PARTNERS = range(3)  # in a row of `led_moves`
FIRST, END, RESULTS, PARAMETERS = range(4)  # in a row of `led_jobs`
KEY = key_of(0)


class Leading(Part):
    """What leading needs of the world. experiments/fitting/guide.py fills it in."""

    led = Scalar()  # the agent
    # A row for each move: whether a match begins, the agent's action, and each partner's.
    led_moves = Block("u1")
    led_rewards = Block("f8")  # the partners'
    # A row for each pass through one person's moves: the first, the end, where the results go,
    # and then the method's parameters.
    led_jobs = Block("i8")
    led_chances, led_modes = Block("f8"), Block("i1")  # the results
    # How a match begins.
    led_state, led_words, led_tables = Scalar(), Block("i8"), Block("f8")
    led_from, led_to = Scalar(), Scalar()  # the method's own columns in a row of the tables
    carries = Scalar()  # whether what it has learnt lasts into the next match
    runs = Scalar()  # over which a chance is averaged
    run, move, result = Scalar(), Scalar(), Scalar()  # where the loop has got to


class EvenLuck(Now):
    """Over all runs of one move, `luck` takes evenly spaced values."""

    @property
    def luck(self) -> float:
        world = self.world
        shift = int(draw(KEY, world.cycle, 0, CHOICE) * world.runs)
        return ((world.run + shift) % world.runs + 0.5) / world.runs


class Led(Turn):
    @property
    def now(self) -> Now:
        return view(EvenLuck, self.world, self.index)


Chance = Callable[[Turn, int], float]  # of an action, in the agent's next move


def states_its_chances(method: type[Method]) -> bool:
    """Whether it has a `chance_of`, and no `choose` that was written after it."""
    owners = (each for each in method.__mro__ if {"choose", "chance_of"} & vars(each).keys())
    return "chance_of" in vars(next(owners)) and method.chance_of is not Method.chance_of


def _by_choosing(method: type[Method]) -> Chance:
    def chance(agent: Turn, action: int) -> float:
        turn.ask(view(method, agent.world, agent.index), agent)
        return 1.0 * (agent.choice == action)

    return chance


def _as_stated(method: type[Method]) -> Chance:
    def stated(agent: Turn, action: int) -> float:
        return view(method, agent.world, agent.index).chance_of(agent.now, action)

    def checked(agent: Turn, action: int) -> float:
        total = 0.0
        for other in range(agent.actions):
            total += abs(stated(agent, other))
        chance = stated(agent, action)
        if not (abs(total - 1) < 1e-6 and chance > -1e-6):
            raise ValueError("chance_of() must give chances that add up to 1")
        turn.ask(view(method, agent.world, agent.index), agent)  # which may change its memory
        return min(max(chance, 0.0), 1.0)

    return stated if is_library(method.chance_of) else checked


def begin(agent: Turn) -> None:
    agent.world.begin(agent)


@lru_cache(maxsize=64)
def loop_for(methods: tuple[type[Method], ...]) -> Callable[[Columns], None]:
    """One for all of a world's methods, which compiles far sooner than one for each."""
    chances = ((_as_stated if states_its_chances(each) else _by_choosing)(each) for each in methods)
    return loop_of(begin, by_method([*map(weighing, chances)]), turn.learn)


def weighing(chance: Chance) -> Step:
    def weigh(agent: Turn) -> None:
        world = agent.world
        action = world.led_moves[world.move * (PARTNERS + agent.partners) + OWN]
        world.led_chances[world.result] += chance(agent, action) / world.runs

    return weigh


def loop_of(begin: Step, weigh: Step, learn: Step) -> Callable[[Columns], None]:
    def follow(agent: Turn, job: int) -> None:
        world = agent.world
        first = world.led_jobs[job + FIRST]
        for move in range(first, world.led_jobs[job + END]):
            if world.led_moves[move * (PARTNERS + agent.partners) + BEGINS]:
                begin_match(agent)
                if move == first or not world.carries:
                    forget(agent, job)
                    attempt(begin, agent, METHOD)
            world.cycle += 1
            world.move, world.result = move, world.led_jobs[job + RESULTS] + move - first
            if agent.now.moves_second:
                show_recorded_first_moves(agent, move)
            attempt(weigh, agent, METHOD)
            play_as_recorded(agent, move)
            learn(agent)
            world.led_modes[world.result] = agent.mode

    def lead(world: Columns) -> None:
        for job in range(world.first, world.last):
            for run in range(world.runs):
                world.run, world.key = run, other_key(KEY, run)
                follow(view(Led, world, world.led), job * (PARAMETERS + world.parameter_words))

    return lead


def begin_match(agent: Turn) -> None:
    """As before a model's first cycle: nobody has moved, and the game's state is as it starts."""
    world = agent.world
    for index in range(world.size):
        world.action[index], world.choice[index], world.reward[index] = 0, 0, 0.0
        for word in range(world.method_words, world.own_words):
            place = index * world.own_words + word
            world.words[place] = world.led_words[place]
    agent.state, agent.previous_reward = world.led_state, 0.0
    agent.defectors, agent.met, agent.betrayed = 0, 0, False


def forget(agent: Turn, job: int) -> None:
    """The job's parameters, with a blank memory and blank tables."""
    world, first = agent.world, agent.index * agent.world.own_words
    for word in range(world.parameter_words):
        world.words[first + word] = world.led_jobs[job + PARAMETERS + word]
    for word in range(first + world.parameter_words, first + world.method_words):
        world.words[word] = world.led_words[word]
    for state in range(agent.states):
        first = (world.first_row[agent.index] + state) * world.row_width
        for cell in range(first + world.led_from, first + world.led_to):  # its own tables' columns
            world.tables[cell] = world.led_tables[cell]
    world.cycle, agent.mode = 0, 0


def move_partners(agent: Turn, move: int) -> None:
    world, row = agent.world, move * (PARTNERS + agent.partners)
    for number in range(agent.partners):
        world.choice[agent.now.partner(number)] = world.led_moves[row + PARTNERS + number]


def show_recorded_first_moves(agent: Turn, move: int) -> None:
    move_partners(agent, move)
    for number in range(agent.partners):
        turn.show_first_move(view(Turn, agent.world, agent.now.partner(number)))
    turn.show_first_move(agent)


def play_as_recorded(agent: Turn, move: int) -> None:
    """Partners' rewards that were not recorded are worked out the first time, and kept."""
    world = agent.world
    agent.choice = world.led_moves[move * (PARTNERS + agent.partners) + OWN]
    move_partners(agent, move)
    for number in range(-1, agent.partners):
        other = view(Turn, world, agent.now.partner(number) if number >= 0 else agent.index)
        place = move * agent.partners + max(number, 0)
        known = world.led_rewards[place]
        if number < 0 or known != known:
            turn.be_paid(other)
        else:
            other.action, other.reward = other.choice, known
        if number >= 0:
            world.led_rewards[place] = other.reward
