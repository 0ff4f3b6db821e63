"""dilemmas fit"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .options import LoadMethods, given, load_methods, once_each, pairs, settings_in, text
from .output import print_table, progress_bar

if TYPE_CHECKING:
    from ..experiments.fitting import Fit

MAX_GROUPS_SHOWN = 12


def _repeatable(name: str, metavar: str, help_text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=f"{help_text} Repeatable.")


def fit(
    file: Annotated[Path, typer.Argument(help="CSV or Excel, with one row for each choice.")],
    methods: Annotated[
        str | None, text("Such as 'always-D,tit-for-tat,AR'; by default, all.")
    ] = None,
    game: Annotated[
        str | None, text("The payoffs, which learners need: a name, a file or '3,0;5,1'.")
    ] = None,
    game_of: Annotated[
        list[str] | None, _repeatable("--game-of", "GROUP=GAME", "One group's game.")
    ] = None,
    by: Annotated[str | None, text("A heading, whose values divide people into groups.")] = None,
    columns: Annotated[
        list[str] | None,
        _repeatable("--columns", "NAME=HEADING,...", "Unusual headings, as in person=nr,round=t."),
    ] = None,
    actions: Annotated[str | None, text("The table's codes for C and D, such as '1,0'.")] = None,
    missing: Annotated[str | None, text("At a missing round: refuse, cut or skip.")] = None,
    repeated: Annotated[str | None, text("At a repeated row: refuse, first or last.")] = None,
    carry: Annotated[
        str | None, text("Who remembers earlier matches: learners, all or none.")
    ] = None,
    samples: Annotated[str | None, text("Of the bootstrap; by default 500.")] = None,
    seed: Annotated[str | None, text("Of the bootstrap.")] = None,
    others: Annotated[
        list[str] | None,
        _repeatable("--set", "NAME=VALUE", "memory, observe, initial_q, or a parameter to hold."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="A folder for the tables and the figure.")
    ] = None,
    code: LoadMethods = None,
) -> None:
    """Estimate which methods people follow, from a table of their choices."""
    from ..experiments import fitting
    from ..experiments.fitting.results import folder_for
    from ..model.files.setting_files import with_files

    def game_in(described: str) -> Any:
        return with_files({"game": described}, Path())["game"]

    load_methods(code)
    if out:
        folder_for(out).check()
    headings = pairs([part for each in columns or () for part in each.split(",")], str.split)
    games = once_each(pairs(game_of, str.split), "The group")
    options = given(by=by, actions=actions, missing=missing, repeated=repeated, carry=carry)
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
    print(
        f"Tables and a figure are in {out}"
        if out
        else "Add --out FOLDER for each person's results."
    )


def _print(found: "Fit") -> None:
    for group in found.groups.head(MAX_GROUPS_SHOWN).itertuples():
        shares = found.shares[found.shares["group"] == group.group]
        shown = shares[shares["share"] >= 0.005].sort_values(
            "share", ascending=False, kind="stable"
        )
        slip = f"{group.slip:.3f} {_interval(group.slip_low, group.slip_high, 3)}".strip()
        name = f"{group.group}: " * (len(found.groups) > 1)
        size = f"{group.people:,} people, {group.moves:,} moves, {group.partners:g} partner"
        print(f"{name}{size}{'s' * (group.partners != 1)} each. Chance of a slip: {slip}")
        rows = [
            (r.method, f"{r.share:.2f}", _interval(r.low, r.high, 2)) for r in shown.itertuples()
        ]
        rest = len(shares) - len(shown)
        print_table(
            ["method", "share", "95% interval"], rows + [(f"{rest} more", "0.00", "")] * bool(rest)
        )
    if len(found.groups) > MAX_GROUPS_SHOWN:
        print(f"Those are the first {MAX_GROUPS_SHOWN} of {len(found.groups):,} groups.")
    *of_groups, last = found.doubts() or [""]
    print(*of_groups[: 3 * MAX_GROUPS_SHOWN], last, sep="\n", end="\n" * bool(last))


def _interval(low: float, high: float, digits: int) -> str:
    return f"[{low:.{digits}f}, {high:.{digits}f}]" if low == low else ""
