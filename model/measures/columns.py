"""What each column of results is called, in the app and in figures."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from ..spaces.roles import ROLES
from . import regions
from .base import Mean, Measure
from .built_in import BUILT_IN, Modes, Moves
from .spatial import OPTIONAL
from .turns import REJECTED, TurnOutcomes, rejections_of

PLAYED, SHARE = "played_", "share_"  # before an action's name, and before a method's


class Column(NamedTuple):
    name: str
    title: str
    is_share: bool = False
    among: str = ""  # "agents" or "modes", if it is a mean over all or over those with a mode

    @property
    def full_title(self) -> str:
        """For a figure, whose axis has no % to say that "Playing C" is a share."""
        if self.name in ("cooperation", "nr_share", "sitting_out") or self.name.startswith(PLAYED):
            return f"Share {self.title[0].lower()}{self.title[1:]}"
        return self.title


# A bargain works these out from its shares of moves, so no measure declares them.
_OF_A_BARGAIN = (
    Column("s", "Weighted sum of rewards, s"),
    Column("x", "Agreements that go player 1's way, x", is_share=True),
    Column("reward1", "Player 1's reward"),
    Column("reward2", "Player 2's reward"),
)
# Games and roles work these out from the other columns.
_OF_GAMES = (
    Column("price", "Mean price", among="agents"),
    Column("profit_gain", "Profit gain", among="agents"),
    Column("giving", "Share given", is_share=True, among="agents"),
    Column("offer", "Mean offer"),
    Column("sent", "Mean amount sent"),
    Column("returned", "Mean amount returned"),
    *(Column(f"{role}_reward", f"{role.capitalize()} player's reward") for role in ROLES),
)


def columns_of(measure: type[Measure]) -> list[Column]:
    among = "agents" if issubclass(measure, Mean) else "modes" if measure is Modes else ""
    return [
        Column(name, title, name in measure.shares, among if place == 0 else "")
        for place, (name, title) in enumerate(measure.titles.items())
    ]


def column(name: str, further: Iterable[type[Measure]] = ()) -> Column:
    """Also for a column about one method or action, such as share_AR or row_played_heads.

    `further` are the measures that are not built in: the user's, and those of a game's state.
    """
    measures: tuple[type[Measure], ...] = (
        *BUILT_IN,
        *OPTIONAL.values(),
        Moves,
        TurnOutcomes,
        *further,
    )
    declared = (_OF_A_BARGAIN, _OF_GAMES, *map(columns_of, measures))
    known = {c.name: c for each in declared for c in each}
    if name in known:
        return known[name]
    if played := re.fullmatch(f"(?:({'|'.join(ROLES)})_)?{PLAYED}(.+)", name):
        role, action = played.groups()
        whose = f", of {role} players" if role else ""
        return Column(name, f"Playing {action}{whose}", True)
    if name.startswith(REJECTED):
        return columns_of(rejections_of((name.removeprefix(REJECTED),)))[0]
    if name.startswith(SHARE):
        return Column(name, f"Share of {name.removeprefix(SHARE)}", True)
    if by_region := regions.split(name):
        of_all, region = by_region
        return Column(name, f"{known[of_all].title}, in {region}", known[of_all].is_share)
    of_all, _, method = name.partition("_")
    if of_all in known:
        return Column(name, f"{known[of_all].title}, of {method}", known[of_all].is_share)
    return Column(name, name)


def action_shares(available: Iterable[str]) -> list[str]:
    return [name for name in available if name.startswith(PLAYED)]


def method_shares(available: Collection[str]) -> list[str]:
    """Each method also has a reward, which a bargain's share_11 and the like have not."""
    shares = (name for name in available if name.startswith(SHARE))
    return [name for name in shares if f"reward_{name.removeprefix(SHARE)}" in available]
