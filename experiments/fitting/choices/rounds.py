"""Puts each person's rows in order, and deals with repeated and missing rounds."""

import re

import numpy as np
import pandas as pd

from ....agents.common.errors import InputError, quoted
from ....model.files.tables import value_of
from ....model.notices import tell
from .columns import SheetOrigin

ROUND = ["session", "match", "round"]  # the rows that share these were played at the same time
MATCH = ["who", "match_order"]  # the rows that share these are one person's match
BLANKS = ("", "na", "n/a", "nan", "null", "none", ".", "-")
_ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?])|-?[Ii]nf(inity)?")  # such as #REF!


def is_blank(cells: pd.Series) -> pd.Series:
    return cells.isin([each for each in cells.unique() if each.lower() in BLANKS])


def first_row(rows: pd.DataFrame, is_wanted: pd.Series) -> pd.Series:
    """Return the first of the rows for which `is_wanted` holds."""
    return rows.loc[is_wanted.idxmax()]


def whose(row: pd.Series) -> str:
    return f"person {quoted(row['person'])} in match {quoted(row['match'])}"


def completed(rows: pd.DataFrame) -> pd.DataFrame:
    """Add the optional columns that every later step needs, and turn rounds into numbers."""
    defaults = {"by": "all", "session": "", "match": "1"}
    rows = rows.assign(**{name: each for name, each in defaults.items() if name not in rows})
    lacking = {name: _is_lacking(rows[name]) for name in ("person", "match", "round")}
    lacking["session"] = _is_lacking(rows["session"]) & (rows["session"] != "").any()
    lacking["group for --by"] = rows["by"] == ""
    for name, is_lacking in lacking.items():
        if is_lacking.any():
            raise InputError(f"Row {first_row(rows, is_lacking)['line']} has no {name}.")
    numbers = {text: value_of(text) for text in rows["round"].unique()}
    for text, number in numbers.items():
        if number is None or number % 1 or not 0 <= number < 1e9:
            raise InputError(
                f"Row {first_row(rows, rows['round'] == text)['line']}: a round is a whole number "
                f"from 0 up, not {quoted(text)}."
            )
    return rows.assign(round=rows["round"].map(numbers).astype(int))


def _is_lacking(cells: pd.Series) -> pd.Series:
    """Whether each cell lacks a name. Among numbers NA is no name, but among words it may be."""
    is_hole = is_blank(cells) | cells.isin([c for c in cells.unique() if _ERROR.fullmatch(c)])
    others = cells[~is_hole].unique()
    are_numbers = len(others) > 0 and None not in map(value_of, others)
    return is_hole if are_numbers else cells == ""


def in_order(rows: pd.DataFrame) -> pd.DataFrame:
    """Number the people (`who`) and their matches, and sort the rows by those and the round."""
    order = [_ranks(rows[name]) for name in ("by", "session", "person")]
    rows = rows.assign(who=rows.groupby(order).ngroup(), id=rows["person"])
    rows["match_order"] = _match_order(rows)
    if rows["who"].max() >= len(rows[["by", "person"]].drop_duplicates()):
        tell("A name that is in several sessions counts as a different person in each.")
        rows["person"] = rows["session"] + " " + rows["person"]
    return rows.sort_values([*MATCH, "round"], kind="stable")


def _ranks(cells: pd.Series) -> np.ndarray:
    """Rank the cells by number if all are numbers, or else by spelling, with M9 before M10."""
    codes, texts = pd.factorize(cells)
    keys: list = [value_of(text) for text in texts]
    if None in keys:
        keys = [re.sub(r"\d+", lambda digits: digits[0].zfill(20), text) for text in texts]
    return np.argsort(np.argsort(np.array(keys), kind="stable"))[codes]


def _match_order(rows: pd.DataFrame) -> np.ndarray:
    """Number the matches in order. Those with no digit go in the order of each person's rows."""
    if all(re.search(r"\d", name) for name in rows["match"].unique()):
        return _ranks(rows["match"])
    return rows.groupby(["who", "match"], sort=False).ngroup().to_numpy()


def without_repeats(rows: pd.DataFrame, origin: SheetOrigin, repeated: str) -> pd.DataFrame:
    extra = rows.duplicated([*MATCH, "round"], keep="last" if repeated == "last" else "first")
    if not extra.any():
        return rows
    if repeated == "refuse":
        place = int(extra.argmax())
        first, second = rows.iloc[place - 1], rows.iloc[place]
        heading = _heading_that_parts_repeats(rows, origin)
        raise InputError(
            f"Rows {first['line']} and {second['line']} are both round {second['round']} of "
            f"{whose(second)}. If they are different matches, say so, as in "
            f"{origin.option_adding(heading, 'match')}; if different people, as in "
            f"{origin.option_adding(heading, 'session')}. To keep one of each, use --repeated "
            "first or last."
        )
    tell(f"Repeated rows left out: {extra.sum():,}.")
    return rows[~extra]


def _heading_that_parts_repeats(rows: pd.DataFrame, origin: SheetOrigin) -> str:
    """Find the unread column with the fewest values that would leave no round repeated."""
    values = {
        heading: cells.nunique()
        for heading, cells in origin.unread_columns(rows)
        if not rows[[*MATCH, "round"]].assign(cells=cells).duplicated().any()
    }
    return min(values, key=values.__getitem__, default="HEADING")


def without_gaps(rows: pd.DataFrame, missing: str, has_state: bool) -> pd.DataFrame:
    """Refuse, cut or skip missing rounds, as `missing` says, and mark where each match `begins`.

    A match begins in round 0 or 1, as the file counts, or where the person's last one ended.
    """
    opening = min(rows["round"].min(), 1)
    is_lost = is_blank(rows["action"]) | (is_blank(rows["partner_action"]) & ~rows["is_unseen"])
    begins, before = ~rows.duplicated(MATCH), rows.groupby("who")["round"].shift()
    follows = (rows["round"] == before + 1) | (begins & (rows["round"] == opening))
    is_late = ~follows & before.isna() & ("moved_by" in rows)  # as one may be in a class game
    if has_state and is_late.any() and missing == "refuse":
        row = first_row(rows, is_late)
        raise InputError(
            f"Row {row['line']}: {quoted(row['person'])} came late, when the game's state had "
            "moved on. Use --missing cut to leave latecomers out."
        )
    follows |= is_late & (not has_state)
    is_wrong = is_lost | ~follows
    if is_wrong.any() and missing == "refuse":
        lacks_own = is_blank(rows["action"])  # which is also the cause of the partner's gap
        row = first_row(rows, lacks_own if lacks_own.any() else is_wrong)
        expected = opening if begins[row.name] else int(before[row.name]) + 1
        raise InputError(
            f"Row {row['line']}: {_fault(row, None if follows[row.name] else expected)}. Use "
            "--missing cut to end such a match at the gap, or --missing skip to go on as if there "
            "were none."
        )
    if missing == "cut":
        is_lost = is_wrong.groupby([rows[name] for name in MATCH]).cummax()
    if is_lost.all():
        raise InputError("No round is left, once those with something missing are left out.")
    if is_wrong.any():
        tell(f"Gaps in the rounds: {is_wrong.sum():,}. Rows left out: {is_lost.sum():,}.")
    rows = rows[~is_lost]
    return rows.assign(begins=~rows.duplicated(MATCH))


def _fault(row: pd.Series, missing_round: int | None) -> str:
    if missing_round is not None:
        return f"round {missing_round} is missing, for {whose(row)}"
    what = "action" if row["action"].lower() in BLANKS else "partner's action"
    return f"the {what} is missing in round {row['round']}, for {whose(row)}"
