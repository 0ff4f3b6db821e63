"""Gives each person, group, match and session one name, as where two tables were joined."""

import re
import unicodedata
from collections.abc import Callable

import pandas as pd

from ....agents.common.errors import InputError, quoted
from ....model.files.tables import value_of
from .columns import SheetOrigin
from .rounds import ROUND, is_blank


def with_one_spelling(rows: pd.DataFrame, origin: SheetOrigin, spellings: str) -> pd.DataFrame:
    """Return the rows with each name spelt in one way.

    1 and 1.0 are always one name. For 01 and 1, or Ann and ann, `spellings` decides.
    """
    rows = rows.assign(match=_applied(_as_whole_number, rows["match"]))
    for column in ("by", "session", "match", "person", "group"):
        if column in origin.headings:
            rows[column] = _merged(rows[column], _folded if spellings == "same" else _without_point)
            if spellings == "refuse":
                _check_one_spelling(rows, column, origin.headings[column])
    if "partner" in rows:
        rows["partner"] = _spelt_as(rows["partner"], rows["person"])
    return rows


def _applied(function: Callable[[str], str], cells: pd.Series) -> pd.Series:
    codes, names = pd.factorize(cells)
    return pd.Series([*map(function, names)], dtype=object).take(codes).set_axis(cells.index)


def _as_whole_number(name: str) -> str:
    number = value_of(name)
    return f"{number:.0f}" if number is not None and not number % 1 and number < 1e15 else name


def _without_point(name: str) -> str:
    return re.sub(r"(?<![\w.,])(\d+)[.,]00?(?![\w.,])", r"\1", name)


def _folded(name: str) -> str:
    """Return a name without letter case, leading zeros, or spaces that do not part numbers."""
    name = _without_point(unicodedata.normalize("NFKC", name).removeprefix("'")).casefold()
    name = re.sub(r"(?<![\d.,])0+(?=\d)", "", " ".join(name.split()))
    return re.sub(r"(?<!\d) | (?!\d)", "", name)


def _merged(cells: pd.Series, key: Callable[[str], str]) -> pd.Series:
    """Give all names that have the same key the shortest of their spellings."""
    shortest: dict[str, str] = {}
    for name in sorted(cells.unique(), key=len):
        shortest.setdefault(key(name), name)
    return _applied(lambda name: shortest[key(name)], cells)


def _spelt_as(partners: pd.Series, people: pd.Series) -> pd.Series:
    names = set(people.unique())
    by_folded = {_folded(name): name for name in people.unique()}
    return _applied(
        lambda name: name if name in names else by_folded.get(_folded(name), name), partners
    )


def _check_one_spelling(rows: pd.DataFrame, column: str, heading: str) -> None:
    names = rows[column].unique()
    if len({*map(_folded, names)}) == len(names):
        return
    rows = rows.assign(folded=_applied(_folded, rows[column]))[~is_blank(rows[column])]
    if column == "person":  # two who both move in one round are surely two people
        are_two = rows.groupby([*ROUND, "folded"])["person"].transform("nunique") > 1
        rows = rows[~rows["folded"].isin(rows["folded"][are_two])]
    key = ["folded"] if column in ("by", "session") else ["session", "folded"]
    for _, alike in rows.drop_duplicates([*key, column]).groupby(key, sort=False):
        if len(alike) > 1:
            first, second = alike.iloc[0], alike.iloc[1]
            raise InputError(
                f"Under {quoted(heading)}, row {first['line']} has {quoted(first[column])} and row "
                f"{second['line']} has {quoted(second[column])}. If those are one name, use "
                "--spellings same; if they are two, --spellings different."
            )
