"""oTree's wide export, which has a row for each participant and columns for each round."""

import re

import pandas as pd

from ....agents.common.errors import InputError, quoted
from ....model import limits
from .headings import plain

_OF_A_ROUND = re.compile(r"(\w+)\.(\d{1,9})\.((?:player|group|subsession)\..+)", re.IGNORECASE)
_ROUND = "subsession.round_number"


def is_wide(cells: pd.DataFrame) -> bool:
    """Whether the table has headings such as dilemma.3.player.choice."""
    return any(_OF_A_ROUND.fullmatch(heading) for heading in cells.columns)


def row_for_each_round(cells: pd.DataFrame) -> pd.DataFrame:
    """Reshape it as oTree's export of one app, with headings such as player.choice, and `app`."""
    cells = cells.loc[:, cells.columns != ""]
    if cells.columns.has_duplicates:
        heading = cells.columns[cells.columns.duplicated()][0]
        raise InputError(f"Two columns have the heading {quoted(heading)}. Rename one.")
    common = cells[[heading for heading in cells if not _OF_A_ROUND.fullmatch(heading)]]
    rounds = _fields_by_round(list(cells.columns))
    fields = {field for headings in rounds.values() for field in headings.values()}
    size = len(cells) * len(rounds) * (common.shape[1] + len(fields))
    limits.check_memory(16 * size, "This table", "Leave out some columns.")
    parts = []
    for (app, number), headings in rounds.items():
        own = cells[list(headings)].rename(columns=headings)
        took_part = (own != "").any(axis=1)  # another session may have run other apps
        own = own.drop(columns=[field for field in own if plain(field) == plain(_ROUND)])
        part = common.assign(**own, **{"app": app, _ROUND: number})
        parts.append(part[took_part])
    return pd.concat(parts).astype(object)


def _fields_by_round(headings: list[str]) -> dict[tuple[str, str], dict[str, str]]:
    """Return, for each app and round, its headings and the fields that they hold."""
    found: dict[tuple[str, str], dict[str, str]] = {}
    for heading in headings:
        if parts := _OF_A_ROUND.fullmatch(heading):
            app, number, field = parts.groups()
            found.setdefault((app, number), {})[heading] = field
    return found
