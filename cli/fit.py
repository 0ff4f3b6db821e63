"""dilemmas fit"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .options import (
    LoadMethods,
    game_in,
    given,
    load_methods,
    once_each,
    pairs,
    repeatable,
    settings_in,
    text,
)
from .output import interval, print_table, progress_bar, shown, with_interval

if TYPE_CHECKING:
    import pandas as pd

    from ..experiments.fitting import Fit

MAX_GROUPS_SHOWN, MAX_DOUBTS_SHOWN = 12, 36


def fit(
    file: Annotated[Path, typer.Argument(help="Choices, from CSV, Excel, Stata, oTree or z-Tree.")],
    methods: Annotated[
        str | None, text("Such as 'always-D,tit-for-tat,AR'; by default, all.")
    ] = None,
    game: Annotated[
        str | None, text("The payoffs, which learners need: a name, a file or '3,0;5,1'.")
    ] = None,
    game_of: Annotated[
        list[str] | None, repeatable("--game-of", "GROUP=GAME", "One group's game.")
    ] = None,
    by: Annotated[str | None, text("A heading, whose values divide people into groups.")] = None,
    columns: Annotated[
        list[str] | None,
        repeatable("--columns", "NAME=HEADING,...", "Unusual headings, as in person=nr,round=t."),
    ] = None,
    actions: Annotated[str | None, text("The table's codes for C and D, such as '1,0'.")] = None,
    partner_actions: Annotated[
        str | None, text("The codes in the column of partners' actions, if they differ.")
    ] = None,
    missing: Annotated[str | None, text("At a missing round: refuse, cut or skip.")] = None,
    repeated: Annotated[str | None, text("At a repeated row: refuse, first or last.")] = None,
    spellings: Annotated[
        str | None, text("At names such as 01 and 1: refuse, same or different.")
    ] = None,
    strangers: Annotated[
        bool, typer.Option("--strangers", help="People were given new partners within a match.")
    ] = False,
    group_size: Annotated[
        str | None, text("How many played together, if that is in doubt.")
    ] = None,
    carry: Annotated[
        str | None, text("Who remembers earlier matches: learners, all or none.")
    ] = None,
    samples: Annotated[str | None, text("Of the bootstrap; by default 500.")] = None,
    seed: Annotated[str | None, text("Of the bootstrap.")] = None,
    others: Annotated[
        list[str] | None,
        repeatable("--set", "NAME=VALUE", "memory, observe, initial_q, or a parameter to hold."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="A folder for the tables and the figure.")
    ] = None,
    code: LoadMethods = None,
) -> None:
    """Estimate which methods people follow, from a table of their choices."""
    from ..experiments import fitting
    from ..experiments.fitting.results import folder_for

    load_methods(code)
    if out:
        folder_for(out).check()
    headings = pairs([part for each in columns or () for part in each.split(",")])
    games = once_each(pairs(game_of), "The group")
    options = given(by=by, actions=actions, missing=missing, repeated=repeated, carry=carry)
    options |= given(partner_actions=partner_actions, spellings=spellings)
    options |= given(strangers=strangers, group_size=group_size)
    options |= given(samples=samples, seed=seed, game=game and game_in(game))
    options["columns"] = once_each([(n.lower(), h.strip()) for n, h in headings], "The column")
    options["games"] = {group: game_in(each) for group, each in games.items()}
    settings = fitting.checked_settings(settings_in(others))
    with progress_bar("Fitting") as progress:
        found = fitting.fit(file, methods, progress=progress, **options, **settings)
    _print(found)
    if not (methods or game or games):
        print("Learners are left out, since they need the payoffs. Add --game, as in '3,0;5,1'.")
    if out:
        found.save(out)
        print(f"Tables and a figure are in {out}")
    else:
        print("Add --out FOLDER for each person's results.")


def _print(found: "Fit") -> None:
    for line in found.reading.lines():
        print(shown(line))
    print()
    groups = found.groups.to_dict("records")
    for group in groups[:MAX_GROUPS_SHOWN]:
        name = f"{group['group']}: " if len(groups) > 1 else ""
        size = f"{group['people']:,} people, {group['moves']:,} moves"
        noun = "partner" if group["partners"] == 1 else "partners"
        partners = f"{group['partners']:g} {noun} each"
        print(f"{name}{size}, {partners}. Chance of a slip: {with_interval(group, 'slip', '.3f')}")
        _print_shares(found.shares[found.shares["group"] == group["group"]])
    if len(groups) > MAX_GROUPS_SHOWN:
        print(f"Those are the first {MAX_GROUPS_SHOWN} of {len(groups):,} groups.")
    doubts = found.doubts()
    del doubts[MAX_DOUBTS_SHOWN:-1]  # the last may be about the people of all groups
    for doubt in doubts:
        print(doubt)


def _print_shares(shares: "pd.DataFrame") -> None:
    """Print the shares, largest first. Those that round to 0 are only counted."""
    large = shares[shares["share"] >= 0.005].sort_values("share", ascending=False, kind="stable")
    rows = [
        (r.method, f"{r.share:.2f}", interval(r.low, r.high, ".2f")) for r in large.itertuples()
    ]
    if rest := len(shares) - len(large):
        rows.append((f"{rest} more", "0.00", ""))
    print_table(["method", "share", "95% interval"], rows)
