"""What each of a person's moves would bring, on a phone in a class and in a seat on Watch."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from ...agents.common.errors import InputError
from ...model import Game
from ...model.games.telling import Buttons

MOST_CASES = 15  # rows that list all that the partners can do. Beyond that there are only some.
SOME_CASES = 5
FEW_MOVES = 4  # With more, each move's range says little.
State = Mapping[str, float]  # the game's memories, by name


class Stakes:
    """The payoffs of someone with this role and number of partners, in this state of the game."""

    def __init__(
        self, game: Game, buttons: Buttons, role: int, partners: int, state: State | None = None
    ) -> None:
        self.game, self.role, self.partners, self.state = game, role, partners, state
        self.buttons, self.own, self.theirs = buttons, buttons[role], buttons[role - 1]
        self.cases, self.has_all_cases = _cases(len(self.theirs), partners)
        try:
            self.paid = [self._against(others) for others in self.cases]
        except InputError:  # They depend on chance.
            self.cases, self.paid = [], []

    def _against(self, others: Sequence[int]) -> list[float]:
        if self.game.is_by_defectors:
            return self.game.payoffs(self.partners)[:, sum(others)].tolist()
        return self.game.stage.payoffs_against(others, self.role, self.state)

    def table(self) -> dict[str, Any]:
        """Return what each move pays in each case of what the partners do. A pair sees both."""
        if self.partners > 1 and self.has_all_cases and len({*map(tuple, self.paid)}) == 1:
            return {"cases": ["Whatever the others pick"], "yours": self.paid[:1]}
        found = {"cases": [*map(self._in_words, self.cases)], "yours": self.paid}
        if self.partners == 1 and self.paid:
            other_role = (self.role + 1) % len(self.game.action_names())
            other = Stakes(self.game, self.buttons, other_role, 1, self.state)
            found["theirs"] = np.transpose(other.paid).tolist()
        return found | {"has_gaps": not self.has_all_cases}

    def _in_words(self, others: Sequence[int]) -> str:
        if self.partners == 1:
            who = "They:" if len(self.theirs) > SOME_CASES else "If your partner picks"
            return f"{who} {self.theirs[others[0]]}"
        if len(counts := Counter(others)) == 1:
            return f"If all partners pick {self.theirs[others[0]]}"
        return "If they pick " + ", ".join(
            f"{n} × {self.theirs[move]}" for move, n in counts.items()
        )

    def under_buttons(self, last: Sequence[int] | None) -> dict[str, Any] | None:
        """Return each move's least and most points, and a caption. `last` is what partners did."""
        if not self.paid:
            return None
        if last and len(self.own) > FEW_MOVES:
            paid, caption = [self._against(last)], "if the others pick as they last did"
        else:
            paid, caption = self.paid, "depending on the others"
            if self.game.is_by_defectors:
                paid = self.game.payoffs(self.partners).T.tolist()
            elif not self.has_all_cases:
                caption = "if the others all pick alike"
            if self.has_all_cases and not np.ptp(paid, axis=0).any():
                caption = "whatever the others pick"
        ranges = np.transpose([np.min(paid, axis=0), np.max(paid, axis=0)])
        return {"ranges": ranges.tolist(), "caption": f"Each move's points, {caption}."}


def _cases(moves: int, partners: int) -> tuple[list[tuple[int, ...]], bool]:
    """Return what the partners may pick, in any order, and whether that is every case."""
    if partners == 1 or math.comb(moves + partners - 1, partners) <= MOST_CASES:
        return [*combinations_with_replacement(range(moves), partners)], True
    if moves > 2:
        return [(move,) * partners for move in range(moves)], False
    seconds = np.linspace(0, partners, SOME_CASES).round().astype(int).tolist()
    return [(0,) * (partners - count) + (1,) * count for count in seconds], False
