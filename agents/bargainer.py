"""The Mesa agent of the bargaining model, and its account of itself."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .common.errors import InputError
from .common.printing import InWords
from .explanation import Update
from .methods.pqh import PQh
from .now import EXPLORED, FORCED, Now, Past
from .player import HOOKS, Player


@dataclass(frozen=True, repr=False)
class BargainingExplanation(InWords):
    """Actions are 0 and 1 in the fields, and the paper's 1 and 2 in print."""

    player: int
    cycle: int
    state: str
    values: tuple[float, float]  # Qbar of each action
    probabilities: tuple[float, ...] | None  # None if a subclass chose
    action: int
    cause: str  # "chosen", "explored" or "forced"
    other: int
    predicted: float  # the chance that it gave to what the other did
    reward: float
    next_state: str
    q: Update

    def sentences(self) -> list[str]:
        how = {"chosen": "chose", "explored": "explored with", "forced": "was made to play"}
        odds = f" (chance {self.probabilities[self.action]:.1%})" if self.probabilities else ""
        return [
            f"Remembering {self.state}, it valued action 1 at {self.values[0]:.4g} and action 2"
            f" at {self.values[1]:.4g}, and {how[self.cause]} action {self.action + 1}{odds}.",
            f"The other played action {self.other + 1}, which it had thought {self.predicted:.0%}"
            f" likely. It got {self.reward:.4g}.",
            f"Q of that move: {self.q.before:.4g} -> {self.q.after:.4g}",
        ]

    def __str__(self) -> str:
        return "\n".join([f"Player {self.player}, cycle {self.cycle}", *self.sentences()])


def _parameter(name: str) -> Any:
    def refuse(player: "Bargainer", value: float) -> None:
        raise InputError(f"A bargainer's {name} is set when its model is built.", name)

    return property(lambda player: getattr(player._mind, name), refuse)


class Bargainer(Player):
    """A PQh learner. Override `choose` to make your own."""

    def __init__(self, model: Any, index: int | None = None) -> None:
        for name in model._settings_type.model_fields.keys() & vars(Bargainer).keys():
            if not isinstance(getattr(type(self), name), property):
                raise InputError(f"A bargainer's {name} is a setting of its model.", name)
        super().__init__(model, index)

    temperature = _parameter("temperature")
    learning_rate = _parameter("learning_rate")
    discount = _parameter("discount")
    prediction_rate = _parameter("prediction_rate")
    exploration = _parameter("exploration")

    @property
    def now(self) -> Now:
        return self._seen_as(Now)

    @property
    def action(self) -> int:
        return self.now.action

    @property
    def q(self) -> np.ndarray:
        """Q[state, own, other]. Writable."""
        return self._table(PQh, "q")

    @property
    def p(self) -> np.ndarray:
        """How often each joint action followed, as p[state, own, other]. Writable."""
        return self._table(PQh, "p")

    def _headlines(self) -> list[str]:
        return [f"action {self.action} for {self.now.reward:.4g}"] if self.model.cycle else []

    def values(self, state: int) -> tuple[float, float]:
        """Qbar of both actions."""
        mind = self._seen_as(PQh)
        return float(mind.value_of(state, 0)), float(mind.value_of(state, 1))

    def prediction(self, state: int, own: int) -> float:
        """The chance it gives to the other playing action 0, if it plays `own`."""
        counts = self._seen_as(PQh).p[state, own]
        return float(counts[0] / counts.sum())

    def state_name(self, state: int) -> str:
        """The remembered joint moves, oldest first."""
        return self.model.world.state_name(state, self.index)

    def q_tables(self) -> pd.DataFrame:
        """A labelled copy of Q and p, with the paper's action numbers."""
        table = np.hstack([self.q.reshape(-1, 4), self.p.reshape(-1, 4)])
        levels: Any = [("Q", "p"), (1, 2), (1, 2)]
        columns = pd.MultiIndex.from_product(levels, names=["table", "own", "other"])
        states = pd.Index(map(self.state_name, range(len(table))), name="state")
        return pd.DataFrame(table, index=states, columns=columns)

    def explain(self, cycle: int | None = None) -> BargainingExplanation:
        """Why it did what it did in that cycle; by default, in the last."""
        return self._explained(cycle)

    def _explanation(self) -> BargainingExplanation:
        noted, mind = self._last_turn(), self._seen_as(PQh)
        is_ours = mind.chosen_at and not self._overrides("step", "choose")
        return BargainingExplanation(
            player=self.index + 1,
            cycle=noted.noted_cycle,
            state=self.state_name(noted.noted_state),
            values=tuple(mind.values.tolist()),
            probabilities=mind.explain(self._seen_as(Past)).chances if is_ours else None,
            action=self.action,
            cause={FORCED: "forced", EXPLORED: "explored"}.get(noted.cause, "chosen"),
            other=self.now.partner_action(0),
            predicted=mind.predicted,
            reward=self.reward,
            next_state=self.state_name(noted.noted_next_state),
            q=Update(mind.q_before, mind.q_after),
        )


Bargainer._originals = {name: getattr(Bargainer, name) for name in HOOKS}
