"""dilemmas tournament"""

from pathlib import Path
from typing import Annotated, Any

import typer

from .options import (
    LoadMethods,
    Others,
    Scheduler,
    Workers,
    given,
    load_methods,
    settings_in,
    text,
)
from .output import RESUMES, print_table, progress_bar, shown
from .runs import Interpolate, interpolated

_MOST_COLUMNS = 16  # of a matrix that is printed


def tournament(
    methods: Annotated[
        str | None,
        text("Such as 'AR,grim,bush-mosteller:aspiration=1,rate=0.2'. By default up to 13."),
    ] = None,
    game: Annotated[
        str | None, text("A name, a matrix or a file. By default two-by-two, which is '3,0;5,1'.")
    ] = None,
    cycles: Annotated[str | None, text("Match lengths, as in 200,3000. By default 200.")] = None,
    repetitions: Annotated[str | None, text("Of each match. By default 100.")] = None,
    noise: Annotated[str | None, text("Chance that an action is replaced by another.")] = None,
    seed: Annotated[str | None, text("By default 1.")] = None,
    count_self_play: Annotated[
        bool, typer.Option("--count-self-play", help="Rank by a method's match with itself too.")
    ] = False,
    generations: Annotated[str | None, text("Of replicator dynamics. By default 200.")] = None,
    others: Others = None,
    interpolate: Interpolate = False,
    out: Annotated[Path, typer.Option(help="The folder.")] = Path("results/tournament"),
    workers: Workers = None,
    scheduler: Scheduler = None,
    code: LoadMethods = None,
) -> None:
    """Play every method against every other. Run it again to continue or extend it."""
    from ..experiments import Tournament, run_tournament
    from ..model.files.setting_files import with_files

    load_methods(code)
    options = given(methods=methods, game=game, cycles=cycles, repetitions=repetitions, seed=seed)
    options |= given(noise=noise, generations=generations, count_self_play=count_self_play or None)
    values = settings_in(others, **options)
    if interpolate:
        values["game"] = interpolated(values.get("game"))
    values = with_files(values, Path())
    fields = {n: values.pop(n) for n in values.keys() & {*Tournament.model_fields} - {"settings"}}
    plan = Tournament(**fields, settings=values)
    print(plan.describe(), flush=True)
    with progress_bar("Tournament", RESUMES) as progress:
        standings = run_tournament(
            plan, out=out, progress=progress, **given(workers=workers, scheduler=scheduler)
        )
    for length in plan.cycles:
        _print_standings(standings, length)
    print(f"Tables and figures are in {out}")


def _print_standings(standings: Any, cycles: int) -> None:
    ranking = standings.ranking[standings.ranking["cycles"] == cycles]
    shares, matrix = standings.shares(cycles), standings.matrix(cycles)
    print(f"\nMatches of {cycles:,} cycles. A score is the mean reward a cycle.")
    print_table(
        ["rank", "method", "score", "95% interval", f"share after {shares.index[-1]} generations"],
        (
            (row.rank, row.method, row.score, _interval(row), f"{share:.1%}")
            for row, share in zip(ranking.itertuples(), shares.iloc[-1], strict=True)
        ),
    )
    if len(matrix) <= _MOST_COLUMNS:
        letters = [chr(ord("a") + place) for place in range(len(matrix))]
        rows = zip(letters, matrix.itertuples(), strict=True)
        print_table(["", "score against", *letters], ((letter, *row) for letter, row in rows))


def _interval(row: Any) -> str:
    has_none = row.score_low != row.score_low  # with one repetition
    return "-" if has_none else f"{shown(row.score_low)} to {shown(row.score_high)}"
