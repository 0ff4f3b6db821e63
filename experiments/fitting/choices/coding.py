"""What a table calls the game's actions."""

import re
import unicodedata

import numpy as np
import pandas as pd

from ....agents.common.errors import InputError, quoted
from ....agents.rules import ACTION_NAMES
from ....model.files.tables import value_of
from ....model.games.game import Names
from .rounds import first_row

SEPARATOR = "|"  # between partners, within a cell
_WORDS = {"cooperate": 0, "cooperation": 0, "coop": 0, "defect": 1, "defection": 1}


def _folded(text: str) -> str:
    """Return a code in the form in which 1, 1.0, '1 and TRUE are the same, as are c and C."""
    text = unicodedata.normalize("NFKC", text).strip().removeprefix("'").casefold()
    text = {"true": "1", "false": "0"}.get(text, text)
    return text if (number := value_of(text)) is None else f"{number:g}"


class Coding:
    """The codes of each role's actions: those given by an `option`, or else their names."""

    def __init__(self, names: Names, given: list[str] | None, option: str = "--actions") -> None:
        self.names, self.given, self.option = names, given, option
        if given is not None:
            codes = [_folded(each) for each in given]
            if len({*codes}) < len(codes) or len(codes) != max(map(len, names)):
                raise InputError(
                    f"{option} takes a different code for each of {', '.join(names[0])}, in that "
                    f"order, not {quoted(','.join(codes))}."
                )
            self.numbers = [dict(zip(codes, range(len(each)), strict=False)) for each in names]
        else:
            self.numbers = [
                (_WORDS if each[:2] == ACTION_NAMES else {})
                | {_folded(name): number for number, name in enumerate(each)}
                for each in names
            ]

    def actions_in(self, cell: str, role: int) -> list[int] | None:
        """Return the actions in a cell, such as 'C', 'C|D', 'C D' or 'CD', or None if unknown."""
        numbers = self.numbers[role]
        for parts in ([cell], cell.split(SEPARATOR), re.split(r"[\s,;]+", cell), list(cell)):
            if all(_folded(part) in numbers for part in parts):
                return [numbers[_folded(part)] for part in parts]
        return None

    def actions_of_any_role(self, cell: str) -> list[int]:
        """Return the actions in a cell for either role, or none if it holds something else."""
        return self.actions_in(cell, 0) or self.actions_in(cell, -1) or []

    def comparable(self, cells: pd.Series) -> pd.Series:
        """Return each cell's actions as text that no code or order alters, or NaN for none."""
        found = {cell: sorted(self.actions_of_any_role(cell)) for cell in cells.unique()}
        texts = {cell: SEPARATOR.join(map(str, some)) for cell, some in found.items() if some}
        return cells.map(texts).astype(object)

    def read(self, rows: pd.DataFrame, column: str, role: int) -> pd.Series:
        """Return each row's list of actions in this column. A person's own must be just one."""
        cells, most = rows[column], 1 if column == "action" else np.inf
        found = {cell: self.actions_in(cell, role) for cell in cells.unique()}
        for cell, actions in found.items():
            if not actions or len(actions) > most:
                line = first_row(rows, cells == cell)["line"]
                raise InputError(f"Row {line}: {self._fault(cell, column, role)}")
        return cells.map(found)

    def _fault(self, cell: str, column: str, role: int) -> str:
        option = "--actions" if column == "action" else "--partner-actions"
        if self.given is not None:
            fault = f"{quoted(cell)} is not among the codes given as {self.option}."
            if option == self.option:
                return fault
            return f"{fault} If the partner's column has codes of its own, give them as {option}."
        if self.names[role] == ACTION_NAMES and value_of(_folded(cell)) is not None:
            return (
                f"{quoted(cell)} could mean C or D. Give the codes of C and D in that order, as "
                f"in {option} 1,0 if 1 is to cooperate."
            )
        return (
            f"{quoted(cell)} is not one of the actions, {quoted(', '.join(self.names[role]))}. "
            f"Give the table's own codes for them as {option}, or another --game."
        )

    def meanings(self) -> dict[str, str]:
        """Return the action that each given code stands for; with two roles, the row player's."""
        return dict(zip(self.given or [], self.names[0], strict=False))
