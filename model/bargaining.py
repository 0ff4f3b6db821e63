"""The Mesa model of two learners who bargain with history."""

from typing import Any

from ..agents.bargainer import Bargainer
from ..agents.common.errors import InputError, unknown
from .attributes import add_settings, chosen_settings
from .base import CycleModel
from .convention import Convention, convention_of
from .games.bargain import BargainingGame
from .settings import BargainingSettings
from .worlds.bargaining import BargainingWorld
from .worlds.interventions import force, write_values


class BargainingModel(CycleModel):
    """Two PQh learners in a repeated 2 x 2 game.

    For example, `BargainingModel(history=(3, 3), rng=1)`. A setting marked * takes one value for
    both players, or one for each.
    """

    _settings_type = BargainingSettings
    player_types: tuple[type[Bargainer], type[Bargainer]] = (Bargainer, Bargainer)
    world: BargainingWorld
    players: list[Bargainer]

    def __init__(
        self,
        settings: BargainingSettings | None = None,
        *,
        rng: Any = None,
        watch: Any = None,
        compiled: bool | None = None,
        scenario: Any = None,
        **kwargs: Any,
    ) -> None:
        """Build the players, ready for their first cycle. Other arguments are settings."""
        chosen = chosen_settings(BargainingSettings, settings, kwargs, rng, scenario)
        super().__init__(BargainingWorld(chosen), watch, compiled, scenario)

    def _create_agents(self) -> None:
        self.players.extend(kind(self, seat) for seat, kind in enumerate(self.player_types))

    @property
    def game(self) -> BargainingGame:
        """The matrix, with its equilibria and classical solutions."""
        return self.world.game

    def convention(self) -> Convention:
        """The cycle of moves that the pair has settled on, and what holds it in place."""
        return convention_of(self.players, self.game)

    def _change(self, what: str, value: Any, agent: int | None) -> Any:
        if what not in ("force", "q", "p"):
            raise unknown("intervention", what, ("force", "q", "p"))
        if agent is None:
            raise InputError(f"Say whose {what} to change, as in agent=0.", what)
        if what != "force":
            return write_values(getattr(self.players[agent]._mind, what), value, what)
        return force(self.world, agent, value, ("0", "1"))


add_settings(BargainingModel)
