"""A model's players: made in time for any use, and kept whichever way is used to take one out."""

from functools import cached_property
from typing import Any

import mesa

from ....agents.common.errors import InputError
from ....agents.player import CANNOT_LEAVE, Player
from ..interrupts import deferred_interrupt

AgentSet: Any = type(mesa.Model(rng=0).agents)  # its class differs between Mesa's versions


class KeepsPlayers(AgentSet):
    """The class of a model's own agent sets. Copies and selections of them are free to change."""

    def _refuse(self, agent: Any) -> None:
        if isinstance(agent, Player):
            model = agent.model
            if self is model.agents or self is model.agents_by_type[type(agent)]:
                raise InputError(CANNOT_LEAVE)

    def remove(self, agent: Any) -> None:
        self._refuse(agent)
        super().remove(agent)

    def discard(self, agent: Any) -> None:
        self._refuse(agent)
        super().discard(agent)

    def select(
        self,
        filter_func: Any = None,
        at_most: float = float("inf"),
        inplace: bool = False,
        agent_type: Any = None,
    ) -> Any:
        chosen = super().select(filter_func, at_most, False, agent_type)
        if not inplace:
            return chosen
        for agent in (agent for agent in self if agent not in chosen):
            self._refuse(agent)
        return super().select(chosen.__contains__, inplace=True)


def _with_players(name: str) -> property:
    """One of Mesa's properties, which first sees to it that the players are there."""
    usual = getattr(mesa.Model, name)

    def read(model: Any) -> Any:
        model._make_any_awaited()
        return usual.fget(model)

    return property(read, usual.fset, doc=usual.__doc__)


class WithPlayers(mesa.Model):
    """`run()` needs no Mesa agents, so a model may leave making them until they are asked for."""

    _awaits_players = False
    agents = _with_players("agents")
    agents_by_type = _with_players("agents_by_type")
    agent_types = _with_players("agent_types")

    @cached_property
    def players(self) -> list[Any]:
        """The agents by index."""
        if not self._awaits_players:
            raise AttributeError("A model has no players until its __init__ has run.")
        with deferred_interrupt():
            self._make_players()
        return self.players

    def _make_players(self) -> None:
        self.players, self._awaits_players = [], False
        self._create_agents()
        for agents in (self.agents, *self.agents_by_type.values()):
            agents.__class__ = KeepsPlayers

    def _create_agents(self) -> None:
        """Fill `self.players`."""

    def _make_any_awaited(self) -> None:
        if self._awaits_players:
            _ = self.players

    def remove_all_agents(self) -> None:
        self._make_any_awaited()
        super().remove_all_agents()
