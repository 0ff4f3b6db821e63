"""Checks a column of partners' actions against what those partners did by their own rows.

Where the table does not say who the partners were, their rows may be in it all the same. Then for
each C that met a D in a round, there is a D that met a C. A table need not pair up like that, as
when people played a computer. But one that pairs up only when read another way was misread.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ....agents.common.errors import InputError, quoted
from .coding import Coding
from .columns import SheetOrigin
from .groups import Meetings
from .headings import plain
from .options import Options
from .partners import Partners, from_next_round
from .rounds import MATCH, ROUND, first_row

_MOST = 0.8  # of the rounds, since somebody may have left
_FEW = 0.5  # of the rounds, which may pair up by chance if some rows need not
_ENOUGH = 3  # rounds, which seldom pair up by chance
_MOST_LEFT_OUT, _ROWS_FOR_EACH = 3, 10  # people whose rows a session may lack, up to one in ten


class Alternative(NamedTuple):
    """Another way to read the column, and what to tell the user if that fits the data."""

    actions: pd.Series
    advice: str


def confirmed_actions(
    rows: pd.DataFrame,
    partners: Partners,
    coding: Coding,
    partner_coding: Coding,
    origin: SheetOrigin,
    options: Options,
) -> pd.Series:
    """Return whether the partners' own rows confirm each row. Refuse any that they contradict."""
    read = partner_coding.comparable(partners.actions)
    other_codes = _with_other_codes(partners, coding, origin, options)
    other_round = _of_another_round(rows, partners, partner_coding, origin, options)
    alternatives = [each for each in (other_codes, other_round) if each]
    if other_round and partners.source != "partner_previous" and _lacks_first_rounds(rows, read):
        raise InputError(f"No match has a partner's action in round one. {other_round.advice}")
    is_confirmed = pd.Series(False, rows.index)
    for met in partners.meetings:
        true = coding.comparable(met.actions)
        is_wrong = _differ(read, true)
        if is_wrong.any():
            fitting = [each.advice for each in alternatives if _agree(each.actions, true)]
            advice = fitting[0] if fitting else _which_to_go_by(partners, met, origin)
            row = first_row(rows, is_wrong)
            raise InputError(
                f"Row {row['line']}: {quoted(origin.headings[partners.source])} says that the "
                f"partner played {quoted(partners.actions[row.name])} in round {row['round']}, but "
                f"the partner's own row says {quoted(met.actions[row.name])}. {advice}"
            )
        is_confirmed |= read.notna() & true.notna()
    if not is_confirmed.any():
        _check_pairing(rows, coding.comparable(rows["action"]), read, alternatives)
        if other_codes and _have_opposite_headings(origin, partners.source):
            raise InputError(
                f"One heading speaks of cooperating, and one of defecting. {other_codes.advice}"
            )
    return is_confirmed


def _with_other_codes(
    partners: Partners, coding: Coding, origin: SheetOrigin, options: Options
) -> Alternative | None:
    """Return the column as read with its two codes swapped, if the user has left that open."""
    codes = coding.given
    if not partners.is_stated or options.partner_actions or not codes or len(codes) != 2:
        return None
    swapped = Coding(coding.names, codes[::-1]).comparable(partners.actions)
    own, theirs = (quoted(origin.headings[name]) for name in ("action", partners.source))
    return Alternative(
        swapped,
        f"{theirs} seems to be coded the other way round from {own}. If so, add --partner-actions "
        f"{codes[1]},{codes[0]}; if not, --partner-actions {codes[0]},{codes[1]}.",
    )


def _of_another_round(
    rows: pd.DataFrame, partners: Partners, coding: Coding, origin: SheetOrigin, options: Options
) -> Alternative | None:
    """Return the column as read one round later or earlier, if the user has left that open."""
    cells, heading = coding.comparable(rows[partners.source]), origin.headings[partners.source]
    if partners.source == "partner_previous":
        column, when, actions = "partner_action", "the same round", cells
    else:
        column, when, actions = "partner_previous", "the round before", from_next_round(rows, cells)
    if not partners.is_stated or options.sets_aside(column):
        return None
    return Alternative(
        actions,
        f"{quoted(heading)} seems to hold the partner's action in {when}. If so, name it only as "
        f"--columns {column}={heading}; if not, add --columns {column}=none.",
    )


def _which_to_go_by(partners: Partners, met: Meetings, origin: SheetOrigin) -> str:
    heading = origin.headings[met.column]
    return (
        f"If {quoted(heading)} says who played together, go by that alone, with --columns "
        f"{met.column}={heading},{partners.source}=none. If not, or if people were shown another "
        f"action than was made, use --columns {met.column}=none."
    )


def _lacks_first_rounds(rows: pd.DataFrame, read: pd.Series) -> bool:
    goes_on = rows.duplicated(MATCH)
    return bool(read[~goes_on].isna().all() and read[goes_on].notna().mean() >= _MOST)


def _have_opposite_headings(origin: SheetOrigin, source: str) -> bool:
    own, theirs = plain(origin.headings["action"]), plain(origin.headings[source])
    return ("coop" in own and "defect" in theirs) or ("defect" in own and "coop" in theirs)


def _differ(read: pd.Series, true: pd.Series) -> pd.Series:
    return read.notna() & true.notna() & (read != true)


def _agree(read: pd.Series, true: pd.Series) -> bool:
    return bool((read == true).any() and not _differ(read, true).any())


def _check_pairing(
    rows: pd.DataFrame, own: pd.Series, read: pd.Series, alternatives: list[Alternative]
) -> None:
    """Refuse a column whose actions pair up with people's own only when read another way."""
    rounds = rows.groupby(ROUND, sort=False).ngroup()
    as_read = _pairing(rounds, own, read)
    if not as_read["unpaired"].any():
        return
    sessions = rows["session"].groupby(rounds).first()
    for alternative in alternatives:
        both = _pairing(rounds, own, alternative.actions)
        both = both.join(as_read["unpaired"].rename("as_read"), how="inner")
        parts = [both, *(part for _, part in both.groupby(sessions))]
        if mended := max(map(_rounds_mended, parts)):
            raise InputError(
                f"In {mended:,} rounds, the actions that people met are not those that people "
                f"made. {alternative.advice}"
            )


def _rounds_mended(rounds: pd.DataFrame) -> int:
    """Count the rounds that pair up only when read the other way; 0 if that may be chance.

    Each person who was left out of the table leaves a partner's row unpaired.
    """
    for left_out in range(_MOST_LEFT_OUT + 1):
        allowed = np.minimum(left_out, rounds["size"] // _ROWS_FOR_EACH)
        pairs_up, did_so = rounds["unpaired"] <= allowed, rounds["as_read"] <= allowed
        is_mended = pairs_up & ~did_so
        # Rounds in which everybody met their own action also pair up against a copying computer.
        is_telling = is_mended.sum() >= _ENOUGH and rounds["is_mixed"][is_mended].any()
        if is_telling and pairs_up.mean() >= _MOST and (not left_out or did_so.mean() < _FEW):
            return int(is_mended.sum())
    return 0


def _pairing(rounds: pd.Series, own: pd.Series, met: pd.Series) -> pd.DataFrame:
    """Return, for each round with all actions known: `size`, rows `unpaired`, and `is_mixed`."""
    is_known = (own.notna() & met.notna()).groupby(rounds).transform("all")
    moves = pd.DataFrame({"round": rounds, "own": own, "met": met})[is_known]
    counts = moves.groupby(["round", "own", "met"]).size()
    mirrored = counts.swaplevel().reindex(counts.index, fill_value=0).to_numpy()
    kinds = counts.reset_index(name="size")
    kinds["is_mixed"] = kinds["own"] != kinds["met"]
    kinds["unpaired"] = np.where(kinds["is_mixed"], (counts - mirrored).clip(0), counts % 2)
    return kinds.groupby("round").agg({"size": "sum", "unpaired": "sum", "is_mixed": "any"})
