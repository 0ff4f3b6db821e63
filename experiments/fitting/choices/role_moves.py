"""People's choices as numbers: who did what, against what."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ....agents.common.errors import InputError, quoted
from ....model.files.tables import value_of
from ....model.spaces.roles import ROLES
from .coding import SEPARATOR, Coding
from .rounds import first_row


class RoleMoves(NamedTuple):
    """The moves of those who had one role in one game, with one number of partners."""

    role: int
    rows: np.ndarray  # each move's place in the whole table
    people: np.ndarray  # their numbers
    starts: np.ndarray  # each one's first move, and then the end
    moves: np.ndarray  # as model/engine/loop/likelihood.py wants them
    rewards: np.ndarray  # the partners', or NaN
    counts: np.ndarray  # whether the person made this move


def moves_by_role(
    rows: pd.DataFrame, coding: Coding, partner_coding: Coding, role_names: Sequence[str]
) -> Iterator[RoleMoves]:
    """Yield the moves of each role and number of partners.

    The rows must be in order, and have their `place` in the whole table.
    """
    for role, some in rows.groupby(_roles_of(rows, coding, role_names)):
        own = coding.read(some, "action", role)
        others = _partners_actions(some, partner_coding, role - 1)
        for _, alike in some.assign(own=own, others=others).groupby(others.map(len)):
            _check_whole(alike, rows)
            people, starts = np.unique(alike["who"], return_index=True)
            moves = np.column_stack([alike["begins"], [*alike["own"]], [*alike["others"]]])
            yield RoleMoves(
                role,
                alike["place"].to_numpy(),
                people,
                np.append(starts, len(alike)),
                moves.astype(np.uint8),
                _partner_rewards(alike, moves.shape[1] - 2),
                alike["counts"].to_numpy(bool, copy=True),
            )


def _roles_of(rows: pd.DataFrame, coding: Coding, role_names: Sequence[str]) -> pd.Series:
    if len(coding.names) == 1:
        return pd.Series(0, rows.index)
    if "role" in rows:
        known = {name.lower(): n for names in (role_names, ROLES) for n, name in enumerate(names)}
        roles = rows["role"].str.lower().map(known)
        if roles.isna().any():
            row = first_row(rows, roles.isna())
            raise InputError(
                f"Row {row['line']}: a role is row or column, not {quoted(row['role'])}. The "
                f"game's own names will do too: {' or '.join(role_names)}."
            )
        return roles.astype(int)
    if coding.numbers[0].keys() & coding.numbers[1].keys():
        raise InputError("The game has two roles. Add a column `role`, holding row or column.")
    cells = rows["action"]
    return cells.map({cell: int(bool(coding.actions_in(cell, 1))) for cell in cells.unique()})


def _partners_actions(rows: pd.DataFrame, coding: Coding, role: int) -> pd.Series:
    """Return each row's list of its partners' actions, with action 0 for those that are unseen.

    An unseen action ends a match, so no move depends on it.
    """
    seen = coding.read(rows[~rows["is_unseen"]], "partner_action", role)
    if len(seen) == len(rows):
        return seen
    partners = dict(zip(rows["who"][seen.index], map(len, seen), strict=True))
    stand_ins = rows["who"][rows["is_unseen"]].map(lambda who: [0] * partners.get(who, 1))
    return seen.astype(object).reindex(rows.index).fillna(stand_ins)


def _check_whole(alike: pd.DataFrame, rows: pd.DataFrame) -> None:
    elsewhere = rows["who"].isin(alike["who"]) & ~rows.index.isin(alike.index)
    if elsewhere.any():
        row = first_row(rows, elsewhere)
        raise InputError(
            f"Row {row['line']}: person {quoted(row['person'])} has another role or number of "
            "partners than in other rows. To count those as different people, use --by."
        )


def _partner_rewards(rows: pd.DataFrame, partners: int) -> np.ndarray:
    if "partner_rewards" not in rows:
        return np.full((len(rows), partners), np.nan)
    cells = rows["partner_rewards"]
    found = {c: [value_of(n) for n in c.removeprefix("'").split(SEPARATOR)] for c in cells.unique()}
    for cell, numbers in found.items():
        if None in numbers or len(numbers) != partners:
            raise InputError(
                f"Row {first_row(rows, cells == cell)['line']}: partner_rewards needs a number for "
                f"each of the {partners} partners, with {SEPARATOR} between them, not "
                f"{quoted(cell)}."
            )
    return np.array([*cells.map(found)], float)
