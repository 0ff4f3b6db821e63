"""Who played together, by the column `group`, and whether its groups can be that large."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from ....agents.common.errors import InputError, quoted
from ....model import limits
from ....model.notices import tell
from .coding import SEPARATOR
from .columns import SheetOrigin
from .headings import plain
from .rounds import ROUND, first_row, is_blank

_NEARLY_ALL = 0.9  # of the rows, since a few may be missing


class Meetings(NamedTuple):
    """What one column says, for each row, about who the partners were."""

    column: str
    partners: pd.Series  # a label that stays the same while they do, or NaN
    actions: pd.Series  # from their own rows, or blank


def scope_of_names(rows: pd.DataFrame) -> list[str]:
    """Return the columns within which a name says who is meant. Values of `by` may share names."""
    return ["by", *ROUND] if rows.duplicated([*ROUND, "id"]).any() else ROUND


def meetings_of_groups(
    rows: pd.DataFrame, origin: SheetOrigin, group_size: int | None, is_game_for_two: bool
) -> Meetings:
    """Find the partners by `group`, in a table where nothing else says what they did."""
    groups = _groups_given_by(rows, group_size)
    _check_sizes(rows, groups, origin, group_size, is_game_for_two)
    sizes = _sizes(groups)
    is_whole = sizes == sizes.groupby(rows["who"]).transform("max")  # or a partner's row is missing
    return _meetings(rows, groups[is_whole])


def meetings_of_size(rows: pd.DataFrame, sizes: pd.Series) -> Meetings:
    """Find the partners by `group`, in groups of these sizes only.

    A larger one may be a pool from which pairs were drawn.
    """
    groups = _numbered(rows, scope_of_names(rows))
    return _meetings(rows, groups[_sizes(groups) == sizes])


def _numbered(rows: pd.DataFrame, scope: list[str]) -> pd.Series:
    """Give each row the number of its group in that round. A row without a group is alone."""
    numbers = rows.groupby([*scope, "group"], sort=False).ngroup()
    return numbers.mask(is_blank(rows["group"]), -1 - np.arange(len(rows)))


def _sizes(groups: pd.Series, *within: pd.Series) -> pd.Series:
    """Return the size of each row's group, or of its part of that group by `within`."""
    return groups.groupby([groups, *within]).transform("size")


def _groups_given_by(rows: pd.DataFrame, group_size: int | None) -> pd.Series:
    """Number the groups, deciding whether one name under several values of `by` is one group.

    `by` may be a treatment, with a group 1 of its own, or a trait that cuts through groups.
    """
    joined, split = _numbered(rows, scope_of_names(rows)), _numbered(rows, ["by", *ROUND])
    joined_sizes, split_sizes = _sizes(joined), _sizes(split)
    if joined_sizes.equals(split_sizes) or joined_sizes.max() == group_size:
        return joined
    are_even = split_sizes.min() > 1 and split_sizes.groupby(rows["by"]).nunique().max() == 1
    is_whole = joined_sizes == joined_sizes.max()
    if is_whole.mean() >= _NEARLY_ALL and not are_even:
        return joined
    tell(
        "A group's name that is under several values of --by counts as a different group in each. "
        f"If those people played together, use --group-size {joined_sizes.max()}."
    )
    return split


def _meetings(rows: pd.DataFrame, groups: pd.Series) -> Meetings:
    """List each row's partners. `groups` has only the rows whose partners are all in the table."""
    groups = groups[_sizes(groups) > 1].sort_values(kind="stable")
    limits.check_memory(30.0 * _sizes(groups).sum(), "Groups this large", "Check their column.")
    known = rows.loc[groups.index, ["who", "action"]]
    people = known["who"].tolist()
    actions = known["action"].mask(is_blank(known["action"]), "").tolist()
    starts = np.flatnonzero(~groups.duplicated()).tolist()
    labels: dict[tuple[int, ...], int] = {}
    partners, theirs = [], []
    for first, end in pairwise([*starts, len(groups)]):
        label = labels.setdefault(tuple(people[first:end]), len(labels))
        for place in range(first, end):
            others = actions[first:place] + actions[place + 1 : end]
            partners.append(label)
            theirs.append(SEPARATOR.join(others) if all(others) else "")
    return Meetings(
        "group",
        pd.Series(partners, known.index, float).reindex(rows.index),
        pd.Series(theirs, known.index, object).reindex(rows.index, fill_value=""),
    )


def _check_sizes(
    rows: pd.DataFrame,
    groups: pd.Series,
    origin: SheetOrigin,
    group_size: int | None,
    is_game_for_two: bool,
) -> None:
    """Refuse a group that seems larger than those that played together."""
    sizes, heading = _sizes(groups), origin.headings["group"]
    if sizes.max() <= (group_size or 2):
        return
    divider = _heading_that_divides(rows, groups, origin)
    if group_size:
        is_too_large, reason = sizes > group_size, f"--group-size is {group_size}"
    elif "pair" in plain(heading):
        is_too_large, reason = sizes > 2, "a pair is two"
    elif is_game_for_two:
        is_too_large, reason = sizes > 2, "the game is for two"
    elif divider:
        is_too_large, reason = sizes == sizes.max(), f"{quoted(divider)} divides every group evenly"
    else:
        is_unusual = sizes > sizes.groupby(rows["who"]).transform("median")
        is_too_large = is_unusual.groupby(groups).transform("all")
        reason = "each of them is usually in a smaller one"
    if not is_too_large.any():
        return
    row = first_row(rows, is_too_large)
    where = f"for each value of {quoted(divider)}" if divider else "within another column"
    raise InputError(
        f"Row {row['line']}: {sizes[row.name]} people have {quoted(row['group'])} under "
        f"{quoted(heading)} in round {row['round']}, but {reason}. If groups are numbered anew "
        f"{where}, use {origin.option_adding(divider or 'HEADING', 'session')}. If that many "
        f"played together, use --group-size {sizes.max()}. Otherwise, correct their rows."
    )


def _heading_that_divides(rows: pd.DataFrame, groups: pd.Series, origin: SheetOrigin) -> str | None:
    """Find an unread column, fixed for each person, that splits the groups as a treatment would.

    Of several, it is the one that changes least often down the file.
    """
    changes, largest = {}, _sizes(groups).max()
    is_new_person = rows["who"] != rows["who"].shift()
    for heading, cells in origin.unread_columns(rows):
        if not (is_new_person | (cells == cells.shift())).all():
            continue
        parts = _sizes(groups, cells)
        is_whole = (parts > 1) & (parts == parts.groupby(cells).transform("max"))
        if parts.max() < largest and is_whole.mean() >= _NEARLY_ALL:
            as_filed = cells.sort_index()
            changes[heading] = (as_filed != as_filed.shift()).sum()
    return min(changes, key=changes.__getitem__, default=None)
