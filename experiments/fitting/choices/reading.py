"""What a fit understood of its table, for the user to check."""

from dataclasses import dataclass

import pandas as pd

from ....agents.common.printing import InWords
from .coding import Coding
from .columns import SheetOrigin
from .headings import USUAL
from .partners import Partners

_MOST_UNREAD = 12  # headings that are shown


@dataclass(frozen=True, repr=False)
class Reading(InWords):
    layout: str
    columns: dict[str, str]  # the heading of each that was used
    unread: list[str]  # the other headings
    actions: dict[str, str]  # what each code means, if codes were given
    partner_actions: dict[str, str]  # likewise, in a column of partners' actions
    people: int
    moves: int
    matches: tuple[int, int]  # the fewest and the most that a person played
    partners: tuple[int, int]  # the fewest and the most that a person had at a time
    confirmed: int  # the moves whose partners' actions are those in the partners' own rows

    def __str__(self) -> str:
        return "\n".join(self.lines())

    def lines(self) -> list[str]:
        lines = [
            f"Read as {self.layout}: {_counted((self.people,) * 2, 'person', 'people')}, "
            f"{_counted(self.matches, 'match', 'matches')} each, "
            f"{_counted(self.partners, 'partner', 'partners')} at a time.",
            f"Columns: {_listed(self.columns, '=')}.",
        ]
        if self.unread:
            more = ", ..." if len(self.unread) > _MOST_UNREAD else "."
            lines.append(f"Not read: {', '.join(self.unread[:_MOST_UNREAD])}{more}")
        if self.actions:
            lines.append(f"Actions: {_listed(self.actions, ' is ')}.")
        if self.partner_actions != self.actions:
            lines.append(f"Partners' actions: {_listed(self.partner_actions, ' is ')}.")
        if self.confirmed:
            share = f"{self.confirmed:,} of {self.moves:,} moves"
            lines.append(f"Partners' actions are those in their own rows, in {share}.")
        else:
            lines.append("Partners' actions are taken as stated: no column says who those were.")
        return lines


def _counted(span: tuple[int, int], one: str, several: str) -> str:
    fewest, most = span
    number = f"{most:,}" if fewest == most else f"{fewest:,} to {most:,}"
    return f"{number} {one if most == 1 else several}"


def _listed(pairs: dict[str, str], between: str) -> str:
    return ", ".join(f"{key}{between}{value}" for key, value in pairs.items())


def reading_of(
    rows: pd.DataFrame,
    origin: SheetOrigin,
    partners: Partners,
    coding: Coding,
    partner_coding: Coding,
) -> Reading:
    in_use = {met.column for met in partners.meetings if met.partners.notna().any()}
    idle = {"partner", "group"} - in_use - {partners.source}
    if len(coding.names) == 1:
        idle.add("role")
    present = [name for name in (*USUAL, "by") if name in origin.headings]
    matches = rows.groupby("who")["begins"].sum()
    return Reading(
        layout=origin.layout,
        columns={name: origin.headings[name] for name in present if name not in idle},
        unread=[origin.headings[name] for name in present if name in idle] + [*origin.unread],
        actions=coding.meanings(),
        partner_actions=partner_coding.meanings(),
        people=len(matches),
        moves=int(rows["counts"].sum()),
        matches=(int(matches.min()), int(matches.max())),
        partners=(int(rows["partners"].min()), int(rows["partners"].max())),
        confirmed=int((rows["is_confirmed"] & rows["counts"]).sum()),
    )
