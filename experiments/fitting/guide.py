"""Leads a candidate through people's moves, under many values of its parameters."""

import math
from collections.abc import Mapping
from copy import deepcopy
from typing import Any

import networkx as nx
import numpy as np

from ...agents import turn
from ...agents.common.errors import InputError
from ...agents.learner import Learner
from ...agents.now import FREE, Now
from ...agents.parts import Table
from ...agents.turn import Turn
from ...model import DilemmaModel, DilemmaSettings, Game, Network
from ...model.actions import action_number
from ...model.engine.assigning import look_back
from ...model.engine.loop import likelihood
from ...model.engine.playing import loop_for
from ...model.engine.world import Compiling
from ...model.interface import chooses_itself, mind_of, own_attributes
from ...model.settings import RoomySettings
from ...model.worlds.dilemma import DilemmaWorld
from .candidates import Candidate
from .choices import RoleMoves

RUNS = 100  # over which a chance is averaged, if it depends on luck that the method cannot state
WORTH_COMPILING = 200_000  # moves


class Guide:
    def __init__(
        self,
        candidate: Candidate,
        role_moves: RoleMoves,
        game: Game,
        settings: Mapping[str, Any],
        carries: bool,
        room: tuple[Any, ...],
    ) -> None:
        """If it `carries`, what the method has learnt lasts from one match to the next.

        Its world has `room` for the other candidates, so that all share one compiled loop.
        """
        self.candidate, self.role_moves = candidate, role_moves
        self.runs = RUNS if candidate.draws_luck else 1
        place, agent = _place_for(role_moves, game)
        given = {"game": game, "method": candidate.method, "seed": 0, **place, **settings}
        if candidate.is_agent:
            model = DilemmaModel(DilemmaSettings(**given))
            self.world, self.loop = model.world, _loop_for_agent(model.players[agent])
        else:
            self.world = DilemmaWorld(RoomySettings(**given, entrants=room))
            self.loop = likelihood.loop_for(self.world.roster.classes)
        storage = self.world.storage
        storage["action"][:] = 0
        look_back(self.world, agent)
        self.world.compiling = Compiling.NEVER
        self.scalars = {"led": agent, "led_state": int(storage["state"][agent]), "runs": self.runs}
        self.scalars |= {"carries": carries, **_columns_of(candidate, self.world, agent)}
        self.blank = storage.blocks["own"][agent : agent + 1].copy()
        storage.blocks |= {
            "led_moves": role_moves.moves.ravel(),
            "led_rewards": role_moves.rewards.ravel().copy(),
            "led_words": storage["words"].copy(),
            "led_tables": storage["tables"].copy(),
        }
        self.world.refresh()
        self.ranges = candidate.ranges(_payoff_range(self.world), settings)
        self.start = action_number(candidate.start, self.world.names_of_actions(agent), "start")

    def lead(self, people: slice, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each move's chance and mode, for each person at each of their `points`.

        A point is a share of the way along each of `ranges`. The results go by person, then by
        point, then by move.
        """
        jobs, world = self._jobs(people, points), self.world
        size = int((jobs[:, likelihood.END] - jobs[:, likelihood.FIRST]).sum())
        chances, modes = np.zeros(size), np.zeros(size, np.int8)
        scalars = self.scalars | {"first": 0, "last": len(jobs)}
        blocks = {"led_jobs": jobs.ravel(), "led_chances": chances, "led_modes": modes}
        world.call(loop_for(world, size, self.loop), self.loop, scalars, blocks)
        if world.fault:
            fault, name = world.fault, self.candidate.name
            culprit = "The game" if fault.whose == turn.GAME else f"The method {name}"
            cause = fault.describe(world.structure.users_parts).rstrip()
            raise InputError(f"{culprit} failed on these moves: {cause}") from fault.error
        if self.start != FREE:
            self._force_first_moves(jobs, chances)
        return chances, modes

    def _force_first_moves(self, jobs: np.ndarray, chances: np.ndarray) -> None:
        """Each match opens with `start`, whatever the method would have chosen."""
        lengths = jobs[:, likelihood.END] - jobs[:, likelihood.FIRST]
        shifts = np.repeat(jobs[:, likelihood.FIRST] - jobs[:, likelihood.RESULTS], lengths)
        moves = self.role_moves.moves[np.arange(len(chances)) + shifts]
        is_first = moves[:, likelihood.BEGINS] == 1
        chances[is_first] = moves[is_first, likelihood.OWN] == self.start

    def _jobs(self, people: slice, points: np.ndarray) -> np.ndarray:
        starts, tries = self.role_moves.starts, points.shape[1]
        first, end = np.repeat(starts[:-1][people], tries), np.repeat(starts[1:][people], tries)
        own = np.repeat(self.blank, len(first))
        for number, each in enumerate(self.ranges.values()):
            own[each.parameter.key] = each.at(points[..., number].ravel())
        words = own.view(np.int64).reshape(len(own), -1)
        parameters = words[:, : self.world.storage.layout.parameter_words]
        return np.column_stack([first, end, np.cumsum(end - first) - (end - first), parameters])


def compile_if_worth_it(guides: list[Guide]) -> None:
    """A few strategies are led through a few thousand moves sooner in Python."""
    able = [each for each in guides if not each.candidate.is_agent]
    work = sum(
        len(each.role_moves.moves) * each.runs * (300 if each.ranges else 2) for each in able
    )
    if work > WORTH_COMPILING:
        for each in able:
            each.world.compiling = Compiling.ALWAYS


def _place_for(role_moves: RoleMoves, game: Game) -> tuple[dict[str, Any], int]:
    """Settings that give an agent this role and as many partners, and that agent's index."""
    partners = role_moves.rewards.shape[1]
    if len(game.action_names(partners + 1)) == 1 or partners == 1:
        return {"size": partners + 1}, role_moves.role
    if np.isnan(role_moves.rewards).any():
        raise InputError("With two roles and several partners, add a column partner_rewards.")
    space = Network.from_graph(nx.complete_bipartite_graph(partners, partners))
    return {"space": space}, role_moves.role * partners


def _columns_of(candidate: Candidate, world: DilemmaWorld, agent: int) -> dict[str, int]:
    """Where in a state's row its tables lie. A subclass of Learner may use any."""
    layout, kind = world.storage.layout, world.roster.classes[world.storage["method"][agent]]
    own = {each.key for each in kind.declared(Table).values()}
    keys = [key for key in layout.tables if key in own or candidate.is_agent]
    ends = (layout.tables[key] + math.prod(layout.shapes[key]) for key in keys)
    return {
        "led_from": min((layout.tables[key] for key in keys), default=0),
        "led_to": max(ends, default=0),
    }


def _payoff_range(world: DilemmaWorld) -> tuple[float, float]:
    low, high = world.payoff_range
    return (low, high) if low <= high else (0.0, 1.0)  # a user's game need not state one


def _loop_for_agent(agent: Learner) -> Any:
    """For a subclass of Learner, whose own attributes are its memory."""
    world = agent.model.world

    def copied(attributes: dict[str, Any]) -> dict[str, Any]:
        return deepcopy(attributes, {id(agent.model): agent.model})  # but not the model

    at_first = copied(own_attributes(agent))

    def begin(led: Turn) -> None:
        for name in own_attributes(agent):
            del vars(agent)[name]
        vars(agent).update(copied(at_first))
        likelihood.begin(led)

    def chance(led: Turn, action: int) -> float:
        world.key, world.cycle = led.world.key, led.world.cycle
        led.world.views.setdefault(Now, {})[led.index] = led.now  # its method's luck is spread too
        if not chooses_itself(agent) and likelihood.states_its_chances(type(mind_of(agent))):
            return mind_of(agent).chance_of(led.now, action)
        agent.step()
        return float(led.choice == action)

    return likelihood.loop_of(begin, likelihood.weighing(chance), lambda _: agent.end_turn())
