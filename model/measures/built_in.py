"""The built-in measures."""

import math
from functools import lru_cache

import numpy as np
import pandas as pd

from ...agents.now import Now
from ...agents.parts import Block, Field, Memory
from ...agents.rules import FIRST_HELD, JUDGED, NO_MODE, NR, SECOND_HELD, C
from ..games.stage import StageGame
from .base import Mean, Measure, Results, Sum, ratio


class Cooperation(Mean):
    title, shares = "Playing C", ("cooperation",)
    total = Sum(0)

    def value(self, now: Now) -> float:
        return now.action == C


class Reward(Mean):
    titles = {"reward": "Mean reward", "total_reward": "Summed reward"}

    def value(self, now: Now) -> float:
        return now.reward

    def finish(self, cycles: np.ndarray, agents: int) -> Results:
        total = self.total
        return {"reward": ratio(total, cycles * agents), "total_reward": ratio(total, cycles)}


class Modes(Measure):
    """The share in NR of those who have a mode, and how often each condition held."""

    titles = {"nr_share": "In NR", "condition1": "Condition 1", "condition2": "Condition 2"}
    shares = tuple(titles)
    moded, in_nr, judging, first, second = Sum(0), Sum(0), Sum(0), Sum(0), Sum(0)

    def add(self, now: Now) -> None:
        mode, conditions = now.mode, self.world.conditions[now.index]
        self.moded += mode != NO_MODE
        self.in_nr += mode == NR
        self.judging += conditions >= JUDGED
        self.first += conditions & FIRST_HELD != 0
        self.second += conditions & SECOND_HELD != 0

    def finish(self, cycles: np.ndarray, agents: int) -> Results:
        return {
            "nr_share": ratio(self.in_nr, self.moded),
            "condition1": ratio(self.first, self.judging),
            "condition2": ratio(self.second, self.judging),
        }


def condition_columns(conditions: np.ndarray) -> dict[str, pd.arrays.BooleanArray]:
    """Whether each held, from agents' `conditions`. It is missing where none was judged."""
    flags = {"condition1": FIRST_HELD, "condition2": SECOND_HELD}
    return {
        name: pd.arrays.BooleanArray(conditions & flag != 0, conditions < JUDGED)
        for name, flag in flags.items()
    }


class Outcomes(Measure):
    """Where all play with all: what theory says of each cycle's outcome."""

    titles = {"nash": "Strict Nash", "weak_nash": "Weak Nash", "pareto": "Pareto-optimal"}
    shares = tuple(titles)
    outcome, nash, weak_nash, pareto, cycles = Sum(0), Sum(), Sum(), Sum(), Sum()
    verdicts = Block("f8")  # three for each outcome

    def add(self, now: Now) -> None:
        self.outcome += now.action  # the number of defectors

    def close(self) -> None:
        verdicts, row = self.world.verdicts, 3 * self.outcome
        self.nash, self.weak_nash = verdicts[row], verdicts[row + 1]
        self.pareto, self.cycles = verdicts[row + 2], 1

    def finish(self, cycles: np.ndarray, agents: int) -> Results:
        return {name: ratio(getattr(self, name), self.cycles) for name in self.titles}


class PairOutcomes(Outcomes):
    """The same for two players of a matrix, whose outcome is a cell of it."""

    titles, shares = Outcomes.titles, Outcomes.shares

    def add(self, now: Now) -> None:
        self.outcome += now.action if now.index else now.action * now.partner_actions


class Inequality(Measure):
    """In a space: the standard deviation of rewards within a cycle."""

    name, title = "reward_sd", "Inequality"
    players, gaps, squares, deviation, cycles = Sum(0), Sum(), Sum(), Sum(), Sum()

    def add(self, now: Now) -> None:
        gap = now.reward - self.world.reward[0]  # from any one agent, so that nothing cancels
        self.players += 1
        self.gaps += gap
        self.squares += gap * gap

    def close(self) -> None:
        if self.players:
            mean_gap = self.gaps / self.players
            variance = self.squares / self.players - mean_gap * mean_gap
            self.deviation, self.cycles = math.sqrt(max(variance, 0.0)), 1

    def finish(self, cycles: np.ndarray, agents: int) -> np.ndarray:
        return ratio(self.deviation, self.cycles)


class Clustering(Measure):
    """In a space: whether like meets like. Cycles in which all are alike are left out."""

    titles = {"cooperation_clustering": "Clustering of C", "mode_clustering": "Clustering of modes"}
    # Links in all, links from one kind, and links within that kind.
    links, d_links, dd_links = Sum(0), Sum(0), Sum(0)
    mode_links, nr_links, nr_nr_links = Sum(0), Sum(0), Sum(0)
    of_actions, action_cycles, of_modes, mode_cycles = Sum(), Sum(), Sum(), Sum()

    def add(self, now: Now) -> None:
        codes = in_nr = 0
        for number in range(now.partners if now.mode != NO_MODE else 0):
            theirs = self.world.mode[now.partner(number)]
            codes += theirs
            in_nr += theirs == NR
        moded = codes - in_nr  # as DR is 1 and NR is 2
        self.links += now.partners
        self.d_links += now.action * now.partners
        self.dd_links += now.action * now.defectors
        self.mode_links += moded
        self.nr_links += (now.mode == NR) * moded
        self.nr_nr_links += (now.mode == NR) * in_nr

    def close(self) -> None:
        if 0 < self.d_links < self.links:
            self.of_actions = assortativity(self.links, self.d_links, self.dd_links)
            self.action_cycles = 1
        if 0 < self.nr_links < self.mode_links:
            self.of_modes = assortativity(self.mode_links, self.nr_links, self.nr_nr_links)
            self.mode_cycles = 1

    def finish(self, cycles: np.ndarray, agents: int) -> Results:
        return {
            "cooperation_clustering": ratio(self.of_actions, self.action_cycles),
            "mode_clustering": ratio(self.of_modes, self.mode_cycles),
        }


def assortativity(links: float, from_one_kind: float, within_it: float) -> float:
    """Newman's, of a two-way split."""
    share = from_one_kind / links
    return (within_it / links - share * share) / (share * (1 - share))


class SittingOut(Measure):
    """The engine counts those with no partner here, and leaves them out of all other measures."""

    title, shares = "Sitting out", ("sitting_out",)
    total = Sum(0)

    def finish(self, cycles: np.ndarray, agents: int) -> np.ndarray:
        return ratio(self.total, self.total + cycles * agents)


class Moves(Measure):
    """In a pair: how often each joint move is played."""

    titles = {f"share_{move}": f"Share of {move}" for move in ("11", "12", "21", "22")}
    shares = tuple(titles)
    share_11, share_12, share_21, share_22 = Sum(0), Sum(0), Sum(0), Sum(0)

    def close(self) -> None:
        move = 2 * self.world.action[0] + self.world.action[1]
        self.share_11, self.share_12 = move == 0, move == 1
        self.share_21, self.share_22 = move == 2, move == 3

    def finish(self, cycles: np.ndarray, agents: int) -> Results:
        return {name: ratio(getattr(self, name), cycles) for name in self.titles}


def of_state(game: StageGame) -> tuple[type[Measure], ...]:
    """A column for each memory of the game, such as `stock`."""
    return tuple(map(_mean_of, game.declared(Memory).values()))


@lru_cache(maxsize=256)
def _mean_of(memory: Memory) -> type[Measure]:
    class Level(Mean):
        name, title = memory.name, memory.title
        shares = (memory.name,) if memory.bounds == {"ge": 0, "le": 1} else ()
        level = Field[float](memory.key)

        def value(self, now: Now) -> float:
            return self.level

    return Level


EVERYWHERE = (Cooperation, Reward, Modes)
IN_A_GROUP = (Outcomes,)
IN_A_SPACE = (Inequality, Clustering)
BUILT_IN: tuple[type[Measure], ...] = (*EVERYWHERE, *IN_A_GROUP, *IN_A_SPACE, SittingOut)
