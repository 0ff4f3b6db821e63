"""What each row's partners did: as a column states it, or as their own rows do."""

from typing import NamedTuple

import pandas as pd

from ....agents.common.errors import InputError, quoted
from . import groups
from .coding import Coding
from .columns import SheetOrigin
from .groups import Meetings
from .headings import ABOUT_PARTNERS, plain
from .rounds import MATCH, first_row, is_blank


class Partners(NamedTuple):
    source: str  # the column from which their actions come
    is_stated: bool  # whether it holds those actions, and not who the partners were
    actions: pd.Series
    meetings: list[Meetings]  # from each column that says who they were


def find_partners(
    rows: pd.DataFrame,
    origin: SheetOrigin,
    coding: Coding,
    group_size: int | None,
    is_game_for_two: bool,
) -> Partners:
    """Work out what each row's partners did, and who they were if any column says so."""
    source = next(name for name in ABOUT_PARTNERS if name in rows)
    if source == "group":
        met = groups.meetings_of_groups(rows, origin, group_size, is_game_for_two)
        return Partners(source, False, met.actions, [met])
    meetings = []
    if "partner" in rows and _holds_names(rows, origin, coding, source):
        meetings.append(_meetings_by_name(rows))
    is_stated = source != "partner" or not meetings
    if not is_stated:
        _check_names(rows, origin)
        actions = meetings[0].actions
    elif source == "partner_previous":
        actions = from_next_round(rows, rows[source]).fillna("")
    else:
        actions = rows[source]
    if "group" in rows:
        counts = {cell: len(coding.actions_of_any_role(cell)) or 1 for cell in actions.unique()}
        meetings.append(groups.meetings_of_size(rows, actions.map(counts) + 1))
    return Partners(source, is_stated, actions, meetings)


def from_next_round(rows: pd.DataFrame, cells: pd.Series) -> pd.Series:
    """Return, for each row, the cell of that person's next round in the match, or NaN."""
    is_followed = rows.groupby(MATCH)["round"].shift(-1) == rows["round"] + 1
    return cells.shift(-1).where(is_followed)


def _holds_names(rows: pd.DataFrame, origin: SheetOrigin, coding: Coding, source: str) -> bool:
    """Whether the column `partner` holds that partner's name, rather than their action."""
    heading = origin.headings["partner"]
    if plain(heading).endswith("id"):
        return True
    cells = set(rows["partner"][~is_blank(rows["partner"])].unique())
    people = set(rows["id"].unique())
    are_actions = all(coding.actions_of_any_role(cell) for cell in cells)
    are_people = len(cells & people) > len(cells) / 2
    if source == "partner" and are_actions and are_people and len(cells) == len(people):
        raise InputError(
            f"{quoted(heading)} could hold names or actions. If they are actions, say --columns "
            f"partner_action={heading}; if names, change its heading to partner_id."
        )
    return are_people and not are_actions and not cells <= set(rows["action"].unique())


def _own_rows_of_partners(rows: pd.DataFrame) -> pd.DataFrame:
    """Return, for each row, the `action` and `partner` in the row of the partner that it names."""
    scope = groups.scope_of_names(rows)
    wanted = pd.MultiIndex.from_frame(rows[[*scope, "partner"]])
    found = rows.set_index([*scope, "id"])[["action", "partner"]].reindex(wanted)
    return found.set_axis(rows.index).fillna("")


def _is_one_sided(rows: pd.DataFrame, theirs: pd.DataFrame) -> pd.Series:
    """Whether a row names its own person, or somebody who names somebody else."""
    names_another = ~is_blank(theirs["partner"]) & (theirs["partner"] != rows["id"])
    return names_another | (rows["partner"] == rows["id"])


def _meetings_by_name(rows: pd.DataFrame) -> Meetings:
    theirs = _own_rows_of_partners(rows)
    actions = theirs["action"].mask(_is_one_sided(rows, theirs), "")
    return Meetings("partner", rows["partner"].mask(is_blank(rows["partner"])), actions)


def _check_names(rows: pd.DataFrame, origin: SheetOrigin) -> None:
    theirs, heading = _own_rows_of_partners(rows), origin.headings["partner"]
    is_one_sided = _is_one_sided(rows, theirs)
    if is_one_sided.any():
        row = first_row(rows, is_one_sided)
        fault = f"Row {row['line']}: by {quoted(heading)}, person {quoted(row['id'])} "
        if row["partner"] == row["id"]:
            fault += "is their own partner"
        else:
            third = theirs["partner"][row.name]
            fault += f"met {quoted(row['partner'])}, but that person met {quoted(third)}"
    elif (theirs["action"] == "").all():
        fault = f"{quoted(heading)} names nobody who moved in the same round"
    else:
        return
    if "group" in rows:
        remedy = f"To go by {quoted(origin.headings['group'])}, use --columns partner=none."
    else:
        remedy = "Name another, as in --columns group=HEADING or partner_action=HEADING."
    raise InputError(f"{fault}. So that column may hold something else, such as seats. {remedy}")
