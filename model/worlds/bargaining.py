"""The bargaining model's world: two PQh learners, each with a role."""

from typing import Any

import numpy as np

from ...agents.methods.pqh import PQh
from ...agents.now import EXPLORED
from ...agents.parts import Parameter, Table
from .. import limits
from ..engine.state.integrity import require
from ..engine.state.sizes import Cost
from ..engine.world import World
from ..games.bargain import BargainingGame
from ..games.paying import tabled
from ..measures.base import Measure, Results, ratio
from ..measures.built_in import Moves
from ..observations import JointMove, Observation, Scene
from ..settings import BargainingSettings
from ..spaces.links import Links
from ..spaces.regular import Group


class BargainingWorld(World):
    game: BargainingGame

    @property
    def observation(self) -> type[Observation]:
        return JointMove

    @property
    def all_measures(self) -> tuple[type[Measure], ...]:
        return (Moves,)

    def __init__(self, settings: BargainingSettings) -> None:
        self.given = self.settings = settings = settings.seeded()
        super().__init__(settings.seed or 0, 2)
        self.game, self.history = BargainingGame(settings.matrix), np.array(settings.history)
        self.estimate(settings)
        self.roster.enrol(PQh.name)
        pair = Group(size=2).links(0)
        self.arrange(pair, pair)
        for name, parameter in PQh.declared(Parameter).items():
            self.storage[parameter.key][:] = getattr(settings, name, parameter.start)
        all_a = (self.game.agreements or (0,))[0] * (4**self.history - 1) // 3  # the first history
        self.storage["state"][:] = self.storage["next_state"][:] = all_a

    @classmethod
    def estimate(cls, settings: BargainingSettings) -> Cost:
        memory = 64 * sum(4**history for history in settings.history)
        what = f"Tables for a history of {max(settings.history)}"
        limits.check_memory(memory, what, "Use a shorter history.", "history")
        return Cost(memory, 1, 1000 + memory / 100)

    def check_fits(self, partners: Links, neighbors: Links, tables: float) -> float:
        return self.estimate(self.settings).memory

    def pay(self, partners: Links) -> dict[str, np.ndarray]:
        """Each player's payoffs by its own action, then the other's."""
        first, second = self.game.points.reshape(2, 2, 2).transpose(2, 0, 1)
        payoffs = np.concatenate([first.ravel(), second.T.ravel()])
        return tabled(np.array([0, 4]), payoffs)

    def check_restored(self) -> None:
        p = self.storage.table(PQh.declared(Table)["p"].key)
        require(p.min() >= 0 and p.sum(axis=-1).min() > 0 and p.max() < 1e9, "predictions")
        require(self.roster.played == [PQh.name] and self.partners.most == 1, "players")

    def names_of_actions(self, agent: int) -> tuple[str, ...]:
        return "1", "2"

    def name_of_seen(self, seen: int, scene: Scene) -> str:
        return self.game.move_names[seen]

    def measures(self, rows: np.ndarray) -> Results:
        moves = super().measures(rows)
        shares = np.array(list(moves.values()))
        first, second = (shares[:, None] * self.game.points[:, :, None]).sum(axis=0)
        columns = {}
        if self.game.agreements:
            a, b = rows.T[-4:][list(self.game.agreements)]
            columns = {"s": first + self.game.s_weight * second, "x": ratio(a, a + b)}
        return {**columns, "reward1": first, "reward2": second, **moves}

    def agent_columns(self, agent_rows: np.ndarray) -> dict[str, Any]:
        return {
            "action": agent_rows["action"].astype(int),
            "reward": agent_rows["reward"],
            "explored": agent_rows["cause"] == EXPLORED,
        }
