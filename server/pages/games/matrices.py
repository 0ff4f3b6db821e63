"""The Games page's matrix: changes to it, and the file that holds it."""

import json
from contextlib import suppress
from itertools import count
from typing import Any, Literal

import numpy as np
import pandas as pd

from ....agents.common.errors import InputError
from ....agents.common.spec import number_text
from ....agents.parts import MAX_ACTIONS
from ....model import Game
from ...runs.exports import File, csv_file

Side = Literal[0, 1]  # the row player, or the column player


class Draft:
    """A game between two players, to change and make into a new game."""

    def __init__(self, game: Game) -> None:
        self.name, self.options = game.name, {"sequential": True} if game.sequential else {}
        self.names = [[*names] for names in game.action_names(2)]  # of each role
        self.payoffs = np.array(game.matrices())  # by player, row and column
        if source := game.matrix:
            self.options = dict(source.given)
            self.payoffs = np.array([source.by_role[0], source.by_role[-1].T])

    @property
    def has_roles(self) -> bool:
        return len(self.names) == 2

    def game(self) -> Game:
        return Game.from_matrix(
            self.payoffs[0],
            self.payoffs[1] if self.has_roles else None,
            actions=self.names[0],
            column_actions=self.names[1] if self.has_roles else None,
            name=self.name,
            **self.options,
        )

    def pay(self, side: Side, row: int, column: int, payoff: float) -> None:
        self._names_with(0, row)
        self._names_with(1, column)
        if side and not self.has_roles:
            side, row, column = 0, column, row
        self.payoffs[side, row, column] = payoff

    def rename(self, side: Side, action: int, name: str) -> None:
        self._names_with(side, action)[action] = name

    def add(self, side: Side) -> None:
        """Give a player one more action, which pays nothing to either."""
        names = self._names_with(side, 0)
        if len(names) == MAX_ACTIONS:
            raise InputError(f"A player has up to {MAX_ACTIONS} moves.", "game")
        taken = {name.lower() for name in names}
        candidates = (f"action {number}" for number in count(len(names) + 1))
        names.append(next(name for name in candidates if name not in taken))
        for axis in self._axes(side):
            self.payoffs = np.insert(self.payoffs, len(names) - 1, 0, axis)

    def remove(self, side: Side, action: int) -> None:
        names = self._names_with(side, action)
        if len(names) == 2:
            raise InputError("A player needs at least two moves.", "game")
        del names[action]
        for axis in self._axes(side):
            self.payoffs = np.delete(self.payoffs, action, axis)

    def set_roles(self, roles: int) -> None:
        """Set the number of roles. With one, both get the row player's actions and payoffs."""
        if roles == 1 and len(self.names[0]) != len(self.names[-1]):
            raise InputError("A symmetric game needs as many rows as columns.", "game")
        self.names = [self.names[0], [*self.names[-1]]][:roles]
        if roles == 1:
            self.options.pop("sequential", None)

    def set_sequential(self, is_sequential: bool) -> None:
        """Players who take turns have two roles."""
        self.options.pop("sequential", None)
        if is_sequential:
            self.options["sequential"] = True

    def _axes(self, side: Side) -> tuple[int, ...]:
        return (1 + side,) if self.has_roles else (1, 2)

    def _names_with(self, side: Side, action: int) -> list[str]:
        """Return a player's list of actions, after checking that it has this one."""
        names = self.names[side if self.has_roles else 0]
        if not 0 <= action < len(names):
            raise InputError("The matrix no longer has that move.", "game")
        return names

    def file(self) -> File:
        """Return the game as CSV if that is read back as the same game, and otherwise as TOML."""
        game, table = self.game(), csv_file("game.csv", self._table())
        with suppress(InputError):
            if Draft(Game.from_bytes(table.data, table.name)).content() == self.content():
                return table
        fields: Any = game.to_data()
        lines = (f"{key} = {json.dumps(fields[key], ensure_ascii=False)}\n" for key in fields)
        return File("game.toml", "".join(lines).encode())

    def content(self) -> Any:
        return self.names, self.options, self.payoffs.tolist()

    def _table(self) -> pd.DataFrame:
        def cell(pair: list[float]) -> Any:
            return f"({', '.join(map(number_text, pair))})" if self.has_roles else pair[0]

        rows = zip(self.names[0], np.moveaxis(self.payoffs, 0, 2).tolist(), strict=True)
        cells = [[name, *map(cell, row)] for name, row in rows]
        return pd.DataFrame(cells, columns=["", *self.names[-1]])
