"""Turns each phase that cycle.py lists into a function of the world."""

from collections.abc import Callable

from ....agents import turn
from ....agents.now import Now
from ....agents.parts import Columns, Part, view
from ....agents.turn import GAME, METHOD, SOCIETY, Turn
from ... import cycle
from ...cycle import Over, Phase
from ...society.matching import Matching
from ...society.rule import SocialRule
from ..state.structure import Structure
from .combinators import Step, by_method, in_turn, nothing
from .cycles import each_in_range, each_of_few, first_block

Rules = dict[str, type[SocialRule]]  # by what a phase `needs`


def phase_constants(structure: Structure) -> dict[str, Step]:
    """The functions that the loop calls: for a whole cycle, and for its pieces."""
    before, after = (_social(each, structure) for each in (cycle.BEFORE_TURNS, cycle.AFTER_TURNS))
    turns = [_of_its_role(phase, _of_one_agent(phase, structure)) for phase in structure.turns]
    over = each_of_few if "size" in dict(structure.known) else each_in_range
    for_all = [_for_all(*each, over) for each in zip(structure.turns, turns, strict=True)]
    return {
        "play_phases": in_turn([*before, *for_all, *after]),
        "before_turns": in_turn(before),
        "play_turn": in_turn([_if_asked(number, play) for number, play in enumerate(turns)]),
        "after_turns": in_turn(after),
    }


def rules_in(structure: Structure) -> Rules:
    """The social rules by their settings.

    A matching that is not at random is a ranking too, and selection with heritable traits heredity.
    """
    rules = {each.setting: each for each in structure.society}
    if getattr(rules.get("matching"), "rank", Matching.rank) is not Matching.rank:
        rules["ranking"] = rules["matching"]
    if any(trait.heritable for trait in structure.traits) and "selection" in rules:
        rules["heredity"] = rules["selection"]
    return rules


# The agents' turns


def _of_one_agent(phase: Phase, structure: Structure) -> Callable[[Turn], None]:
    """A method's phase is played by the agents who have that method, and any other by all."""
    if phase.part is None:
        return phase.play
    if phase.part not in structure.methods:
        return _brought(phase.play, phase.part, GAME if phase.part is structure.game else SOCIETY)
    play = _brought(phase.play, phase.part, METHOD)
    return by_method([play if each is phase.part else nothing for each in structure.methods])


def _of_its_role(phase: Phase, play: Callable[[Turn], None]) -> Callable[[Turn], None]:
    role = phase.role

    def play_in_turn(agent: Turn) -> None:
        if agent.role == role:
            play(agent)

    return play if role is None else play_in_turn


def _brought(function: Callable, part: type[Part], whose: int) -> Callable[[Turn], None]:
    now_type = getattr(part, "now_type", Now)

    def call(agent: Turn) -> None:
        function(view(part, agent.world, agent.index), view(now_type, agent.world, agent.index))

    def play(agent: Turn) -> None:
        turn.attempt(call, agent, whose)

    return play


def _for_all(phase: Phase, play: Callable[[Turn], None], over: Callable) -> Step:
    looks_ahead, takes_notes = phase.play in (turn.choose, turn.learn), phase.play is turn.learn
    is_many = over is each_in_range

    def step(world: Columns) -> None:
        if takes_notes and world.keeps_notes:
            each_in_range(play, world, is_many)
        else:  # Here the compiler knows that no note is kept, and drops the work of taking them.
            over(play, world, looks_ahead)
        world.meet(world)

    return step


def _if_asked(number: int, play: Callable[[Turn], None]) -> Step:
    def step(world: Columns) -> None:
        if world.turn == number:
            each_in_range(play, world, False)

    return step


# Before and after the turns


def _social(phases: tuple[Phase, ...], structure: Structure) -> list[Step]:
    steps, rules = [], rules_in(structure)
    for phase in cycle.with_traits_shown(phases, structure.parts):
        step = _GOING_OVER[phase.over](_of_one_agent(phase, structure))
        if not phase.needs:
            steps.append(step)
        elif phase.needs in rules:
            steps.append(_when_due(rules[phase.needs], step))
    return steps


def _over_agents(play: Callable[[Turn], None]) -> Step:
    def step(world: Columns) -> None:
        each_in_range(play, world, False)
        world.meet(world)

    return step


def _over_blocks(play: Callable[[Columns, int], None]) -> Step:
    """The threads need not meet after it, since no phase reads what it writes."""

    def step(world: Columns) -> None:
        for block in range(first_block(world, world.thread), first_block(world, world.thread + 1)):
            play(world, block)

    return step


def _over_world(play: Step) -> Step:
    def step(world: Columns) -> None:
        if world.thread == 0:
            play(world)
        world.meet(world)

    return step


_GOING_OVER: dict[Over, Callable[[Callable], Step]] = {
    Over.AGENTS: _over_agents,
    Over.BLOCKS: _over_blocks,
    Over.WORLD: _over_world,
}


def _when_due(rule: type[SocialRule], play: Step) -> Step:
    def before_a_match(world: Columns) -> None:
        if (world.cycle - 1) % world.match_length == 0:
            play(world)

    def after_a_round(world: Columns) -> None:
        if world.cycle % view(rule, world, 0).every == 0:  # type: ignore[attr-defined]
            play(world)

    return before_a_match if rule.setting == "matching" else after_a_round
