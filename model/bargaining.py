"""The Mesa model of two learners who bargain with history."""

from collections.abc import Sequence
from typing import Any

from ..agents.bargainer import Bargainer
from ..agents.common.errors import InputError, unknown
from .attributes import add_settings, pass_on_arguments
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

    Args:
        settings: another model's `settings`, which the other arguments then change
        history: * the number of joint moves in a state
        matrix: both payoffs, by the first player's action and then the second's
        temperature: * how randomly a player chooses
        learning_rate: * how fast it learns the value of a joint move
        discount: * the discount of later rewards
        prediction_rate: * how fast it learns what the other will do
        exploration: * the chance of a random move
        rng: the seed, which may also be given as `seed`; by default one is drawn
        watch: whose rows are recorded; by default both players'
    """

    _settings_type = BargainingSettings
    _world_type = BargainingWorld
    player_types: tuple[type[Bargainer], type[Bargainer]] = (Bargainer, Bargainer)
    world: BargainingWorld
    players: list[Bargainer]

    def __init__(
        self,
        settings: BargainingSettings | None = None,
        *,
        history: int | Sequence[int] = (3, 3),
        matrix: Any = (((8, 4), (2, 3)), ((6, 2), (4, 6))),
        temperature: float | Sequence[float] = (0.4, 0.2),
        learning_rate: float | Sequence[float] = 0.1,
        discount: float | Sequence[float] = 0.9,
        prediction_rate: float | Sequence[float] = 0.1,
        exploration: float | Sequence[float] = 0.01,
        rng: Any = None,
        watch: Any = None,
        **kwargs: Any,
    ) -> None:
        """Build the players, ready for their first cycle."""  # by pass_on_arguments, below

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


pass_on_arguments(BargainingModel)
add_settings(BargainingModel)
